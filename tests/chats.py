"""Chat models and conversations for tests. transformers' own tokenizer is the judge."""

import json
import os
import random
import re
from functools import cache
from itertools import groupby
from pathlib import Path

import pytest
import tokenizers

import explorer
from explorer.analysis.chat.formats import plain_template
from explorer.paths import FIXTURES
from tests.model_files import PROSE
from tests.tokenizer_files import bundled_path

CHATML = (
    "{% for m in messages %}{{ '<|im_start|>' + m.role + '\n' + m.content + '<|im_end|>\n' }}{% endfor %}"
    "{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
)
MARKED = (
    "{% for m in messages %}<|{{ m.role }}|> {% if m.role == 'assistant' %}{% generation %}{{ m.content }}"
    "{% endgeneration %}{% else %}{{ m.content }}{% endif %}<|end|> {% endfor %}"
)
INSTRUCT = (
    "{{ bos_token }}{% for m in messages %}{% if m.role == 'assistant' %} {{ m.content | trim }}{{ eos_token }}"
    "{% else %}[INST] {{ m.content | trim }} [/INST]{% endif %}{% endfor %}"
)
_FOLDER = os.environ.get("EXPLORER_CHAT_TEMPLATES")
TEMPLATES = {
    "demo": (FIXTURES / "tokenizers" / "demo-chat" / "chat_template.jinja").read_text("utf-8"),
    "plain": plain_template(),
    "chatml": CHATML,
    "marked": MARKED,
    "instruct": INSTRUCT,
    **{path.stem: path.read_text("utf-8") for path in (sorted(Path(_FOLDER).glob("*.jinja")) if _FOLDER else [])},
}
TOOLS = [
    {
        "type": "function",
        "function": {
            "name": "get_weather",
            "description": "The weather.",
            "parameters": {"type": "object", "properties": {"city": {"type": "string", "description": "Its name."}}},
        },
    }
]
CALL = {"type": "function", "function": {"name": "get_weather", "arguments": {"city": "Oslo", "days": 2}}}
_AWKWARD = ["user", "assistant", "\n", "  ", "é", "語", "😀", '"', "\\", "12", "<", "|>", "𠀀", "\r\n", "content"]


def real_template(name):
    if name not in TEMPLATES:
        pytest.skip(f"{name} is not under EXPLORER_CHAT_TEMPLATES")
    return TEMPLATES[name]


def system(content):
    return {"role": "system", "content": content}


def user(content):
    return {"role": "user", "content": content}


def assistant(content, **more):
    return {"role": "assistant", "content": content, **more}


HELLO = [user("Hello"), assistant("Hi there")]
WITH_CALL = [
    user("Weather?"),
    assistant("", tool_calls=[CALL]),
    {"role": "tool", "content": "cold"},
    assistant("Cold."),
]


def conversations(count, seed=0):
    """Each has a system message or none, and then whole exchanges."""
    rng = random.Random(seed)

    def words():
        parts = [rng.choice(PROSE)[: rng.randint(1, 40)], *rng.choices(_AWKWARD, k=rng.randint(0, 4)), "x"]
        rng.shuffle(parts)
        return "".join(parts)

    def one():
        exchanges = [say(words()) for _ in range(rng.randint(1, 3)) for say in (user, assistant)]
        return [system(words())] * rng.randint(0, 1) + exchanges

    return [one() for _ in range(count)]


@cache
def judge(template, base=None, eos="</s>", adds_bos=False):
    """A tokenizer of transformers, with a token for each of the template's markers."""
    from transformers import PreTrainedTokenizerFast

    library = tokenizers.Tokenizer.from_file(str(base or bundled_path("demo-bpe")))
    markers = re.findall(r"<[|｜][\w▁]+[|｜]>|<\w+_of_\w+>|</?think>", template)
    roles = [f"<|{role}|>" for role in ("system", "user", "assistant", "tool")]
    library.add_special_tokens(list(dict.fromkeys(["<s>", "</s>", *roles, *markers])))
    if adds_bos:
        bos = [("<s>", library.token_to_id("<s>"))]
        library.post_processor = tokenizers.processors.TemplateProcessing("<s> $A", special_tokens=bos)
    return PreTrainedTokenizerFast(tokenizer_object=library, bos_token="<s>", eos_token=eos, chat_template=template)


@cache
def model(template, **options):
    return explorer.load(judge(template, **options), "model")


def runs(chat, column, value=True):
    """The text of each run of tokens that have that value."""
    pairs = zip(chat.tokens[column], chat.tokens.start, chat.tokens.end, strict=True)
    spans = [list(group) for key, group in groupby(pairs, lambda pair: pair[0]) if key == value]
    return [chat.text[span[0][1] : span[-1][2]] for span in spans]


def codes(result):
    return [finding.code for finding in result.findings]


def finding(result, code):
    [found] = [each for each in result.findings if each.code == code]
    return found


def json_lines(records):
    return "".join(json.dumps(each) + "\n" for each in records).encode()
