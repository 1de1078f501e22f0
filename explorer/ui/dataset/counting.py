"""Which data the Dataset page counts, and the job that counts it."""

from dataclasses import dataclass
from typing import Any, Final

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.chat.formats import PLAIN, NoTemplateError, templates_of
from explorer.analysis.dataset.counting import count
from explorer.analysis.dataset.result import Count
from explorer.corpus import CorpusFile
from explorer.corpus.folders import sample_file
from explorer.corpus.reading import CHAT_SAMPLE, CONVERSATION, SAMPLES
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.sources.bundled import CHAT_TOKENIZER
from explorer.ui.chat.controls import tell_of_edit, use_chat_tokenizer
from explorer.ui.chat.state import chosen_name, chosen_template, name_choice, template_draft
from explorer.ui.compare.files import choose_files, uses_own_files
from explorer.ui.controls import button, field, menu, remembered
from explorer.ui.jobs import Job
from explorer.ui.messages import said_with_buttons, say
from explorer.ui.progress import kept_job
from explorer.ui.session import tab_state

_TOPIC: Final = "dataset"
_SPECIALS = "dataset-specials"


@dataclass(frozen=True)
class Counted:
    count: Count
    files: list[CorpusFile]
    add_special_tokens: bool


def choose_data(tokenizer: Tokenizer) -> tuple[list[CorpusFile], DeltaGenerator]:
    """The files to count, and a row for more controls."""
    is_own = uses_own_files(_TOPIC)
    row = choose_files(_TOPIC, is_own, {False: "Samples", True: "Your files"}, "Texts, source files or conversations.")
    if not is_own.value:
        names = [CHAT_SAMPLE, *SAMPLES]
        usual = CHAT_SAMPLE if tokenizer.outline.config.chat_templates else SAMPLES[0]
        with row:
            name = menu(
                "Sample", names, remembered("dataset-sample", usual, names), label_visibility="collapsed", width=150
            )
            if name == CHAT_SAMPLE:
                st.caption("A few rows are faulty on purpose.", width="content")
        return [sample_file(name)], row
    uploads = tab_state().store.files(_TOPIC)
    with st.container():
        for each in uploads:
            if each.question:
                say("info", f"{each.file.name}: {each.question}")
            elif each.problem:
                say("error", f"{each.problem} It is not counted.")
    is_asking = any(each.question for each in uploads)  # a total without that file would be wrong
    return [] if is_asking else [each.file for each in uploads if not each.problem], row


def counted(tokenizer: Tokenizer, files: list[CorpusFile], row: DeltaGenerator) -> Counted | None:
    """None until it is ready."""
    current = tab_state()
    if not files:
        current.jobs.forget(_TOPIC)
        return None
    template_draft(current, tokenizer)
    template, specials = chosen_template(current, tokenizer), remembered(_SPECIALS, True)

    def work(job: Job[Any]) -> Count | NoTemplateError:
        try:
            found = count(
                tokenizer,
                files,
                add_special_tokens=specials.value,
                template=template,
                progress=lambda name, share: job.report(share or 0, name),
            )
        except NoTemplateError as error:
            return NoTemplateError(error.cause)  # without its traceback, which holds the files
        current.store.charge(found, sum(column.nbytes for column in found.columns.values()))
        return found

    request = tokenizer.name, tokenizer.key, template, specials.value, [_identity(each) for each in files]
    job = kept_job(_TOPIC, Job("Counting", work, can_wait=True, request=request))
    has_only_chats = job.succeeded and (not isinstance(job.value, Count) or job.value.read.units == [CONVERSATION])
    if _has_frame(tokenizer) and job.is_over and not has_only_chats:
        with row:
            field(st.toggle, "Add the post-processor's tokens", specials)
    if not job.succeeded:
        return None
    if isinstance(job.value, NoTemplateError):
        _offer_template(tokenizer, job.value)
        return None
    if job.value.has_chats and not tell_of_edit(tokenizer) and (name := chosen_name(current, tokenizer)):
        say("info", f"Counted with the template “{name}”, which you can change on Chat.")
    return Counted(job.value, files, specials.value)


def _identity(file: CorpusFile) -> object:
    """Without the file itself, which must go when it is removed."""
    return file.name, hash(file.content), file.column, file.whole


def _has_frame(tokenizer: Tokenizer) -> bool:
    return tokenizer.outline.templates[False, True] != tokenizer.outline.templates[False, False]


def _offer_template(tokenizer: Tokenizer, error: NoTemplateError) -> None:
    current, name = tab_state(), next(iter(templates_of(tokenizer)))

    def accept() -> None:
        current.choices[name_choice(current.store.reference(tokenizer.name))] = name

    with said_with_buttons("info", f"These are conversations, and {error.cause} You can paste one on Chat."):
        button(f"Use a {PLAIN} template" if name == PLAIN else "Use the first", "accept-template", accept)
        button(f"Try {CHAT_TOKENIZER}", "try-chat-tokenizer", use_chat_tokenizer)
