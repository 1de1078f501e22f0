"""Where the app's own files are: the root of a checkout, or `explorer/_app` once installed."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
FIXTURES = ROOT / "fixtures"
