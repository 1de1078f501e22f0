"""A training run, step by step: the pair counts, the merge chosen, the sample text and the compression curve."""

from itertools import count
from typing import Any

import numpy as np
from markupsafe import Markup

from explorer import limits
from explorer.analysis.train.records import SampleToken
from explorer.analysis.train.result import Training
from explorer.views import palette
from explorer.views.chips import colour
from explorer.views.embed import embed
from explorer.views.marks import label, text_html
from explorer.views.markup import html, paragraph
from explorer.views.tables import table_html
from explorer.wording import counted

SHEETS = ("transport.css", "training.css")

_MOST_LABEL_CHARS = 24
_CURVE_POINTS = 120
_STATIC_ROWS = 12


def training_data(training: Training) -> dict[str, Any]:
    """All that `training.js` needs to paint any step."""
    is_clipped = len(training.sample) == limits.TRAINING_SAMPLE_CHARS
    return {
        "key": training.tokenizer.key,
        "labels": [label(text, _MOST_LABEL_CHARS) for text in training.texts],
        "alphabetSize": training.alphabet_size,
        "top": training.counts.top.ravel().tolist(),
        "pairsPerStep": training.counts.top.shape[1],
        "tokens": training.counts.tokens.tolist(),
        "bytes": training.corpus_bytes,
        "curve": _curve(training),
        "sample": [(token.born, token.merged, cell) for token, cell in _painted(training.sample_tokens)],
        "sampleName": f"Sample (its first {len(training.sample):,} characters)" if is_clipped else "Sample",
        "beginning": _beginning(training),
        "ending": _ending(training),
    }


def training_html(training: Training) -> str:
    """Without scripts this is the end result and the first merges. With them, it is the player."""
    last = len(training.counts.top)
    sample = (cell for token, cell in _painted(training.sample_tokens, standalone=True) if token.lives_at(last))
    first_tokens, last_tokens = training.counts.tokens[[0, -1]]
    table = training.merges[["number", "text", "count", "tokens", "bytes_per_token"]]
    body = html(
        t"<p><b>{counted(last, 'merge')}</b> take the corpus from {first_tokens:,} to {last_tokens:,} tokens. "
        t"{_ending(training)}</p>{paragraph(str(training.read) if training.read else None)}"
        t'<div class="text"><div class="cells" style="white-space:pre-wrap">{sample}</div></div>'
        t"{table_html(table.assign(text=table['text'].map(label)), _STATIC_ROWS)}"
    )
    return embed(body, SHEETS, module="training.js", data=training_data(training))


def _beginning(training: Training) -> str:
    unit = training.recipe.alphabet.removesuffix("s")
    return f"No merges yet: each {unit} is a token. The vocabulary is just the alphabet."


def _ending(training: Training) -> str:
    if len(training.pieces) == training.recipe.vocab_size:
        return "The vocabulary is full, so training stops."
    return "Every word is now one token, so training stops early."


def _curve(training: Training) -> str:
    """An SVG path in a square of 100. Its points crowd at the start, where the curve is steep."""
    tokens = training.counts.tokens
    last = max(len(tokens) - 1, 1)
    steps = np.unique(((len(tokens) - 1) * np.linspace(0, 1, _CURVE_POINTS) ** 2).round().astype(int))
    return "M" + "L".join(f"{100 * step / last:.2f} {100 - 100 * tokens[step] / tokens[0]:.2f}" for step in steps)


def _painted(tokens: tuple[SampleToken, ...], standalone: bool = False) -> list[tuple[SampleToken, Markup]]:
    """The alphabet's symbols stay blank, so the text fills with colour as it is learned."""
    colours = _colours(tokens)
    painted = []
    for token in tokens:
        classes, css = f"t {token.kind}".removesuffix(" text"), ""
        if (shade := colours.get(token)) is not None:
            classes += f" c{shade}"
            if standalone:
                css = f"background-color:{palette.LIGHT_TOKENS[shade]};color:{palette.LIGHT_INK}"
        origin = f"made by merge {token.born:,}" if token.born else "in the alphabet"
        tip = f"id {token.id}   {label(token.text)}   {origin if token.kind != 'unknown' else 'unknown'}"
        cell = html(t'<span class="{classes}" title="{tip}" style="{css}">{text_html(token.text)}</span>')
        painted.append((token, cell))
    return painted


def _colours(tokens: tuple[SampleToken, ...]) -> dict[SampleToken, int]:
    """A token keeps its colour for life, so that playing does not flicker. It takes one that its neighbours lack."""
    colours: dict[SampleToken, int] = {}
    ending_at: dict[int, int] = {}
    starting_at: dict[int, int] = {}
    for token in sorted((token for token in tokens if token.born), key=lambda token: token.born):
        taken = (ending_at.get(token.start), starting_at.get(token.end))
        free = next(each for each in map(colour, count(token.born)) if each not in taken)
        colours[token] = starting_at[token.start] = ending_at[token.end] = free
    return colours
