"""Hub downloads for visitors, who never borrow the host's token or cache."""

from collections.abc import Callable
from typing import Any

from explorer.errors import ExplorerError
from explorer.limits import MB
from explorer.tokenizer import hub
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.desks import Desk
from explorer.ui.jobs import Job
from explorer.ui.shelf import Reference, Shelf


def on_shelf(shelf: Shelf, hub_name: str) -> str | None:
    return shelf.linked(str(hub.address_of(hub_name)))


def is_downloading(current: Desk, hub_name: str) -> bool:
    return hub.address_of(hub_name) in current.jobs.open


def download(
    current: Desk,
    hub_name: str,
    then: Callable[[str], object] = lambda _: None,
    otherwise: Callable[[], object] = lambda: None,
) -> None:
    """Put a public Hub tokenizer on the visitor's shelf, in the background. `then` gets its name there."""
    address, shelf = hub.address_of(hub_name), current.shelf

    def work(job: Job[Any]) -> str:
        def report(done: int, total: int) -> None:
            job.report(done / max(total, 1), f"{done / MB:.1f} of {total / MB:.1f} MB")

        job.report(0, "Asking the Hub")
        try:
            data = hub.download(hub_name, anonymous=True, progress=report)
        except ExplorerError as error:
            raise ExplorerError(f"{address.name}: {error}") from None
        job.report(1, "Loading")
        return shelf.add(Tokenizer.from_bytes(data, address.short_name), link_name=str(address))

    if known := on_shelf(shelf, hub_name):
        then(known)
    else:
        current.jobs.start(Job(f"Downloading {address.short_name}", work, then, otherwise), topic=address)


def hub_name_of(reference: Reference) -> str | None:
    """Where on the Hub it comes from, if it does."""
    link_name = reference.link_name or ""
    return link_name if "/" in link_name and hub.is_hub_name(link_name) else None


def fetch(current: Desk, wanted: Reference, hub_name: str) -> None:
    """Download a tokenizer that the tab has chosen and lacks."""

    def arrived(name: str) -> None:
        if name not in current.shelf.entries:
            return
        found = current.shelf.reference(name)
        current.repoint(wanted, found)
        if wanted.digest not in ("", found.digest):
            current.tell("warning", f"The Hub's {name} has changed since it was chosen, so its tokens may differ.")

    download(current, hub_name, arrived)


def fetch_missing(current: Desk) -> None:
    for wanted in dict.fromkeys([current.chosen, *(current.compared or [])]):
        if not current.shelf.find(wanted) and (hub_name := hub_name_of(wanted)):
            fetch(current, wanted, hub_name)
