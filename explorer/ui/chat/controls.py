"""What stands above the editor: which template it is, and a second model."""

from functools import partial

from explorer.analysis.chat.formats import PLAIN, templates_of
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.sources.bundled import CHAT_TOKENIZER
from explorer.ui.chat.state import BESIDE, name_choice, shown_name, template_draft
from explorer.ui.compare.widgets import MENU_WIDTH
from explorer.ui.controls import Setting, button, menu, remembered
from explorer.ui.messages import said_with_buttons
from explorer.ui.session import tab_state

_SMALL: dict[str, object] = {"label_visibility": "collapsed", "width": MENU_WIDTH}


def choose_template(tokenizer: Tokenizer) -> None:
    current, names = tab_state(), templates_of(tokenizer)

    def change(name: str) -> None:
        current.choices[name_choice(current.store.reference(tokenizer.name))] = name
        template_draft(current, tokenizer).replace(names[name])

    if len(names) > 1:
        setting = Setting("template-name", shown_name(current, tokenizer), change)
        menu("Template", list(names), setting, format_func="Template: {}".format, **_SMALL)


def choose_second(selected: str) -> list[str]:
    """The selected one stands beside itself with its own template, to show what an edit changes."""
    others = {name: f"Beside {name}" for name in tab_state().store.names}
    titles = {"": "Compare with…", **others, selected: "Beside its own template"}
    return list(filter(None, [menu("Compare with", titles, remembered(BESIDE, "", titles), **_SMALL)]))


def use_chat_tokenizer() -> None:
    current = tab_state()
    if not current.store.linked(CHAT_TOKENIZER):
        current.store.restore()
    current.select(current.store.linked(CHAT_TOKENIZER) or "")


def tell_of_edit(tokenizer: Tokenizer) -> bool:
    """Returns whether the template is an edited one."""
    current = tab_state()
    draft = template_draft(current, tokenizer)
    if draft.is_example:
        return False
    with said_with_buttons("info", f"Your edited template is in use, and not that of {tokenizer.name}."):
        button("Restore", "restore-template", partial(draft.replace, draft.example or ""))
    return True


def tell_of_template(tokenizer: Tokenizer) -> None:
    if not tell_of_edit(tokenizer) and not tokenizer.outline.config.chat_templates:
        message = f"{tokenizer.name} has no chat template. This is a {PLAIN} one, on which no model was trained."
        with said_with_buttons("info", message):
            button(f"Try {CHAT_TOKENIZER}", "try-chat-tokenizer", use_chat_tokenizer)
