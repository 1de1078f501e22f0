"""What to say when the library refuses a spec that the reader passed, or crashes on a text."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator

from explorer.errors import ExplorerError
from explorer.tokenizer.components import Precompiled, Replace, Split
from explorer.tokenizer.formats import format1
from explorer.tokenizer.formats.validation import damaged
from explorer.tokenizer.spec import Spec
from explorer.wording import printable, quote

BEFORE_MODEL = "normalizer or pre-tokenizer"


class LibraryError(ExplorerError):
    """The library raised, as for want of an unknown token, or panicked."""

    is_panic = False


def attempt[T](function: Callable[..., T], *args: object) -> T | BaseException:
    """The result, or the library's failure: a bare `Exception`, or a `PanicException` that cannot be imported."""
    try:
        return function(*args)
    except BaseException as error:
        if type(error) is Exception or type(error).__name__ == "PanicException":
            return error
        raise


def crash(spec: Spec, stage: str, error: BaseException, normalize: Callable[[str], str]) -> LibraryError:
    """`stage` is where it happened, as far as the caller knows."""
    message, is_panic = str(error)[:300], type(error) is not Exception
    normalized_tokens = (token.content for token in spec.added_tokens if token.normalized and token.content)
    if "retry-limit" in message:
        cause, remedy = "a regex in its pipeline backtracks without end", "Rewrite the regex without nested repeats."
    elif stage == "decoder":
        names = ", ".join(step.type for step in spec.decoders)
        cause, remedy = f"its decoder ({names}) cannot handle these tokens", "Check the decoder's settings."
    elif "index out of bounds" in message and any(isinstance(step, Precompiled) for step in spec.normalizers):
        cause, remedy = "the character table of its Precompiled normalizer is damaged", "Get a fresh copy of the file."
    elif is_panic and stage != "normalizer" and not all(map(normalize, normalized_tokens)):
        cause, remedy = "its normalizer erases one of its added tokens", "Set `normalized` to false for that token."
    elif is_panic and any(isinstance(step, Replace) for step in spec.normalizers):
        cause = "a Replace normalizer inserts text where it matched nothing"
        remedy = "Use Prepend, or match a character."
    else:
        cause, remedy = f"its {stage} fails ({message.partition('\n')[0][:100]})", "Check that part of the file."
    failure = LibraryError(f"The tokenizers library crashes: {cause}.", remedy)
    failure.is_panic = is_panic
    return failure


def refusal(spec: Spec, message: str, build: Callable[[Spec], object]) -> LibraryError:
    """Finds the part at fault, by giving the library one part at a time."""

    def reason(part: Spec) -> str | None:
        outcome = attempt(build, part)
        return _shortened(str(outcome)) or "no reason given" if isinstance(outcome, BaseException) else None

    fault = next(_faults(spec, reason), f"the library cannot load it ({_shortened(message)})")
    return LibraryError(damaged(fault).cause, damaged(fault).remedy)


def _faults(spec: Spec, reason: Callable[[Spec], str | None]) -> Iterator[str]:
    for stage, steps in spec.stages.items():
        for index, step in enumerate(steps):
            if found := reason(Spec(**{f"{stage}s": (step,)})):  # type: ignore[arg-type]
                place = f"{stage}.{format1.STAGES[stage].members_key}[{index}]" if len(steps) > 1 else stage
                regex = step.pattern.regex if isinstance(step, Replace | Split) else None
                if regex:
                    yield f"the regex {quote(regex)} of {place} ({step.type}) is not valid: {found}"
                yield f"the settings of {place} ({step.type}) are not valid: {found}"

    # Loading runs the normalizer on added tokens. Halving finds the first that fails among thousands.
    def fails_up_to(last: int) -> bool:
        return bool(reason(Spec(spec.added_tokens[: last + 1], spec.normalizers)))

    index = bisect_left(range(len(spec.added_tokens)), True, key=fails_up_to)
    if index < len(spec.added_tokens):
        yield f"its normalizer fails on added_tokens[{index}], {quote(spec.added_tokens[index].content)}"
    if found := reason(Spec(model=spec.model)):
        yield f"the library cannot build its {spec.model.type} model ({found})"


def _shortened(message: str) -> str:
    """Without its positions, which are in our copy of the file and not in the user's."""
    noise = r"Cannot instantiate .*?: |Oniguruma error: | at line \d+ column \d+"
    return printable(re.sub(noise, "", message[:200])[:100])
