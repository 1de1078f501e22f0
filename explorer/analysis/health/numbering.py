"""Whether each id has one token and each token one id, and whether the merges give one answer."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from explorer.analysis.health import edits
from explorer.analysis.health.finding import Finding, Fix, count_of, listed, quoted
from explorer.analysis.health.samples import own_text
from explorer.analysis.vocabulary.lineage import merge_rows
from explorer.analysis.vocabulary.table import token_table
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.settings import quote

_RETRAIN = "No edit keeps every id: go back to the file as the trainer saved it, or number the vocabulary afresh."


def colliding_ids(engine: Engine) -> list[int]:
    """Those that the library gives an added token, though a piece has them."""
    table = engine.derived(token_table)
    only_added = sorted(key for key, token in engine.added.items() if token.content not in engine.vocab)
    return [key for key in only_added if len(table.rows_of(key)) > 1]


def check_ids(engine: Engine) -> Iterator[Finding]:
    table = engine.derived(token_table)
    steps = np.diff(table.ids, prepend=-1)
    shared = np.unique(table.ids[steps == 0]).tolist()
    colliding = colliding_ids(engine)
    if duplicates := sorted(set(shared) - set(colliding)):
        yield Finding(
            "duplicate-ids",
            "error",
            f"{count_of(len(duplicates), 'id belongs', 'ids belong')} to several pieces. "
            "The model cannot tell them apart, and which one is decoded varies from load to load.",
            _RETRAIN,
            tuple(duplicates),
        )
    if colliding:
        names = [engine.added[each].content for each in colliding]
        yield Finding(
            "colliding-ids",
            "error",
            f"The library numbers added tokens by the size of the vocabulary, and so gives {quoted(names)} an id that "
            "a piece already has. The model cannot tell the two apart.",
            "Put the added tokens in the model's vocabulary too, under ids that are free.",
            tuple(colliding),
            own_text(engine, names[0]),
        )
    if gaps := np.flatnonzero(steps > 1).tolist():
        edges = [(int(table.ids[row] - steps[row] + 1), int(table.ids[row] - 1)) for row in gaps]
        spans = (str(first) if first == last else f"{first}–{last}" for first, last in edges)
        yield Finding(
            "missing-ids",
            "warning",
            f"{count_of(int((steps[gaps] - 1).sum()), 'id has', 'ids have')} no token ({listed(spans)}). A model needs "
            f"{table.ids[-1] + 1:,} embedding rows, and one sized by the {len(table.ids):,} tokens will fail.",
            "Size the model by the highest id, or fill the gaps with placeholder tokens.",
        )
    if len(engine.model["vocab"]) > len(engine.vocab):
        unused = [number for number, (piece, _) in enumerate(engine.model["vocab"]) if engine.vocab[piece] != number]
        yield Finding(
            "duplicate-pieces",
            "warning",
            f"{count_of(len(unused), 'piece is', 'pieces are')} listed again later. Only the last id is ever produced.",
            "Rename the earlier copies to placeholders, which keeps the other ids.",
            tuple(unused),
        )
    yield from _added_ids(engine, is_mendable=not colliding)


def _added_ids(engine: Engine, is_mendable: bool) -> Iterator[Finding]:
    written = [(token["content"], token["id"]) for token in engine.config["added_tokens"]]
    if any(not content for content, _ in written):
        yield Finding(
            "empty-added-token",
            "warning",
            "An added token has no text, so the library skips it and its id is not reserved.",
            "Give it a text, or remove it.",
            fix=Fix("Remove the empty added token.", (edits.drop_empty_added_tokens,)),
        )
    given = [(content, number, engine.library.token_to_id(content)) for content, number in written if content]
    if moved := [(content, number, real) for content, number, real in given if number != real]:
        moves = listed(f"{quote(content)} from {number} to {real}" for content, number, real in moved)
        change = f"Write the library's id into the file for {count_of(len(moved), 'added token', 'added tokens')}."
        yield Finding(
            "renumbered-tokens",
            "warning",
            f"The library ignores the file's ids for added tokens, and moves {moves}. A model trained with the "
            "file's ids gets wrong ones.",
            "If the model expects the file's ids, put these tokens in the model's vocabulary under those ids. "
            "If it was trained through this library, correct the file.",
            tuple(real for _, _, real in moved),
            own_text(engine, moved[0][0]),
            Fix(change, (edits.write_library_ids,)) if is_mendable else None,
        )


def check_merges(engine: Engine) -> Iterator[Finding]:
    if engine.model["type"] != "BPE":
        return
    table, merges = engine.derived(token_table), engine.derived(merge_rows)
    if repeats := len(engine.model["merges"]) - len(merges.ranks):
        counts = Counter(map(tuple, engine.model["merges"]))
        repeated = [counts[tuple(engine.model["merges"][rank - 1])] > 1 for rank in merges.ranks.tolist()]
        yield Finding(
            "duplicate-merges",
            "warning",
            f"{count_of(repeats, 'merge is', 'merges are')} listed again later. The library ranks a pair by its last "
            "copy, so it merges later than its first place suggests, and other tools may disagree.",
            "Keep one copy of each merge.",
            tuple(dict.fromkeys(table.ids[merges.results[repeated]].tolist())),
            fix=Fix(
                f"Remove {count_of(repeats, 'merge', 'merges')} that the library already ignores.",
                (edits.drop_duplicate_merges,),
            ),
        )
    if dropout := engine.model["dropout"]:
        yield Finding(
            "dropout",
            "warning",
            f"Each merge is skipped with probability {dropout:g}, so one text can give other ids from call to call. "
            "The tokens shown here are those without dropout.",
            "Use dropout only while training a model, and save the tokenizer without it.",
            example=own_text(engine),
            fix=Fix("Remove the dropout.", (edits.setting("model", "dropout", to=None),)),
        )
