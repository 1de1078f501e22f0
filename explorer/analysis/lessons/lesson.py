"""One lesson file, checked. docs/lessons.md describes the format."""

import io
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches

from explorer import limits
from explorer.analysis.corpus.languages import passage
from explorer.analysis.lessons.figures import CHAT_FIGURES, FIGURES, LANGUAGE_FIGURES, TOKENIZER_FIGURES
from explorer.analysis.lessons.prose import Figure, Prose, figures_in, parse_prose
from explorer.corpus.conversations import read_conversation
from explorer.errors import ExplorerError, about
from explorer.tokenizer.sources import hub_address

VIEWS = ("tokens", "steps", "training", "chat")
_REQUIRED = ("title", "intro", "question")
_KEYS = (*_REQUIRED, "outro", "example", "language", "view", "tokenizers", "offer")


@dataclass(frozen=True)
class Lesson:
    slug: str  # its name in a link
    title: str
    intro: Prose
    outro: Prose
    question: Prose
    example: str
    language: str | None  # instead of an example: a sentence in this language, and a choice of others
    view: str
    tokenizers: tuple[str, ...]
    offer: str | None  # a Hub tokenizer that can take the first one's place

    @property
    def figures(self) -> list[Figure]:
        return figures_in(self.intro, self.outro, self.question)


def parse_lesson(slug: str, data: bytes) -> Lesson:
    given = _read_toml(data)
    fields = _texts(given)
    lesson = Lesson(
        slug=slug,
        title=" ".join(fields["title"].split()),
        intro=_prose(fields, "intro"),
        outro=_prose(fields, "outro"),
        question=_prose(fields, "question"),
        example=fields.get("example", ""),
        language=fields.get("language"),
        view=fields.get("view", "tokens"),
        tokenizers=_tokenizers(given.get("tokenizers", "demo-bpe")),
        offer=fields.get("offer"),
    )
    _check_choice("view", lesson.view, VIEWS)
    if lesson.language is not None:
        _check_choice("language", lesson.language, passage())
    if lesson.offer is not None and not hub_address.is_hub_name(lesson.offer):
        raise ExplorerError('"offer" must be a name on the Hub, such as "openai-community/gpt2".')
    if lesson.view == "training" and (unused := sorted(given.keys() & {"tokenizers", "offer", "language"})):
        raise ExplorerError("A training lesson makes its own tokenizer from its example.", f'Remove "{unused[0]}".')
    if lesson.view == "chat":
        with about('In "example"'):
            read_conversation(lesson.example)
    for figure in lesson.figures:
        _check_figure(figure, lesson)
    return lesson


def _read_toml(data: bytes) -> dict[str, object]:
    try:
        source = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise ExplorerError("This file is not in UTF-8.", "Save it again with that encoding.") from None
    try:
        return tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        # Quoting the line shows up what an editor hides, such as a no-break space.
        line = source.split("\n")[error.lineno - 1]
        raise ExplorerError(
            f"This is not valid TOML: {error}{f' in {line[:50]!r}' if line else ''}.",
            'Write key = "text", with straight quotes, or three of them around several lines.',
        ) from None


def _texts(given: dict[str, object]) -> dict[str, str]:
    fields = {key: value for key, value in given.items() if isinstance(value, str)}
    for key in given:
        _check_choice("key", key, _KEYS)
        if key not in (*fields, "tokenizers"):
            raise ExplorerError(f'"{key}" must be text.', "Put it between quotes.")
    if missing := [key for key in _REQUIRED if not fields.get(key, "").strip()]:
        raise ExplorerError(f'"{missing[0]}" is missing.', "Every lesson has a title, an intro and a question.")
    if ("example" in fields) == ("language" in fields):
        raise ExplorerError('Give either "example", the text that the box starts with, or "language".')
    return fields


def _prose(fields: dict[str, str], key: str) -> Prose:
    with about(f'In "{key}"'):
        return parse_prose(fields.get(key, ""))


def _tokenizers(given: object) -> tuple[str, ...]:
    names = given if isinstance(given, list) else [given]
    if not 0 < len(names) <= limits.COMPARED_TOKENIZERS or not all(isinstance(name, str) for name in names):
        raise ExplorerError(f'"tokenizers" must list 1 to {limits.COMPARED_TOKENIZERS} names, such as ["demo-bpe"].')
    return tuple(map(str, names))


def _check_figure(figure: Figure, lesson: Lesson) -> None:
    _check_choice("figure", figure.name, [*FIGURES, *TOKENIZER_FIGURES, *LANGUAGE_FIGURES, *CHAT_FIGURES])
    if figure.name in CHAT_FIGURES and lesson.view != "chat":
        raise ExplorerError(f'The figure {{{figure.name}}} needs a lesson with view = "chat".')
    if figure.name in LANGUAGE_FIGURES and lesson.language is None:
        raise ExplorerError(f'The figure {{{figure.name}}} needs a lesson with a "language".')
    if figure.text is not None and figure.name not in FIGURES:
        raise ExplorerError(f"The figure {{{figure.name}}} takes no text.", "Remove the part in quotes.")
    if not 1 <= figure.tokenizer <= len(lesson.tokenizers):
        asked = f"The figure {{{figure.name}}} asks for tokenizer {figure.tokenizer}"
        raise ExplorerError(f'{asked}, but "tokenizers" lists {len(lesson.tokenizers)}.', "They are counted from 1.")


def _check_choice(what: str, given: str, choices: Collection[str]) -> None:
    if given not in choices:
        close = get_close_matches(given, list(choices), n=1, cutoff=0.7)
        remedy = f'Did you mean "{close[0]}"?' if close else f"Choose from {', '.join(choices)}."
        raise ExplorerError(f'There is no {what} "{given[:60]}".', remedy)
