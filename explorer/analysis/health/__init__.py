"""What is wrong with a tokenizer, and how to mend it. A check is a function from a Backend to Findings."""

from explorer.analysis.health.finding import Finding
from explorer.analysis.health.repair import Repair
from explorer.analysis.health.result import Health, check

__all__ = ["Finding", "Health", "Repair", "check"]
