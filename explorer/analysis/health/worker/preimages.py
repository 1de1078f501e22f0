"""Other texts that the normalizer might turn into a given one. A token that its own text misses may come from these."""

from collections import defaultdict
from itertools import chain, product

from explorer.tokenizer.backend import Backend, once_per_backend
from explorer.tokenizer.components import Prepend, Replace

# The blocks between these hold ideographs and syllables, which normalizers leave as they are or take apart.
_TRIED_CHARACTERS = (range(0x3400), range(0xF900, 0x10000))
_SOURCES_EACH = 2
_MIXED_UP_TO_CHARS = 4


@once_per_backend
def _sources(backend: Backend) -> dict[str, list[str]]:
    """For each text that something else is normalized into, a few such things. Under "" are the erased characters."""
    sources: dict[str, list[str]] = defaultdict(list)
    if mark := backend.spec.spelling.space_mark:
        sources[" "].append(mark)
    if backend.spec.normalizers:
        replaced = [
            step.pattern.text
            for step in backend.spec.normalizers
            if isinstance(step, Replace) and step.pattern.regex is None
        ]
        frame = backend.normalize("qq")  # letters around it keep a character from being the text's start or end
        for source in chain(replaced, map(chr, chain(*_TRIED_CHARACTERS))):
            framed = backend.normalize(f"q{source}q")
            if framed != f"q{source}q":
                image = framed[len(frame) - 1 : -1].replace(mark or " ", " ")
                if image != source and len(sources[image]) < _SOURCES_EACH:
                    sources[image].append(source)
    return dict(sources)


def _prepended(backend: Backend) -> str:
    return "".join(step.prepend for step in backend.spec.normalizers if isinstance(step, Prepend))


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
    found += [text.removeprefix(" "), text.strip(), text.removeprefix(_prepended(backend))]
    return [each for each in dict.fromkeys(found) if each and each != text]
