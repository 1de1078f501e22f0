"""Live typing in a notebook cell."""

from typing import Any

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import load_all
from explorer.tokenizer.sources.bundled import DEFAULT_TOKENIZER, catalog
from explorer.views.embed import script, styles
from explorer.views.live import LiveView, browser_setup
from explorer.views.live_messages import not_understood
from explorer.views.options import Options

try:
    import anywidget
    import traitlets
except ImportError:
    raise ExplorerError("The playground needs anywidget.", "Install it, or the `notebook` extra.") from None


class Playground(anywidget.AnyWidget):
    """`text` is what is in the box. Set it to change the box, or `observe` it to follow the typing."""

    _esm = script("live-notebook.js")
    _css = styles("live.css")
    _setup = traitlets.Dict().tag(sync=True)
    # Not synced itself: the browser sends edits, not the whole text at each key.
    text = traitlets.Unicode()

    def __init__(self, sources: list[Any], text: str) -> None:
        self.tokenizers = {tokenizer.name: tokenizer for tokenizer in load_all(sources)}
        self._views: dict[str, LiveView] = {}
        self._typed = text
        super().__init__(text=text, _setup=browser_setup() | {"tokenizers": list(self.tokenizers), "look": ""})
        self.on_msg(self._answer)
        self.observe(self._send_text, "text")

    def _answer(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        """One widget can be on show in several cells, and each has a view of its own."""
        sender = message["sender"]
        if sender not in self._views:
            self._views[sender] = LiveView(self._find, self._keep_text, links=False)
        reply = {"text": self.text} if message["ask"] == "text" else self._views[sender].answer(message)
        self.send({"to": sender, "reply": reply})

    def _find(self, name: str) -> Tokenizer:
        if name not in self.tokenizers:
            raise not_understood()
        return self.tokenizers[name]

    def _keep_text(self, text: str | None, _options: Options) -> None:
        if text is not None and text != self._typed:
            self._typed = self.text = text

    def _send_text(self, _change: Any) -> None:
        if self.text != self._typed:
            self.send({"text": self.text})


def playground(*tokenizers: Any, text: str | None = None) -> Playground:
    """A text box whose tokens follow each key, for one tokenizer or for several side by side."""
    sources = [each for given in tokenizers for each in (given if isinstance(given, list | tuple) else [given])]
    if len(sources) > limits.COMPARED_TOKENIZERS:
        raise limits.over_limit("This playground", limits.COMPARED_TOKENIZERS, "tokenizers", "Show fewer at once.")
    return Playground(sources or [DEFAULT_TOKENIZER], catalog()[DEFAULT_TOKENIZER].sample if text is None else text)
