"""What is wrong with a template whatever the conversation, found by trying a few small ones."""

import json
import re
from collections.abc import Iterator, Mapping
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from explorer.analysis.chat.formats import ChatFormat
from explorer.analysis.chat.records import ASSISTANT, MARKER, Rendering, TemplateOutline
from explorer.analysis.chat.rendered import RenderedChat, tokenized
from explorer.analysis.chat.worker.jobs import probe
from explorer.analysis.health.finding import Finding
from explorer.analysis.text import shared_prefix
from explorer.corpus.conversations import Conversation, Message
from explorer.errors import ExplorerError
from explorer.tokenizer.config import ROLES
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pieces import Kind
from explorer.wording import counted, listed, quote, quoted

_SYSTEM: Message = {"role": "system", "content": "Be brief."}
_QUESTION: Message = {"role": "user", "content": "Hello"}
_ANSWER: Message = {"role": ASSISTANT, "content": "Hi"}
_THOUGHT: Message = {**_ANSWER, "reasoning_content": "A greeting."}
_FOLLOW_UP: Message = {"role": "user", "content": "Thanks"}
# The messages, and whether a generation prompt follows.
_PROBES = {
    "prompt": ([_QUESTION], True),
    "plain": ([_QUESTION, _ANSWER], False),
    "plain, continued": ([_QUESTION, _ANSWER, _FOLLOW_UP], True),
    "thought": ([_QUESTION, _THOUGHT], False),
    "thought, continued": ([_QUESTION, _THOUGHT, _FOLLOW_UP], True),
    "system": ([_SYSTEM, _QUESTION, _ANSWER], False),
    "system, continued": ([_SYSTEM, _QUESTION, _ANSWER, _FOLLOW_UP], True),
}


class Examined(NamedTuple):
    outline: TemplateOutline
    findings: list[Finding]
    on_system_message: list[Finding]  # which matter only to a conversation that has one
    refusal: ExplorerError | None = None  # of a plain question and answer


def _key(format: ChatFormat, variables: Mapping[str, object] = {}, has_tools: bool = False) -> tuple[str, str, str]:
    setup = format.setup
    return format.tokenizer.key, setup.source_with_tools if has_tools else setup.source, json.dumps(variables)


@cached(LRUCache(64), key=_key, lock=Lock())
def examine(format: ChatFormat, variables: Mapping[str, object] = {}, has_tools: bool = False) -> Examined:
    if has_tools:
        format = ChatFormat(format.tokenizer, format.setup._replace(source=format.setup.source_with_tools))
    variables = {name: value for name, value in variables.items() if name != "continue_final_message"}
    chats = [Conversation(messages, None, variables, has_prompt) for messages, has_prompt in _PROBES.values()]
    outline, outcomes = format.run(probe, chats)
    tried = dict(zip(_PROBES, outcomes, strict=True))
    findings = list(_unnamed_tokens(outline, {**format.setup.variables, **variables}))
    if isinstance(plain := tried["plain"], ExplorerError):
        return Examined(outline, findings, [], plain)
    rendered = {name: each for name, each in tried.items() if isinstance(each, Rendering)}
    chat = tokenized(format, plain)
    stop_tokens = [*format.setup.stop_tokens, *filter(None, [str(variables.get("eos_token") or "")])]
    findings += [*_added_bos(chat), *unmatched_markers(chat), *_no_stop(chat, stop_tokens), *_unstable(rendered)]
    return Examined(outline, findings, list(_system_dropped(rendered.get("system"))))


def _unnamed_tokens(outline: TemplateOutline, variables: Mapping[str, object]) -> Iterator[Finding]:
    if missing := [role for role in ROLES if role in outline.inputs and role not in {*variables, *outline.tested}]:
        yield Finding(
            "token-not-named",
            "warning",
            f"The template uses {listed(missing)}, which the tokenizer's files do not name. Nothing is written there.",
            "Load the model's whole folder, with its tokenizer_config.json, or set the token as a variable.",
        )


def leading_ids(tokenizer: Tokenizer) -> list[int]:
    """Those that the post-processor puts before a text."""
    slots = tokenizer.outline.templates[False, True] or ()
    text_at = next((index for index, slot in enumerate(slots) if slot.sequence == 0), 0)
    return [slot.id for slot in slots[:text_at]]


def bos_ids(tokenizer: Tokenizer) -> list[int]:
    facts = tokenizer.outline.facts
    return [*leading_ids(tokenizer)[:1], *(facts.bos if facts else ())]


def _added_bos(chat: RenderedChat) -> Iterator[Finding]:
    tokens = chat.segmentation.alignment
    if len(tokens.ids) and (first := int(tokens.ids[0])) in leading_ids(chat.segmentation.tokenizer):
        yield Finding(
            "double-bos",
            "warning",
            f"The template writes {quote(tokens.pieces[first].raw)}, and the post-processor adds it too. "
            "apply_chat_template gives it once, but a program that renders the text and then encodes it gets it twice.",
            "Encode the rendered text with add_special_tokens=False, or let apply_chat_template tokenize.",
            (first,),
            chat.rendering.text,
        )


