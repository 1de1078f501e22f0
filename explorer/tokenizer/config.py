"""What a model's other files say of its tokenizer: roles, lengths and chat templates."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeGuard

# In the order in which transformers adds their tokens.
ROLES = ("bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token")
FOLLOWS_THE_FILE = "PreTrainedTokenizerFast"  # the class that takes tokenizer.json as it is, in versions 4 and 5
_CONTEXT_KEYS = ("max_position_embeddings", "n_positions", "max_target_positions", "max_seq_len", "seq_length")
_NO_LIMIT = 10**12  # transformers writes 10**30 for a length that it does not know


@dataclass(frozen=True)
class ModelConfig:
    """The three JSON files are kept whole, so that a saved copy loses nothing."""

    settings: Mapping[str, Any] = field(default_factory=dict)  # tokenizer_config.json, without its chat template
    model: Mapping[str, Any] = field(default_factory=dict)  # config.json
    generation: Mapping[str, Any] = field(default_factory=dict)  # generation_config.json
    chat_templates: Mapping[str, str] = field(default_factory=dict)  # the usual one is "default"

    def __bool__(self) -> bool:
        return any((self.settings, self.model, self.generation, self.chat_templates))

    def flag(self, name: str) -> bool | None:
        value = self.settings.get(name)
        return value if isinstance(value, bool) else None

    def token(self, role: str) -> str | None:
        """The text of the token with this role, such as "eos_token"."""
        value = self.settings.get(role)
        content = value.get("content") if isinstance(value, dict) else value
        return content if isinstance(content, str) and content else None

    @property
    def named_tokens(self) -> dict[str, str]:
        """Each role's token, as a chat template sees them. A model can have roles of its own, such as "image_token"."""
        extra = self.settings.get("extra_special_tokens")
        named = ModelConfig({**self.settings, **(extra if isinstance(extra, dict) else {})})
        roles = (key for key in named.settings if key.endswith("_token"))
        return {role: token for role in roles if (token := named.token(role))}

    def ids(self, role: str) -> list[int]:
        """What generation_config.json, or else config.json, gives as the ids of this role."""
        for part in (self.generation, *self._model_parts()):
            value = part.get(f"{role}_id")
            if found := [each for each in (value if isinstance(value, list) else [value]) if _is_count(each)]:
                return found
        return []

    @property
    def tokenizer_class(self) -> str | None:
        name = self.settings.get("tokenizer_class") or self.model.get("tokenizer_class")
        return name.removesuffix("Fast") if isinstance(name, str) else None

    @property
    def model_type(self) -> str | None:
        name = self.model.get("model_type")
        return name if isinstance(name, str) else None

    @property
    def context_length(self) -> int | None:
        """The least that the files state: RoBERTa has 514 positions, of which a text may fill 512."""
        stated = [part.get(key) for part in self._model_parts()[:1] for key in _CONTEXT_KEYS]
        return min(filter(_is_length, [*stated, self.settings.get("model_max_length")]), default=None)

    @property
    def embedding_rows(self) -> int | None:
        return next(filter(_is_length, (part.get("vocab_size") for part in self._model_parts())), None)

    def _model_parts(self) -> list[Mapping[str, Any]]:
        """A model that also takes images or sound has its text model's settings one level down."""
        inner: Iterator[Any] = map(self.model.get, ("text_config", "llm_config", "decoder"))
        return [*(part for part in inner if isinstance(part, dict)), self.model]


def _is_count(value: Any) -> TypeGuard[int]:
    return type(value) is int and 0 <= value < _NO_LIMIT


def _is_length(value: Any) -> TypeGuard[int]:
    return _is_count(value) and value > 0
