"""Findings about a model's files together. Each repair is followed, and must make its finding go."""

import pytest
import tokenizers
import transformers

import explorer
from tests.model_files import MODEL_CASES, as_bytes, demo, digits_model, extra_file, folder_of

pytestmark = pytest.mark.slow


def problems(health):
    return [each.code for each in health.findings if each.severity != "note"]


@pytest.mark.parametrize(("code", "files"), MODEL_CASES, ids=[code for code, _ in MODEL_CASES])
def test_each_fault_is_found_and_its_repaired_folder_is_sound(code, files, tmp_path):
    health = explorer.check(folder_of(tmp_path / "model", files))
    assert (problems(health), health.unchecked) == ([code], [])
    if code == "ids-exceed-model":
        assert not health.ok and "resize_token_embeddings(4001)" in health.findings[0].remedy
        folder_of(tmp_path / "model", {"config.json": {"vocab_size": 4001}})  # what saving the resized model writes
        assert problems(explorer.check(tmp_path / "model")) == []
        return
    health.repair().save(tmp_path / "copy")
    assert problems(explorer.check(tmp_path / "copy")) == problems(explorer.check(health.repair().tokenizer)) == []
    text, library = "the  2027 <tool> end", tokenizers.Tokenizer.from_file(str(tmp_path / "copy" / "tokenizer.json"))
    assert transformers.AutoTokenizer.from_pretrained(tmp_path / "copy")(text)["input_ids"] == library.encode(text).ids
    assert explorer.segment(health.tokenizer, text, False).ids == library.encode(text, add_special_tokens=False).ids


def test_the_repair_of_add_eos_token_adds_it(tmp_path):
    folder_of(tmp_path, digits_model(tokenizer_class="PreTrainedTokenizerFast", add_eos_token=True))
    assert list(explorer.segment(explorer.check(tmp_path).repair().tokenizer, "a").tokens.piece) == [
        "a",
        "<|endoftext|>",
    ]


def test_padding_takes_a_spare_token_and_never_an_id_that_the_model_lacks(tmp_path):
    files = digits_model(tokenizer_class="PreTrainedTokenizerFast", pad_token="<|endoftext|>")
    files["config.json"] = {"vocab_size": 4000, "pad_token_id": 0}
    assert [each.fix for each in explorer.check(folder_of(tmp_path, files)).findings if each.code == "pad-is-eos"] == [
        None
    ]
    files["tokenizer_config.json"]["additional_special_tokens"] = ["<|reserved_0|>"]
    files["config.json"]["vocab_size"] = 4001
    repair = explorer.check(folder_of(tmp_path, files)).repair()
    assert (
        repair.tokenizer.outline.facts.pad == {4000: "<|reserved_0|>"}
        and b'"pad_token_id": 4000' in repair.files["config.json"]
    )


def test_a_repair_that_transformers_would_overrule_is_not_offered(tmp_path):
    health = explorer.check(folder_of(tmp_path, digits_model() | {"config.json": {"model_type": "qwen2"}}))
    assert [each.fix for each in health.findings if each.code == "transformers-differs"] == [None]
    ids = transformers.PreTrainedTokenizerFast.from_pretrained(tmp_path)("a  12")["input_ids"]  # the other remedy
    assert ids == explorer.segment(tmp_path, "a  12").ids


def test_saving_only_the_file_warns_of_repairs_to_the_config(tmp_path):
    with pytest.warns(UserWarning, match="saved as a folder"):
        explorer.check(folder_of(tmp_path / "model", digits_model())).repair().save(tmp_path / "copy.json")


def test_a_file_that_only_lacks_its_pair_template_loads_and_is_repaired():
    file = demo("demo-wordpiece")
    del file["post_processor"]["pair"]
    with pytest.raises(Exception, match="did not match"):
        tokenizers.Tokenizer.from_buffer(as_bytes(file))
    health, expected = explorer.check(as_bytes(file)), explorer.segment("demo-wordpiece", "a cat").ids
    assert "missing-pair-template" in problems(health) and explorer.segment(health.tokenizer, "a cat").ids == expected
    assert tokenizers.Tokenizer.from_buffer(health.repair().data).encode("a cat").ids == expected


@pytest.mark.parametrize(
    ("folder", "code"),
    [
        ("config-only-token",) * 2,
        ("pad-is-eos",) * 2,
        ("embedding-too-small", "ids-exceed-model"),
        ("clean-up", "clean-up-spaces"),
        ("v5-llama-class", "wrong-tokenizer-class"),
    ],
)
def test_reported_faults(folder, code):
    assert code in problems(explorer.check(extra_file(f"reported/{folder}")))
