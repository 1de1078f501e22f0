"""`verify` finds each kind of difference, shrinks it, and names its stage."""

import json

import pytest
from hypothesis import given, settings
from sentencepiece import SentencePieceProcessor

import explorer
from explorer.analysis.verification.shrinking import shrunk
from explorer.tokenizer import patterns
from tests.generated import tokenizer_files
from tests.model_files import (
    as_bytes,
    byte_level_gguf,
    demo,
    extra_file,
    llama_like_model,
    sentencepiece_model,
    tekken_file,
    tiktoken_file,
)
from tests.outcomes import refused_with
from tests.tokenizer_files import added, library_ids, reference


def changed(edit):
    file = demo()
    edit(file)
    return as_bytes(file)


def swap(file, first="Ġthe", second="Ġand"):
    vocab = file["model"]["vocab"]
    vocab[first], vocab[second] = vocab[second], vocab[first]


def with_regex(pattern):
    split = {"type": "Split", "pattern": {"Regex": pattern}, "behavior": "Isolated", "invert": False}
    return lambda file: file.update(
        pre_tokenizer={"type": "Sequence", "pretokenizers": [split, file["pre_tokenizer"] | {"use_regex": False}]}
    )


FRAME = {"type": "BertProcessing", "sep": ["!", 1], "cls": ["!", 1]}
DIFFERENCES = [
    ("added tokens", lambda file: file["added_tokens"].append(added("<tool>", 4000)), 'Only b takes "<tool>"'),
    ("added tokens", lambda file: file["added_tokens"][0].update(rstrip=True), "take the whitespace beside it"),
    ("normalizer", lambda file: file.update(normalizer={"type": "NFC"}), "Only b has NFC"),
    ("pre-tokenizer", with_regex(r" ?\p{L}{1,6}|\s+|."), "b cuts pieces of its own vocabulary apart"),
    ("pre-tokenizer", lambda file: file["pre_tokenizer"].update(add_prefix_space=True), "add_prefix_space true"),
    ("model", lambda file: file["model"]["merges"].pop(), "their merges or scores choose others"),
    ("vocabulary", swap, 'are swapped, between "Ġthe" and "Ġand"'),
    (
        "post-processor",
        lambda file: file.update(post_processor=FRAME),
        'a gives the text alone; b gives "!" (1), then the text',
    ),
    ("decoder", lambda file: file.update(decoder={"type": "Fuse"}), "Only b has Fuse"),
]


@pytest.mark.parametrize(("stage", "edit", "words"), DIFFERENCES, ids=[each[0] for each in DIFFERENCES])
def test_each_kind_of_difference_is_explained_with_shortest_examples(stage, edit, words):
    files = as_bytes(demo()), changed(edit)
    result = explorer.verify(explorer.load(files[0], "a"), explorer.load(files[1], "b"))
    assert not result.same and [cause.stage for cause in result.causes] == [stage]
    assert words in result.causes[0].explanation
    assert bool(result.examples) == bool(result.differing) == (stage != "post-processor")
    libraries = list(map(reference, files))

    def outcomes(text):
        ids = [library.encode(text, add_special_tokens=False).ids for library in libraries]
        return [
            (each, library.decode(each, skip_special_tokens=False))
            for each, library in zip(ids, libraries, strict=True)
        ]

    for example in result.examples:
        first, second = outcomes(text := example.text)
        assert first != second and (first[0], second[0]) == example.ids
        shorter = (outcomes(text[:at] + text[at + 1 :]) for at in range(len(text)))
        assert all(ours == theirs for ours, theirs in shorter)


def test_swapped_ids_that_no_text_reaches_are_found():
    result = explorer.verify("demo-bpe", changed(lambda file: swap(file, "ÿ", "þ")))
    assert (result.same, result.differing, result.causes[0].stage) == (False, 0, "vocabulary")


def test_a_tokenizer_is_the_same_as_itself(bundled):
    result = explorer.verify(bundled, bundled)
    assert (result.same, result.differing, result.examples, len(result.table)) == (True, 0, [], 0)


