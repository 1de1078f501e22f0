"""`explorer.verify`: whether two tokenizers give the same ids and decode them alike."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args

import regex

from explorer.analysis.corpus.measuring import Progress
from explorer.analysis.tables import DataFrame, data_frame
from explorer.analysis.verification import explaining, texts
from explorer.analysis.verification.numbering import compare_ids
from explorer.analysis.verification.records import Cause, Example, StageName
from explorer.analysis.verification.shrinking import shrunk
from explorer.analysis.verification.sides import Contender, Contenders
from explorer.corpus.corpus import Corpus
from explorer.corpus.errors import NoTextError
from explorer.corpus.options import ReadOptions
from explorer.corpus.sources import corpora
from explorer.display import Displayable
from explorer.errors import about
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import Source, load_all
from explorer.wording import counted, quoted

MOST_SHRUNK = 150  # of each kind of text
_LONGEST_TEXT = 50_000  # a longer document is compared in parts
_QUICK_STRIDE = 10
_MOST_REASONS = 4
_COLUMNS = (
    "stage",
    "text",
    "reason",
    "first_ids",
    "second_ids",
    "first_pieces",
    "second_pieces",
    "first_decoded",
    "second_decoded",
    "source",
)


@dataclass(frozen=True, eq=False, repr=False)
class Verification(Displayable, view="compare.verification:verification_body"):
    first: Tokenizer
    second: Tokenizer
    tried: int  # texts
    differing: int  # of those, how many get other ids or decode otherwise
    causes: list[Cause]  # the earliest stage first
    notes: list[str]  # what was read, and what was not compared

    def __repr__(self) -> str:
        return f"<Verification: {self.verdict}>"

    @property
    def same(self) -> bool:
        return not self.causes

    @property
    def examples(self) -> list[Example]:
        return [example for cause in self.causes for example in cause.examples]

    @property
    def verdict(self) -> str:
        names = f"{self.first.name} and {self.second.name}"
        if self.same:
            return f"{names} give the same ids, and decode them alike, on all {self.tried:,} texts."
        if self.differing:
            return f"{names} differ on {self.differing:,} of {self.tried:,} texts."
        return f"{names} differ, though each of {self.tried:,} texts has the same tokens of its own in both."

    @property
    def records(self) -> list[dict[str, object]]:
        """The examples as plain data."""
        rows = (
            (each.stage, each.text, each.reason, *each.ids, *each.pieces, *each.decoded, each.source)
            for each in self.examples
        )
        return [dict(zip(_COLUMNS, row, strict=True)) for row in rows]

    @property
    def table(self) -> DataFrame:
        return data_frame(self.records, columns=_COLUMNS)


class _Trial:
    """Texts go through both sides, and some of those that differ are kept to be shrunk."""

    def __init__(self, sides: Contenders, decoding: bool) -> None:
        self.sides, self._decoding = sides, decoding
        self.tried = self.differing = self.kept_in_all = 0
        self.doubted = Counter[str]()
        self._kept: dict[str, str] = {}  # each text's source

    def run(self, batch: list[str], sources: list[str] | str, room: int = MOST_SHRUNK) -> int:
        """Returns how many it kept: at most `room`, spread evenly."""
        found = self.sides.differing(batch, self._decoding)
        self.tried += len(batch)
        self.differing += len(found)
        kept = found[:: -(-len(found) // room)] if found and room else []
        self.kept_in_all += len(kept)
        for index in kept:
            self._kept.pop(batch[index], None)
            self._kept[batch[index]] = sources if isinstance(sources, str) else sources[index]
        for side in self.sides:
            if doubts := side.tokenizer.outline.doubts:
                pattern = regex.compile("|".join(f"(?:{doubt.pattern})" for doubt in doubts))
                self.doubted[side.name] += sum(1 for text in batch if pattern.search(text))
        return len(kept)

    def examples(self) -> list[Example]:
        """Those in ASCII first, which are the easiest to read; and then the shortest."""
        short = shrunk(list(self._kept), lambda tries: self.sides.differing(tries, self._decoding))
        sources = dict(zip(short, self._kept.values(), strict=True))  # a corpus's come last, and so are the ones named
        ordered = sorted(sources, key=lambda text: (not text.isascii(), len(text), not text.isprintable()))
        return [replace(each, source=sources[each.text]) for each in explaining.examples(self.sides, ordered)]


def verify(
    a: Source,
    b: Source,
    corpus: object = None,
    *,
    column: str | None = None,
    whole_files: bool = False,
    progress: Progress | None = None,
) -> Verification:
    """Run two tokenizers on built-in hard texts, and on a corpus if there is one. Compare their ids and their decoding.

    A SentencePiece, tiktoken or tekken file stands for its own library. `corpus` and the rest are as in `measure`.
    """
    first, second = load_all([a, b])
    given = [] if corpus is None else corpora(corpus, ReadOptions(column, whole_files))
    return verify_sides(Contenders(Contender(first, first.name), Contender(second, second.name)), given, progress)


def verify_sides(
    sides: Contenders, given: list[Corpus], progress: Progress | None = None, is_quick: bool = False
) -> Verification:
    """A quick one is for two builds of one vocabulary: it tries only a sample of the pieces, and no decoding."""
    trial, numbering = _Trial(sides, decoding=not is_quick), compare_ids(sides)
    trial.run(numbering.texts, "pieces")
    is_sample_enough = is_quick or numbering.is_unrelated  # nearly every text would differ
    trial.run(texts.own_pieces(sides)[:: _QUICK_STRIDE if is_sample_enough else 1], "pieces")
    trial.run(texts.added_in_context(sides), "added tokens")
    trial.run(texts.HARD_TEXTS, "hard texts")
    room, read = MOST_SHRUNK, []
    for corpus in given:
        before = trial.differing
        with about(corpus.name):
            for documents, sources, share in _documents(corpus):
                room -= trial.run(documents, sources, room)
                if progress:
                    progress(corpus.name, share)
        read.append(f"{corpus.name}: {corpus.reading} They differ on {trial.differing - before:,} of them.")
    stated: dict[StageName, str] = {
        "vocabulary": numbering.explanation,
        "post-processor": explaining.frames_apart(sides),
    }
    causes = list(_causes(trial.examples(), stated))
    notes = [*read, *numbering.notes, *_notes(trial)]
    return Verification(sides.first.tokenizer, sides.second.tokenizer, trial.tried, trial.differing, causes, notes)


def _documents(corpus: Corpus) -> Iterator[tuple[list[str], list[str], float | None]]:
    """A batch's texts, where each is from, and the share that has been read."""
    seen = 0
    for batch in corpus.batches():
        parts = [
            (text[at : at + _LONGEST_TEXT], f"{corpus.name}, document {number:,}")
            for number, text in enumerate(batch.texts(), seen + 1)
            for at in range(0, len(text), _LONGEST_TEXT)
        ]
        seen += len(batch.ends)
        yield [part for part, _ in parts], [source for _, source in parts], batch.progress
    if not corpus.reading.documents:
        raise NoTextError()


