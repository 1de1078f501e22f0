"""Sizes past which input is refused. docs/formats.md states them for users."""

from explorer.errors import ExplorerError

MB = 2**20

FILE_BYTES = 100 * MB
MODEL_FILES = 100
NESTING = 32

TEXT_CHARS = 2_000_000
SECOND_TEXT_CHARS = 5_000
LINK_CHARS = 30_000
SEARCH_CHARS = 1_000
PIPELINE_PAGE_CHARS = 2_000
STEPPED_WORD_CHARS = 30_000
FIRST_MERGES_UNCUT_CHARS = 300_000

CHAT_MESSAGES = 5_000
CHAT_TEMPLATE_CHARS = 200_000

COMPARED_TOKENIZERS = 6
UPLOADED_CORPUS_BYTES = 100 * MB
CORPUS_FILES = 250
FOLDER_FILES = 1_000_000
CORPUS_RECORD_CHARS = 50_000_000

TRAINING_BYTES = 10 * MB
TRAINING_VOCABULARY = 100_000
TRAINING_WORD_CHARS = 20_000
TRAINING_UNSPACED_CHARS = 1_000_000
TRAINING_SAMPLE_CHARS = 1_000

VISITOR_TOKENIZERS = 12
VISITOR_BYTES = 200 * MB
ALL_VISITORS_BYTES = 1024 * MB
VISITORS = 500
VISITOR_TABS = 8
VISITOR_JOBS = 12
VISITOR_AWAY_SECONDS = 30 * 60
VISITOR_IDLE_SECONDS = 4 * 3600
TYPING_MESSAGES_PER_SECOND = 200


def over_limit(what: str, limit: int, unit: str, remedy: str, size: int | None = None) -> ExplorerError:
    """The refusal for each of the limits above. Where `unit` is "bytes", the limit is stated in MB."""
    allowed = f"{limit // MB} MB" if unit == "bytes" else f"{limit:,} {unit}"
    found = "" if size is None else f": it has {size:,}"
    return ExplorerError(f"{what} is over the limit of {allowed}{found}.", remedy)
