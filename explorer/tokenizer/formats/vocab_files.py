"""vocab.txt, and vocab.json with or without merges.txt. They hold no pipeline: the config, or the user, must say."""

import re
from dataclasses import replace

from explorer.errors import ExplorerError
from explorer.tokenizer import components as c
from explorer.tokenizer import editing, patterns
from explorer.tokenizer.config import ROLES, ModelConfig
from explorer.tokenizer.files import MERGES, UnansweredError
from explorer.tokenizer.formats import known
from explorer.tokenizer.formats.families import Family, family_of, framed_as_configured
from explorer.tokenizer.formats.json_file import RawFile, decoded
from explorer.tokenizer.formats.models import name_faulty_piece, read_model
from explorer.tokenizer.formats.ranks import rebuilt_merges
from explorer.tokenizer.formats.tiktoken_ranks import asked_regex
from explorer.tokenizer.formats.validation import damaged, fits
from explorer.tokenizer.origin import Origin
from explorer.tokenizer.pieces import BYTE_ALPHABET
from explorer.tokenizer.spec import BPE, Model, Spec, WordLevel, WordPiece
from explorer.wording import quote

_BRACKETED = re.compile(r"<.+>|\[.+\]")
_BERT_ROLES = {f"{role}_token": f"[{role.upper()}]" for role in ("unk", "sep", "pad", "cls", "mask")}
_GPT2_ROLES = dict.fromkeys(("bos_token", "eos_token", "unk_token"), "<|endoftext|>")
_FAIRSEQ_ROLES = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
_ROBERTA_ROLES = _FAIRSEQ_ROLES | {"sep_token": "</s>", "cls_token": "<s>", "mask_token": "<mask>"}
# A tokenizer that lowercases could never use so many pieces with capitals.
_CASED_SHARE = 0.02
_UNBUILT_SHARE = 0.02  # published vocabularies have a few pieces that no merge builds
_WITH_CONFIG = "Load it together with its tokenizer_config.json, or choose the model's tokenizer.json."


def read_text(file: RawFile) -> Spec:
    lines = [line.rstrip(" \t") for line in re.split(r"\r\n|\n|\r", file.text.rstrip(" \t\r\n"))]
    for number, line in enumerate(lines, 1):
        # One stray line would move every id after it.
        if " " in line or (number == 1 and not line):
            raise damaged(f"line {number:,} of this vocab.txt is {quote(line)}, which is not one piece")
    return _read({piece: token_id for token_id, piece in enumerate(lines)}, file, "vocab.txt")


def read_json(file: RawFile) -> Spec:
    if not fits(file.json, dict[str, c.Id]):
        name_faulty_piece(file.json, is_scored=False)
    return _read(file.json, file, "vocab.json")


def _read(vocab: dict[str, int], file: RawFile, format_name: str) -> Spec:
    words = [piece for piece in vocab if not _BRACKETED.fullmatch(piece)]
    has_merges = MERGES in file.given.companions and format_name == "vocab.json"
    recognised = known.name_of(sorted(vocab, key=vocab.__getitem__))
    if has_merges or (format_name == "vocab.json" and _is_byte_level(words)):
        spec = _byte_level_bpe(vocab, words, file, recognised)
    elif family_of(file.config, "bert", "ctc") != "bert" and all(len(word) <= 1 for word in words):
        spec = _characters(vocab, file.config)
    else:
        spec = _wordpiece(vocab, words, file, recognised)
    return replace(
        spec, origin=Origin(format_name, states_frame=bool(spec.post_processors or recognised or file.config))
    )


def _with_roles(spec: Spec, usual: dict[str, str], config: ModelConfig) -> Spec:
    """The config's special tokens, or else the usual ones, as far as the vocabulary has them."""
    named = {role: config.token(role) or usual.get(role, "") for role in ROLES}
    roles = {role: name for role, name in named.items() if name and name in spec.vocab}
    spec = editing.register_as_special(spec, sorted(set(roles.values()), key=spec.vocab.__getitem__))
    return replace(spec, config=ModelConfig(roles))


def _unknown_token(vocab: dict[str, int], config: ModelConfig) -> str:
    candidates = (config.token("unk_token"), "[UNK]", "<unk>")
    if name := next((each for each in candidates if each in vocab), None):
        return name
    cause = "This is a list of pieces, or an added_tokens.json. It has no merges, and names no unknown token."
    raise ExplorerError(cause, "Load the model's whole folder, or choose its tokenizer.json.")


def _between(spec: Spec) -> list[tuple[str, int]]:
    """[SEP] and [CLS] with their ids, or nothing unless it has both."""
    names = [spec.config.token(role) for role in ("sep_token", "cls_token")]
    return [(name, spec.vocab[name]) for name in names if name] if all(names) else []


def _wordpiece(vocab: dict[str, int], words: list[str], file: RawFile, recognised: str | None) -> Spec:
    config, unknown = file.config, _unknown_token(vocab, file.config)
    is_bert = family_of(config, "bert") == "bert"
    if not (is_bert or "[CLS]" in vocab or any(word.startswith("##") for word in words)):
        raise ExplorerError("This list of pieces does not say how a text is cut into them.", _WITH_CONFIG)
    normalizer = c.BertNormalizer(
        clean_text=True,
        handle_chinese_chars=config.flag("tokenize_chinese_chars") is not False,
        strip_accents=config.flag("strip_accents"),
        lowercase=_lowercases(words, file, is_uncased_by_default=is_bert or recognised == "bert-uncased"),
    )
    spec = Spec(
        normalizers=(normalizer,),
        pre_tokenizers=(c.BertPreTokenizer(),),
        model=WordPiece(unknown, "##", 100, vocab),
        decoders=(c.WordPieceDecoder("##", cleanup=True),),
    )
    spec = _with_roles(spec, _BERT_ROLES | {"unk_token": unknown}, config)
    return replace(spec, post_processors=(c.BertProcessing(*frame),)) if (frame := _between(spec)) else spec


