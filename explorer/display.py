"""How a result shows itself in a notebook, without the analysis importing any view."""

from pkgutil import resolve_name
from typing import ClassVar


class Displayable:
    view: ClassVar[str]  # "module:function", which takes the result and returns self-contained HTML

    def _repr_html_(self) -> str:
        html: str = resolve_name(self.view)(self)
        return html
