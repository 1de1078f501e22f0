"""Whether each id has one token and each token one id, and whether the merges give one answer."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from explorer.analysis.health.finding import Finding, Fix
from explorer.analysis.health.worker.samples import own_text
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer import editing
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.spec import Unigram
from explorer.wording import counted, listed, quote, quoted

_RETRAIN = "No edit keeps every id: go back to the file as the trainer saved it, or number the vocabulary afresh."


def colliding_ids(backend: Backend) -> list[int]:
    """Those that the library gives an added token, though a piece has them."""
    table = token_table(backend)
    only_added = sorted(key for key, token in backend.added.items() if token.content not in backend.spec.vocab)
    return [key for key in only_added if len(table.rows_of(key)) > 1]


def check_ids(backend: Backend) -> Iterator[Finding]:
    table = token_table(backend)
    steps = np.diff(table.ids, prepend=-1)
    shared = np.unique(table.ids[steps == 0]).tolist()
    colliding = colliding_ids(backend)
    if duplicates := sorted(set(shared) - set(colliding)):
        yield Finding(
            "duplicate-ids",
            "error",
            f"{counted(len(duplicates), 'id belongs', 'ids belong')} to several pieces. "
            "The model cannot tell them apart, and which one is decoded varies from load to load.",
            _RETRAIN,
            tuple(duplicates),
        )
    if colliding:
        names = [backend.added[each].content for each in colliding]
        yield Finding(
            "colliding-ids",
            "error",
            f"The library numbers added tokens by the size of the vocabulary, and so gives {quoted(names)} an id that "
            "a piece already has. The model cannot tell the two apart.",
            "Put the added tokens in the model's vocabulary too, under ids that are free.",
            tuple(colliding),
            own_text(backend, names[0]),
        )
    if gaps := np.flatnonzero(steps > 1).tolist():
        edges = [(int(table.ids[row] - steps[row] + 1), int(table.ids[row] - 1)) for row in gaps]
        spans = (str(first) if first == last else f"{first}–{last}" for first, last in edges)
        yield Finding(
            "missing-ids",
            "warning",
            f"{counted(int((steps[gaps] - 1).sum()), 'id has', 'ids have')} no token ({listed(spans)}). A model needs "
            f"{table.ids[-1] + 1:,} embedding rows, and one sized by the {len(table.ids):,} tokens will fail.",
            "Size the model by the highest id, or fill the gaps with placeholder tokens.",
        )
    if isinstance(model := backend.spec.model, Unigram) and len(model.vocab) > len(backend.spec.vocab):
        unused = [number for number, (piece, _) in enumerate(model.vocab) if backend.spec.vocab[piece] != number]
        yield Finding(
            "duplicate-pieces",
            "warning",
            f"{counted(len(unused), 'piece is', 'pieces are')} listed again later. Only the last id is ever produced.",
            "Rename the earlier copies to placeholders, which keeps the other ids.",
            tuple(unused),
        )
    yield from _added_ids(backend, is_mendable=not colliding)


def _added_ids(backend: Backend, is_mendable: bool) -> Iterator[Finding]:
    written = [(token.content, token.id) for token in backend.spec.added_tokens]
    if any(not content for content, _ in written):
        yield Finding(
            "empty-added-token",
            "warning",
            "An added token has no text, so the library skips it and its id is not reserved.",
            "Give it a text, or remove it.",
            fix=Fix("Remove the empty added token.", editing.drop_empty_added_tokens),
        )
    given = [(content, number, backend.id_of(content)) for content, number in written if content]
    if moved := [(content, number, real) for content, number, real in given if number != real]:
        moves = listed(f"{quote(content)} from {number} to {real}" for content, number, real in moved)
        change = f"Write the library's id into the file for {counted(len(moved), 'added token')}."
        yield Finding(
            "renumbered-tokens",
            "warning",
            f"The library ignores the file's ids for added tokens, and moves {moves}. A model trained with the "
            "file's ids gets wrong ones.",
            "If the model expects the file's ids, put these tokens in the model's vocabulary under those ids. "
            "If it was trained through this library, correct the file.",
            tuple(real for _, _, real in moved if real is not None),
            own_text(backend, moved[0][0]),
            Fix(change, partial(editing.write_added_ids, added_ids=backend.added_ids)) if is_mendable else None,
        )


def check_merges(backend: Backend) -> Iterator[Finding]:
    merges = backend.spec.merges
    if repeats := len(merges) - len(merges.in_force):
        repeated = {merges.rank_of(*pair) for rank, pair in enumerate(merges.pairs, 1) if merges.rank_of(*pair) != rank}
        yield Finding(
            "duplicate-merges",
            "warning",
            f"{counted(repeats, 'merge is', 'merges are')} listed again later. The library ranks a pair by its last "
            "copy, so it merges later than its first place suggests, and other tools may disagree.",
            "Keep one copy of each merge.",
            tuple(dict.fromkeys(merges.vocab[merges.result(rank)] for rank in merges.in_force if rank in repeated)),
            fix=Fix(f"Remove {counted(repeats, 'merge')} that the library ignores.", editing.drop_duplicate_merges),
        )
    if dropout := backend.spec.dropout:
        yield Finding(
            "dropout",
            "warning",
            f"Each merge is skipped with probability {dropout:g}, so one text can give other ids from call to call. "
            "The tokens shown here are those without dropout.",
            "Use dropout only while training a model, and save the tokenizer without it.",
            example=own_text(backend),
            fix=Fix("Remove the dropout.", partial(editing.change_model, dropout=None)),
        )
