"""What stands around a token view: figures, notes and the legend."""

from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup

from explorer.analysis.comparison.result import Standing
from explorer.analysis.segmentation.result import Segmentation
from explorer.arrays import Ints
from explorer.views.marks import on_circle
from explorer.views.markup import NOTHING, figures, html, problem, quiet, spaced
from explorer.wording import counted

if TYPE_CHECKING:
    from explorer.analysis.verification.cross_check import Caveat

_LEGEND = {
    "template": "added by the post-processor",
    "special": "special token, typed in the text",
    "added": "added token",
    "unknown": "unknown: the model cannot tell what was here",
    "several": "one character, several tokens",
    "byte": "byte token",
    "inserted": "space mark, put in by the pipeline",
    "removed": "removed on purpose",
    "stripped": "stripped from inside a token",
    "lost": "lost: no piece for it",
    "padding": "padding",
    "cut": "cut off",
    "disputed": "split differently",
    "by-message": "from a message",
    "by-template": "from the template",
    "typed": "special token, typed in a message",
    "trained": "trained on",
    "untrained": "masked: no loss",
}
_MOST_NAMED = 8
_BLANK = Markup("&nbsp;" * 3)


def legend_html(looks: Collection[str]) -> Markup:
    """An entry for each look that is in use."""
    return spaced(
        html(t'<span class="entry of-{look}"><span class="t {_sample_classes(look)}">{_BLANK}</span> {meaning}</span>')
        for look, meaning in _LEGEND.items()
        if look in looks
    )


def _sample_classes(look: str) -> str:
    if look in ("template", "padding", "removed", "stripped", "lost"):
        return look
    return f"{look} c0 n2" if look == "several" else f"{look} c0"


def figures_html(segmentation: Segmentation) -> Markup:
    sequences = segmentation.sequences
    size = sum(len(sequence.text.encode()) for sequence in sequences)
    own_tokens = sum(len(sequence.alignment.ids) for sequence in sequences)
    phrases = [
        counted(segmentation.count, "token"),
        counted(sum(len(sequence.text) for sequence in sequences), "character"),
        counted(size, "byte"),
        *([f"{size / own_tokens:.2f} bytes per token"] if own_tokens else []),
    ]
    return figures(phrases)


def agreement_label(agreement: float) -> str:
    """Rounded down, so that 100% means identical."""
    return f"{int(agreement * 100)}%"


def standing_html(standing: Standing, is_first: bool) -> Markup:
    parts = [html(t'<b class="name">{standing.tokenizer}</b> <b>{counted(standing.tokens, "token")}</b>')]
    if not is_first:
        difference = f"{standing.difference:+,}" if standing.difference else "±0"
        agreement, meaning = agreement_label(standing.agreement), "Token boundaries shared with the first tokenizer"
        parts.append(html(t'<span>{difference}</span> <span title="{meaning}">{agreement} agree</span>'))
    for count, noun, fate in (
        (standing.lost_chars, "character", "lost"),
        (standing.unknown_chars, "character", "unknown"),
        (standing.removed_chars, "character", "removed"),
        (standing.destroyed_whitespace, "whitespace character", "destroyed"),
    ):
        if count:
            parts.append(html(t'<span class="loss">{counted(count, noun)} {fate}</span>'))
    return spaced(parts)


def loss_note(segmentation: Segmentation) -> str | None:
    """Plain text that names the lost characters, and says what the real tokenizer does about them."""
    lost = _named(segmentation, lambda part: part.alignment.lost, "lost")
    outcome = segmentation.failure or "The real tokenizer drops such characters silently: it has no unknown token."
    return lost and f"{lost} {outcome}"


def unseen_notes(segmentation: Segmentation) -> list[str]:
    """Plain text on the other characters that the model does not get, anywhere in the text."""
    unknown = _named(segmentation, lambda part: part.unknown_positions, "unknown")
    removed = _named(segmentation, lambda part: part.removed_nonblank, "removed before the model")
    return [note for note in (unknown, removed) if note]


def _named(segmentation: Segmentation, positions: Callable[[Segmentation], Ints], fate: str) -> str | None:
    if not (total := sum(len(positions(part)) for part in segmentation.sequences)):
        return None
    chars = [part.text[index] for part in segmentation.sequences for index in positions(part)[:500].tolist()]
    distinct = list(dict.fromkeys(chars))
    named = " ".join(map(on_circle, distinct[:_MOST_NAMED])) + (" …" if len(distinct) > _MOST_NAMED else "")
    return f"{counted(total, 'character')} {fate} ({named})."


def notes_html(segmentation: Segmentation, as_model_input: bool = False, has_standing: bool = False) -> Markup:
    """A standing above the view has the counts of unknown and removed characters already."""
    notes, shape = [problem(loss_note(segmentation))], segmentation.model_input
    if all(slot.sequence != 0 for slot in segmentation.template):
        notes.append(problem("This file's post-processor leaves the text out, so the model gets none of it."))
    if as_model_input and shape.failure:
        notes.append(problem(f"With its saved truncation, the real tokenizer would fail here: {shape.failure}."))
    if not has_standing and (unseen := unseen_notes(segmentation)):
        notes.append(html(t'<p class="loss" data-testid="unseen">{spaced(unseen)}</p>'))
    cut = segmentation.count - (shape.length - shape.padding)
    if as_model_input or (cut and segmentation.text):
        changes = [f"{count:,} {what}" for count, what in ((cut, "cut off"), (shape.padding, "of padding")) if count]
        outcome = ", ".join(changes) or "nothing is cut off or padded"
        length = counted(shape.length, "token")
        notes.append(quiet(f"The settings saved in the file give {length}: {outcome}."))
    facts = segmentation.tokenizer.outline.facts
    if facts and facts.context_length and segmentation.count > facts.context_length:
        notes.append(quiet(f"This is longer than the model's context of {facts.context_length:,} tokens."))
    return NOTHING.join(notes)


def caveats_html(caveats: "Sequence[Caveat]", links: bool = False) -> Markup:
    """With `links`, a difference from transformers has a button that shows both."""

    def note(caveat: "Caveat") -> Markup:
        way = NOTHING
        if caveat.library == "transformers" and caveat.ids is not None:
            way = html(
                t' <button class="link only-one" data-both>Show both</button>'
                if links
                else t' To see its tokens, load with <code>via="transformers"</code>.'
            )
        return html(
            t'<p class="{"quiet" if caveat.ids is None else "caveat"}" data-testid="caveat">{caveat.message}{way}</p>'
        )

    return NOTHING.join(map(note, caveats))
