"""The conversation's editor, whose tokens follow each key."""

from explorer import limits
from explorer.ui.chat.state import TEMPLATE_BOX
from explorer.ui.components import component
from explorer.ui.drafts import Draft
from explorer.ui.links import link_data
from explorer.ui.navigation import go_to
from explorer.ui.session import look, tab_state


def chat_editor(names: list[str], box: str, template: Draft | None = None, template_name: str | None = None) -> Draft:
    """`names` are one or two tokenizers. With no `template` to edit, it is the compact form that a lesson has."""
    current = tab_state()
    draft, references = current.drafts[box], list(map(current.store.reference, names))
    data = link_data(references) | {
        "templateName": template_name,
        "tab": current.secret,
        "draft": draft.for_browser(box),
        "template": template and template.for_browser(TEMPLATE_BOX) | {"own": template.example},
        "tokenizers": names,
        "digests": [each.digest for each in references],
        "look": " ".join([look(), "chat own-text", "" if template else "compact"]),
        "mostChars": limits.TEXT_CHARS,
        "mostTemplateChars": limits.CHAT_TEMPLATE_CHARS,
    }
    shown = draft.as_drawn()
    result = component("chat-app.js", "live.css", "health.css", "chat.css", "chat-editor.css")(
        data=data, key=f"chat-editor-{box}", on_open_change=lambda: None, on_rerun_change=lambda: None
    )
    if (target := result.open) and target["tokenizer"] in current.store.entries:
        current.select(target["tokenizer"])
        current.focus = {"vocabulary": int(target["value"])}
        go_to("vocabulary")
    return shown
