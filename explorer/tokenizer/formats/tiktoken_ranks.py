"""A tiktoken file: on each line a piece in base64, and its rank. It holds no regex and no special token."""

import binascii
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NoReturn

from explorer.errors import ExplorerError
from explorer.tokenizer import components as c
from explorer.tokenizer import patterns
from explorer.tokenizer.config import ModelConfig
from explorer.tokenizer.files import Answers, UnansweredError
from explorer.tokenizer.formats import known, regex_dialect
from explorer.tokenizer.formats.families import framed_as_configured
from explorer.tokenizer.formats.json_file import RawFile
from explorer.tokenizer.formats.ranks import rebuilt_merges
from explorer.tokenizer.formats.validation import damaged
from explorer.tokenizer.origin import NativeTokenizer, Origin
from explorer.tokenizer.pieces import in_byte_alphabet
from explorer.tokenizer.spec import BPE, AddedToken, Spec
from explorer.wording import listed, quote

_LINE = re.compile(r"\s*(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{4}|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==|=)\s+\d{1,9}\s*")


def read(file: RawFile) -> Spec:
    ranks = _ranks(file.text)
    pieces = list(map(in_byte_alphabet, ranks))
    found = known.ENCODINGS.get(file.given.encoding or known.name_of(pieces) or "")
    if found is None:
        _check_whole(pieces)
        found = known.RankedVocabulary(asked_regex(file.given.answers, "tiktoken file"), {}, {})
    spec = ranked_bpe(pieces, list(ranks.values()), found.pattern, found.special_tokens)
    native = partial(open_tiktoken, ranks, found.pattern, found.special_tokens)
    spec = replace(
        spec,
        added_tokens=tuple(AddedToken.as_typed(token_id, name) for name, token_id in found.special_tokens.items()),
        config=ModelConfig(found.roles),
        origin=Origin("tiktoken", "tiktoken", native, states_frame=False),
    )
    return framed_as_configured(spec, file.config)


def _ranks(text: str) -> dict[bytes, int]:
    words = text.split()
    try:
        # Whisper's file spells an empty piece as "=".
        pieces = [b"" if word == "=" else binascii.a2b_base64(word, strict_mode=True) for word in words[::2]]
        ranks = dict(zip(pieces, map(int, words[1::2]), strict=True))
    except ValueError:
        _name_faulty_line(text)
    if len(ranks) < len(pieces) or len(set(ranks.values())) < len(ranks):
        raise damaged("a piece or a rank is listed twice")
    if min(ranks.values()) < 0 or max(ranks.values()) > c.LARGEST_ID:
        _name_faulty_line(text)
    return ranks


def _name_faulty_line(text: str) -> NoReturn:
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not _LINE.fullmatch(line):
            raise damaged(f"line {number:,} is {quote(line)}, not a piece in base64 and its rank")
    raise damaged("its pieces are not all in base64")


def _check_whole(pieces: list[str]) -> None:
    if (single_bytes := sum(len(piece) == 1 for piece in pieces)) < 256:
        raise damaged(f"it has only {single_bytes} of the 256 bytes, and tiktoken fails without the others")


def asked_regex(answers: Answers, what: str) -> str:
    names = listed(patterns.BY_NAME, most=len(patterns.BY_NAME))
    if not answers.regex:
        raise UnansweredError(
            f"This {what} does not hold the regex that cuts a text into words, and is no vocabulary that we know.",
            f"Pass regex= with the pattern that it was trained with, or with one of the names {names}.",
        )
    if pattern := patterns.named(answers.regex):
        return pattern
    if re.fullmatch(r"[\w .-]+", answers.regex):  # as a pattern, it would match next to nothing
        raise ExplorerError(f"There is no regex named {quote(answers.regex)}.", f"The names are {names}.")
    return answers.regex


def ranked_bpe(pieces: list[str], ids: list[int], pattern: str, special_tokens: Mapping[str, int]) -> Spec:
    """As tiktoken runs it. The special tokens join the vocabulary, or the library would close the gaps in their ids."""
    vocab = dict(zip(pieces, ids, strict=True))
    if clashes := vocab.keys() & special_tokens.keys():
        raise damaged(f"{quote(min(clashes))} is both a piece and a special token")
    return Spec(
        pre_tokenizers=(_split(pattern), patterns.byte_level(use_regex=False)),
        model=BPE(vocab={**vocab, **special_tokens}, merges=rebuilt_merges(pieces, ids), ignore_merges=True),
        decoders=(patterns.byte_level(use_regex=False),),
    )


def _split(pattern: str) -> c.Split:
    if pattern in patterns.BY_NAME.values():
        return patterns.split_on(pattern)
    try:
        translated = regex_dialect.to_oniguruma(pattern, "fancy_regex")
    except regex_dialect.Untranslatable as error:
        cause = f"The regex uses {quote(str(error))}, which the tokenizers library cannot run as tiktoken does."
        raise ExplorerError(cause, "Write it without that.") from None
    return c.Split(c.Pattern(regex=translated), "Removed", invert=True)  # tiktoken drops what it does not match


def open_tiktoken(ranks: dict[bytes, int], pattern: str, special_tokens: Mapping[str, int]) -> NativeTokenizer:
    import tiktoken

    encoding = tiktoken.Encoding("", pat_str=pattern, mergeable_ranks=ranks, special_tokens=dict(special_tokens))
    return NativeTokenizer(partial(encoding.encode, allowed_special="all", disallowed_special=()), encoding.decode)
