"""The Train page's corpus: a bundled one, typed text or uploaded files."""

import streamlit as st

from explorer import limits
from explorer.analysis.corpus.files import CorpusFile
from explorer.analysis.train.corpora import FileText, read_files, training_corpora
from explorer.ui.messages import errors_shown
from explorer.ui.state import desk
from explorer.ui.train.settings import remembered
from explorer.ui.uploads import take_uploads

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
    shelf = desk().shelf
    about = (
        f"Plain text, CSV, JSON Lines or Parquet, up to {limits.TRAINING_BYTES // limits.MB} MB of text. "
        "Files dropped together make one corpus."
    )
    if uploads := take_uploads(
        "Files to learn from", key="training-files", most_bytes=limits.TRAINING_BYTES, help=about
    ):
        with errors_shown():  # the corpus before stays
            read = read_files(CorpusFile(upload.name, upload.data) for upload in uploads)
            shelf.keep("train-upload", read, len(read.text.encode()))
    kept: FileText | None = shelf.kept("train-upload")
    st.text(f"{len(kept.text):,} characters from {kept.description[:200]}" if kept else about)
    return kept.text if kept else None
