"""Every check, by what it needs of the tokenizer."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from explorer.analysis.health.finding import Finding
from explorer.analysis.health.worker.added import check_matching, check_stripping
from explorer.analysis.health.worker.compatibility import check_1x, check_file
from explorer.analysis.health.worker.coverage import check_coverage
from explorer.analysis.health.worker.lengths import check_padding, check_truncation
from explorer.analysis.health.worker.model import check_config, check_settings
from explorer.analysis.health.worker.numbering import check_ids, check_merges
from explorer.analysis.health.worker.post_processor import check_post_processor
from explorer.analysis.health.worker.scripts import check_digits, check_marks
from explorer.analysis.health.worker.specials import check_specials
from explorer.analysis.health.worker.unreachable import check_partial
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer.backend import Backend

Check = Callable[[Backend], Iterable[Finding]]
# These put no text through the pipeline, so they work on a tokenizer that cannot encode.
FILE_CHECKS = (
    check_file,
    check_post_processor,
    check_padding,
    check_truncation,
    check_ids,
    check_merges,
    check_1x,
    check_config,
)
# These take the pieces to mean what the pipeline says, and would name wrong causes if the two did not fit.
PIECE_CHECKS = (check_coverage, check_partial)
# These run once the tokenizer is known to encode, with a pipeline that fits.
TEXT_CHECKS = (check_specials, check_stripping, check_matching, check_marks, check_digits, check_settings)
_MOST_SHOWN = 24


def run_checks(backend: Backend, checks: Iterable[Check]) -> list[Finding]:
    """Their findings, each with the first few of its tokens spelled out."""
    table, findings = token_table(backend), []
    for finding in (finding for each in checks for finding in each(backend)):
        rows = [row for token_id in finding.token_ids[:_MOST_SHOWN] for row in table.rows_of(token_id)]
        findings.append(replace(finding, tokens=tuple(map(table.entry, rows[:_MOST_SHOWN]))))
    return findings
