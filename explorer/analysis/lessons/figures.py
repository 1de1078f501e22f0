"""The figures that a lesson can quote. To offer another, add a line to one of the four tables."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from explorer.analysis.chat.formats import chat_format, fallback_template
from explorer.analysis.chat.result import Chat, chat_from_json
from explorer.analysis.corpus.languages import passage, passage_corpora, premiums
from explorer.analysis.lessons.prose import Figure
from explorer.analysis.segmentation.result import Segmentation, segment
from explorer.tokenizer.handle import Tokenizer

_MOST_LISTED = 16
_SENTENCE = 3  # of the passage; the shortest


class Quantity(NamedTuple):
    number: int
    noun: str


class Items(NamedTuple):
    items: tuple[str, ...]
    more: bool  # whether some were left off


Value = str | Quantity | Items


def sentence_in(language: str) -> str:
    return passage()[language][_SENTENCE]


def _items(items: Sequence[object]) -> Items:
    return Items(tuple(map(str, items[:_MOST_LISTED])), more=len(items) > _MOST_LISTED)


def _pieces(segmentation: Segmentation) -> Items:
    return _items([token.text for token in segmentation.rows()])


def _premium(tokenizer: Tokenizer, language: str) -> str:
    both = {name: passage_corpora()[name] for name in ("English", language)}
    premium = premiums([tokenizer], both).rows()[-1]["premium"]
    if math.isnan(premium):
        return "no fair figure, since this tokenizer cannot spell enough of it"
    return f"{premium:.1f} times the English one"


# Of a text: the example's box, or the one in quotes. As in the example's view, no special token is added.
FIGURES: dict[str, Callable[[Segmentation], Value]] = {
    "tokens": lambda each: Quantity(each.count, "token"),
    "characters": lambda each: Quantity(len(each.text), "character"),
    "bytes": lambda each: Quantity(len(each.text.encode()), "byte"),
    "unspelled": lambda each: Quantity(len(each.alignment.lost) + len(each.unknown_positions), "character"),
    "pieces": _pieces,
    "ids": lambda each: _items(each.ids),
    "input": lambda each: _pieces(replace(each, add_special_tokens=True)),
}
TOKENIZER_FIGURES: dict[str, Callable[[Tokenizer], Value]] = {
    "name": lambda tokenizer: tokenizer.name,
    "model": lambda tokenizer: tokenizer.outline.model,
    "vocabulary": lambda tokenizer: Quantity(tokenizer.outline.vocab_size, "token"),
    "merges": lambda tokenizer: Quantity(tokenizer.outline.merges, "merge"),
}
LANGUAGE_FIGURES: dict[str, Callable[[Tokenizer, str], Value]] = {
    "language": lambda _, language: language,
    "english": lambda tokenizer, _: Quantity(segment(tokenizer, sentence_in("English"), False).count, "token"),
    "premium": _premium,
}
CHAT_FIGURES: dict[str, Callable[[Chat], int | None]] = {
    "template": lambda chat: chat.template_tokens,
    "trained": lambda chat: chat.trained_tokens,
}


def _excerpt(whole: Segmentation, start: int, end: int) -> Segmentation | None:
    """The tokens of a span, or None if a token reaches across either of its ends."""
    tokens = whole.alignment
    if any(((tokens.starts < edge) & (edge < tokens.ends)).any() for edge in (start, end)):
        return None
    return replace(whole, text=whole.text[start:end], alignment=tokens.between(start, end, shift=-start))


def _quoted(tokenizer: Tokenizer, quote: str, example: str) -> Segmentation:
    """A quote's tokens as the example has them. Alone, it would gain any mark that a text's start gets, as in `▁`."""
    contexts = [example] if quote and quote in example else []
    if quote[:1].isspace():
        contexts.append(f"word{quote}")
    for context in contexts:
        start = context.index(quote)
        if found := _excerpt(segment(tokenizer, context, False), start, start + len(quote)):
            return found
    return segment(tokenizer, quote, False)


def work_out(
    figures: Iterable[Figure],
    shown: Sequence[Tokenizer],
    typed: str,
    language: str | None = None,
    example: str = "",
    is_chat: bool = False,
) -> dict[Figure, Value]:
    """`example` is the lesson's own, and `typed` is what its box holds now."""
    as_chat = cache(lambda each: chat_from_json(each, chat_format(each, fallback_template(each)), typed))
    in_box = cache(lambda each: as_chat(each).segmentation if is_chat else segment(each, typed, False))

    def value(figure: Figure) -> Value:
        tokenizer = shown[figure.tokenizer - 1]
        if figure.name in TOKENIZER_FIGURES:
            return TOKENIZER_FIGURES[figure.name](tokenizer)
        if language and figure.name in LANGUAGE_FIGURES:
            return LANGUAGE_FIGURES[figure.name](tokenizer, language)
        if figure.name in CHAT_FIGURES:
            number = CHAT_FIGURES[figure.name](as_chat(tokenizer))
            return "" if number is None else Quantity(number, "token")
        if figure.text is None:
            return FIGURES[figure.name](in_box(tokenizer))
        if figure.name == "input":  # a model's input is a whole text
            return FIGURES[figure.name](segment(tokenizer, figure.text, False))
        return FIGURES[figure.name](_quoted(tokenizer, figure.text, example))

    return {figure: value(figure) for figure in figures}