def unmatched_markers(chat: RenderedChat, pattern: str = MARKER) -> Iterator[Finding]:
    """Llama 2's [INST] is plain text by design, so a marker in brackets counts only if the vocabulary has it."""
    tokenizer, tokens = chat.segmentation.tokenizer, chat.segmentation.alignment
    named, pieces = set(tokenizer.outline.config.named_tokens.values()), {}
    for marker in chat.template_matches(re.compile(pattern)):
        first, last = tokens.ends.searchsorted(marker.start(), side="right"), tokens.starts.searchsorted(marker.end())
        is_meant = not marker[0].startswith("[") or marker[0] in named | tokenizer.outline.controls
        own = [index for index in range(first, last) if tokens.starts[index] < tokens.ends[index]]
        if is_meant and (len(own) != 1 or tokens.kinds[own[0]] == Kind.UNKNOWN):
            pieces[marker[0]] = len(own)
    if not pieces:
        return
    remedy = "Use the model's own template, or add the markers as special tokens and train their embeddings."
    if pieces.keys() & tokenizer.outline.controls:
        remedy = "This format reads no special token from a text. Convert it to a folder, which registers them."
    spelled = listed(f"{quote(marker)} takes {counted(count, 'token')}" for marker, count in pieces.items())
    yield Finding(
        "marker-not-a-token",
        "warning",
        f"The tokenizer has no token for some of the template's markers, and reads them as ordinary text: {spelled}.",
        remedy,
        example=next(iter(pieces)),
    )


def _no_stop(chat: RenderedChat, stop_tokens: list[str]) -> Iterator[Finding]:
    if chat.rendering.trained is None:
        return
    tokens = chat.segmentation.alignment
    trained = {each: tokens.pieces[each] for each in tokens.ids[chat.marks.trained].tolist()}
    ending = {each: piece.raw for each, piece in trained.items() if piece.kind in (Kind.SPECIAL, Kind.ADDED)}
    if any(piece.raw in stop_tokens for piece in trained.values()) or (ending and not stop_tokens):
        return  # where the files name no stop token, any special one may be it
    stops = quoted(dict.fromkeys(stop_tokens))
    last = [(each, ending[each]) for each in tokens.ids[chat.marks.trained].tolist() if each in ending][-1:]
    if chat.rendering.has_markers and any(piece.raw in stop_tokens for piece in tokens.pieces.values()):
        cause, remedy = f"{stops} lies outside {{% generation %}}", "Move the token that ends the turn inside it."
    elif last:
        cause = f"An answer ends with {quote(last[0][1])}, but generation stops only at {stops}"
        remedy = f"Add {last[0][0]} to eos_token_id in generation_config.json, or make that token the eos_token."
    else:
        cause = "No special token ends an answer"
        remedy = f"Have the template write {stops or 'an EOS token'} after each answer, as one token."
    message = f"{cause}. A model that is trained on the answers is never taught to stop."
    yield Finding("no-stop-token", "warning", message, remedy, tuple(each for each, _ in last), chat.rendering.text)


def _unstable(rendered: Mapping[str, Rendering]) -> Iterator[Finding]:
    changes = []
    for name in ("plain", "thought", "system"):
        short, long = rendered.get(name), rendered.get(f"{name}, continued")
        # After the last turn may come what ends the whole conversation, such as an EOS.
        if short and long and short.turns and not long.text.startswith(kept := short.text[: short.turns[-1].start]):
            changes.append(("Once another message follows, earlier turns are written differently", kept, long.text))
    answered = [rendered[name].text for name in ("plain", "thought") if name in rendered]
    if (prompt := rendered.get("prompt")) and not any(each.startswith(prompt.text) for each in answered):
        changes.append(("The generation prompt is not how an answer begins in training", prompt.text, answered[0]))
    for what, before, after in changes[:1]:
        place = _marker_start(before, shared_prefix(before, after))
        yield Finding(
            "not-prefix-stable",
            "warning",
            f"{what}: {quote(before[place:], 50)} becomes {quote(after[place:], 50)}. So a model is not trained on "
            "just what it was prompted with, and a mask that is made turn by turn goes wrong.",
            "Train with a template that only appends, or make each answer the last of a conversation of its own.",
            example=before,
        )


def _marker_start(text: str, position: int) -> int:
    return next((each.start() for each in re.finditer(MARKER, text) if each.start() < position < each.end()), position)


def _system_dropped(rendering: Rendering | None) -> Iterator[Finding]:
    if rendering and any(each.message == 0 for each in rendering.omissions):
        yield Finding(
            "message-dropped",
            "warning",
            "The template leaves a system message out without a word, so the model never sees it.",
            "Put the instructions in the first user message, or use a template that has a system role.",
            example=rendering.text,
        )