def _lowercases(words: list[str], file: RawFile, is_uncased_by_default: bool) -> bool:
    for stated in (file.config.flag("do_lower_case"), file.given.answers.lowercase):
        if stated is not None:
            return stated
    if sum(word != word.lower() for word in words) > _CASED_SHARE * len(words):
        return False
    if is_uncased_by_default:
        return True
    raise UnansweredError(
        "This vocabulary does not say whether a text is lowercased first, and is none that we know.",
        "Pass lowercase=True or lowercase=False, or load it together with its tokenizer_config.json.",
        question="lowercase",
    )


def _characters(vocab: dict[str, int], config: ModelConfig) -> Spec:
    """One token a character. Speech models in wav2vec 2.0's style write a space as `|`."""
    unknown, delimiter = _unknown_token(vocab, config), config.token("word_delimiter_token") or "|"
    spec = Spec(pre_tokenizers=(patterns.split_on(r"[\s\S]"),), model=WordLevel(vocab, unknown), decoders=(c.Fuse(),))
    spec = _with_roles(spec, _FAIRSEQ_ROLES | _BERT_ROLES | {"unk_token": unknown}, config)
    longer = [piece for piece in vocab if len(piece) > 1]
    spec = editing.register_as_special(replace(spec, added_tokens=()), longer)
    if " " in vocab or delimiter not in vocab:
        return spec
    # In that class, do_lower_case means that the vocabulary is in capitals.
    capitals = (
        [char for char in vocab if len(char) == 1 and char.lower() != char] if config.flag("do_lower_case") else []
    )
    normalizers = [c.Replace(c.Pattern(string=char.lower()), char) for char in capitals]
    normalizers.append(c.Replace(c.Pattern(string=" "), delimiter))
    spec = replace(
        spec, normalizers=tuple(normalizers), decoders=(c.Replace(c.Pattern(string=delimiter), " "), c.Fuse())
    )
    return editing.change_added_tokens(spec, longer, lstrip=True, rstrip=True)


def _is_byte_level(words: list[str]) -> bool:
    alphabet = set(BYTE_ALPHABET)
    return "Ġ" in words and sum(map(alphabet.issuperset, words)) >= 0.99 * len(words)


def _byte_level_bpe(vocab: dict[str, int], words: list[str], file: RawFile, recognised: str | None) -> Spec:
    config = file.config
    family: Family | None = family_of(config, "gpt2", "roberta")
    if family is None and recognised in ("gpt2", "roberta"):
        family = "gpt2" if recognised == "gpt2" else "roberta"
    if not _is_byte_level(words) or any(word.endswith("</w>") for word in words[:1000]):
        raise ExplorerError("This vocab.json does not say how a text is normalized and cut into words.", _WITH_CONFIG)
    model = _with_merges(vocab, words, file)
    pattern = patterns.GPT2 if family else asked_regex(file.given.answers, "vocab.json")
    adds_space = bool(config.flag("add_prefix_space"))
    byte_level = c.ByteLevel(adds_space, trim_offsets=True, use_regex=pattern == patterns.GPT2)
    steps = (byte_level,) if byte_level.use_regex else (patterns.split_on(pattern), byte_level)
    spec = Spec(pre_tokenizers=steps, model=model, decoders=(byte_level,))
    if family != "roberta":
        return framed_as_configured(_with_roles(spec, _GPT2_ROLES, config), config)
    spec = editing.change_added_tokens(_with_roles(spec, _ROBERTA_ROLES, config), ["<mask>"], lstrip=True)
    frame = _between(spec)
    return (
        replace(spec, post_processors=(c.RobertaProcessing(frame[0], frame[1], True, adds_space),)) if frame else spec
    )


def _with_merges(vocab: dict[str, int], words: list[str], file: RawFile) -> Model:
    if MERGES in file.given.companions:
        lines = re.split(r"[\r\n]+", decoded(file.given.companions[MERGES], MERGES))
        model = read_model(
            {"type": "BPE", "vocab": vocab, "merges": [line.strip(" \t") for line in lines if line.strip()]}
        )
        built = set(map("".join, Spec(model=model).merges.pairs))
        unbuilt = sum(len(word) > 1 and word not in built for word in words)
        if unbuilt > _UNBUILT_SHARE * len(words):
            cause = f"Its merges.txt leaves {unbuilt:,} pieces unbuilt, so it is cut off or is another vocabulary's."
            raise ExplorerError(cause, "Download both files again.")
        return model
    # A trainer numbers the pieces as it merges them. That is so here only if each is made of earlier ones.
    pieces = [piece for piece in vocab if "<|" not in piece]
    merges = rebuilt_merges(pieces, [vocab[piece] for piece in pieces])
    last = len(vocab) + max(vocab.values())
    in_order = all(max(vocab.get(left, last), vocab.get(right, last)) < vocab[left + right] for left, right in merges)
    if not in_order or len(merges) < sum(len(word) > 1 for word in words):
        cause = "This vocab.json has no merges, and its ids are not in the order of merging."
        raise ExplorerError(cause, "Load it together with its merges.txt.")
    return BPE(vocab=vocab, merges=merges)
