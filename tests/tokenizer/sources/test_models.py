"""A model is its files together: in a folder, in a zip archive, or dropped at once."""

import io
import json
import zipfile

import pytest
import transformers

import explorer
from explorer import limits
from explorer.tokenizer.loading import from_files
from explorer.tokenizer.saving import zipped
from explorer.tokenizer.sources import dropped
from tests.model_files import as_bytes, demo, folder_of, library_of, llama_like_model
from tests.outcomes import refused_with
from tests.tokenizer_files import added, bundled_path

DEMO, END = bundled_path("demo-bpe").read_bytes(), "<|endoftext|>"
END_ID = demo()["added_tokens"][0]["id"]
CLASS = {"tokenizer_class": "PreTrainedTokenizerFast"}
MODEL = {
    "tokenizer.json": DEMO,
    "tokenizer_config.json": as_bytes(CLASS | {"eos_token": END, "pad_token": "<pad>", "model_max_length": 10**30}),
    "config.json": b'{"text_config": {"max_position_embeddings": 512}, "bos_token_id": 5, "limit": Infinity}',
    "generation_config.json": as_bytes({"eos_token_id": [END_ID, 9]}),
    "chat_template.jinja": b"{{ messages }}\r\n",
    "additional_chat_templates/tools.jinja": b"{{ tools }}",
}


def table(*tokens):
    return {
        "added_tokens_decoder": {str(each["id"]): {key: each[key] for key in each if key != "id"} for each in tokens}
    }


def test_a_folder_says_what_its_tokens_are_for(tmp_path):
    facts = explorer.load(folder_of(tmp_path, MODEL)).outline.facts
    assert (list(facts.bos), list(facts.eos), facts.pad) == ([5], [END_ID, 9], {4000: "<pad>"})
    assert (facts.context_length, set(facts.chat_templates)) == (512, {"default", "tools"})
    assert explorer.load(tmp_path / "tokenizer.json").outline.facts is None


CONFIGS = [
    {
        "tokenizer_config.json": CLASS
        | table(added(END, END_ID), added("<b>", 4001), added("<a>", 4000, special=False, lstrip=True))
    },
    {"tokenizer_config.json": CLASS | table(added("<a>", 4500))},
    {
        "tokenizer_config.json": CLASS
        | {"pad_token": "<b>", "bos_token": {"__type": "AddedToken", "content": "<a>", "rstrip": True}}
    },
    {"tokenizer_config.json": CLASS | {"additional_special_tokens": ["<b>", "ing"], "image_token": "<a>"}},
    {"tokenizer_config.json": CLASS | {"extra_special_tokens": {"audio_token": "<a>"}, "pad_token": None}},
    {"tokenizer_config.json": CLASS, "added_tokens.json": {"<b>": 4001, "<a>": 4000}},
    {
        "tokenizer_config.json": CLASS | {"pad_token": "<b>"},
        "special_tokens_map.json": {"pad_token": {"content": "<a>"}},
    },
    {
        "tokenizer_config.json": CLASS | table(added(END, END_ID)),
        "added_tokens.json": {"<a>": 4000},
        "special_tokens_map.json": {"pad_token": "<b>"},
    },
]


@pytest.mark.parametrize("configs", CONFIGS, ids=range(len(CONFIGS)))
def test_tokens_that_only_the_config_adds_get_the_ids_of_transformers_and_are_saved(configs, tmp_path):
    folder, text = folder_of(tmp_path / "model", {"tokenizer.json": DEMO, **configs}), f"sing <a> x<b>{END}"
    tokenizer, expected = explorer.load(folder), transformers.AutoTokenizer.from_pretrained(folder)(text)["input_ids"]
    assert explorer.segment(tokenizer, text).ids == library_of(tokenizer).encode(text).ids == expected
    tokenizer.save(tmp_path / "copy")
    assert transformers.AutoTokenizer.from_pretrained(tmp_path / "copy")(text)["input_ids"] == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("tokenizer_config.json", '{"a": 1,\n}', "tokenizer_config.json is not valid JSON at line"),
        ("config.json", "[]", "config.json is not a JSON object"),
        ("config.json", "[" * 1_000_000, "nested too deeply"),
        ("tokenizer_config.json", '{"pad_token": "\\ud800"}', "not JSON in UTF-8"),
        ("tokenizer_config.json", {"pad_token": 5}, "the config's pad_token is 5"),
        ("tokenizer_config.json", {"added_tokens_decoder": {"x": {"content": "a"}}}, "is not an id"),
        ("tokenizer_config.json", {"chat_template": 5}, "chat_template is 5"),
        ("chat_template.jinja", b"caf\xe9", "chat_template.jinja is not valid UTF-8 in line 1"),
    ],
    ids=range(8),
)
def test_a_damaged_config_is_named_and_the_file_by_itself_still_loads(name, content, cause, tmp_path):
    with refused_with(cause):
        explorer.load(folder_of(tmp_path, {"tokenizer.json": DEMO, name: content}))
    assert explorer.load(tmp_path / "tokenizer.json").outline.vocab_size == 4000


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_config_as_an_editor_saves_it_reads_alike(encoding, tmp_path):
    resaved = {name: data.decode().encode(encoding) for name, data in MODEL.items()}
    ours, theirs = (explorer.load(folder_of(tmp_path / name, each)) for name, each in (("a", MODEL), ("b", resaved)))
    assert ours.written(as_folder=True) == theirs.written(as_folder=True)


