"""Files that people take for a tokenizer.json: what each one is, and what to do instead."""

import re

from explorer.errors import ExplorerError
from explorer.wording import quote

HEAD_CHARS = 4096

_CHOOSE = "Load the model's whole folder, or drop this file together with its tokenizer."
_DOWNLOAD = "Download the raw file again, or load the model by its Hub name."
_SAVE = 'Save the tokenizer with tokenizer.save("tokenizer.json") instead.'
_KERAS = (
    "a Keras tokenizer, which has a format of its own",
    "Build a WordLevel tokenizer from its word_index with the tokenizers library, and save that.",
)
_SERVER_ERROR = "a server's error message, saved in place of the file", _DOWNLOAD

_BY_FIRST_BYTES = {
    rb"PK\x03\x04": ("a zip archive inside another", "Unpack the outer one."),
    rb"\x1f\x8b": ("a gzip archive", "Unpack it and choose the file inside."),
    rb'.{4}\x00{4}\{"': ("a safetensors file of model weights", "Load the folder that it is in, or its tokenizer."),
    rb"\x80[\x02-\x05]": ("a Python pickle", _SAVE),
    rb"%PDF-": ("a PDF document", "Choose a tokenizer.json."),
    rb"\{\\rtf": ("a rich text (RTF) document", "Save it as plain text, or download the raw tokenizer.json."),
}

_BY_FIRST_LINES = {
    r"version https://git-lfs": (
        "a Git LFS pointer, not the file itself",
        "Run git lfs pull, or download the raw tokenizer.json.",
    ),
    r"(?is)(?=<).*?<(!doctype|html|head|body|title|div|script|h1|error)[\s>]": (
        "a web page (HTML), not the tokenizer file itself",
        _DOWNLOAD,
    ),
    r'(?s)([^{]*\n)?[ \t]*1[\s.:|]*\{\s*2[\s.:|]*"': (
        "a copy of a web page, with its line numbers mixed into the JSON",
        _DOWNLOAD,
    ),
    r"(?i)[^{]{0,80}(\b[45]\d\d\b|not found|forbidden|unauthori[sz]ed|denied|restricted|invalid username|error)"
    r"[^\n{]*(\n[^\n{]*){0,2}\Z": _SERVER_ERROR,
    r"(?s).{0,200}\n([A-Za-z0-9+/]{2}== \d+\r?\n){2}": ("a tiktoken file below other text", "Remove that text."),
    r"([^\t\n]+\t-?[\d.]+\r?\n){2}": (
        "a SentencePiece .vocab list, which lacks the model's rules",
        "Choose the .model beside it.",
    ),
    r"#version|([^\s{]\S* \S+(\r?\n|\Z)){2,}(\S+ ?)?\Z": ("a merges.txt, which holds only the merges", _CHOOSE),
    r"(?s).{0,200}\n\[PAD\]\r?\n": ("a vocab.txt below other text", "Remove that text."),
}

_BY_KEYS = {
    "miditok_version tokenization": (
        "a MidiTok tokenizer, which reads MIDI, not text",
        'If it was trained, save the JSON text under its "_model" key as a file of its own and choose that.',
    ),
    "tokenizer_class added_tokens_decoder model_max_length do_lower_case chat_template": (
        "a tokenizer_config.json, which holds settings but no vocabulary",
        _CHOOSE,
    ),
    "architectures model_type transformers_version": ("a model's config.json or generation_config.json", _CHOOSE),
    "unk_token eos_token bos_token pad_token additional_special_tokens": (
        "a special_tokens_map.json, which only names the special tokens",
        _CHOOSE,
    ),
    "nbformat": ("a Jupyter notebook", "Choose the tokenizer.json that it saved."),
    "error message detail": _SERVER_ERROR,
    "merges vocab": ('a vocabulary, but not a whole tokenizer: it has no "model"', _SAVE),
    "added_tokens pre_tokenizer normalizer": (
        'a tokenizer that has no "model", and so no vocabulary',
        "Save it again, or get a fresh copy of the file.",
    ),
}


def _it_is(what: str, remedy: str) -> ExplorerError:
    return ExplorerError(f"This is {what}.", remedy)


def of_binary(data: bytes) -> ExplorerError | None:
    return next((_it_is(*each) for start, each in _BY_FIRST_BYTES.items() if re.match(start, data, re.DOTALL)), None)


def of_text(text: str) -> ExplorerError | None:
    head = text[:HEAD_CHARS].strip()
    return next((_it_is(*each) for start, each in _BY_FIRST_LINES.items() if re.match(start, head)), None)


def of_json(value: object) -> ExplorerError:
    """For JSON without a tokenizer's model."""
    if isinstance(value, str) and '"word_index"' in value:
        return _it_is(*_KERAS)
    if isinstance(value, str) and '"model"' in value:
        return _it_is("a tokenizer wrapped in a JSON string, as json.dump(tokenizer.to_str()) writes it", _SAVE)
    if not isinstance(value, dict) or not value:
        return _it_is(f"JSON, but not a tokenizer: it holds {quote(value)}", "Choose a tokenizer.json.")
    settings = value["config"] if isinstance(value.get("config"), dict) else value
    if "word_index" in settings or value.get("class_name") in ("Tokenizer", "TextVectorization"):
        return _it_is(*_KERAS)
    for keys, each in _BY_KEYS.items():
        if not value.keys().isdisjoint(keys.split()):
            return _it_is(*each)
    return _it_is(f"JSON, but not a tokenizer: its keys are {quote(list(value)[:5], 60)}", "Choose a tokenizer.json.")
