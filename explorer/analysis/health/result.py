"""`explorer.check`: run every check, in jobs short enough that other people's work can come between."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from explorer.analysis.health import probing
from explorer.analysis.health.added import check_matching, check_stripping
from explorer.analysis.health.compatibility import ALWAYS_REPAIRED, check_file, check_version_1
from explorer.analysis.health.coverage import check_coverage
from explorer.analysis.health.decoder import cannot_decode, check_decoder
from explorer.analysis.health.finding import Finding, Severity, entries
from explorer.analysis.health.lengths import check_padding, check_truncation
from explorer.analysis.health.mismatch import check_pipeline
from explorer.analysis.health.numbering import check_ids, check_merges
from explorer.analysis.health.reach import doubtful_rows, obstacles
from explorer.analysis.health.repair import Repair, repaired_file
from explorer.analysis.health.round_trips import check_round_trips, not_tried, survivals
from explorer.analysis.health.scripts import check_digits, check_marks
from explorer.analysis.health.specials import check_specials
from explorer.analysis.health.template import check_template
from explorer.analysis.health.unreachable import check_partial, report_unreachable
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.sources import load

if TYPE_CHECKING:
    import pandas as pd

Check = Callable[..., Iterable[Finding]]

# These put no text through the pipeline, so they work on a tokenizer that cannot encode.
FILE_CHECKS: tuple[Check, ...] = (
    check_file,
    check_template,
    check_padding,
    check_truncation,
    check_ids,
    check_merges,
    check_version_1,
)
# These take the pieces to mean what the pipeline says, and would name wrong causes if the two did not fit.
PIECE_CHECKS: tuple[Check, ...] = (check_coverage, check_partial)
# These run once the tokenizer is known to encode, with a pipeline that fits.
TEXT_CHECKS: tuple[Check, ...] = (check_specials, check_stripping, check_matching, check_marks, check_digits)
_NEED_TEXT = "unreachable tokens, special and added tokens, marks, digits and round trips"
_ROWS_IN_BULK, _ROWS_ONE_BY_ONE = 50_000, 500
_FIELDS = ("code", "severity", "title", "message", "remedy", "token_ids", "example")


@dataclass(frozen=True, eq=False, repr=False)
class Health(Displayable):
    view = "explorer.views.health:health_html"

    tokenizer: Tokenizer
    findings: list[Finding]  # the most severe first
    round_trips: dict[str, bool]  # whether each kind of text that was tried decodes back
    unchecked: list[str]  # what could not be checked, and why

    def __repr__(self) -> str:
        counts = ", ".join(f"{severity}s: {count}" for severity, count in self.counts.items())
        return f"<Health of {self.tokenizer.name}: {counts}>"

    @property
    def counts(self) -> dict[Severity, int]:
        return {severity: sum(each.severity == severity for each in self.findings) for severity in get_args(Severity)}

    @property
    def ok(self) -> bool:
        """Whether there is no error."""
        return not self.counts["error"]

    @property
    def records(self) -> list[dict[str, Any]]:
        """The findings as plain data."""
        return [
            {name: getattr(each, name) for name in _FIELDS} | {"repair": each.fix.change if each.fix else None}
            for each in self.findings
        ]

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.records, columns=[*_FIELDS, "repair"])

    def repair(self, codes: Collection[str] | None = None) -> Repair:
        """A copy with the mechanical remedies applied: all of them, or those of the findings with these codes."""
        fixes = {each.code: each.fix for each in self.findings if each.fix}
        if not fixes:
            raise ExplorerError(f"{self.tokenizer.name} has no finding with a mechanical remedy.")
        wanted = fixes.keys() if codes is None else {codes} if isinstance(codes, str) else set(codes)
        if unknown := sorted(wanted - fixes.keys()):
            raise ExplorerError(f"There is no repair for {', '.join(unknown)}. Choose from {', '.join(fixes)}.")
        chosen = [fix for code, fix in fixes.items() if code in wanted or code in ALWAYS_REPAIRED]
        data = self.tokenizer.run(repaired_file, [edit for fix in chosen for edit in fix.edits])
        return Repair(f"{self.tokenizer.name} repaired", tuple(fix.change for fix in chosen), data, self.tokenizer)


def _run_checks(engine: Engine, checks: Iterable[Check], *args: Any) -> list[Finding]:
    found = [finding for each in checks for finding in each(engine, *args)]
    return [replace(finding, tokens=entries(engine, finding.token_ids)) for finding in found]


def _unreachable(tokenizer: Tokenizer) -> list[Finding]:
    size = tokenizer.outline.vocab_size
    rows: list[int] = []
    codes: dict[int, str] = {}
    for start in range(0, size, _ROWS_IN_BULK):
        rows += tokenizer.run(doubtful_rows, start, start + _ROWS_IN_BULK, chars=4 * min(size, _ROWS_IN_BULK))
    for start in range(0, len(rows), _ROWS_ONE_BY_ONE):
        codes |= tokenizer.run(obstacles, rows[start : start + _ROWS_ONE_BY_ONE])
    return tokenizer.run(_run_checks, [report_unreachable], codes)


def _cannot_encode(error: ExplorerError, example: str | None) -> Finding:
    cause = str(error).replace("this text", "some texts").removesuffix(" Try a shorter text, or mend the file.")
    remedy = "Mend that part of the file and check again, since the checks that need to encode could not finish."
    return Finding(
        "cannot-encode", "error", f"This tokenizer loads but cannot encode. {cause}", remedy, example=example
    )


class _Decoding(NamedTuple):
    findings: list[Finding]
    round_trips: dict[str, bool]
    unchecked: str | None


def _failure_to_encode(tokenizer: Tokenizer) -> Finding | None:
    trying = None
    try:
        for trying in tokenizer.run(probing.probe_texts):
            tokenizer.run(probing.probe, trying)
    except ExplorerError as error:
        return _cannot_encode(error, trying)
    return None


def _decoding(tokenizer: Tokenizer, can_encode: bool) -> _Decoding:
    skipped = "round trips, since the decoder would make them all fail"
    if not can_encode:
        skipped = f"{_NEED_TEXT}, since it cannot encode"
    try:
        findings = tokenizer.run(_run_checks, [check_decoder])
        if not can_encode or any(each.code.endswith("-decoder") for each in findings):
            return _Decoding(findings, {}, skipped)
        findings += tokenizer.run(_run_checks, [check_round_trips])
        return _Decoding(findings, tokenizer.run(survivals), tokenizer.run(not_tried))
    except ExplorerError:
        return _Decoding([tokenizer.run(cannot_decode)], {}, skipped)


def _text_findings(tokenizer: Tokenizer) -> list[Finding]:
    """A failure to encode, or a pipeline that does not fit, is the only one: it would mislead the other checks."""
    if failure := _failure_to_encode(tokenizer):
        return [failure]
    try:
        mismatch = tokenizer.run(_run_checks, [check_pipeline], chars=tokenizer.outline.vocab_size)
        return mismatch or tokenizer.run(_run_checks, TEXT_CHECKS) + _unreachable(tokenizer)
    except ExplorerError as error:
        return [_cannot_encode(error, None)]


def check(tokenizer: Tokenizer) -> Health:
    """Look for defects in a tokenizer. docs/checks.md lists every finding."""
    tokenizer = load(tokenizer)
    of_text = _text_findings(tokenizer)
    codes = {each.code for each in of_text}
    if "pipeline-mismatch" in codes:
        findings = of_text + tokenizer.run(_run_checks, FILE_CHECKS)
        decoding = _Decoding([], {}, f"lost characters, the decoder, {_NEED_TEXT}, until the pipeline is mended")
    else:
        of_file, can_encode = tokenizer.run(_run_checks, PIECE_CHECKS + FILE_CHECKS), "cannot-encode" not in codes
        findings = of_file + of_text if can_encode else of_text + of_file
        decoding = _decoding(tokenizer, can_encode)
    by_severity = sorted(findings + decoding.findings, key=lambda each: get_args(Severity).index(each.severity))
    return Health(tokenizer, by_severity, decoding.round_trips, [decoding.unchecked] if decoding.unchecked else [])
