"""Where the app's own files are, and what a user's path means."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# The root of a checkout, or `explorer/_app` once installed.
ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
FIXTURES = ROOT / "fixtures"


def user_path(given: str | os.PathLike[str]) -> Path:
    return Path(os.path.expanduser(given))  # noqa: PTH111 - Path.expanduser raises on an unknown ~name
