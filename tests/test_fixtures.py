"""The bundled tokenizers, corpora and passage, checked with the plain library."""

import json
import string
import subprocess
import sys
import tomllib
import unicodedata
from pathlib import Path

import pytest
import regex
from tokenizers import Tokenizer

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "fixtures"
CATALOG = tomllib.loads((FIXTURES / "catalog.toml").read_text(encoding="utf-8"))
PASSAGE = tomllib.loads((FIXTURES / "languages.toml").read_text(encoding="utf-8"))
DEMOS = ["demo-bpe", "demo-wordpiece", "demo-unigram"]
CORPORA = ["prose", "code", "json", "numbers"]
# These ISO 15924 codes name a writing system; Unicode knows only its parts.
UNICODE_SCRIPTS = {"Hans": ["Hani"], "Jpan": ["Hani", "Hira", "Kana"]}


def load(name, folder=FIXTURES / "tokenizers"):
    tokenizer = Tokenizer.from_file(str(folder / f"{name}.json"))
    tokenizer.no_padding()
    return tokenizer


def documents(corpus):
    text = (FIXTURES / "corpora" / f"{corpus}.txt").read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line.strip()]


def assert_encodes_without_loss(tokenizer, text):
    """The ids spell the normalized text, spaces aside, so nothing was dropped or became the unknown token."""
    ids = tokenizer.encode(text, add_special_tokens=False).ids
    expected = tokenizer.normalizer.normalize_str(text) if tokenizer.normalizer else text
    assert "".join(tokenizer.decode(ids, skip_special_tokens=False).split()) == "".join(expected.split())
    assert not set(ids) & set(tokenizer.get_added_tokens_decoder())


def bytes_per_token(tokenizer):
    prose = documents("prose")
    tokens = sum(len(tokenizer.encode(line, add_special_tokens=False)) for line in prose)
    return sum(len(line.encode("utf-8")) for line in prose) / tokens


def test_catalog_lists_every_bundled_file_with_the_demos_first():
    assert set(CATALOG) == {path.stem for path in (FIXTURES / "tokenizers").glob("*.json")}
    assert list(CATALOG)[: len(DEMOS)] == DEMOS


@pytest.mark.parametrize("name", CATALOG)
def test_entry_has_a_one_line_description_and_a_sample_that_suits_it(name):
    entry = CATALOG[name]
    assert len(entry["description"].splitlines()) == 1
    assert entry["sample"].strip()
    assert_encodes_without_loss(load(name), entry["sample"])


@pytest.mark.parametrize("name", DEMOS)
def test_demo_covers_ascii_and_typography_at_the_start_of_a_word_and_inside_it(name):
    tokenizer = load(name)
    for character in string.printable + "‘’“”–—…£€°é":
        assert_encodes_without_loss(tokenizer, f"{character}x x{character}x")


def test_demo_bpe_gives_back_every_language_exactly():
    tokenizer = load("demo-bpe")
    for language in PASSAGE["languages"].values():
        text = "\n\t🍓  ".join(language["lines"])
        assert tokenizer.decode(tokenizer.encode(text).ids) == text


@pytest.mark.parametrize("name", DEMOS)
def test_demo_splits_unseen_english_into_believable_pieces(name):
    tokenizer = load(name)
    common_words = "The people of this world and their children would have been there"
    assert len(tokenizer.encode(common_words, add_special_tokens=False)) == len(common_words.split())
    assert bytes_per_token(tokenizer) > 3.2


@pytest.mark.parametrize("corpus", CORPORA)
def test_corpus_is_held_out_from_training(corpus):
    training = "".join(path.read_text(encoding="utf-8") for path in (FIXTURES / "training").glob("*.txt"))
    long_lines = [line for line in documents(corpus) if len(line) > 40]
    assert long_lines
    assert [line for line in long_lines if line in training] == []


def test_json_corpus_has_one_record_a_line():
    assert {type(json.loads(line)) for line in documents("json")} == {dict}


def test_passage_states_its_provenance_and_has_many_languages():
    assert PASSAGE["provenance"] == "model-translated"
    assert len({language["name"] for language in PASSAGE["languages"].values()}) >= 28


@pytest.mark.parametrize("code", PASSAGE["languages"])
def test_language_is_parallel_and_in_its_stated_script(code):
    lines = PASSAGE["languages"][code]["lines"]
    assert len(set(lines)) == len(lines) == len(PASSAGE["languages"]["eng_Latn"]["lines"])
    script = code.split("_")[1]
    in_script = regex.compile("|".join(rf"\p{{scx={part}}}" for part in UNICODE_SCRIPTS.get(script, [script])))
    for line in lines:
        assert unicodedata.is_normalized("NFC", line)
        letters = regex.findall(r"\p{L}", line)
        assert letters
        assert [letter for letter in letters if not in_script.match(letter)] == []


@pytest.fixture(scope="module")
def retrained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demos")
    subprocess.run([sys.executable, ROOT / "scripts" / "train_demos.py", folder], check=True)
    return folder


@pytest.mark.parametrize("name", DEMOS)
def test_training_again_splits_prose_as_well_as_the_shipped_demo(name, retrained):
    assert bytes_per_token(load(name, retrained)) == pytest.approx(bytes_per_token(load(name)), rel=0.01)


@pytest.mark.parametrize("name", ["demo-bpe", "demo-wordpiece"])
def test_training_again_gives_the_shipped_vocabulary(name, retrained):
    # Unigram is left out: its training sums floats, whose last digits can differ between machines.
    assert load(name, retrained).get_vocab() == load(name).get_vocab()
