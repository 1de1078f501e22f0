"""A sample text as the merges are learned: every token that it ever holds, and from which step to which."""

from dataclasses import dataclass, replace

from explorer.analysis.train.pairs import GAP, Words
from explorer.errors import ExplorerError
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.word_tokens import bpe_symbols
from explorer.tokenizer.words import words as split_into_words


@dataclass(frozen=True)
class SampleToken:
    id: int
    text: str  # with \xNN for bytes that are not whole characters; for the unknown token, what it stands for
    kind: str
    start: int  # `start` and `end` count the sample's bytes or characters, whichever the alphabet is
    end: int
    born: int = 0  # the merge that made it; 0 for a symbol of the alphabet
    merged: int | None = None  # the merge that made it part of a longer token

    def lives_at(self, step: int) -> bool:
        return self.born <= step and (self.merged is None or step < self.merged)


def sample_tokens(engine: Engine, text: str) -> list[SampleToken]:
    """Apply the merges in the order learned, as training did to the corpus. Runs in a worker."""
    spelled = [
        [(symbol.id, word.text[symbol.start]) for symbol in bpe_symbols(engine, word.text)[0]]
        if word.added_id is None
        else [(word.added_id, word.text)]
        for word in split_into_words(engine, text)
    ]
    words = Words(([token_id for token_id, _ in word], 1) for word in spelled)
    places = [place for place, token_id in enumerate(words.token_at) if token_id != GAP]
    symbols = [symbol for word in spelled for symbol in word]
    alive = {
        place: _token(engine, token_id, start, start + 1, 0, source)
        for start, (place, (token_id, source)) in enumerate(zip(places, symbols, strict=True))
    }

    gone = []
    for step, (left, right) in enumerate(engine.model["merges"], 1):
        merged = engine.vocab[left + right]
        for place in words.merge((engine.vocab[left], engine.vocab[right]), merged):
            first = alive[place]
            second = alive.pop(places[first.end])
            gone += [replace(first, merged=step), replace(second, merged=step)]
            alive[place] = _token(engine, merged, first.start, second.end, step)

    if [token.id for token in alive.values()] != engine.library.encode(text).ids:
        raise ExplorerError("The replay of this sample does not end at the library's tokens. Try another sample.")
    return sorted([*gone, *alive.values()], key=lambda token: (token.start, token.born))


def _token(engine: Engine, token_id: int, start: int, end: int, born: int, source: str = "") -> SampleToken:
    piece = engine.piece(token_id)
    assert piece is not None  # the id came from this vocabulary
    text = source if token_id == engine.unknown_id else piece.text
    return SampleToken(token_id, text, piece.kind.label, start, end, born)
