"""Finding the place and the cause when the library refuses a config that the reader passed."""

import re

import orjson
from tokenizers import Tokenizer

from explorer.tokenizer.document import Config
from explorer.tokenizer.schema import STAGES, members_key
from explorer.tokenizer.settings import Damage, printable, quote

_EMPTY_MODEL = {"type": "BPE", "vocab": {}, "merges": []}


def explain_refusal(config: Config, library_message: str) -> str:
    """A message for the user. Loads the parts of `config` one at a time, so call it only in a worker."""
    causes = (_faulty_component(config[stage], stage, stage) for stage in STAGES if config[stage])
    cause = next(filter(None, causes), None) or _faulty_added_token(config)
    if cause is None and (message := _refusal(model=config["model"])):
        cause = f"the library cannot build its {config['model']['type']} model ({_reason(message)})"
    return str(Damage(cause or f"the library cannot load it ({_reason(library_message)})"))


def _faulty_component(component: Config, stage: str, place: str) -> str | None:
    message = _refusal(**{stage: component})
    if message is None:
        return None
    key = members_key(stage)
    for i, member in enumerate(component.get(key, ())):
        if cause := _faulty_component(member, stage, f"{place}.{key}[{i}]"):
            return cause
    if regex := component.get("pattern", {}).get("Regex"):
        return f"the regex {quote(regex)} of {place} ({component['type']}) is not valid: {_reason(message)}"
    return f"the settings of {place} ({component['type']}) are not valid: {_reason(message)}"


def _faulty_added_token(config: Config) -> str | None:
    """Loading runs the normalizer on added tokens. Halving finds the first that fails among thousands."""
    tokens = config["added_tokens"]

    def fails(start: int, end: int) -> bool:
        return _refusal(normalizer=config["normalizer"], added_tokens=tokens[start:end]) is not None

    start, end = 0, len(tokens)
    if not fails(start, end):
        return None
    while end - start > 1:
        middle = (start + end) // 2
        start, end = (start, middle) if fails(start, middle) else (middle, end)
    return f"its normalizer fails on added_tokens[{start}], {quote(tokens[start]['content'])}"


def _refusal(**parts: object) -> str | None:
    """What the library says when it is given only these parts, or None if it takes them."""
    try:
        Tokenizer.from_str(orjson.dumps({"model": _EMPTY_MODEL, **parts}).decode())
    except KeyboardInterrupt, SystemExit:
        raise
    except BaseException as error:  # A Rust panic is not an Exception.
        return str(error) or type(error).__name__
    return None


def _reason(library_message: str) -> str:
    """The message without its positions, which are in our copy of the file and not in the user's."""
    reason = re.sub(r"Cannot instantiate .*?: |Oniguruma error: | at line \d+ column \d+", "", library_message[:200])
    return printable(reason[:100])
