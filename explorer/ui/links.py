"""Copied links: `?tokenizer=protein&text=MKV`. One can name a loaded or a Hub tokenizer, and never carries a file."""

import re
from dataclasses import fields, replace
from itertools import zip_longest
from urllib.parse import urlencode

import streamlit as st

from explorer import limits
from explorer.tokenizer.files import TOKENIZER_JSON
from explorer.tokenizer.sources import hub_address
from explorer.tokenizer.sources.bundled import catalog
from explorer.ui.chat.state import BESIDE, conversation_draft, name_choice, template_draft
from explorer.ui.hub_loading import fetch_missing
from explorer.ui.session import tab_state
from explorer.ui.tab_state import TabState
from explorer.ui.visitor_store import MOST_NAME_CHARS, Reference, offered
from explorer.views.options import Options

_PARAMETERS = {
    "tokenizer",
    "digest",
    "text",
    "conversation",
    "chat_template",
    "template_name",
    *(each.name for each in fields(Options)),
}
# A link without a digest may name one of these models without its owner.
_OWNERS = {
    "openai-community": ["gpt2"],
    "google-bert": ["bert-base-uncased"],
    "google-t5": ["t5-small"],
    "FacebookAI": ["xlm-roberta-base", "roberta-base"],
    "HuggingFaceTB": ["SmolLM2-135M-Instruct"],
    "sentence-transformers": ["all-MiniLM-L6-v2"],
}
_WELL_KNOWN = {name: f"{owner}/{name}" for owner, names in _OWNERS.items() for name in names}


def link_query(references: list[Reference]) -> str:
    """The tokenizers' part of a link. The browser adds the text and the options."""
    # Only the name of something to download has a slash or a colon.
    names = [("tokenizer", each.link_name or re.sub("[/:]", " ", each.name)) for each in references]
    digests = [("digest", each.digest) for each in references]
    return urlencode(names + digests if any(each.digest for each in references) else names)


def link_data(references: list[Reference]) -> dict[str, object]:
    """What a view needs to copy a link."""
    has_uploads = any(each.link_name is None for each in references)
    note = "Link copied. Others will need your tokenizer file too." if has_uploads else "Link copied."
    return {"linkChars": limits.LINK_CHARS, "linkQuery": link_query(references), "linkNote": note}


def follow_link(is_comparison: bool) -> None:
    current, query = tab_state(), st.query_params
    names = query.get_all("tokenizer")[: limits.COMPARED_TOKENIZERS]
    digests = query.get_all("digest")[: len(names)]
    wanted = [_meant(current, name, digest) for name, digest in zip_longest(names, digests, fillvalue="")]
    if wanted:
        current.choose(wanted[0])
        if (len(wanted) > 1 and "conversation" not in query) or is_comparison:
            current.compared = list(dict.fromkeys(wanted))
        fetch_missing(current)
    if "text" in query:
        current.draft.replace(query["text"], Options.from_link(query))
    if "conversation" in query:
        _follow_chat_link(current, wanted, query.to_dict())
    # Left in the address, they would undo the visitor's own changes at a reload.
    if _PARAMETERS & query.keys():
        query.from_dict({name: value for name, value in query.items() if name not in _PARAMETERS})


def _follow_chat_link(current: TabState, wanted: list[Reference], query: dict[str, str]) -> None:
    conversation_draft(current).replace(query["conversation"])
    current.choices[BESIDE] = wanted[1].name if len(wanted) > 1 else ""
    for second in wanted[1:2]:
        if not current.store.find(second):  # Compare's way to fetch it, or to say that it is missing
            current.compared = wanted[:2]
            fetch_missing(current)
    current.choices[name_choice(current.chosen)] = query.get("template_name")
    draft = template_draft(current, current.tokenizer)
    if (template := query.get("chat_template", draft.example)) != draft.text:
        draft.replace(template or "")


def _meant(current: TabState, name: str, digest: str) -> Reference:
    store, wanted = current.store, Reference(name[:MOST_NAME_CHARS], digest, name)
    if name in [*catalog(), *(each.name for each in offered)] and not store.linked(name):
        store.restore()
    if found := store.find(wanted):
        return store.reference(found)
    if hub_address.is_full_name(name):
        return _on_hub(current, hub_address.address_of(name), digest)
    if digest:
        return wanted._replace(link_name=None)
    if name in store.entries:
        current.tell("info", f"This link does not say which file “{name}” is, so it opens your own of that name.")
        return store.reference(name)
    if name in _WELL_KNOWN:
        current.tell("info", f"This link does not say which file “{name}” is, so it opens {_WELL_KNOWN[name]}.")
        return _on_hub(current, hub_address.address_of(_WELL_KNOWN[name]), digest)
    return wanted


def _on_hub(current: TabState, address: hub_address.Address | hub_address.EncodingName, digest: str) -> Reference:
    """In a link with no digest, the address of any file has always stood for the tokenizer.json beside it."""
    if isinstance(address, hub_address.Address) and not digest:
        folder, slash, file = address.file.rpartition("/")
        if file != TOKENIZER_JSON:
            current.tell(
                "info", f"This link names {file} and gives no digest, so it opens the tokenizer.json beside it."
            )
            address = replace(address, file=f"{folder}{slash}{TOKENIZER_JSON}")
    return Reference(address.short_name, digest, str(address))
