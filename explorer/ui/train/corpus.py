"""The Train page's corpus: a bundled one, typed text or uploaded files."""

from collections.abc import Sequence

import streamlit as st

from explorer import limits
from explorer.analysis.train.corpora import training_corpora
from explorer.analysis.train.training import check_size
from explorer.corpus import CorpusFile
from explorer.corpus.errors import NoTextError
from explorer.corpus.files import Columns
from explorer.corpus.joining import Joined, joined
from explorer.ui.corpus_files import FORMATS, UploadedCorpus, examined, how_to_read
from explorer.ui.messages import errors_shown, say
from explorer.ui.state import desk
from explorer.ui.train.settings import remembered
from explorer.ui.uploads import Upload, take_uploads

_TYPED, _UPLOADED = "Type your own…", "Upload files…"
_STARTER = "The red fox and the grey fox ran to the river. The red fox was the faster runner."


def choose_source() -> str:
    sources = [*training_corpora(), _TYPED, _UPLOADED]
    return str(st.selectbox("Corpus", sources, **remembered("source", sources[0])))


def corpus_from(source: str) -> str | None:
    """None while there is nothing to train on."""
    if source == _TYPED:
        return str(st.text_area("Text to learn from", height=90, **remembered("typed", _STARTER)))
    return _uploaded() if source == _UPLOADED else training_corpora()[source]


def _uploaded() -> str | None:
    about = f"{FORMATS} Up to {limits.TRAINING_BYTES // limits.MB} MB of text. Files dropped together make one corpus."
    if uploads := take_uploads(
        "Files to learn from", key="training-files", most_bytes=limits.TRAINING_BYTES, help=about
    ):
        with errors_shown():  # the corpus before stays
            _take(uploads)
    files: list[UploadedCorpus] = desk().shelf.kept("train-files", [])
    for each in files:
        if len(each.columns.offered) > 1 or each.columns.question:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(each.file.name, width="stretch")
                how_to_read(each, offer_whole=False)
    if not files:
        st.text(about)
    elif unclear := next((each for each in files if each.question), None):
        say("info", f"{unclear.file.name}: {unclear.question}")
    else:
        corpus = _read(files)
        st.text(f"{len(corpus.text):,} characters. {corpus.reading}")
        return corpus.text
    return None


def _take(uploads: Sequence[Upload]) -> None:
    files = []
    for upload in uploads:
        try:
            files.append(examined(upload))
        except NoTextError:  # reading them together skips such a file and says so, or refuses it
            files.append(UploadedCorpus(CorpusFile(upload.name, upload.data), Columns([], None)))
    if not any(each.question for each in files):
        _read(files)
    desk().shelf.keep("train-files", files, sum(each.file.size for each in files))


def _read(files: list[UploadedCorpus]) -> Joined:
    shelf, request = desk().shelf, [(each.key, each.file.column) for each in files]
    earlier, corpus = shelf.kept("train-upload", (None, Joined("")))
    if earlier != request:
        corpus = joined([each.file for each in files], None, False, check_size)
        shelf.keep("train-upload", (request, corpus), len(corpus.text.encode()))
    result: Joined = corpus
    return result
