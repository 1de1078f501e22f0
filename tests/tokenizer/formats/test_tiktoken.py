"""tiktoken files against `tiktoken`, and tekken.json against `mistral-common`."""

import hashlib
import json
from importlib import import_module
from importlib.resources import files

import pytest
import tiktoken
from mistral_common.tokens.tokenizers.tekken import Tekkenizer
from tiktoken_ext import openai_public

import explorer
from explorer.tokenizer import patterns
from explorer.tokenizer.formats import known
from explorer.tokenizer.sources import openai
from tests.model_files import (
    demo_ranks,
    extra_file,
    generated_texts,
    mismatches,
    tekken_file,
    tiktoken_file,
    udhr_lines,
)
from tests.outcomes import refused_with

SPECIAL = ["<|endoftext|>", "a <|endofprompt|>b", "<|fim_prefix|> <|start|>", "<|eot_id|><|eot|>", "end \n ", "x\n\n  "]


def by_tiktoken(encoding, texts):
    return [encoding.encode(text, allowed_special="all") for text in texts]


@pytest.mark.parametrize("regex", [*patterns.BY_NAME, r"\w+|\p{N}{1,3}+|\s+$", r"[^\n]+"])
def test_an_unknown_vocabulary_gets_tiktokens_ids_with_the_regex_that_is_given(regex):
    pattern = patterns.named(regex) or regex
    encoding = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=demo_ranks(), special_tokens={})
    texts = generated_texts()
    assert mismatches(explorer.load(tiktoken_file(), regex=regex), texts, by_tiktoken(encoding, texts)) == []


def test_the_regex_is_asked_for_and_never_guessed():
    with refused_with("Pass regex="):
        explorer.load(tiktoken_file())
    with refused_with('no regex named "gpt5"'):
        explorer.load(tiktoken_file(), regex="gpt5")
    with refused_with("is not valid"):
        explorer.load(tiktoken_file(), regex="(a")
    assert explorer.trace(explorer.load(tiktoken_file(), regex="gpt4"), "unbelievably").agrees


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"\n{text}\n\n".encode(),
    ],
)
def test_a_file_as_an_editor_saves_it_reads_alike(saved):
    clean, other = (explorer.load(data, regex="gpt2") for data in (tiktoken_file(), saved(tiktoken_file().decode())))
    assert other.written(as_folder=False) == clean.written(as_folder=False)


@pytest.mark.parametrize(
    ("cause", "data"),
    [
        ("line 4,000 is", tiktoken_file() + b"not base64!\n"),
        ("listed twice", tiktoken_file() + b"YQ== 9999\n"),
        ("only 99 of the 256 bytes", b"".join(tiktoken_file().splitlines(keepends=True)[:99])),
        ("below other text", b"My ranks\n\n" + tiktoken_file()),
    ],
    ids=range(4),
)
def test_damage_is_named(cause, data):
    with refused_with(cause):
        explorer.load(data, regex="gpt2")


