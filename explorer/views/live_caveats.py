"""A live view's caveats, worked out in a thread so that no key press waits for them."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace

from markupsafe import Markup

from explorer.analysis.segmentation.result import Segmentation
from explorer.errors import ExplorerError
from explorer.views.captions import caveats_html
from explorer.views.markup import NOTHING
from explorer.workers.callers import Caller, current_caller, on_behalf_of

Shown = Sequence[Segmentation | ExplorerError]
_PATIENCE_SECONDS = 0.02


class LiveCaveats:
    def __init__(self, links: bool) -> None:
        self._links = links
        self._about: Shown = ()
        self._work: Future[list[Markup]] | None = None

    def of(self, shown: Shown) -> list[Markup] | None:
        """Each panel's, or None while they are not ready. Work on an earlier text is finished first."""
        if self._work is None or (shown is not self._about and self._work.done()):
            self._about, self._work = shown, Future()
            caller = replace(current_caller(), can_wait=True)
            threading.Thread(target=self._run, args=[shown, self._work, caller], daemon=True).start()
        with suppress(TimeoutError):
            return self._work.result(_PATIENCE_SECONDS) if shown is self._about else None
        return None

    def _run(self, shown: Shown, work: Future[list[Markup]], caller: Caller) -> None:
        try:
            with on_behalf_of(caller):
                work.set_result(
                    [
                        caveats_html(each.caveats, self._links) if isinstance(each, Segmentation) else NOTHING
                        for each in shown
                    ]
                )
        except BaseException as error:  # the view reports it
            work.set_exception(error)
