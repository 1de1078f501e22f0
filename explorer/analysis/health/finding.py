"""One thing that a check found."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from explorer.analysis.vocabulary.records import VocabularyEntry
from explorer.tokenizer.editing import Edit

# An error loses text, fails, or gives the model wrong ids. A warning is probably not meant. A note is worth knowing.
Severity = Literal["error", "warning", "note"]

FIELDS = ("code", "severity", "title", "message", "remedy", "token_ids", "example")
TITLES = {
    "cannot-encode": "It cannot encode",
    "pipeline-mismatch": "The pipeline does not fit the vocabulary",
    "empty-vocabulary": "The vocabulary is empty",
    "missing-bytes": "The byte alphabet is incomplete",
    "missing-byte-tokens": "Byte fallback lacks byte tokens",
    "byte-fallback-off": "Byte tokens are never used",
    "no-unknown-token": "There is no unknown token",
    "unknown-not-in-vocabulary": "The unknown token is not in the vocabulary",
    "missing-digits": "Some digits are missing",
    "splits-at-marks": "Words are cut at vowel signs",
    "template-broken": "The post-processor is broken",
    "template-id": "The post-processor has a wrong id",
    "padding-id": "Padding has a wrong id",
    "saved-padding": "Padding is left in the file",
    "saved-truncation": "Truncation is left in the file",
    "truncation-stride": "The truncation's stride is too large",
    "duplicate-ids": "Tokens share an id",
    "duplicate-pieces": "Pieces are listed twice",
    "missing-ids": "Some ids have no token",
    "colliding-ids": "Added tokens collide with pieces",
    "renumbered-tokens": "The library renumbers added tokens",
    "duplicate-merges": "Merges are listed twice",
    "dropout": "Dropout is left in the file",
    "unreachable-no-merge": "Unreachable tokens: no merge builds them",
    "unreachable-merge-order": "Unreachable tokens: the merges go another way",
    "unreachable-outscored": "Unreachable tokens: a split scores higher",
    "unreachable-too-long": "Unreachable tokens: too long or empty",
    "unreachable-normalizer": "Unreachable tokens: the normalizer prevents them",
    "unreachable-pre-tokenizer": "Unreachable tokens: the pre-tokenizer prevents them",
    "unreachable-added-token": "Unreachable tokens: an added token is matched first",
    "reserved-tokens": "Reserved tokens",
    "partial-utf8": "Partial UTF-8 tokens",
    "missing-decoder": "There is no decoder",
    "mismatched-decoder": "The decoder does not match",
    "cannot-decode": "The decoder crashes",
    "garbled-added-tokens": "Decoding garbles added tokens",
    "round-trip-plain": "Plain text does not decode back",
    "round-trip-case": "Case does not decode back",
    "round-trip-accents": "Accents do not decode back",
    "round-trip-symbols": "Digits and symbols do not decode back",
    "round-trip-newlines": "Newlines do not decode back",
    "round-trip-indentation": "Indentation does not decode back",
    "round-trip-emoji": "Emoji do not decode back",
    "round-trip-scripts": "Other scripts do not decode back",
    "special-in-ordinary-text": "Ordinary text triggers special tokens",
    "special-not-matched": "Special tokens are not matched",
    "special-not-registered": "Special tokens are not registered",
    "added-token-strips": "Added tokens remove whitespace",
    "added-token-not-matched": "Added tokens are missed",
    "empty-added-token": "An added token is empty",
    "control-tokens": "No text gives the special tokens",
    "transformers-differs": "transformers builds another tokenizer",
    "wrong-tokenizer-class": "The config names a class that does not fit",
    "config-only-token": "Tokens are only in the config",
    "config-ignored": "The file does not do what the config says",
    "clean-up-spaces": "Decoding drops spaces before punctuation",
    "pad-is-eos": "Padding and EOS are one token",
    "ids-exceed-model": "The model has no embedding for some ids",
    "chat-template-broken": "The chat template does not work",
    "double-bos": "BOS comes twice",
    "marker-not-a-token": "A marker of the template is not a token",
    "no-stop-token": "No stop token is trained",
    "not-prefix-stable": "The template rewrites what came before",
    "token-not-named": "The template uses a token that has no name",
    "message-dropped": "The template leaves a message out",
    "reasoning-dropped": "The template leaves reasoning out",
    "input-ignored": "The template ignores tools or a variable",
    "special-in-message": "A message holds a special token",
    "special-in-text": "A text holds a special token",
    "empty-answer": "An answer is empty",
    "nothing-trained": "There is nothing to train on",
    "not-traced": "It is not known who wrote what",
    "lost-characters": "Characters are lost",
    "unknown-characters": "Characters are unknown",
    "row-rejected": "Rows cannot be rendered",
    "too-long": "Over the maximum length",
    "missing-pair-template": "The post-processor has no pair template",
    "refused-file": "The library refuses this file",
    "refused-by-0.23": "tokenizers 0.23 refuses this file",
    "refused-by-1.x": "tokenizers 1.x refuses this file",
}


# A repaired copy is always clean JSON in format 1.0, with all its tokens, so no copy can leave these out.
ALWAYS_REPAIRED = ("refused-file", "refused-by-0.23", "missing-pair-template", "config-only-token", "control-tokens")


class Fix(NamedTuple):
    """A mechanical remedy that keeps every existing id."""

    change: str  # what it does, in a sentence
    edit: Edit | None = None
    changes_config: bool = False  # if so, the copy must be a folder


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str  # what is wrong, and its consequence
    remedy: str
    token_ids: tuple[int, ...] = field(default=(), repr=False)
    example: str | None = None  # a text that shows it
    fix: Fix | None = field(default=None, repr=False, compare=False)
    tokens: tuple[VocabularyEntry, ...] = field(default=(), repr=False)  # the first few of `token_ids`, spelled out

    @property
    def title(self) -> str:
        return TITLES[self.code]

    def record(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in FIELDS}


def by_severity[T: Finding](findings: Iterable[T]) -> list[T]:
    return sorted(findings, key=lambda each: get_args(Severity).index(each.severity))
