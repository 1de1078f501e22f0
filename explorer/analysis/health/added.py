"""Added tokens that take whitespace with them, or that are missed where one would expect them."""

from collections.abc import Iterator

from explorer.analysis.health import edits
from explorer.analysis.health.finding import Finding, Fix, listed, quoted
from explorer.analysis.health.samples import own_word
from explorer.tokenizer.engine import NO_MODEL, Engine
from explorer.tokenizer.settings import quote
from explorer.tokenizer.words import words


def check_stripping(engine: Engine) -> Iterator[Finding]:
    stripping = {key: token for key, token in sorted(engine.added.items()) if token.lstrip or token.rstrip}
    if not stripping:
        return
    # A mask stands for a word, and a word's token includes the space before it.
    unusual = {key: token for key, token in stripping.items() if token.rstrip or "mask" not in token.content.lower()}
    named = unusual or stripping
    first, word = next(iter(named.values())), engine.derived(own_word)
    gap = "\n    " if unusual else " "
    example = f"{word}{gap if first.lstrip else ' '}{first.content}{gap if first.rstrip else ' '}{word}"
    if not _stripping_changes(engine, example):
        return  # the pipeline drops that whitespace anyway
    flags = [flag for flag in ("lstrip", "rstrip") if any(getattr(token, flag) for token in named.values())]
    sides = " or ".join({"lstrip": "before", "rstrip": "after"}[flag] for flag in flags)
    names = [token.content for token in named.values()]
    change = f"Turn off {listed(flags)} for {quoted(names)}. A model that was trained with them will see more tokens."
    yield Finding(
        "added-token-strips",
        "warning" if unusual else "note",
        f"Because of {listed(flags)} on {quoted(names)}, encoding removes every space and line end {sides} such a "
        "token. The model never sees them, and decoding cannot give them back.",
        f"Set {listed(flags)} to false, unless the model was trained this way."
        if unusual
        else "None is needed: this is usual for a mask token.",
        tuple(named),
        example,
        Fix(change, (edits.without_stripping(names),)) if unusual else None,
    )


def _stripping_changes(engine: Engine, text: str) -> bool:
    tokens = [token | {"lstrip": False, "rstrip": False} for token in engine.config["added_tokens"]]
    without = engine.changed(added_tokens=tokens, model=NO_MODEL)
    return [word.text for word in words(engine, text)] != [word.text for word in words(without, text)]


def missed_after_a_word(engine: Engine, special: bool) -> dict[int, str]:
    """For each such token, a text that holds it. Only one that is matched after normalizing can be missed."""
    word = engine.derived(own_word)
    texts = {
        key: f"{word} ({token.content})" if token.single_word else f"{word}{token.content}{word}"
        for key, token in sorted(engine.added.items())
        if token.special == special and token.normalized and engine.config["normalizer"]
    }
    found = [each.added_id for each in words(engine, "\n".join(texts.values())) if each.added_id is not None]
    # Two tokens can be normalized alike, as "A" and "a" are. Either of them is then a match.
    matched = {engine.normalize(engine.added[key].content) for key in set(found)}
    return {key: text for key, text in texts.items() if engine.normalize(engine.added[key].content) not in matched}


def check_matching(engine: Engine) -> Iterator[Finding]:
    forms = {key: engine.normalize(engine.added[key].content) for key in missed_after_a_word(engine, special=False)}
    # Another added token may simply have been matched first.
    missed = {key: form for key, form in forms.items() if form != engine.added[key].content}
    if not missed:
        return
    key, form = next(iter(missed.items()))
    content = engine.added[key].content
    takes_space = form[:1] in (" ", engine.spelling.space_mark) and not content[0].isspace()
    space = " It also takes the space before it, which older libraries do not give back." if takes_space else ""
    yield Finding(
        "added-token-not-matched",
        "warning",
        f"The library normalizes {quoted(engine.added[key].content for key in missed)} too, and so looks for "
        f"{quote(form)}. It misses such a token after punctuation or a letter, and the model gets ordinary pieces."
        + space,
        "Set normalized to false. If a Prepend normalizer then puts a space after the token, replace that with a "
        'Metaspace pre-tokenizer whose prepend_scheme is "first".',
        tuple(missed),
        f"({content})",
    )
