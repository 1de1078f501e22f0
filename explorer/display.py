"""How a result shows itself in a notebook, without the analysis importing any view."""

from pkgutil import resolve_name
from typing import ClassVar


class Displayable:
    # "module:function" under `explorer.views`. It gives a body of Markup, or a whole page if it brings its own script.
    view: ClassVar[str]

    def _repr_html_(self) -> str:
        shown = resolve_name(f"explorer.views.{self.view}")(self)
        return str(resolve_name("explorer.views.embed:embed")(shown) if hasattr(shown, "__html__") else shown)
