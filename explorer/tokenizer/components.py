"""The parts of a pipeline as flat lists, however the file nests them."""

from typing import Literal

from explorer.tokenizer.document import Config

Stage = Literal["normalizer", "pre_tokenizer", "post_processor", "decoder"]

_CHILDREN = {
    "normalizer": "normalizers",
    "pre_tokenizer": "pretokenizers",
    "post_processor": "processors",
    "decoder": "decoders",
}


def components(config: Config, stage: Stage) -> list[Config]:
    """The components of one stage in the order they run. Empty if the stage is absent."""

    def flatten(component: Config | None) -> list[Config]:
        if component is None:
            return []
        if component["type"] == "Sequence":
            return [leaf for child in component[_CHILDREN[stage]] for leaf in flatten(child)]
        return [component]

    return flatten(config[stage])


def sequence_of(stage: Stage, steps: list[Config]) -> Config | None:
    """The reverse of `components`."""
    return {"type": "Sequence", _CHILDREN[stage]: steps} if len(steps) > 1 else next(iter(steps), None)


def before_model(config: Config) -> list[Config]:
    """Every normalizer, then every pre-tokenizer."""
    return components(config, "normalizer") + components(config, "pre_tokenizer")


def pattern_of(component: Config) -> tuple[str, bool]:
    """The pattern of a Split or Replace, and whether it is a regex rather than a plain string."""
    ((kind, pattern),) = component["pattern"].items()
    return pattern, kind == "Regex"
