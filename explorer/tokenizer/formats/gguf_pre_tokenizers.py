"""A GGUF file only names its pre-tokenizer. These are the regexes that llama.cpp runs for each name, in turn."""

from typing import NamedTuple

from explorer.errors import ExplorerError
from explorer.tokenizer import patterns
from explorer.tokenizer.origin import Doubt
from explorer.wording import quote


class PreTokenizing(NamedTuple):
    regexes: tuple[str, ...]
    ignores_merges: bool = False
    adds_bos: bool = False  # unless the file says
    doubts: tuple[Doubt, ...] = ()


_DIGIT, _THREE_DIGITS = r"\p{N}", "[0-9][0-9][0-9]"
_DEEPSEEK_V3 = (
    r"\p{N}{1,3}",
    r"[\u4E00-\u9FA5\u3040-\u30FF]+",
    r"[!-/:-@\[-`{-~][A-Za-z]+|[^\r\n\p{L}\p{P}\p{S}]?[\p{L}\p{M}]+| ?[\p{P}\p{S}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
)
# U+0800 to U+9FA5 and Hangul. llama.cpp hides the wide spaces among them from this regex.
_ASIAN = r"[\u0800-\u167F\u1681-\u1FFF\u200B-\u2027\u202A-\u202E\u2030-\u205E\u2060-\u2FFF\u3001-\u9FA5\uAC00-\uD7FF]+"
_DEEPSEEK_CODER = (r"[\r\n]", r"\s?\p{L}+", r"\s?\p{P}+", _ASIAN, _DIGIT)
_BLOOM = r" ?[^(\s|.,!?…。，、।۔،)]+"
_TEKKEN = patterns.ascii_cased(patterns.TEKKEN)
_MARKS = (Doubt(r"\p{M}", "Its builds differ in whether they cut a word at a combining mark."),)

_BY_NAMES = {
    "default": PreTokenizing((r"[\p{P}$+<=>^~|]+", patterns.GPT2, r"\p{N}+", _THREE_DIGITS)),
    "gpt-2 phi-2 mpt olmo jais trillion granite-docling exaone4 gigachat a.x-4.0 mellum modern-bert roberta-bpe "
    "jina-es jina-de jina-v1-en jina-v2-es jina-v2-de jina-v2-code": PreTokenizing((patterns.GPT2,)),
    "starcoder refact command-r smollm codeshell exaone minerva-7b": PreTokenizing((_DIGIT, patterns.GPT2)),
    "falcon": PreTokenizing((r"[\p{P}$+<=>^~|`]+", patterns.GPT2, _THREE_DIGITS)),
    "llama3 llama-v3 llama-bpe falcon3 falcon-h1 midm-2.0 lfm2": PreTokenizing((patterns.LLAMA3,), True, True),
    "dbrx smaug-bpe chatglm-bpe": PreTokenizing((patterns.LLAMA3,)),
    "glm4 glm5": PreTokenizing((patterns.LLAMA3,), ignores_merges=True),
    "qwen2 deepseek-r1-qwen megrez stablelm2 hunyuan grok-2 solar-open kormo bailingmoe bailingmoe2 llada-moe": (
        PreTokenizing((patterns.QWEN2,))
    ),
    "qwen35": PreTokenizing((patterns.QWEN35,)),
    "gpt-4o llama4 minimax-m2 kanana2": PreTokenizing((patterns.ascii_cased(patterns.GPT4O),), doubts=_MARKS),
    "tekken": PreTokenizing((_TEKKEN,), True, True, _MARKS),
    "pixtral": PreTokenizing((_TEKKEN,), True, True, (Doubt("(?s).", "Its older builds cut as Llama 3 does."),)),
    "deepseek-v3 hunyuan-dense joyai-llm": PreTokenizing(_DEEPSEEK_V3),
    "deepseek-coder": PreTokenizing(_DEEPSEEK_CODER),
    "bloom poro-chat gpt3-finnish": PreTokenizing((_BLOOM,)),
    "viking": PreTokenizing((_BLOOM, _DIGIT)),
}
BY_NAME = {name: entry for names, entry in _BY_NAMES.items() for name in names.split()}


def unsupported(part: str, name: str) -> ExplorerError:
    return ExplorerError(
        f"This GGUF file names the {part} {quote(name)}, whose rules are in llama.cpp's code and are not known here.",
        "Choose the tokenizer.json of the model that it was made from.",
    )
