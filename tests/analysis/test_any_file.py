"""Whatever the file, each call of the API gives a result that displays, or names the cause."""

import pytest

import explorer
from tests.outcomes import CANNOT_ENCODE, LOADING_CASES, REFUSED, REFUSED_CASES, refused_with
from tests.tokenizer_files import bundled_path

CALLS = {
    "segment": explorer.segment,
    "round_trip": lambda tokenizer, text: explorer.round_trip(explorer.segment(tokenizer, text)),
    "trace": lambda tokenizer, text: explorer.trace(tokenizer, text),
    "pipeline": lambda tokenizer, text: explorer.pipeline(tokenizer, text),
    "compare": lambda tokenizer, text: explorer.compare([tokenizer, "demo-bpe"], text),
    "measure": lambda tokenizer, text: explorer.measure([tokenizer], [text or "a"]),
}


FAILS_IN_SOME = {
    "template-undefined": dict.fromkeys(["segment", "round_trip"], "cannot apply this file's post-processor"),
    "decoder-strip-overrun": {"round_trip": "its decoder (Strip)"},
}


@pytest.mark.parametrize(("path", "text"), REFUSED_CASES)
def test_a_damaged_file_is_refused_with_its_cause(path, text):
    with refused_with(REFUSED[path.stem]):
        explorer.load(path)


@pytest.mark.parametrize(
    ("path", "text"), [pytest.param(bundled_path("protein"), "MKXV", id="protein"), *LOADING_CASES]
)
@pytest.mark.slow
def test_each_call_has_its_outcome(path, text):
    tokenizer = explorer.load(path)
    for name, call in CALLS.items():
        if (path.stem, name) == ("replace-expand-10e6", "measure"):  # with no offsets, it may fit the budget
            try:
                assert call(tokenizer, text).rows()[0]["tokens"] == 10**6
            except explorer.ExplorerError as error:
                assert CANNOT_ENCODE[path.stem] in str(error)
        elif cause := CANNOT_ENCODE.get(path.stem) or FAILS_IN_SOME.get(path.stem, {}).get(name):
            with refused_with(cause):
                call(tokenizer, text)
        else:
            assert "\ufffd" not in call(tokenizer, text)._repr_html_(), name
    # These need no encoding, so they work for every file that loads.
    assert len(explorer.vocabulary(tokenizer).tokens) == tokenizer.outline.vocab_size
    assert explorer.check(tokenizer)._repr_html_()
    assert explorer.overlap(tokenizer, "protein")._repr_html_()
    assert explorer.segment("bpe-hello", "Hello").ids == [31]
