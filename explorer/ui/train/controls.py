"""The Train page's controls: the recipe, and a corpus that is bundled, typed or uploaded."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from explorer import limits
from explorer.analysis.train.corpora import training_corpora
from explorer.analysis.train.result import check_size
from explorer.corpus import CorpusFile
from explorer.corpus.errors import NoTextError
from explorer.corpus.joining import Joined, joined
from explorer.tokenizer.recipe import Alphabet, Recipe, WordRule
from explorer.ui.controls import field, first_of, in_a_row, menu, number_box, remembered
from explorer.ui.corpus_files import how_to_read
from explorer.ui.jobs import Job
from explorer.ui.messages import say
from explorer.ui.progress import kept_job
from explorer.ui.session import tab_state
from explorer.ui.uploaded_corpus import FORMATS, UploadedCorpus, examined
from explorer.ui.uploads import Upload, one_by_one, uploader

_ALPHABETS: dict[Alphabet, str] = {"bytes": "Bytes", "characters": "Characters"}
_PRE_TOKENIZERS: dict[WordRule, str] = {
    "words": "Words",
    "gpt2": "Words, as in GPT-2",
    "digits": "Words, single digits",
    "spaces": "Spaces only",
    "none": "None: whole lines",
}
_TYPED, _UPLOADED = "Type your own…", "Upload files…"
_STARTER = "The red fox and the grey fox ran to the river. The red fox was the faster runner."


def choose_recipe() -> Recipe:
    about, most = "The alphabet, and one token for each merge.", limits.TRAINING_VOCABULARY
    size = remembered("train-size", 1000, range(1, most + 1))
    vocab_size = number_box("Vocabulary size", size, 1, most, step=100, help=about, width=150)
    about = "The 256 bytes can spell any text. With characters, those that the corpus lacks become unknown."
    alphabet = menu("Alphabet", _ALPHABETS, first_of("train-alphabet", _ALPHABETS), help=about, width=140)
    about = "Cuts the text into words before training. No merge reaches from one word into the next."
    about += " GPT-2 also cuts at each vowel sign of Hindi, Tamil or Thai."
    cutting = first_of("train-pre-tokenizer", _PRE_TOKENIZERS)
    return Recipe(vocab_size, alphabet, menu("Pre-tokenizer", _PRE_TOKENIZERS, cutting, help=about, width=195))


def choose_source() -> str:
    sources = [*training_corpora(), _TYPED, _UPLOADED]
    return menu("Corpus", sources, first_of("train-source", sources))


def corpus_from(source: str) -> str | None:
    """None while there is nothing to train on."""
    if source == _TYPED:
        return field(st.text_area, "Text to learn from", remembered("train-typed", _STARTER), height=90)
    return _uploaded() if source == _UPLOADED else training_corpora()[source]


def _uploaded() -> str | None:
    about = f"{FORMATS} Up to {limits.TRAINING_BYTES // limits.MB} MB of text. Files dropped together make one corpus."
    uploader("Files to learn from", "training-files", _take, most_bytes=limits.TRAINING_BYTES, help=about)
    files = tab_state().store.files("training")
    for each in files:
        if len(each.columns.offered) > 1 or each.columns.question:
            with in_a_row():
                st.text(each.file.name, width="stretch")
                how_to_read(each, offer_whole=False)
    if not files:
        st.text(about)
    elif unclear := next((each for each in files if each.question), None):
        say("info", f"{unclear.file.name}: {unclear.question}")
    elif corpus := _read(files):
        st.text(f"{len(corpus.text):,} characters. {corpus.reading}")
        return corpus.text
    return None


def _take(uploads: Sequence[Upload]) -> None:
    """If they cannot be read, the corpus before them stays."""
    current = tab_state()

    def work(job: Job[Any]) -> None:
        files = [_examined(upload) for upload in one_by_one(uploads, job)]
        if not any(each.question for each in files):
            _joined(files)
        current.store.set_files("training", files)

    current.jobs.start(Job("Reading the files", work), topic="training-upload")


def _examined(upload: Upload) -> UploadedCorpus:
    try:
        return examined(*upload)
    except NoTextError:  # reading them together skips such a file and says so, or refuses it
        return UploadedCorpus(CorpusFile(*upload))


def _joined(files: Sequence[UploadedCorpus]) -> Joined:
    return joined([each.file for each in files], None, False, check_size)


def _read(files: Sequence[UploadedCorpus]) -> Joined | None:
    store = tab_state().store

    def work(job: Job[Any]) -> Joined:
        corpus = _joined(files)
        store.charge(job, len(corpus.text.encode()))
        return corpus

    request = [(each.key, each.file.column) for each in files]
    job = kept_job("training-corpus", Job("Reading the corpus", work, request=request))
    return job.value if job.succeeded else None
