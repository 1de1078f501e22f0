"""`explorer.check`: run every check, in jobs short enough that other people's work can come between."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, get_args

from explorer.analysis.health.chat_check import check_chat_templates
from explorer.analysis.health.finding import ALWAYS_REPAIRED, FIELDS, Finding, Severity, by_severity
from explorer.analysis.health.repair import Repair
from explorer.analysis.health.transformers_check import check_transformers
from explorer.analysis.health.worker import samples
from explorer.analysis.health.worker.checks import FILE_CHECKS, PIECE_CHECKS, TEXT_CHECKS, run_checks
from explorer.analysis.health.worker.decoder import cannot_decode, check_decoder
from explorer.analysis.health.worker.mismatch import check_pipeline
from explorer.analysis.health.worker.reach import doubtful_rows, obstacles
from explorer.analysis.health.worker.repairing import repaired_files
from explorer.analysis.health.worker.round_trips import check_round_trips, not_tried, survivals
from explorer.analysis.health.worker.unreachable import report_unreachable
from explorer.analysis.tables import DataFrame, data_frame
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import load
from explorer.tokenizer.pools import templates_pool
from explorer.tokenizer.second_opinion import ask_ahead

_NEED_TEXT = "unreachable tokens, special and added tokens, marks, digits and round trips"
_ROWS_IN_BULK, _ROWS_ONE_BY_ONE = 50_000, 500


@dataclass(frozen=True, eq=False, repr=False)
class Health(Displayable, view="health:health_body"):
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
    def records(self) -> list[dict[str, object]]:
        """The findings as plain data."""
        return [each.record() | {"repair": each.fix.change if each.fix else None} for each in self.findings]

    @property
    def table(self) -> DataFrame:
        return data_frame(self.records, columns=[*FIELDS, "repair"])

    def repair(self, codes: Collection[str] | None = None) -> Repair:
        """A copy with the mechanical remedies applied: all of them, or those of the findings with these codes."""
        fixes = {each.code: each.fix for each in self.findings if each.fix}
        if not fixes:
            raise ExplorerError(f"{self.tokenizer.name} has no finding with a mechanical remedy.")
        wanted = fixes.keys() if codes is None else {codes} if isinstance(codes, str) else set(codes)
        if unknown := sorted(wanted - fixes.keys()):
            raise ExplorerError(f"There is no repair for {', '.join(unknown)}.", f"Choose from {', '.join(fixes)}.")
        chosen = [fix for code, fix in fixes.items() if code in wanted or code in ALWAYS_REPAIRED]
        files = self.tokenizer.run(repaired_files, [fix.edit for fix in chosen if fix.edit])
        changes, changes_config = (
            tuple(dict.fromkeys(fix.change for fix in chosen)),
            any(fix.changes_config for fix in chosen),
        )
        return Repair(f"{self.tokenizer.name} repaired", changes, files, self.tokenizer, changes_config)


def _unreachable(tokenizer: Tokenizer) -> list[Finding]:
    size = tokenizer.outline.vocab_size
    rows: list[int] = []
    codes: dict[int, str] = {}
    for start in range(0, size, _ROWS_IN_BULK):
        rows += tokenizer.run(doubtful_rows, start, start + _ROWS_IN_BULK, chars=4 * min(size, _ROWS_IN_BULK))
    for start in range(0, len(rows), _ROWS_ONE_BY_ONE):
        codes |= tokenizer.run(obstacles, rows[start : start + _ROWS_ONE_BY_ONE])
    return tokenizer.run(run_checks, [partial(report_unreachable, codes_by_row=codes)])


def _cannot_encode(error: ExplorerError, example: str | None) -> Finding:
    remedy = f"{error.remedy} Then check again, since the checks that need to encode could not finish."
    message = f"This tokenizer loads but cannot encode. {error.cause}"
    return Finding("cannot-encode", "error", message, remedy, example=example)


class _Decoding(NamedTuple):
    findings: list[Finding]
    round_trips: dict[str, bool]
    unchecked: str | None


def _failure_to_encode(tokenizer: Tokenizer) -> Finding | None:
    trying = None
    try:
        for trying in tokenizer.run(samples.probe_texts):
            tokenizer.run(samples.probe, trying)
    except ExplorerError as error:
        return _cannot_encode(error, trying)
    return None


def _decoding(tokenizer: Tokenizer, can_encode: bool) -> _Decoding:
    skipped = "round trips, since the decoder would make them all fail"
    if not can_encode:
        skipped = f"{_NEED_TEXT}, since it cannot encode"
    try:
        findings = tokenizer.run(run_checks, [check_decoder])
        if not can_encode or any(each.code.endswith("-decoder") for each in findings):
            return _Decoding(findings, {}, skipped)
        findings += tokenizer.run(run_checks, [check_round_trips])
        return _Decoding(findings, tokenizer.run(survivals), tokenizer.run(not_tried))
    except ExplorerError:
        return _Decoding([tokenizer.run(cannot_decode)], {}, skipped)


def _text_findings(tokenizer: Tokenizer) -> list[Finding]:
    """A failure to encode, or a pipeline that does not fit, is the only one: it would mislead the other checks."""
    if failure := _failure_to_encode(tokenizer):
        return [failure]
    try:
        mismatch = tokenizer.run(run_checks, [check_pipeline], chars=tokenizer.outline.vocab_size)
        return mismatch or tokenizer.run(run_checks, TEXT_CHECKS) + _unreachable(tokenizer)
    except ExplorerError as error:
        return [_cannot_encode(error, None)]


def check(tokenizer: Tokenizer) -> Health:
    """Look for defects in a tokenizer. docs/checks.md lists every finding."""
    tokenizer = load(tokenizer)
    if tokenizer.files.is_for_transformers:
        ask_ahead(tokenizer)
    if tokenizer.outline.config.chat_templates:
        templates_pool().start()
    of_text = _text_findings(tokenizer)
    codes = {each.code for each in of_text}
    if "pipeline-mismatch" in codes:
        findings = of_text + tokenizer.run(run_checks, FILE_CHECKS)
        decoding = _Decoding([], {}, f"lost characters, the decoder, {_NEED_TEXT}, until the pipeline is mended")
    else:
        of_file, can_encode = tokenizer.run(run_checks, PIECE_CHECKS + FILE_CHECKS), "cannot-encode" not in codes
        findings = of_file + of_text if can_encode else of_text + of_file
        decoding = _decoding(tokenizer, can_encode)
    unchecked = [decoding.unchecked] if decoding.unchecked else []
    if tokenizer.files.is_for_transformers and "cannot-encode" not in codes:
        try:
            findings += check_transformers(tokenizer)
        except ExplorerError as error:
            unchecked.append(f"whether transformers gives the same ids ({error.cause.removesuffix('.')})")
    if tokenizer.outline.config.chat_templates and "cannot-encode" not in codes:
        findings += check_chat_templates(tokenizer, unchecked)
    return Health(tokenizer, by_severity(findings + decoding.findings), decoding.round_trips, unchecked)
