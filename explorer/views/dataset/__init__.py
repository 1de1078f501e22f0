"""A dataset's count: `wording.py` has its sentences, `report.py` its HTML, and `exports.py` its files."""
