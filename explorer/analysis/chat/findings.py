"""The findings about one conversation."""

from collections.abc import Iterator

import numpy as np

from explorer.analysis.chat.problems import PROBLEMS, numbered, problems_before_tokens
from explorer.analysis.chat.records import ASSISTANT
from explorer.analysis.chat.rendered import RenderedChat
from explorer.analysis.chat.template_findings import Examined, bos_ids, unmatched_markers
from explorer.analysis.health.finding import Finding, by_severity
from explorer.corpus.conversations import Conversation
from explorer.tokenizer.handle import Tokenizer
from explorer.wording import listed, quote, quoted

# In a long conversation, <tools> and the like are only prose.
_SURE_MARKER = r"<[|｜][^\s<>]{1,60}>"
_AROUND = 20


def findings_of(conversation: Conversation, chat: RenderedChat, examined: Examined) -> list[Finding]:
    """Each code comes once. What happens in this conversation goes before what the template could do."""
    before_tokens = problems_before_tokens(conversation, chat.rendering, examined.outline)
    found = [
        *(_finding(code, sentence, _example(code, conversation, chat)) for code, sentence in before_tokens),
        *_in_tokens(conversation, chat),
        *examined.findings,
        *unmatched_markers(chat, _SURE_MARKER),
    ]
    firsts: dict[str, Finding] = {}
    for finding in found:
        firsts.setdefault(finding.code, finding)
    return by_severity(firsts.values())


def _finding(code: str, sentence: str, example: str | None = None, token_ids: tuple[int, ...] = ()) -> Finding:
    severity, consequence, remedy = PROBLEMS[code]
    return Finding(code, severity, f"{sentence} {consequence}", remedy, token_ids, example)


def _example(code: str, conversation: Conversation, chat: RenderedChat) -> str | None:
    if code != "message-dropped":
        return None
    index, part = next(each for each in chat.rendering.omissions if each.part != "reasoning")
    return str(conversation.messages[index]["content" if part == "text" else "tool_calls"])[:200]


def sanitizing_note(tokenizer: Tokenizer) -> str:
    if not tokenizer.outline.config.flag("sanitize_control_tokens"):
        return ""
    return " (This config has transformers spell it out when it tokenizes with no mask, which takes more tokens.)"


def _in_tokens(conversation: Conversation, chat: RenderedChat) -> Iterator[Finding]:
    segmentation, text = chat.segmentation, chat.rendering.text
    tokens = segmentation.alignment

    def around(start: int, end: int) -> str:
        first, last = tokens.starts.searchsorted([start - _AROUND, end + _AROUND])
        edges = [*tokens.starts[first : last + 1].tolist(), start, end]  # so that no token is cut in two
        return text[min(edges) : len(text) if last == len(tokens.starts) else max(edges)]

    first = tokens.ids[:2].tolist()
    if any(first == [bos, bos] for bos in bos_ids(segmentation.tokenizer)):
        sentence = f"The text begins with {quote(tokens.pieces[first[0]].raw)} twice."
        yield _finding("double-bos", sentence, around(0, tokens.ends[1]), (first[0],))
    if len(typed := np.flatnonzero(chat.marks.typed_special)):
        ids, turns = tuple(dict.fromkeys(tokens.ids[typed].tolist())), chat.rendering.turns or []
        indices = dict.fromkeys(turns[turn].message for turn in chat.turn_of_token[typed].tolist())
        where = listed(numbered(index, conversation.messages[index]) for index in indices if index is not None)
        sentence = f"{quoted(tokens.pieces[each].raw for each in ids)} is typed in {where or 'a message'}."
        sentence += sanitizing_note(segmentation.tokenizer)
        yield _finding("special-in-message", sentence, around(tokens.starts[typed[0]], tokens.ends[typed[0]]), ids)
    for code, positions in (("lost-characters", tokens.lost), ("unknown-characters", segmentation.unknown_positions)):
        if len(positions):
            chars = dict.fromkeys(text[position] for position in positions[:1000].tolist())
            yield _finding(code, f"The text holds {quoted(chars)}.", around(positions[0], positions[0] + 1))
    if (facts := segmentation.tokenizer.outline.facts) and 0 < (facts.context_length or 0) < segmentation.count:
        message = f"It has {segmentation.count:,} tokens, and the model's context holds {facts.context_length:,}."
        yield Finding("too-long", "warning", message, "Shorten the conversation, or split it.")
    has_answer = any(message["role"] == ASSISTANT for message in conversation.messages)
    if has_answer and chat.rendering.trained is not None and not chat.marks.trained.any():
        yield _finding("nothing-trained", "No token of the answers is trained on.")
