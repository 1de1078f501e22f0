"""What stands around a token view: figures, notes and the legend."""

from collections.abc import Collection
from html import escape

from explorer.analysis.comparison import Standing
from explorer.analysis.segmentation import Segmentation
from explorer.views.marks import label

_LEGEND = {
    "template": "added by the template",
    "special": "special token, typed in the text",
    "added": "added token",
    "unknown": "unknown: the model cannot tell what was here",
    "several": "one character, several tokens",
    "byte": "byte token",
    "inserted": "space mark, put in by the pipeline",
    "removed": "removed on purpose",
    "lost": "lost: no piece for it",
    "padding": "padding",
    "cut": "cut off",
    "disputed": "split differently",
}
_MOST_NAMED = 8


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def legend_html(looks: Collection[str]) -> str:
    """An entry for each look that is in use."""
    return " ".join(
        f'<span class="entry"><span class="t {look}{_sample_classes(look)}">&nbsp;&nbsp;&nbsp;</span> {meaning}</span>'
        for look, meaning in _LEGEND.items()
        if look in looks
    )


def _sample_classes(look: str) -> str:
    if look in ("template", "padding", "removed", "lost"):
        return ""
    return " c0 n2" if look == "several" else " c0"


def figures_html(segmentation: Segmentation) -> str:
    sequences = segmentation.sequences
    size = sum(len(sequence.text.encode()) for sequence in sequences)
    own_tokens = sum(len(sequence.alignment.ids) for sequence in sequences)
    figures = [
        counted(segmentation.count, "token"),
        counted(sum(len(sequence.text) for sequence in sequences), "character"),
        counted(size, "byte"),
        *([f"{size / own_tokens:.2f} bytes per token"] if own_tokens else []),
    ]
    return " ".join('<span class="figure"><b>{}</b> {}</span>'.format(*figure.split(" ", 1)) for figure in figures)


def standing_html(standing: Standing, is_first: bool) -> str:
    parts = [f'<b class="name">{escape(standing.tokenizer)}</b>', f"<b>{counted(standing.tokens, 'token')}</b>"]
    if not is_first:
        parts.append(f"<span>{standing.difference:+,}</span>".replace("+0<", "±0<"))
        # Rounded down, so that 100% means identical.
        agreement = int(standing.agreement * 100)
        parts.append(f'<span title="Token boundaries shared with the first tokenizer">{agreement}% agree</span>')
    for count, fate in ((standing.lost_chars, "lost"), (standing.unknown_chars, "unknown")):
        if count:
            parts.append(f'<span class="loss">{counted(count, "character")} {fate}</span>')
    return " ".join(parts)


def loss_note(segmentation: Segmentation) -> str | None:
    """Plain text that names the lost characters, and says what the real tokenizer does about them."""
    total = sum(len(sequence.alignment.lost) for sequence in segmentation.sequences)
    if not total:
        return None
    lost = [part.text[index] for part in segmentation.sequences for index in part.alignment.lost[:500].tolist()]
    distinct = list(dict.fromkeys(lost))
    named = " ".join(map(label, distinct[:_MOST_NAMED])) + (" …" if len(distinct) > _MOST_NAMED else "")
    outcome = segmentation.failure or "The real tokenizer drops such characters silently: it has no unknown token."
    return f"{counted(total, 'character')} lost ({named}). {outcome}"


def notes_html(segmentation: Segmentation, as_model_input: bool = False) -> str:
    problems = [loss_note(segmentation)]
    if all(slot.sequence != 0 for slot in segmentation.template):
        problems.append("This file's template leaves the text out, so the model gets none of it.")
    model_input = segmentation.model_input
    if as_model_input and model_input.failure:
        problems.append(f"With its saved truncation, the real tokenizer would fail here: {model_input.failure}.")
    html = "".join(f'<p class="problem">{escape(problem)}</p>' for problem in problems if problem)
    cut = segmentation.count - (model_input.length - model_input.padding)
    if as_model_input or (cut and segmentation.text):
        changes = [f"{cut:,} cut off"] * bool(cut) + [f"{model_input.padding:,} of padding"] * bool(model_input.padding)
        outcome = ", ".join(changes) or "nothing is cut off or padded"
        length = counted(model_input.length, "token")
        html += f'<p class="quiet">With the settings saved in the file, the model gets {length}: {outcome}.</p>'
    return html