@pytest.mark.parametrize("name", [name for name in known.ENCODINGS if name in openai_public.ENCODING_CONSTRUCTORS])
def test_our_table_of_encodings_is_tiktokens(name, monkeypatch):
    asked = {}
    monkeypatch.setattr(
        openai_public, "load_tiktoken_bpe", lambda url, expected_hash: asked.update({url: expected_hash})
    )
    theirs, ours = openai_public.ENCODING_CONSTRUCTORS[name](), known.ENCODINGS[name]
    theirs["special_tokens"].pop("<|reserved_200018|>", None)  # a second name for <|endofprompt|>
    assert ours.special_tokens == theirs["special_tokens"]
    assert (
        asked.items()
        <= {f"{openai.FOLDER_URL}/{base}.tiktoken": digest for base, digest in openai.DIGESTS.items()}.items()
    )
    encodings = [
        tiktoken.Encoding("", pat_str=each, mergeable_ranks=demo_ranks(), special_tokens={})
        for each in (ours.pattern, theirs["pat_str"])
    ]
    texts = generated_texts() + SPECIAL
    assert by_tiktoken(encodings[0], texts) == by_tiktoken(encodings[1], texts)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "base"), [("gpt-4", "cl100k_base"), ("gpt-4o", "o200k_base"), ("gpt-oss-20b", "o200k_base")]
)
def test_openais_names_and_files_on_the_udhr(name, base, tmp_path, monkeypatch):
    path = extra_file(f"other-formats/{base}.tiktoken")
    (tmp_path / hashlib.sha1(f"{openai.FOLDER_URL}/{base}.tiktoken".encode()).hexdigest()).write_bytes(
        path.read_bytes()
    )
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    is_base = tiktoken.encoding_name_for_model(name) == base
    texts = generated_texts(3000) + SPECIAL
    expected = by_tiktoken(tiktoken.encoding_for_model(name), texts)
    assert mismatches(explorer.load(name), texts, expected) == []
    if is_base:
        texts = SPECIAL + udhr_lines()
        assert mismatches(explorer.load(path), texts, by_tiktoken(tiktoken.get_encoding(base), texts)) == []


@pytest.mark.slow
@pytest.mark.parametrize("family", ["llama3", "llama4"])
def test_metas_files_are_recognised(family):
    path = files("llama_models") / family / "tokenizer.model"
    encoding = import_module(f"llama_models.{family}.tokenizer").Tokenizer(path).model
    tokenizer, texts = explorer.load(path), generated_texts(3000) + SPECIAL
    assert {name: each for each, name in tokenizer.outline.special_tokens.items()} == encoding._special_tokens
    assert mismatches(tokenizer, texts, by_tiktoken(encoding, texts)) == []
    assert mismatches(tokenizer, udhr_lines(), by_tiktoken(encoding, udhr_lines())) == []


def test_a_live_encoding_keeps_its_own_regex_and_special_tokens():
    encoding = tiktoken.Encoding(
        "", pat_str=r"\S+|\s", mergeable_ranks=demo_ranks(), special_tokens={"<|a|>": 4005, "<|b|>": 4010}
    )
    texts = [*generated_texts(50), "x<|b|> <|a|>"]
    assert mismatches(explorer.load(encoding), texts, by_tiktoken(encoding, texts)) == []


def by_mistral_common(path, texts):
    tokenizer = Tekkenizer.from_file(path)
    return tokenizer, [tokenizer.encode(text, bos=False, eos=False) for text in texts]


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {
            "special_tokens": [
                {"rank": rank, "token_str": name, "is_control": True}
                for rank, name in enumerate(["<unk>", "<s>", "</s>", "[THINK]"])
            ]
        },
    ],
)
def test_tekken_gets_mistral_commons_ids(parts, tmp_path):
    path, texts = tmp_path / "tekken.json", [*generated_texts(), "[INST] hi [/INST]"]
    path.write_bytes(tekken_file(patterns.TEKKEN, **parts))
    theirs, expected = by_mistral_common(path, texts)
    tokenizer = explorer.load(path)
    assert mismatches(tokenizer, texts, expected) == []
    assert tokenizer.outline.special_tokens == {each: theirs.id_to_piece(each) for each in range(30)}
    assert tokenizer.outline.vocab_size == theirs.n_words


@pytest.mark.slow
def test_mistrals_own_tekken_on_the_udhr():
    path = files("mistral_common") / "data" / "tekken_240911.json"
    tokenizer = explorer.load(path)
    for texts in (generated_texts(3000), udhr_lines()):
        assert mismatches(tokenizer, texts, by_mistral_common(path, texts)[1]) == []


def test_a_new_tekken_without_its_special_tokens_is_refused():
    file = json.loads(tekken_file(patterns.TEKKEN))
    file["config"]["version"] = "v13"
    with refused_with('no "special_tokens"'):
        explorer.load(json.dumps(file).encode())
