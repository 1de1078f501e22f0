"""`verify`, `convert`, and the options that say how to load a source."""

import json

import pytest
import sentencepiece
import tokenizers
import transformers
from click.testing import CliRunner

from explorer.cli.commands import main
from tests.model_files import demo, digits_model, folder_of, llama_like_model, tiktoken_file

pytestmark = pytest.mark.slow


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    swapped = demo()
    vocab = swapped["model"]["vocab"]
    vocab["Ġthe"], vocab["Ġand"] = vocab["Ġand"], vocab["Ġthe"]
    others = {"swapped.json": swapped, "sp.model": llama_like_model(), "mine.tiktoken": tiktoken_file()}
    folder_of(tmp_path, others | {"alone/vocab.txt": "[PAD]\n[UNK]\n[CLS]\n[SEP]\na\n##s\n"})
    folder_of(tmp_path / "digits", digits_model())
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("sources", "status", "said"),
    [
        (["demo-bpe", "demo-bpe"], 0, "give the same ids"),
        (["demo-bpe", "swapped.json"], 1, "They part at the vocabulary"),
        (["digits"], 1, "Digits"),
        (["demo-bpe", "absent.json"], 2, "no file"),
    ],
)
def test_verifys_exit_status(sources, status, said):
    result = run("verify", *sources)
    assert result.exit_code == status and said in result.output


def test_verify_names_the_document_of_a_corpus(tmp_path):
    folder_of(tmp_path, {"rows.txt": "cat\nsaw the dog\n"})
    record = json.loads(run("verify", "demo-bpe", "swapped.json", "-c", "rows.txt", "--json").stdout)
    sources = {example["text"]: example["source"] for example in record["examples"]}
    assert not record["same"] and sources == {" the": "rows.txt, document 2", " and": "hard texts"}


def test_convert_writes_what_the_libraries_load_and_replaces_nothing(tmp_path):
    text = " the  little cat"
    expected = sentencepiece.SentencePieceProcessor("sp.model").encode(text)
    for target in ("copy.json", "copy"):
        assert "give the same ids" in run("convert", "sp.model", target).stdout
    assert tokenizers.Tokenizer.from_file("copy.json").encode(text).ids == expected
    assert transformers.AutoTokenizer.from_pretrained("./copy")(text)["input_ids"] == expected
    before = (tmp_path / "swapped.json").read_bytes()
    assert run("convert", "sp.model", "swapped.json").exit_code == 2
    assert (tmp_path / "swapped.json").read_bytes() == before


@pytest.mark.parametrize(
    ("source", "answer", "ids"),
    [
        ("mine.tiktoken", ["--regex", "gpt2"], [ord("A")]),
        ("alone", ["--lowercase"], [2, 4, 3]),
        ("alone", ["--cased"], [2, 1, 3]),
    ],
)
def test_a_question_names_the_option_that_answers_it(source, answer, ids):
    asked = run("segment", source, "A")
    assert asked.exit_code == 2 and answer[0] in asked.stderr
    record = json.loads(run("segment", source, "A", "--json", *answer).stdout)
    assert record["caveats"] == [] and record["ids"] == ids


def test_segment_says_where_transformers_differs_and_how_to_see_its_tokens():
    result = run("segment", "digits", "in 1865", "--json")
    assert "Digits" in result.stderr and "--via transformers" in result.stderr
    theirs = json.loads(run("segment", "digits", "in 1865", "--json", "--via", "transformers").stdout)["ids"]
    assert theirs == transformers.AutoTokenizer.from_pretrained("./digits")("in 1865")["input_ids"]
    assert [each["ids"] for each in json.loads(result.stdout)["caveats"]] == [theirs]
    assert run("segment", "digits", "in 1865", "--no-cross-check").stderr == run("segment", "digits", "a").stderr == ""


def test_check_repairs_a_model_into_a_folder():
    assert run("check", "digits", "--strict", "--repair", "mended").exit_code == 1
    assert run("check", "mended", "--strict").exit_code == run("verify", "mended").exit_code == 0
