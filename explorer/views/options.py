"""How a text box shows its text. The browser, the server and a link all use these names."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any, get_args

from explorer.views.cell_markup import Chips, Style


@dataclass(frozen=True)
class Options:
    chips: str = "ids"  # one of `Chips`, or empty for none
    template: bool = True
    show_invisible: bool = False
    plain_specials: bool = False
    model_input: bool = False
    paired: bool = False
    second: str = ""

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Options:
        """Whatever is missing, or of the wrong type, takes its default."""
        defaults = asdict(cls())
        return cls(**{name: given[name] for name in defaults if type(given.get(name)) is type(defaults[name])})

    @classmethod
    def from_link(cls, query: Mapping[str, str]) -> Options:
        switches = {name for name, default in asdict(cls()).items() if isinstance(default, bool)}
        return cls.parse({name: value in ("1", "true") if name in switches else value for name, value in query.items()})

    @property
    def bare(self) -> Options:
        """For a view of the text's own tokens and nothing else, as when tokenizers stand side by side."""
        return replace(self, chips="", template=False, model_input=False, paired=False)

    @property
    def style(self) -> Style:
        chips = next((each for each in get_args(Chips) if each == self.chips), None)
        return Style(chips, self.show_invisible, self.model_input)
