"""A tab's conversation and its choice of template."""

import json
from contextlib import suppress

from explorer.analysis.chat.formats import TemplateText, default_name, templates_of
from explorer.corpus.conversations import read_conversation
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.drafts import Draft
from explorer.ui.tab_state import TabState
from explorer.ui.visitor_store import Reference

CHAT_BOX, TEMPLATE_BOX = "chat", "chat-template"
BESIDE = "chat-beside"  # the choice of a second model

_EXAMPLE = json.dumps(
    {
        "messages": [
            {"role": "user", "content": "What is a token?"},
            {"role": "assistant", "content": "A piece of text, such as a word or a part of one."},
        ]
    },
    indent=2,
)


def conversation_draft(tab: TabState) -> Draft:
    return tab.example_draft(CHAT_BOX, _EXAMPLE)


def open_conversation(tab: TabState, text: str) -> None:
    """In the shape that the cards can show, unless it cannot be read. The page then says why."""
    with suppress(ExplorerError):
        text = json.dumps(read_conversation(text).record(), indent=2, ensure_ascii=False)
    text = text.encode(errors="backslashreplace").decode()  # a lone surrogate stays, as JSON spells it
    conversation_draft(tab).replace(text)


def name_choice(tokenizer: Reference) -> str:
    """Which of the tab's choices holds the name of this tokenizer's template."""
    return f"template-of-{tokenizer.digest or tokenizer.link_name}"


def chosen_name(tab: TabState, tokenizer: Tokenizer) -> str | None:
    name = tab.choices.get(name_choice(tab.store.reference(tokenizer.name)))
    return name if isinstance(name, str) and name in templates_of(tokenizer) else None


def shown_name(tab: TabState, tokenizer: Tokenizer) -> str:
    """Until the visitor chooses one, the one that transformers would take for their conversation."""
    try:
        has_tools = read_conversation(conversation_draft(tab).text or "").tools is not None
    except ExplorerError:
        has_tools = False
    return chosen_name(tab, tokenizer) or default_name(tokenizer, has_tools) or next(iter(templates_of(tokenizer)))


def template_draft(tab: TabState, tokenizer: Tokenizer) -> Draft:
    """It follows the tokenizer until it is edited."""
    return tab.example_draft(TEMPLATE_BOX, templates_of(tokenizer)[shown_name(tab, tokenizer)])


def edited_template(tab: TabState) -> TemplateText | None:
    draft = tab.drafts.get(TEMPLATE_BOX)
    return None if draft is None or draft.is_example else TemplateText(draft.usable_text())


def chosen_template(tab: TabState, tokenizer: Tokenizer) -> TemplateText | None:
    """None while the visitor leaves the choice to the model."""
    if (edited := edited_template(tab)) is not None:
        return edited
    name = chosen_name(tab, tokenizer)
    return None if name is None else TemplateText(templates_of(tokenizer)[name])
