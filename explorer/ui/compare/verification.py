"""The Verify section: whether two tokenizers give the same ids, on hard texts and on the visitor's files."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from explorer.analysis.verification.result import Verification, verify
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.compare.files import choose_files
from explorer.ui.compare.widgets import MENU_WIDTH, csv_button, show_openable
from explorer.ui.controls import Setting, first_of, menu, remembered
from explorer.ui.jobs import Job
from explorer.ui.messages import say
from explorer.ui.progress import kept_job
from explorer.ui.session import tab_state
from explorer.ui.uploaded_corpus import UploadedCorpus
from explorer.views.compare.verification import verification_body

_FIRST, _SECOND = "verify-first", "verify-second"


@dataclass(frozen=True)
class Verifying:
    """What the section's controls ask for."""

    first: Tokenizer
    second: Tokenizer
    uploads: Sequence[UploadedCorpus]  # those that can be read
    left_out: list[str]  # why each of the others cannot

    @property
    def request(self) -> object:
        """It holds no file, so that a kept job lets go of one that is removed."""
        versions = [(each.name, each.key) for each in (self.first, self.second)]
        return versions, [(each.key, each.file.column, each.file.whole) for each in self.uploads]

    def run(self, job: Job[Any]) -> Verification:
        corpus = {each.file.name: each.file for each in self.uploads} or None
        return verify(self.first, self.second, corpus, progress=lambda name, share: job.report(share or 0, name))


def _with_files() -> Setting[bool]:
    return remembered("verify-with-files", False)


def asked_for(tokenizers: list[Tokenizer]) -> Verifying:
    by_name = {each.name: each for each in tokenizers}
    first = by_name.pop(first_of(_FIRST, by_name).value)
    uploads = tab_state().store.files("corpus") if _with_files().value else ()
    readable = [each for each in uploads if not (each.problem or each.question)]
    left_out = [each.problem or f"{each.file.name}: {each.question}" for each in uploads if each not in readable]
    return Verifying(first, by_name[first_of(_SECOND, by_name).value], readable, left_out)


def show_verification(tokenizers: list[Tokenizer]) -> None:
    if len(tokenizers) < 2:
        return
    row = choose_files("corpus", _with_files(), {False: "Hard texts", True: "And your files"}, "Files to try.")
    asked, names = asked_for(tokenizers), [each.name for each in tokenizers]
    with row:
        if len(names) > 2:
            others, shape = (
                [name for name in names if name != asked.first.name],
                {"width": MENU_WIDTH, "label_visibility": "collapsed"},
            )
            menu("First tokenizer", names, first_of(_FIRST, names), **shape)
            menu("Second tokenizer", others, first_of(_SECOND, others), **shape)
    with st.container():
        for reason in asked.left_out:
            say("error", reason)
    job = kept_job("verifying", Job("Verifying", asked.run, can_wait=bool(asked.uploads), request=asked.request))
    if not job.succeeded:
        return
    result = job.value
    with row:
        st.space("stretch")
        if result.examples:
            csv_button(lambda: result.table, "differences")
    texts = [example.text for example in result.examples]
    show_openable(
        verification_body(result, links=True), texts, [asked.first, asked.second], "verification", chips="ids"
    )
