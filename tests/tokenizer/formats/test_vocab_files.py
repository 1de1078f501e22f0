"""vocab.txt and vocab.json, against the same model's tokenizer.json or transformers."""

import shutil

import pytest
import transformers
from huggingface_hub import hf_hub_download

import explorer
from tests.model_files import as_bytes, demo, folder_of, generated_texts, mismatches, udhr_lines
from tests.outcomes import refused_with
from tests.tokenizer_files import bundled_path, reference

WORDPIECE, BPE = demo("demo-wordpiece")["model"], demo()["model"]
VOCAB_TXT = "".join(f"{piece}\n" for piece in sorted(WORDPIECE["vocab"], key=WORDPIECE["vocab"].get))
MERGES_TXT = "#version: 0.2\n" + "".join(f"{left} {right}\n" for left, right in BPE["merges"])


def ids_of(library, texts):
    return [each.ids for each in library.encode_batch_fast(texts, add_special_tokens=False)]


def test_the_casing_is_asked_for_unless_the_config_or_the_pieces_tell(tmp_path):
    with refused_with("Pass lowercase=True"):
        explorer.load(VOCAB_TXT.encode())
    assert explorer.verify(explorer.load(VOCAB_TXT.encode(), lowercase=True), "demo-wordpiece").same
    folder_of(tmp_path, {"vocab.txt": VOCAB_TXT, "tokenizer_config.json": {"do_lower_case": True}})
    assert explorer.verify(tmp_path / "vocab.txt", "demo-wordpiece").same
    cased = VOCAB_TXT + "".join(f"Word{number}\n" for number in range(300))
    only_a_model_config = folder_of(tmp_path / "cased", {"vocab.txt": cased, "config.json": {"model_type": "bert"}})
    shown = explorer.segment(only_a_model_config, "Word7")
    assert list(shown.tokens.piece) == ["[CLS]", "Word7", "[SEP]"]
    assert "at the normalizer" in shown.caveats[0].message  # transformers lowercases it


@pytest.mark.parametrize(
    "saved",
    [
        VOCAB_TXT.replace("\n", "\r\n").encode(),
        VOCAB_TXT.encode("utf-8-sig"),
        VOCAB_TXT.encode("utf-16"),
        (VOCAB_TXT + "\n\n").encode(),
    ],
    ids=range(4),
)
def test_a_vocab_txt_as_an_editor_saves_it_reads_alike(saved):
    clean, other = (explorer.load(data, lowercase=True) for data in (VOCAB_TXT.encode(), saved))
    assert other.written(as_folder=False) == clean.written(as_folder=False)


@pytest.mark.parametrize("above", ["\n", "My vocabulary\n"])
def test_a_line_that_would_move_every_id_is_refused(above):
    with pytest.raises(explorer.ExplorerError, match=r"line 1 of|below other text"):
        explorer.load((above + VOCAB_TXT).encode(), lowercase=True)


@pytest.mark.parametrize(
    "merges",
    [{}, {"merges.txt": MERGES_TXT}, {"merges.txt": MERGES_TXT.replace("\n", "\r\n").encode("utf-8-sig")}],
    ids=range(3),
)
def test_vocab_json_with_or_without_merges(merges, tmp_path):
    path = folder_of(tmp_path, {"vocab.json": BPE["vocab"], **merges}) / "vocab.json"
    with refused_with("Pass regex="):
        explorer.load(path)
    assert explorer.verify(explorer.load(path, regex="gpt2"), "demo-bpe").same
    folder_of(tmp_path, {"config.json": {"model_type": "gpt2"}})
    assert explorer.verify(path, "demo-bpe").same


def test_ids_that_are_not_in_the_order_of_merging_need_the_merges(tmp_path):
    backwards = {piece: len(BPE["vocab"]) - 1 - each for piece, each in BPE["vocab"].items()}
    folder_of(tmp_path, {"vocab.json": backwards})
    with refused_with("together with its merges.txt"):
        explorer.load(tmp_path, regex="gpt2")
    folder_of(tmp_path, {"merges.txt": MERGES_TXT[: MERGES_TXT.index("\n", len(MERGES_TXT) * 3 // 4)]})
    with refused_with("merges.txt"):
        explorer.load(tmp_path, regex="gpt2")
    folder_of(tmp_path, {"merges.txt": MERGES_TXT})
    pieces = explorer.segment(explorer.load(tmp_path, regex="gpt2"), "the weather").tokens.piece
    assert list(pieces) == reference(bundled_path("demo-bpe")).encode("the weather").tokens


@pytest.mark.parametrize("do_lower_case", [False, True])
def test_a_speech_models_characters(do_lower_case, tmp_path):
    vocab = {piece: each for each, piece in enumerate(["<pad>", "<s>", "</s>", "<unk>", "|", *"ETAONHS'"])}
    folder_of(tmp_path, {"vocab.json": vocab, "tokenizer_config.json": {"do_lower_case": do_lower_case}})
    theirs = transformers.Wav2Vec2CTCTokenizer.from_pretrained(tmp_path)
    texts = ["THE  HAT'S on", " A <pad> T<s>", "toe\n", "A|B"]
    assert mismatches(explorer.load(tmp_path), texts, theirs(texts)["input_ids"]) == []


@pytest.mark.slow
def test_a_class_that_we_do_not_know_is_left_to_transformers(tmp_path):
    config = {"tokenizer_class": "Qwen2Tokenizer"}
    folder_of(tmp_path, {"vocab.json": BPE["vocab"], "merges.txt": MERGES_TXT, "tokenizer_config.json": config})
    texts = generated_texts(100)
    assert (
        mismatches(
            explorer.load(tmp_path), texts, transformers.AutoTokenizer.from_pretrained(tmp_path)(texts)["input_ids"]
        )
        == []
    )


@pytest.mark.hub
@pytest.mark.parametrize(
    ("repo", "names"),
    [
        ("google-bert/bert-base-uncased", "vocab.txt"),
        ("google-bert/bert-base-cased", "vocab.txt"),
        ("openai-community/gpt2", "vocab.json"),
        ("openai-community/gpt2", "vocab.json merges.txt"),
        ("FacebookAI/roberta-base", "vocab.json merges.txt"),
        ("openai/whisper-tiny", "vocab.json merges.txt tokenizer_config.json added_tokens.json"),
        ("FacebookAI/xlm-roberta-base", "sentencepiece.bpe.model config.json"),
        ("google/flan-t5-small", "spiece.model tokenizer_config.json special_tokens_map.json"),
    ],
)
def test_a_model_without_its_tokenizer_json_gets_that_files_ids(repo, names, tmp_path):
    for name in names.split():
        shutil.copy(hf_hub_download(repo, name), tmp_path / name)
    tokenizer, library = explorer.load(tmp_path), reference(hf_hub_download(repo, "tokenizer.json"))
    texts = (
        udhr_lines()[::4]
        if ".model" in names
        else [*udhr_lines()[::4], *generated_texts(), "a <mask> [MASK] <|endoftext|>"]
    )
    texts = [" ".join(text.split()) for text in texts if text.isascii()] if ".model" in names else texts
    assert mismatches(tokenizer, texts, ids_of(library, texts)) == []
    text = "Hello<extra_id_7>"
    assert explorer.segment(tokenizer, text).ids == library.encode(text).ids


@pytest.mark.parametrize("value", [None, "7", 7.0, -1])
def test_a_value_that_is_no_id_is_named_with_its_piece(value):
    with pytest.raises(explorer.ExplorerError, match='the id of the piece "Ġthe"'):
        explorer.load(as_bytes(demo()["model"]["vocab"] | {"Ġthe": value}))
