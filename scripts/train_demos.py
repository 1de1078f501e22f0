"""Train the four demo tokenizers on the text in fixtures/training.

    python scripts/train_demos.py [OUTPUT_FOLDER]

With no folder, the bundled files in fixtures/tokenizers are replaced.
"""

import argparse
import json
import re
import string
from collections import Counter
from pathlib import Path

from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
VOCAB_SIZE = 4000
# Pasted English often holds these, though the training text may not.
TYPOGRAPHY = "‘’“”–—£€°"
ACCENTED_LETTERS = "àáâäçèéêëíîïñóôöúü"
LOWEST_SCORE = -12.0  # The log probability given to the rarest Unigram pieces.
MARKER = "¤"  # Any letter or symbol that the training text lacks.


def train_bpe(texts: list[str]) -> Tokenizer:
    """Byte-level BPE, as in GPT-2: all 256 bytes are tokens, so no text is unknown."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.post_processor = processors.ByteLevel(trim_offsets=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=VOCAB_SIZE,
        special_tokens=["<|endoftext|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator(texts, trainer)
    return tokenizer


def train_chat(texts: list[str]) -> Tokenizer:
    """The BPE, with the tokens that its chat template writes."""
    tokenizer = train_bpe(texts)
    markers = ["system", "user", "assistant", "tool", "call", "think", "end"]
    tokenizer.add_special_tokens([f"<|{name}|>" for name in markers])
    return tokenizer


def train_wordpiece(texts: list[str]) -> Tokenizer:
    """Uncased WordPiece, as in BERT, that can spell any word of printable ASCII."""
    special_tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    # Capitals are lowercased and punctuation always stands alone, so "A" and "##!" could never be used.
    starts = string.punctuation + string.digits + string.ascii_lowercase + TYPOGRAPHY
    splitter = pre_tokenizers.BertPreTokenizer()
    continuations = [f"##{character}" for character in starts if len(splitter.pre_tokenize_str(f"a{character}")) == 1]

    # The trainer numbers "##" pieces in random order and breaks ties by number. Reserving the alphabet as
    # special tokens of a throwaway tokenizer fixes the numbers, and so makes training repeatable.
    draft = _bert_pipeline(models.WordPiece())
    trainer = trainers.WordPieceTrainer(
        vocab_size=VOCAB_SIZE, special_tokens=[*special_tokens, *starts, *continuations], show_progress=False
    )
    draft.train_from_iterator(texts, trainer)

    tokenizer = _bert_pipeline(draft.model)
    tokenizer.add_special_tokens(special_tokens)
    tokenizer.post_processor = processors.TemplateProcessing(
        single="[CLS] $A [SEP]",
        pair="[CLS] $A [SEP] $B:1 [SEP]:1",
        special_tokens=[(token, tokenizer.token_to_id(token)) for token in ("[CLS]", "[SEP]")],
    )
    return tokenizer


def _bert_pipeline(model: models.Model) -> Tokenizer:
    tokenizer = Tokenizer(model)
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.decoder = decoders.WordPiece()
    return tokenizer


def train_unigram(texts: list[str]) -> Tokenizer:
    """Unigram, as in T5, that also keeps line breaks and tabs."""
    special_tokens = ["<unk>", "</s>"]
    tokenizer = Tokenizer(models.Unigram())
    tokenizer.normalizer = normalizers.NFKC()
    # Setting punctuation apart while training keeps pieces such as "s." out of the vocabulary.
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Metaspace(), pre_tokenizers.Punctuation()])
    trainer = trainers.UnigramTrainer(
        vocab_size=VOCAB_SIZE + 1,  # The marker is dropped below.
        special_tokens=special_tokens,
        unk_token="<unk>",
        initial_alphabet=list(string.printable.replace(" ", "▁") + TYPOGRAPHY + ACCENTED_LETTERS),
        show_progress=False,
    )
    lines = [line.strip() for text in texts for line in text.splitlines()]
    tokenizer.train_from_iterator(lines + _second_forms(lines), trainer)

    # The trainer adds floats and scores unused characters in random order. Rounding and a floor remove the noise.
    learned = json.loads(tokenizer.to_str())["model"]["vocab"][len(special_tokens) :]
    scores = {piece: max(round(score, 2), LOWEST_SCORE) for piece, score in learned if MARKER not in piece}
    pieces = sorted(scores.items(), key=lambda row: (-row[1], row[0]))
    tokenizer.model = models.Unigram([(token, 0.0) for token in special_tokens] + pieces, unk_id=0)
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.TemplateProcessing(
        single="$A </s>", pair="$A </s> $B </s>", special_tokens=[("</s>", tokenizer.token_to_id("</s>"))]
    )
    tokenizer.decoder = decoders.Metaspace()
    return tokenizer


def _second_forms(lines: list[str]) -> list[str]:
    """Each repeated word once more, followed by the marker.

    The Unigram trainer considers a piece only if it occurs in two different words. In a corpus this small,
    even "▁and" would fail that test without a second form.
    """
    counts = Counter(word for line in lines for word in re.findall(r"[A-Za-z]+", line))
    return [f"{word}{MARKER}" for word, count in counts.items() if count > 1]


DEMOS = {
    "demo-bpe": train_bpe,
    "demo-wordpiece": train_wordpiece,
    "demo-unigram": train_unigram,
    "demo-chat": train_chat,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the four demo tokenizers.")
    parser.add_argument("output_folder", nargs="?", type=Path, default=FIXTURES / "tokenizers")
    folder = parser.parse_args().output_folder
    folder.mkdir(parents=True, exist_ok=True)

    texts = [path.read_text(encoding="utf-8") for path in sorted((FIXTURES / "training").glob("*.txt"))]
    for name, train in DEMOS.items():
        tokenizer = train(texts)
        tokenizer.save(str(folder / f"{name}.json"), pretty=False)
        print(f"{name}: {tokenizer.get_vocab_size():,} tokens")


if __name__ == "__main__":
    main()