@pytest.mark.parametrize("prefix", ["", "model/", "a/b\\"])
def test_a_zip_reads_as_its_folder(prefix, tmp_path):
    extras = {
        f"__MACOSX/{prefix}tokenizer.json": b"junk",
        f"{prefix}checkpoint-5/tokenizer.json": b"{}",
        f"{prefix}README.md": b"",
    }
    (tmp_path / "mine.zip").write_bytes(zipped({prefix + name: data for name, data in MODEL.items()} | extras))
    folder = explorer.load(folder_of(tmp_path / "mine", MODEL))
    assert explorer.load(tmp_path / "mine.zip") == explorer.load((tmp_path / "mine.zip").read_bytes(), "mine") == folder


def bomb():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("tokenizer.json", b" " * (limits.FILE_BYTES + limits.MB))
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped(MODEL)[:-200], "cut off, damaged or encrypted"),
        (lambda: zipped({"m/data.pkl": b"", "m/data/0": b""}), "holds no tokenizer"),
        (lambda: zipped({"a/tokenizer.json": DEMO, "b/tokenizer.json": DEMO}), 'several models: "a" and "b"'),
        (bomb, "over the limit of 100 MB"),
    ],
)
def test_a_zip_that_is_no_model_is_refused(make, cause):
    with refused_with(cause):
        explorer.load(make())


def models_in(*files):
    models = [dropped.read_group(group) for group in dropped.grouped(files)]
    return [(each.file_name, sorted(each.files.companions), each.unused) for each in models]


def test_dropped_files_with_a_config_are_one_model_and_others_stand_alone():
    config, spm = ("tokenizer_config (1).json", b"{}"), ("tokenizer.model", llama_like_model())
    assert models_in(("tokenizer.json", DEMO), spm) == [("tokenizer.json", [], []), ("tokenizer.model", [], [])]
    assert models_in(spm, config, ("tokenizer (2).json", DEMO)) == [
        ("tokenizer (2).json", ["tokenizer_config.json"], [spm[0]])
    ]
    assert models_in(config, ("mine.json", DEMO)) == [("mine.json", ["tokenizer_config.json"], [])]
    assert models_in(("merges.txt", b""), ("vocab.json", b""), spm) == [
        ("vocab.json", ["merges.txt"], []),
        (spm[0], [], []),
    ]
    for second in ("b.json", "a (1).json"):
        with refused_with("one model's files at a time"):
            models_in(config, ("a.json", DEMO), (second, DEMO))
    with refused_with("drop this file together with its tokenizer"):
        from_files(dropped.read_group([("tokenizer_config.json", MODEL["tokenizer_config.json"])]).files, "")


def test_a_model_in_the_hugging_face_cache_has_its_own_name(tmp_path):
    (blob := folder_of(tmp_path / "models--org--mine", {"blobs/1f": DEMO}) / "blobs" / "1f").parent.joinpath(
        "../snapshots/abc"
    ).mkdir(parents=True)
    (link := tmp_path / "models--org--mine/snapshots/abc/tokenizer.json").symlink_to(blob)
    assert explorer.load(link).name == explorer.load(link.parent).name == "mine"


def test_a_tokenizer_from_transformers_brings_its_config(tmp_path):
    tokenizer = explorer.load(transformers.AutoTokenizer.from_pretrained(folder_of(tmp_path, MODEL)))
    assert (tokenizer.outline.facts.pad, set(tokenizer.outline.facts.chat_templates)) == (
        {4000: "<pad>"},
        {"default", "tools"},
    )


@pytest.mark.parametrize("target", ["copy", "copy.zip", "new/copy-v1.5"])
def test_a_saved_model_opens_whole(target, tmp_path):
    tokenizer = explorer.load(folder_of(tmp_path / "model", MODEL))
    tokenizer.save(tmp_path / target)
    tokenizer.save(tmp_path / target)
    copy = explorer.load(tmp_path / target)
    assert copy.outline.facts == tokenizer.outline.facts and copy.written(True) == tokenizer.written(True)


def test_saving_replaces_nothing_and_leaves_no_half_of_a_model(tmp_path):
    tokenizer = explorer.load(folder_of(tmp_path / "model", MODEL))
    with refused_with("is an input"):
        tokenizer.save(tmp_path / "model")
    with refused_with("exists already"):
        tokenizer.save(folder_of(tmp_path / "other", {"config.json": "{}"}))
    assert [path.name for path in (tmp_path / "other").iterdir()] == ["config.json"]


def test_a_converted_folder_loads_in_transformers_with_its_special_tokens(tmp_path):
    explorer.load(llama_like_model()).save(tmp_path)
    theirs = transformers.AutoTokenizer.from_pretrained(tmp_path)
    assert (theirs.bos_token_id, theirs.eos_token_id) == (1, 2)
    assert theirs("the  end")["input_ids"] == explorer.segment(llama_like_model(), "the  end").ids
    assert json.loads((tmp_path / "tokenizer.json").read_bytes())["added_tokens"][1]["content"] == "<s>"


@pytest.mark.parametrize(("settings", "frame"), [({}, [1]), ({"add_bos_token": False, "add_eos_token": True}, [2])])
def test_a_sentencepiece_folder_gets_the_frame_of_its_config(settings, frame, tmp_path):
    config = {"tokenizer_class": "LlamaTokenizer", **settings, **table(added("<|user|>", 600))}
    tokenizer = explorer.load(
        folder_of(tmp_path, {"tokenizer.model": llama_like_model(), "tokenizer_config.json": config})
    )
    assert explorer.segment(tokenizer, "").ids == frame
    assert explorer.segment(tokenizer, "<|user|>", False).ids == [600]
