"""A sample text as the merges are learned: every token that it ever holds, and from which step to which."""

from dataclasses import replace

from explorer.analysis.trace.bpe import BpeReplay
from explorer.analysis.trace.merge_tree import lifetimes
from explorer.analysis.trace.worker.replaying import replays
from explorer.analysis.train.records import SampleToken
from explorer.errors import ExplorerError
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.pieces import Kind


def sample_tokens(backend: Backend, text: str) -> list[SampleToken]:
    tokens, position = [], 0
    for _, replay in replays(backend, text):
        if not isinstance(replay, BpeReplay):  # the unknown token, typed out
            tokens.append(_token(backend, replay.tokens[0].id, replay.word, position, position + 1))
            position += 1
            continue
        for node, made, merged in lifetimes(replay):
            source = replay.word[node.symbol.start : node.symbol.end]
            token = _token(backend, node.symbol.id, source, position + node.first, position + node.end)
            tokens.append(replace(token, born=made, merged=merged))
        position += len(replay.symbols)
    if [token.id for token in tokens if token.merged is None] != backend.encode(text):
        raise ExplorerError("The replay of this sample does not end at the library's tokens.", "Try another sample.")
    return tokens


def _token(backend: Backend, token_id: int, source: str, start: int, end: int) -> SampleToken:
    piece = backend.pieces([token_id])[token_id]
    return SampleToken(token_id, source if piece.kind == Kind.UNKNOWN else piece.text, piece.kind.label, start, end)
