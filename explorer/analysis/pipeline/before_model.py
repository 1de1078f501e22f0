"""Added tokens, normalizers and pre-tokenizers. Each stage's output is the library's, from a pipeline cut off there."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from explorer.analysis.pipeline import sentences
from explorer.analysis.pipeline.stages import Item, Sentence, Stage, joined, say
from explorer.analysis.text import shared_ends
from explorer.tokenizer.components import components
from explorer.tokenizer.document import Config, Document
from explorer.tokenizer.engine import EMPTY_CONFIG, NO_MODEL, Engine
from explorer.tokenizer.removals import own_span
from explorer.tokenizer.words import Word, words

_MOST_NAMED = 5
_PLAIN_SPECIALS = "Here special tokens stay plain text, as chosen under Options."
_FLAGS = {
    "lstrip": "remove the whitespace before them",
    "rstrip": "remove the whitespace after them",
    "single_word": "match only as whole words",
}


class _Plan(NamedTuple):
    stage: Stage  # still without its output
    upto: Engine | None  # the pipeline up to and including it; None if it is absent


def _plans(engine: Engine) -> list[_Plan]:
    config = EMPTY_CONFIG | {"model": NO_MODEL}
    plans = []

    def add(name: str, component: str, sentence: Sentence, **changes: object) -> None:
        config.update(changes)
        plans.append(_Plan(Stage(name, component, sentence), Engine(Document(dict(config)))))

    def absent(name: str, consequence: str) -> None:
        plans.append(_Plan(Stage(name, None, say(consequence), changed=False), None))

    added = engine.config["added_tokens"]
    normalizers, pre_tokenizers = components(engine.config, "normalizer"), components(engine.config, "pre_tokenizer")
    # The library looks for some added tokens in the text as typed, and for the others once it is normalized.
    late = [token for token in added if token["normalized"] and normalizers]
    early = [token for token in added if not (token["normalized"] and normalizers)]
    if early:
        add("added tokens", "as typed", _of_added(early, "the text", str), added_tokens=early)
    elif not late:
        absent("added tokens", "This file has no added tokens, so the whole text goes on.")
    for count, step in enumerate(normalizers, 1):
        so_far = {"type": "Sequence", "normalizers": normalizers[:count]}
        add("normalizer", step["type"], sentences.of_normalizer(step), normalizer=so_far)
    if not normalizers:
        absent("normalizer", "This file has no normalizer, so the text stays as it was typed.")
    if late:
        add("added tokens", "normalized", _of_added(late, "the normalized text", engine.normalize), added_tokens=added)
    for count, step in enumerate(pre_tokenizers, 1):
        so_far = {"type": "Sequence", "pretokenizers": pre_tokenizers[:count]}
        add("pre-tokenizer", step["type"], sentences.of_pre_tokenizer(step), pre_tokenizer=so_far)
    if not pre_tokenizers:
        absent("pre-tokenizer", "This file has no pre-tokenizer, so the model gets the text as one long word.")
    return plans


def _of_added(tokens: list[Config], where: str, looked_for: Callable[[str], str]) -> Sentence:
    forms = {token["content"]: looked_for(token["content"]) for token in tokens}
    changed = [content for content, form in forms.items() if form != content]
    named = [forms[content] for content in list(dict.fromkeys([*changed, *forms]))[:_MOST_NAMED]]
    listed = ", ".join(["{}"] * len(named)) + f" and {len(forms) - len(named):,} more" * (len(forms) > len(named))
    sentence = say(f"Looks in {where} for {listed}.", *named)
    if changed:
        sentence = joined(sentence, say("The first is {}, normalized like the text.", changed[0]))
    flags = "".join(f" Some {effect}." for flag, effect in _FLAGS.items() if any(token[flag] for token in tokens))
    return joined(sentence, say(f"A match is cut out, and stays one token.{flags}"))


def stages_before_model(engine: Engine, text: str, plain_specials: bool) -> list[Stage]:
    stages = []
    before = [Word(text, list(range(len(text))), list(range(1, len(text) + 1)))] if text else []
    for stage, upto in engine.derived(_plans):
        if upto is None:
            stages.append(stage)
            continue
        after = list(words(upto, text, plain_specials))
        changed = [_look(word) for word in before] != [_look(word) for word in after]
        if stage.name == "normalizer":
            output = list(_changes(before, after))
        elif stage.name == "added tokens":
            output = [item for word in after for item in _with_stripped_whitespace(upto, text, word)]
            if plain_specials:
                stage = replace(stage, sentence=joined(stage.sentence, say(_PLAIN_SPECIALS)))
        else:
            output = list(map(_item, after))
        stages.append(replace(stage, output=output, changed=changed))
        before = after
    return stages


def _look(word: Word) -> tuple[str, bool]:
    return word.text, word.added_id is not None


def _item(word: Word) -> Item:
    return Item(word.text, "text" if word.added_id is None else "added")


def _with_stripped_whitespace(engine: Engine, text: str, word: Word) -> Iterator[Item]:
    if word.added_id is None:
        yield _item(word)
        return
    start, end = own_span(engine, word.added_id, text, word.starts[0], word.ends[0])
    items = Item("", was=text[word.starts[0] : start]), _item(word), Item("", was=text[end : word.ends[0]])
    yield from (item for item in items if item.text or item.was)


def _changes(before: list[Word], after: list[Word]) -> Iterator[Item]:
    """What a normalizer did, as runs of text that it kept and runs that it changed."""
    items = (item for item in _changes_by_place(before, after) if item.text or item.was)
    for (kind, kept), group in groupby(items, lambda item: (item.kind, item.was is None)):
        run = list(group)
        if kind == "added":
            yield from run
        else:
            was = None if kept else "".join(item.was or "" for item in run)
            yield Item("".join(item.text for item in run), was=was)


def _changes_by_place(before: list[Word], after: list[Word]) -> Iterator[Item]:
    """Each character knows its place in the user's text, so the two sides need no search for likeness."""
    was, now = _by_source(before), _by_source(after)
    added = {word.starts[0]: word for word in after if word.added_id is not None}
    for place in sorted(was.keys() | now.keys() | added.keys()):
        if place in added:
            yield _item(added[place])
        old, new = was[place], now[place]
        if old and old in new:
            head, _, tail = new.partition(old)
            yield from (Item(head, was=""), Item(old), Item(tail, was=""))
        else:
            head_length, tail_length = shared_ends(old, new)
            old_end, new_end = len(old) - tail_length, len(new) - tail_length
            yield Item(new[:head_length])
            yield Item(new[head_length:new_end], was=old[head_length:old_end])
            yield Item(new[new_end:])


def _by_source(stretches: list[Word]) -> defaultdict[int, str]:
    """What each place in the user's text has become."""
    become: defaultdict[int, list[str]] = defaultdict(list)
    place = 0
    for word in stretches:
        for char, start in zip(word.text, word.starts, strict=True) if word.added_id is None else ():
            place = max(place, start)
            become[place].append(char)
    return defaultdict(str, {place: "".join(chars) for place, chars in become.items()})
