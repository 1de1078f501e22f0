"""What to train: the size, the alphabet, and how the text is cut into words."""

import re
from dataclasses import dataclass
from typing import Literal

from explorer.tokenizer.components import Fuse
from explorer.tokenizer.patterns import GPT2, GPT2_WITH_MARKS, byte_level, split_on
from explorer.tokenizer.spec import Spec

Alphabet = Literal["bytes", "characters"]
WordRule = Literal["words", "gpt2", "digits", "spaces", "none"]
# Each pattern matches one word. None drops a character, so every trained tokenizer can give its text back.
_WORD: dict[WordRule, str] = {
    "words": GPT2_WITH_MARKS,
    "gpt2": GPT2,
    "digits": GPT2_WITH_MARKS.replace(r" ?\p{N}+", r"\p{N}"),
    "spaces": r" ?\S+|\s+(?!\S)|\s+",
    "none": r"[^\n]+|\n+",
}


@dataclass(frozen=True)
class Recipe:
    vocab_size: int
    alphabet: Alphabet
    pre_tokenizer: WordRule

    @property
    def pipeline(self) -> Spec:
        split = split_on(_WORD[self.pre_tokenizer])
        if self.alphabet == "characters":
            return Spec(pre_tokenizers=(split,), decoders=(Fuse(),))
        steps = (byte_level(use_regex=True),) if self.pre_tokenizer == "gpt2" else (split, byte_level(use_regex=False))
        return Spec(pre_tokenizers=steps, decoders=(byte_level(use_regex=True),))

    @property
    def word_end(self) -> re.Pattern[str]:
        """Places where a word is sure to end, so that the text on each side can be split by itself."""
        return re.compile(r"(?<=[^\n])(?=\n)" if self.pre_tokenizer == "none" else r"(?<=\S)(?=[ \t\n])")
