"""Runs under the Python that has `tokenizers` 1.x: saves tokenizers in format 2.0 and reports their ids.

Reads one job a line, {"texts": [...]} with "path" or "json" or "native", and answers each with one line.
"""

import json
import sys

from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, piece_normalizers, pre_tokenizers
from tokenizers.processors import TemplateProcessing


def byte_level(vocab, merges):
    tokenizer = Tokenizer(models.BPE(vocab, [tuple(pair) for pair in merges], byte_level=True))
    tokenizer.piece_normalizer = piece_normalizers.PrefixSpace()
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(r"^\w|\p{N}{1,3}+| ?\w+|\s+$"))
    tokenizer.add_special_tokens([AddedToken("<s>", special=True, control=True)])
    tokenizer.post_processor = TemplateProcessing(single=[{"ids": [1, 2]}, {"seq": "A"}])
    return tokenizer


def unigram(vocab, merges):
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0 - i / 7) for i, piece in enumerate(vocab)], unk_id=0))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.piece_normalizer = piece_normalizers.Metaspace(prepend="first")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Split("▁", "merged_with_next"), pre_tokenizers.Digits()]
    )
    tokenizer.decoder = decoders.Metaspace()
    tokenizer.add_special_tokens(["<s>"])
    return tokenizer


def unsplit_bpe(vocab, merges):
    tokenizer = Tokenizer(models.BPE(vocab, [tuple(pair) for pair in merges], unk_token="<unk>", fuse_unk=True))
    tokenizer.piece_normalizer = piece_normalizers.Metaspace(whitespace_match="any_unicode")
    return tokenizer


def wordpiece(vocab, merges):
    tokenizer = Tokenizer(models.WordPiece(vocab, unk_token="<unk>", continuing_subword_prefix=""))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def answer(job):
    if "native" in job:
        tokenizer = globals()[job["native"]](job["vocab"], job["merges"])
    else:
        tokenizer = Tokenizer.from_file(job["path"]) if "path" in job else Tokenizer.from_str(job["json"])
    saved = tokenizer.to_str()
    try:
        compiled = Tokenizer.from_str(saved).compile()
    except Exception as error:
        return {"saved": saved, "refused": str(error)[:200]}
    return {"saved": saved, "ids": [ids_or_none(compiled, text) for text in job["texts"]]}


def ids_or_none(compiled, text):
    try:
        return compiled.encode(text).ids
    except Exception:
        return None


if __name__ == "__main__":
    for line in sys.stdin:
        try:
            print(json.dumps(answer(json.loads(line))), flush=True)
        except BaseException as error:  # A Rust panic is not an Exception.
            print(json.dumps({"refused": str(error)[:200]}), flush=True)
