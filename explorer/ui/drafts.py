"""The server's copy of what is in a text box. The browser has the original, and the ways back from a change."""

import secrets
from copy import copy
from dataclasses import asdict, dataclass, field
from typing import Any

from explorer.analysis.text import too_long
from explorer.views.options import Options

SHARED_BOX = ""


@dataclass
class Draft:
    text: str | None  # None while the box holds more than the limit
    options: Options = field(default_factory=Options)
    revision: str = field(default_factory=secrets.token_hex)  # changes when the app, not typing, sets the text
    example: str | None = None  # the text that the app put there, which is nobody's work
    replaces_work: bool = False
    is_in_browser: bool = False
    _drawn: tuple[str | None, Options] | None = None  # what the page was last made from

    @classmethod
    def of_example(cls, example: str) -> Draft:
        return cls(example, example=example)

    @property
    def is_example(self) -> bool:
        return self.text is not None and self.text == self.example

    @property
    def differs_from_page(self) -> bool:
        return self._drawn != (self.text, self.options)

    def as_drawn(self) -> Draft:
        """A copy to make a page from, which the keys that arrive meanwhile leave alone."""
        shown = copy(self)
        self._drawn = (shown.text, shown.options)
        return shown

    def usable_text(self) -> str:
        if self.text is None:
            raise too_long()
        return self.text

    def replace(self, text: str, options: Options | None = None) -> None:
        """The browser offers to bring back the text that goes, unless that is only an example."""
        # The browser may not have heard of the replacement before this one yet.
        self.replaces_work = not self.is_example or (self.replaces_work and not self.is_in_browser)
        self.text, self.options = text, options or self.options
        self.revision, self.is_in_browser = secrets.token_hex(), False

    def show_example(self, example: str) -> None:
        """The visitor's own text stays."""
        if self.is_example and example != self.example:
            self.replace(example)
        self.example = example

    def typed(self, text: str | None, options: Options, revision: str) -> None:
        """Keys that were on their way while the app set the text are ignored. The browser has put them aside."""
        if revision == self.revision:
            self.text, self.options, self.is_in_browser = text, options, True

    def for_browser(self, box: str) -> dict[str, Any]:
        return {
            "box": box,
            "text": "" if self.is_in_browser else self.text or "",
            "options": asdict(self.options),
            "revision": self.revision,
            "replacesWork": self.replaces_work,
        }