def _causes(examples: list[Example], stated: dict[StageName, str]) -> Iterator[Cause]:
    for stage in get_args(StageName):
        found = [each for each in examples if each.stage == stage]
        reasons = Counter(reason for each in found for reason in each.reasons)
        sentences = [reason for reason, _ in reasons.most_common(_MOST_REASONS)]
        if explanation := stated.get(stage) or " ".join(sentences):
            yield Cause(stage, explanation, found)


def _notes(trial: _Trial) -> Iterator[str]:
    if trial.kept_in_all < trial.differing:
        yield f"The examples come from {trial.kept_in_all:,} of the texts that differ."
    if left_out := texts.untypable(trial.sides):
        shortest = sorted(left_out, key=lambda name: (len(name), name))[:2]
        yield (
            f"Special tokens such as {quoted(shortest)} were compared by id and not typed, since "
            "sentencepiece and mistral-common never read one from a text."
        )
    outlines = [side.tokenizer.outline for side in trial.sides]
    for side, outline in zip(trial.sides, outlines, strict=True):
        if outline.has_native:
            yield f"The ids of {side.name} are those of {_runner(outline.library)}."
        elif outline.library != "tokenizers":
            count = trial.doubted[side.name]
            doubt = f", and on {counted(count, 'text')} it may give other ids" if count else ""
            yield f"{side.name} was run as we translate it. {outline.library} itself was not run{doubt}."
        if not outline.states_frame and any(len(other.templates[False, True] or ()) > 1 for other in outlines):
            yield f"{side.name} does not say which tokens go around a text, so those were not compared."
    if any(outline.padding or outline.truncation for outline in outlines):
        yield "Padding and truncation that are saved in a file were left out."


def _runner(library: str) -> str:
    return "tiktoken, run as mistral-common runs it" if library == "mistral-common" else library
