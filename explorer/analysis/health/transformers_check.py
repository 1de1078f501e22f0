"""Whether transformers gives a model's texts the ids that its files do."""

from explorer.analysis.health.finding import Finding, Fix
from explorer.analysis.health.repair import Repair
from explorer.analysis.health.worker.model import follow_the_file
from explorer.analysis.health.worker.repairing import repaired_files
from explorer.analysis.verification.explaining import frames_apart
from explorer.analysis.verification.result import verify_sides
from explorer.analysis.verification.sides import Contender, Contenders
from explorer.errors import ExplorerError
from explorer.tokenizer.config import FOLLOWS_THE_FILE
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.second_opinion import via_transformers

_MOST_CAUSES = 3


def check_transformers(tokenizer: Tokenizer) -> list[Finding]:
    """Raises an ExplorerError where transformers cannot be asked."""
    found = verify_sides(_sides(tokenizer), [], is_quick=True)
    if found.same:
        return []
    texts = [example.text for example in found.examples]
    causes = " ".join(f"They part at the {cause.stage}. {cause.explanation}" for cause in found.causes[:_MOST_CAUSES])
    scope = (
        f"{found.differing:,} of {found.tried:,} hard texts get other ids" if found.differing else "It gives other ids"
    )
    return [
        Finding(
            "transformers-differs",
            "warning",
            f"AutoTokenizer does not build the tokenizer that these files describe. {scope}. {causes}",
            f"Use the one that the model was trained with everywhere. For the file's, set tokenizer_class to "
            f"{FOLLOWS_THE_FILE}, or call {FOLLOWS_THE_FILE}.from_pretrained.",
            example=next(iter(texts), None),
            fix=_working_fix(tokenizer, texts),
        )
    ]


def _sides(tokenizer: Tokenizer) -> Contenders:
    return Contenders(
        Contender(tokenizer, tokenizer.outline.format, native=False),
        Contender(via_transformers(tokenizer), "transformers"),
    )


def _working_fix(tokenizer: Tokenizer, texts: list[str]) -> Fix | None:
    """For some model types, transformers overrules the class that a config names."""
    fix = follow_the_file()
    try:
        sides = _sides(Repair("", (), tokenizer.run(repaired_files, [fix.edit]), tokenizer).tokenizer)
        return None if sides.differing(texts, decoding=False) or frames_apart(sides) else fix
    except ExplorerError:
        return None
