"""How a result shows itself in a notebook, without the analysis importing any view."""

from pkgutil import resolve_name
from typing import ClassVar


class Displayable:
    view: ClassVar[str]

    def __init_subclass__(cls, view: str) -> None:
        """`view` is "module:function" under `explorer.views`. It gives Markup, or a whole page if it has a script."""
        cls.view = f"explorer.views.{view}"

    def _repr_html_(self) -> str:
        shown = resolve_name(self.view)(self)
        return str(resolve_name("explorer.views.embed:embed")(shown) if hasattr(shown, "__html__") else shown)
