"""A model's way of taking a conversation: which template, and which tokenizer reads its text."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from explorer import limits
from explorer.analysis.chat.records import TemplateSetup
from explorer.analysis.text import check_text
from explorer.errors import ExplorerError
from explorer.paths import FIXTURES, user_path
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pools import run_isolated, templates_pool
from explorer.tokenizer.second_opinion import via_transformers
from explorer.wording import quote, quoted
from explorer.workers.worker import Budget

type TemplateChoice = str | os.PathLike[str] | None  # a name, a template's text, or its file

PLAIN, DEFAULT, _FOR_TOOLS = "plain", "default", "tool_use"


class TemplateText(str):
    """It is never taken for a name or a path, so a visitor's text cannot open the server's files."""


class NoTemplateError(ExplorerError):
    """Each front words its own way to choose one."""


@dataclass(frozen=True, eq=False)
class ChatFormat:
    tokenizer: Tokenizer  # the one that `apply_chat_template` would use
    setup: TemplateSetup
    caveat: str | None = None  # why transformers could not be asked for its tokenizer

    def run[T](self, function: Callable[..., T], *args: object, chars: int = 0, rows: int = 1) -> T:
        """`function(setup, *args)`, in a worker for templates. `chars` and `rows` set its budget."""
        chars += 20 * len(self.setup.source)
        budget = Budget(3 + chars / 200_000 + rows / 100, 300 * limits.MB + 100 * chars)
        return run_isolated("The chat template", budget, function, self.setup, *args, pool=templates_pool())


@cache
def plain_template() -> str:
    return (FIXTURES / "plain-template.jinja").read_text("utf-8")


def templates_of(tokenizer: Tokenizer) -> dict[str, str]:
    """The model's own by name, and the plain one."""
    own = tokenizer.outline.config.chat_templates
    return {**own, PLAIN: own.get(PLAIN, plain_template())}


def default_name(tokenizer: Tokenizer, has_tools: bool = False) -> str | None:
    """As transformers chooses."""
    names = tokenizer.outline.config.chat_templates
    return next((name for name in (_FOR_TOOLS if has_tools else DEFAULT, DEFAULT) if name in names), None)


def fallback_template(tokenizer: Tokenizer) -> TemplateText | None:
    """For a screen that says what it shows: None if the model has a default, or else its first or the plain one."""
    return None if default_name(tokenizer) else TemplateText(next(iter(templates_of(tokenizer).values())))


def chat_format(tokenizer: Tokenizer, template: TemplateChoice = None) -> ChatFormat:
    source, source_with_tools = (_source(tokenizer, template, has_tools) for has_tools in (False, True))
    templates_pool().start()  # it imports transformers while another worker builds the tokenizer
    built, caveat = _as_transformers_builds_it(tokenizer)
    outline = built.outline
    stop_tokens = tuple(outline.facts.eos.values()) if outline.facts else ()
    special_tokens = tuple(outline.special_tokens.values())
    setup = TemplateSetup(source, source_with_tools, outline.config.named_tokens, special_tokens, stop_tokens)
    return ChatFormat(built, setup, caveat)


def _as_transformers_builds_it(tokenizer: Tokenizer) -> tuple[Tokenizer, str | None]:
    if not tokenizer.files.is_for_transformers:
        return tokenizer, None
    try:
        return via_transformers(tokenizer).renamed(tokenizer.name), None
    except ExplorerError as error:
        return tokenizer, f"The ids are those of the model's files, not compared with transformers. {error.cause}"


def _source(tokenizer: Tokenizer, template: TemplateChoice, has_tools: bool) -> str:
    named = templates_of(tokenizer)
    if template is None:
        if name := default_name(tokenizer, has_tools):
            return _checked(named[name])
        if own := tokenizer.outline.config.chat_templates:
            cause = f"{tokenizer.name} has several chat templates, and no default: {quoted(own)}."
            raise NoTemplateError(cause, "Name one as `template`.")
        remedy = f'Load the model\'s folder rather than one file, give a `template`, or pass template="{PLAIN}".'
        raise NoTemplateError(f"{tokenizer.name} has no chat template.", remedy)
    if isinstance(template, TemplateText):
        return _checked(str(template))
    if not isinstance(template, str | os.PathLike):
        raise ExplorerError(f"A template is a name, a text or a path, and not {type(template).__name__}.")
    if isinstance(template, str) and (template in named or "{{" in template or "{%" in template):
        return _checked(named.get(template, template))
    if isinstance(template, str) and not os.path.exists(user_path(template[:4096].replace("\0", ""))):  # noqa: PTH110
        remedy = f"Give a template's text, its file, or one of the names {quoted(named)}."
        raise ExplorerError(f"{quote(template)} is not a template.", remedy)
    return _checked(_read(template))


def _read(given: str | os.PathLike[str]) -> str:
    try:
        with user_path(given).open(encoding="utf-8-sig") as file:
            source = file.read(limits.CHAT_TEMPLATE_CHARS + 1)
    except (OSError, ValueError) as error:
        reason = "it is not UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", error)
        raise ExplorerError(f"The template {os.fspath(given)} cannot be read: {reason}.") from None
    if re.match(r'\s*\{\s*"', source) or "{" not in source:
        remedy = "Give a .jinja file. For a template inside a config, load that model's folder."
        raise ExplorerError(f"{os.fspath(given)} is not a Jinja template.", remedy)
    return source


def _checked(source: str) -> str:
    if len(source) > limits.CHAT_TEMPLATE_CHARS:
        raise limits.over_limit("The chat template", limits.CHAT_TEMPLATE_CHARS, "characters", "Shorten it.")
    check_text(source)
    return source
