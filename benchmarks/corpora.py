"""Four kinds of text, as lists of documents of any size. No document is repeated, which would flatter a cache."""

import gzip
import random
import sysconfig
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count, pairwise
from pathlib import Path

from benchmarks.harness import corpus_file

GCIDE = Path("/usr/share/dictd/gcide.dict.dz")  # from Debian's dict-gcide


def _varied(documents: list[str]) -> Iterator[str]:
    """Then again and again with one space in ten left out, so that new words keep coming as in a real corpus."""
    yield from documents
    chance = random.Random(0)
    for _ in count() if documents else ():
        for document in documents:
            yield "".join(word + (" " if chance.random() > 0.1 else "") for word in document.split(" ")).rstrip(" ")


def prose() -> Iterator[str]:
    if not GCIDE.exists():
        print(f"| skipped | {GCIDE} is not there | | |")
        return iter(())
    return _varied(gzip.decompress(GCIDE.read_bytes()).decode(errors="ignore").split("\n\n"))


def code() -> Iterator[str]:
    """The installed packages' files, whole. Generated tables of data are left out."""
    paths = sorted(Path(sysconfig.get_path("purelib")).rglob("*.py"))
    random.Random(0).shuffle(paths)
    return _varied([path.read_text("utf-8", "ignore") for path in paths if path.stat().st_size < 500_000])


def languages() -> Iterator[str]:
    udhr = corpus_file("udhr.txt")
    return _varied(udhr.read_text("utf-8").split("\n") if udhr else [])


def chinese() -> Iterator[str]:
    """Paragraphs with no space, in which characters follow each other as they do in FLORES."""
    flores, followers, chance = corpus_file("zho_Hans*"), defaultdict(list), random.Random(0)
    text = "".join(flores.read_text("utf-8").split()) if flores else ""
    for char, following in pairwise(text + text[:1]):
        followers[char].append(following)
    while text:
        chars = [chance.choice(followers["。"])]
        while len(chars) < 150 or chars[-1] != "。":
            chars.append(chance.choice(followers[chars[-1]]))
        yield "".join(chars)


KINDS: dict[str, Callable[[], Iterator[str]]] = {each.__name__: each for each in (prose, code, languages, chinese)}


def documents(kind: str, size: int) -> Iterator[str]:
    """About `size` bytes of them."""
    for document in filter(None, KINDS[kind]()):
        yield document
        size -= len(document.encode())
        if size <= 0:
            return
