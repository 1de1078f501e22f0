"""A wide search for a text that gives a token, among those that a normalizer might turn into the token's own."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, product

from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer.backend import Backend, LibraryError, once_per_backend
from explorer.tokenizer.components import Prepend, Replace

# A BPE that drops a character joins its neighbours, so a symbol and a letter that few vocabularies have are among them.
_CONTEXT = ("a", " ", ".", ",", "1", "\n", "\xa0", "\u0301", "😀", "ж")
_MOST_TEXTS, _MOST_TEXTS_A_TOKEN = 60_000, 8_000
# Where more tokens fail, they share a plain cause, and each gets only the first few texts.
_MOST_TOKENS, _FEW_TEXTS = 60, 2

# The blocks between these hold ideographs and syllables, which normalizers leave as they are or take apart.
_TRIED_CHARACTERS = (range(0x3400), range(0xF900, 0x10000))
_SOURCES_EACH = 2
_MIXED_UP_TO_CHARS = 4


def produced(backend: Backend, rows: list[int]) -> set[int]:
    """Those of these rows of the token table for which a text turns up."""
    table = token_table(backend)
    tries = min(_MOST_TEXTS // len(rows), _MOST_TEXTS_A_TOKEN) if 0 < len(rows) <= _MOST_TOKENS else _FEW_TEXTS
    return {
        row
        for row in rows
        if any(_gives(backend, text, int(table.ids[row])) for text in islice(_texts(backend, row), tries))
    }


def _texts(backend: Backend, row: int) -> Iterator[str]:
    """The simplest first."""
    table = token_table(backend)
    if table.is_partial[row] or not (text := table.texts[row]):
        return
    yield from (table.pieces[row], text)  # a typed ## or </w> can stand for the mark
    added = [token.content for token in backend.added.values()]
    parts = [*_CONTEXT, *erased_characters(backend), *sorted(added, key=len)[:3]]
    spellings = [text, *other_spellings(backend, text)[:8]]
    cut_apart = [text[:at] + part + text[at:] for at in range(1, min(len(text), 8)) for part in parts]
    short, long = ["", *parts], list(map("".join, product(parts, repeat=2)))
    for before, middle, after in chain(
        product(short, spellings, short),
        product(["", "a", " "], cut_apart, ["", "a", " "]),
        product(long, [text], ["", "a", " ", " a"]),
        product(["", "a", " ", "a "], [text], long),
        product(long, spellings[1:], [""]),
        product(short, [text], long),
    ):
        yield before + middle + after


def _gives(backend: Backend, text: str, token_id: int) -> bool:
    with suppress(LibraryError):
        return token_id in backend.encode(text)
    return False


@once_per_backend
def _sources(backend: Backend) -> dict[str, list[str]]:
    """For each text that something else is normalized into, a few such things. Under "" are the erased characters."""
    sources: dict[str, list[str]] = defaultdict(list)
    if mark := backend.spec.spelling.space_mark:
        sources[" "].append(mark)
    if backend.spec.normalizers:
        patterns = (step.pattern for step in backend.spec.normalizers if isinstance(step, Replace))
        replaced = [pattern.text for pattern in patterns if pattern.regex is None]
        frame = backend.normalize("qq")  # letters around it keep a character from being the text's start or end
        for source in chain(replaced, map(chr, chain(*_TRIED_CHARACTERS))):
            framed = backend.normalize(f"q{source}q")
            if framed != f"q{source}q":
                image = framed[len(frame) - 1 : -1].replace(mark or " ", " ")
                if image != source and len(sources[image]) < _SOURCES_EACH:
                    sources[image].append(source)
    return dict(sources)


def erased_characters(backend: Backend) -> list[str]:
    """One, if the normalizer erases any."""
    return _sources(backend).get("", [])[:1]


def other_spellings(backend: Backend, text: str) -> list[str]:
    """With characters that become the text's own, and without what the pipeline may put in by itself."""
    sources = _sources(backend)
    choices = [[char, *sources.get(char, [])] for char in text]
    found = [*sources.get(text, []), "".join(each[1] if each[1:] else each[0] for each in choices)]
    if text.isspace():  # NFKC makes a space and an accent of ´
        found += [each[0] for image, each in sources.items() if image.startswith(text)][-_SOURCES_EACH:]
    if len(text) <= _MIXED_UP_TO_CHARS:
        found += map("".join, product(*choices))
    # An erased character keeps a pattern or an added token from matching.
    found += [erased.join(["", *text, ""]) for erased in erased_characters(backend)]
    prepended = "".join(step.prepend for step in backend.spec.normalizers if isinstance(step, Prepend))
    found += [text.removeprefix(" "), text.strip(), text.removeprefix(prepended)]
    return [each for each in dict.fromkeys(found) if each and each != text]
