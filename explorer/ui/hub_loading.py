"""Hub downloads for visitors, who never borrow the host's token or cache, and what to say until one is there."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from explorer.errors import about
from explorer.limits import MB
from explorer.tokenizer.sources import fetching, hub_address
from explorer.ui.controls import button
from explorer.ui.jobs import Job
from explorer.ui.messages import said_with_buttons, say
from explorer.ui.questions import load_or_ask
from explorer.ui.session import tab_state
from explorer.ui.tab_state import TabState
from explorer.ui.visitor_store import Reference, VisitorStore


def in_store(store: VisitorStore, hub_name: str) -> str | None:
    return store.linked(str(hub_address.address_of(hub_name)))


def is_downloading(current: TabState, hub_name: str) -> bool:
    return hub_address.address_of(hub_name) in current.jobs.open


def download(
    current: TabState,
    hub_name: str,
    then: Callable[[str], object] = lambda _: None,
    otherwise: Callable[[], object] = lambda: None,
) -> None:
    """Put a public Hub tokenizer in the visitor's store, in the background. `then` gets its name there."""
    address, store = hub_address.address_of(hub_name), current.store

    def work(job: Job[Any]) -> str | None:
        def report(done: int, total: int) -> None:
            job.report(
                done / max(total, 1),
                f"{done / MB:.1f} of {total / MB:.1f} MB" if done < total else f"{done / MB:.1f} MB",
            )

        job.report(0, "Asking the Hub")
        with about(address.name):
            files = fetching.download(address, anonymous=True, progress=report)
        job.report(1, "Loading")
        return load_or_ask(current, files, address.short_name, link_name=str(address))

    def finished(name: str | None) -> object:
        return otherwise() if name is None else then(name)

    if known := in_store(store, hub_name):
        then(known)
    else:
        current.jobs.start(Job(f"Downloading {address.short_name}", work, finished, otherwise), topic=address)


def hub_name_of(reference: Reference) -> str | None:
    """Where on the Hub it comes from, if it does."""
    link_name = reference.link_name or ""
    return link_name if hub_address.is_full_name(link_name) else None


def fetch(current: TabState, wanted: Reference, hub_name: str) -> None:
    """Download a tokenizer that the tab has chosen and lacks."""

    def arrived(name: str) -> None:
        if name not in current.store.entries:
            return
        found = current.store.reference(name)
        current.repoint(wanted, found)
        if wanted.digest not in ("", found.digest):
            current.tell("warning", f"The Hub's {name} has changed since it was chosen, so its tokens may differ.")

    download(current, hub_name, arrived)


def fetch_missing(current: TabState) -> None:
    for wanted in dict.fromkeys([current.chosen, *(current.compared or [])]):
        if not current.store.find(wanted) and (hub_name := hub_name_of(wanted)):
            fetch(current, wanted, hub_name)


def show_if_missing(wanted: Reference, meanwhile: str) -> None:
    current = tab_state()
    if current.store.find(wanted):
        return
    # A link with a bare name and no digest may have meant a Hub model, or a file of the sender's.
    may_be_on_hub = not wanted.digest and hub_address.is_hub_name(wanted.name)
    hub_name = hub_name_of(wanted) or (wanted.name if may_be_on_hub else None)
    if hub_name and is_downloading(current, hub_name):
        return say("info", f"“{wanted.name}” is on its way from the Hub. {meanwhile}")
    message = f"“{wanted.name}” is not loaded here."
    if wanted.name in current.store.entries:
        message += " The tokenizer that has its name is a different file."
    with said_with_buttons("warning", f"{message} {meanwhile} Upload its file in the sidebar."):
        if hub_name:
            button("Get it from the Hub", f"fetch-{hash(wanted)}", partial(fetch, current, wanted, hub_name))
        st.button("Dismiss", key=f"do-without-{hash(wanted)}", on_click=current.repoint, args=[wanted, None])
