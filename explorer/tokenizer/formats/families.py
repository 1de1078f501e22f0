"""What the commonest tokenizer classes of transformers add to a bare vocabulary. For others, it is asked."""

from dataclasses import replace
from typing import Literal

from explorer.tokenizer import editing
from explorer.tokenizer.config import ModelConfig
from explorer.tokenizer.files import PipelineInCodeError
from explorer.tokenizer.spec import Spec
from explorer.wording import quote

Family = Literal["llama", "t5", "bert", "gpt2", "roberta", "ctc"]

# The classes, and then the model types that have one of them.
_MEMBERS: dict[Family, str] = {
    "llama": "LlamaTokenizer GemmaTokenizer llama mistral mixtral phi3 gemma gemma2 gemma3 gemma3_text",
    "t5": "T5Tokenizer t5",
    "bert": "BertTokenizer DistilBertTokenizer ElectraTokenizer bert distilbert electra",
    "gpt2": "GPT2Tokenizer gpt2 gpt_neo gptj",
    "roberta": "RobertaTokenizer BartTokenizer roberta bart",
    "ctc": "Wav2Vec2CTCTokenizer Wav2Vec2Tokenizer wav2vec2 hubert wavlm",
}
_WITHOUT_A_PIPELINE = (None, "PreTrainedTokenizer", "TokenizersBackend")


def family_of(config: ModelConfig, *expected: Family) -> Family | None:
    """None if the config names no class."""
    name = config.tokenizer_class or config.model_type
    if name in _WITHOUT_A_PIPELINE:
        return None
    for family in expected:
        if name in _MEMBERS[family].split():
            return family
    raise PipelineInCodeError(f"This model has no tokenizer.json, and its config leaves the pipeline to {quote(name)}.")


def framed_as_configured(spec: Spec, config: ModelConfig, family: Family | None = None) -> Spec:
    """With BOS and EOS around a text, if the config or its class says so. A bare vocabulary does not."""
    adds = {role: config.flag(f"add_{role}") for role in ("bos_token", "eos_token")}
    if family is None and set(adds.values()) == {None}:
        return spec
    usual = {"bos_token": family == "llama", "eos_token": family == "t5"}

    def side(role: str) -> list[tuple[str, int]]:
        name = config.token(role) or spec.config.token(role)
        is_added = usual[role] if adds[role] is None else adds[role]
        return [(name, spec.vocab[name])] if is_added and name in spec.vocab else []

    spec = editing.put_around_text(spec, side("bos_token"), side("eos_token"))
    return replace(spec, origin=replace(spec.origin, states_frame=True))
