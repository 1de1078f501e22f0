"""Added tokens, normalizers and pre-tokenizers. Each stage's output is the library's, from a pipeline cut off there."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from explorer.analysis.pipeline.stages import Item, Sentence, Stage, joined, say
from explorer.analysis.pipeline.worker import sentences
from explorer.analysis.text import shared_ends
from explorer.tokenizer.backend import Backend, PreToken, once_per_backend, pre_tokens
from explorer.tokenizer.backend.removals import own_span
from explorer.tokenizer.spec import AddedToken, Spec
from explorer.wording import listed

_MOST_NAMED = 6
_PLAIN_SPECIALS = "Here special tokens stay plain text, as chosen under Options."
_FLAGS = {
    "lstrip": "remove the whitespace before them",
    "rstrip": "remove the whitespace after them",
    "single_word": "match only as whole words",
}


class _Plan(NamedTuple):
    stage: Stage  # still without its output
    upto: Backend | None  # the pipeline up to and including it; None if it is absent


@once_per_backend
def _plans(backend: Backend) -> list[_Plan]:
    spec, plans = backend.spec, []

    def add(name: str, component: str, sentence: Sentence, upto: Spec) -> None:
        plans.append(_Plan(Stage(name, component, sentence), Backend(upto)))

    def absent(name: str, consequence: str) -> None:
        plans.append(_Plan(Stage(name, None, say(consequence), changed=False), None))

    # The library looks for some added tokens in the text as typed, and for the others once it is normalized.
    late = tuple(token for token in spec.added_tokens if token.normalized and spec.normalizers)
    early = tuple(token for token in spec.added_tokens if not (token.normalized and spec.normalizers))
    if early:
        add("added tokens", "as typed", _of_added(early, "the text", str), Spec(early))
    elif not late:
        absent("added tokens", "This file has no added tokens, so the whole text goes on.")
    for count, normalizer in enumerate(spec.normalizers, 1):
        add("normalizer", normalizer.type, sentences.of_normalizer(normalizer), Spec(early, spec.normalizers[:count]))
    if not spec.normalizers:
        absent("normalizer", "This file has no normalizer, so the text stays as it was typed.")
    normalized = Spec(spec.added_tokens, spec.normalizers)
    if late:
        add("added tokens", "normalized", _of_added(late, "the normalized text", backend.normalize), normalized)
    for count, step in enumerate(spec.pre_tokenizers, 1):
        upto = replace(normalized, pre_tokenizers=spec.pre_tokenizers[:count])
        add("pre-tokenizer", step.type, sentences.of_pre_tokenizer(step), upto)
    if not spec.pre_tokenizers:
        absent("pre-tokenizer", "This file has no pre-tokenizer, so the model gets the text as one long word.")
    return plans


def _of_added(tokens: Sequence[AddedToken], where: str, looked_for: Callable[[str], str]) -> Sentence:
    forms = {token.content: looked_for(token.content) for token in tokens}
    changed = [content for content, form in forms.items() if form != content]
    named = [forms[content] for content in dict.fromkeys([*changed, *forms])]
    blanks = listed(["{}"] * len(named), _MOST_NAMED)
    sentence = say(f"Looks in {where} for {blanks}.", *named[: blanks.count("{}")])
    if changed:
        sentence = joined(sentence, say("The first is {}, normalized like the text.", changed[0]))
    flags = "".join(f" Some {does}." for flag, does in _FLAGS.items() if any(getattr(each, flag) for each in tokens))
    return joined(sentence, say(f"A match is cut out, and stays one token.{flags}"))


def stages_before_model(backend: Backend, text: str, plain_specials: bool) -> list[Stage]:
    stages = []
    before = [PreToken(text, list(range(len(text))), list(range(1, len(text) + 1)))] if text else []
    for stage, upto in _plans(backend):
        if upto is None:
            stages.append(stage)
            continue
        after = list(pre_tokens(upto, text, plain_specials))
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


def _look(word: PreToken) -> tuple[str, bool]:
    return word.text, word.added_id is not None


def _item(word: PreToken) -> Item:
    return Item(word.text, "text" if word.added_id is None else "added")


def _with_stripped_whitespace(backend: Backend, text: str, word: PreToken) -> Iterator[Item]:
    if word.added_id is None:
        yield _item(word)
        return
    start, end = own_span(backend, word.added_id, text, word.starts[0], word.ends[0])
    items = Item("", was=text[word.starts[0] : start]), _item(word), Item("", was=text[end : word.ends[0]])
    yield from (item for item in items if item.text or item.was)


def _changes(before: list[PreToken], after: list[PreToken]) -> Iterator[Item]:
    """What a normalizer did, as runs of text that it kept and runs that it changed."""
    items = (item for item in _changes_by_place(before, after) if item.text or item.was)
    for (kind, kept), group in groupby(items, lambda item: (item.kind, item.was is None)):
        run = list(group)
        if kind == "added":
            yield from run
        else:
            was = None if kept else "".join(item.was or "" for item in run)
            yield Item("".join(item.text for item in run), was=was)


def _changes_by_place(before: list[PreToken], after: list[PreToken]) -> Iterator[Item]:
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


def _by_source(words: list[PreToken]) -> defaultdict[int, str]:
    """What each place in the user's text has become."""
    become: defaultdict[int, list[str]] = defaultdict(list)
    place = 0
    for word in words:
        for char, start in zip(word.text, word.starts, strict=True) if word.added_id is None else ():
            place = max(place, start)
            become[place].append(char)
    return defaultdict(str, {place: "".join(chars) for place, chars in become.items()})
