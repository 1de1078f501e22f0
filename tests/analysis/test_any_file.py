"""Whatever the file, each call of the API gives a result that displays, or an ExplorerError."""

from contextlib import suppress

import pytest

import explorer
from tests.tokenizer_files import bundled_path, extra_cases

CALLS = {
    "segment": explorer.segment,
    "round_trip": lambda tokenizer, text: explorer.round_trip(explorer.segment(tokenizer, text)),
    "trace": lambda tokenizer, text: explorer.trace(tokenizer, text),
    "pipeline": lambda tokenizer, text: explorer.pipeline(tokenizer, text),
    "compare": lambda tokenizer, text: explorer.compare([tokenizer, "demo-bpe"], text),
    "measure": lambda tokenizer, text: explorer.measure([tokenizer], [text]),
}


@pytest.mark.parametrize(
    ("path", "text"),
    [pytest.param(bundled_path("protein"), "MKXV", id="protein"), *extra_cases("edge"), *extra_cases("broken")],
)
def test_a_result_or_an_explorer_error(path, text):
    try:
        tokenizer = explorer.load(path)
    except explorer.ExplorerError as error:
        assert len(str(error)) < 400
    else:
        for name, call in CALLS.items():
            with suppress(explorer.ExplorerError):
                assert "\ufffd" not in call(tokenizer, text)._repr_html_(), name
        # These need no encoding, so they work for every file that loads.
        assert len(explorer.vocabulary(tokenizer).tokens) <= tokenizer.outline.vocab_size
        assert explorer.check(tokenizer)._repr_html_()
        assert explorer.overlap(tokenizer, "protein")._repr_html_()
    assert explorer.segment("bpe-hello", "Hello").ids == [31]
