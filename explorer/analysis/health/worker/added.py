"""Added tokens that take whitespace with them, or that are missed where one would expect them."""

from collections.abc import Iterator
from functools import partial

from explorer.analysis.health.finding import Finding, Fix
from explorer.analysis.health.worker.samples import own_word
from explorer.tokenizer import editing
from explorer.tokenizer.backend import Backend, pre_tokens
from explorer.tokenizer.spec import Spec
from explorer.wording import listed, quote, quoted


def check_stripping(backend: Backend) -> Iterator[Finding]:
    stripping = {key: token for key, token in backend.added.items() if token.lstrip or token.rstrip}
    if not stripping:
        return
    # A mask stands for a word, and a word's token includes the space before it.
    unusual = {key: token for key, token in stripping.items() if token.rstrip or "mask" not in token.content.lower()}
    named = unusual or stripping
    first, word = next(iter(named.values())), own_word(backend)
    gap = "\n    " if unusual else " "
    example = f"{word}{gap if first.lstrip else ' '}{first.content}{gap if first.rstrip else ' '}{word}"
    if not _stripping_changes(backend, example):
        return  # the pipeline drops that whitespace anyway
    flags = [flag for flag in ("lstrip", "rstrip") if any(getattr(token, flag) for token in named.values())]
    sides = " or ".join({"lstrip": "before", "rstrip": "after"}[flag] for flag in flags)
    names = [token.content for token in named.values()]
    change = f"Turn off {listed(flags)} for {quoted(names)}. A model that was trained with them will see more tokens."
    remedy = f"Set {listed(flags)} to false, unless the model was trained this way."
    edit = partial(editing.change_added_tokens, contents=names, lstrip=False, rstrip=False)
    yield Finding(
        "added-token-strips",
        "warning" if unusual else "note",
        f"Because of {listed(flags)} on {quoted(names)}, encoding removes every space and line end {sides} such a "
        "token. The model never sees them, and decoding cannot give them back.",
        remedy if unusual else "None is needed: this is usual for a mask token.",
        tuple(named),
        example,
        Fix(change, edit) if unusual else None,
    )


def _stripping_changes(backend: Backend, text: str) -> bool:
    before_model = Spec(backend.spec.added_tokens, backend.spec.normalizers, backend.spec.pre_tokenizers)
    without = Backend(editing.change_added_tokens(before_model, backend.added_ids, lstrip=False, rstrip=False))
    return [word.text for word in pre_tokens(backend, text)] != [word.text for word in pre_tokens(without, text)]


def missed_after_a_word(backend: Backend, special: bool) -> dict[int, str]:
    """For each such token, a text that holds it. Only one that is matched after normalizing can be missed."""
    word = own_word(backend)
    texts = {
        key: f"{word} ({token.content})" if token.single_word else f"{word}{token.content}{word}"
        for key, token in backend.added.items()
        if token.special == special and token.normalized and backend.spec.normalizers
    }
    found = [each.added_id for each in pre_tokens(backend, "\n".join(texts.values())) if each.added_id is not None]
    # Two tokens can be normalized alike, as "A" and "a" are. Either of them is then a match.
    matched = {backend.normalize(backend.added[key].content) for key in set(found)}
    return {key: text for key, text in texts.items() if backend.normalize(backend.added[key].content) not in matched}


def check_matching(backend: Backend) -> Iterator[Finding]:
    forms = {key: backend.normalize(backend.added[key].content) for key in missed_after_a_word(backend, special=False)}
    # Another added token may simply have been matched first.
    missed = {key: form for key, form in forms.items() if form != backend.added[key].content}
    if not missed:
        return
    key, form = next(iter(missed.items()))
    content = backend.added[key].content
    takes_space = form[:1] in (" ", backend.spec.spelling.space_mark) and not content[0].isspace()
    space = " It also takes the space before it, which older libraries do not give back." if takes_space else ""
    yield Finding(
        "added-token-not-matched",
        "warning",
        f"The library normalizes {quoted(backend.added[key].content for key in missed)} too, and so looks for "
        f"{quote(form)}. It misses such a token after punctuation or a letter, and the model gets ordinary pieces."
        + space,
        "Set normalized to false. If a Prepend normalizer then puts a space after the token, replace that with a "
        'Metaspace pre-tokenizer whose prepend_scheme is "first".',
        tuple(missed),
        f"({content})",
    )