@pytest.mark.parametrize(
    "make", [llama_like_model, tiktoken_file, byte_level_gguf, lambda: tekken_file(patterns.TEKKEN)]
)
@pytest.mark.parametrize("target", ["copy.json", "copy"])
def test_our_conversions_pass(make, target, tmp_path):
    tokenizer = explorer.load(make(), regex="gpt4")
    tokenizer.save(tmp_path / target)
    assert explorer.verify(tokenizer, tmp_path / target).causes == []


def test_a_native_file_judges_even_our_own_conversion():
    data = sentencepiece_model(byte_fallback=True)
    result = explorer.verify(data, explorer.load(data).written(as_folder=False)["tokenizer.json"])
    assert "normalizer" in [cause.stage for cause in result.causes]
    assert all(
        example.ids[0] == SentencePieceProcessor(model_proto=data).encode(example.text) for example in result.examples
    )


def test_a_conversion_that_keeps_runs_of_spaces():
    data = llama_like_model(remove_extra_whitespaces=True)
    copy = json.loads(explorer.load(data).written(as_folder=False)["tokenizer.json"])
    del copy["normalizer"]["normalizers"][:2]
    [cause] = explorer.verify(data, as_bytes(copy)).causes
    assert (cause.stage, cause.examples[0].text) == (
        "normalizer",
        " ",
    ) and "remove_extra_whitespaces" in cause.explanation


@pytest.mark.parametrize(
    ("first", "second", "stage", "words"),
    [
        (
            "slow-fast-spaces/tokenizer.model",
            "slow-fast-spaces/tokenizer.json",
            "normalizer",
            "remove_extra_whitespaces",
        ),
        ("wrong-regex/right.json", "wrong-regex/converted.json", "pre-tokenizer", "regex does not fit that vocabulary"),
        ("cuts-words/before.json", "cuts-words/after.json", "added tokens", '"arp"'),
    ],
)
def test_reported_faults(first, second, stage, words):
    [cause] = explorer.verify(extra_file(f"reported/{first}"), extra_file(f"reported/{second}")).causes
    assert cause.stage == stage and words in cause.explanation


def test_a_difference_that_only_the_corpus_shows_is_traced_to_its_document(tmp_path):
    other = changed(
        lambda file: file.update(normalizer={"type": "Replace", "pattern": {"String": "Zorvik"}, "content": "Z"})
    )
    assert explorer.verify("demo-bpe", other).same
    (path := tmp_path / "rows.jsonl").write_text(
        "".join(json.dumps({"text": each}) + "\n" for each in ("one", "a long way " * 9000 + "to Zorvik mill", "three"))
    )
    result = explorer.verify("demo-bpe", other, path)
    assert [(each.text, each.source) for each in result.examples] == [("Zorvik", "rows.jsonl, document 2")]
    assert result.differing == 1 and "differ on 1 " in result.notes[0]
    with refused_with("no text"):
        explorer.verify("demo-bpe", other, explorer.Texts([""]))


@pytest.mark.slow
@settings(max_examples=25)
@given(tokenizer_files(), tokenizer_files())
def test_any_two_tokenizers_get_true_examples(first, second):
    for example in explorer.verify(first, second).examples[:30]:
        for ids, file in zip(example.ids, (first, second), strict=True):
            assert library_ids(reference(file), example.text) in (ids, None)
        assert example.reason and (example.ids[0] != example.ids[1] or example.stage == "decoder")


def test_shrinking_keeps_parts_that_are_far_apart_and_gives_up_on_a_text_that_needs_its_length():
    def shows(condition):
        return lambda texts: [index for index, text in enumerate(texts) if condition(text)]

    assert shrunk(["(" + "." * 3000 + ")", "a)(b"], shows(lambda text: "(" in text and ")" in text)) == ["()", ")("]
    assert 20_000 <= len(shrunk(["a" * 50_000], shows(lambda text: len(text) >= 20_000))[0]) < 50_000


def test_the_view_keeps_text_as_text():
    other = changed(lambda file: file["added_tokens"].append(added("<img src=x>", 4000)))
    shown = explorer.verify("demo-bpe", explorer.load(other, "<script>"))._repr_html_()
    assert "&lt;img" in shown and "<img" not in shown and "<script>" not in shown
