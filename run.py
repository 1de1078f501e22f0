"""Set up a virtual environment in `.venv`, and use it. Needs nothing but Python 3.14 or later.

python run.py [ARGUMENTS]       open the app; the arguments are those of `tokenizer-explorer`
python run.py test [ARGUMENTS]  run the tests; the arguments are pytest's
python run.py quick             run all but the slow tests, on every core
python run.py lint              run ruff, mypy and import-linter
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LINTERS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]


def run(program: str, *arguments: str, folder: "Path | None" = ROOT, quiet: bool = False) -> None:
    output = subprocess.DEVNULL if quiet else None
    try:
        status = subprocess.call([PROGRAMS / program, *arguments], cwd=folder, stdout=output)
    except FileNotFoundError:
        sys.exit(
            f"{ENVIRONMENT} has no working {program}. Was it moved, or its Python removed? Delete it, and try again."
        )
    if status:
        sys.exit(status)


def create_environment() -> None:
    """Prefer the Python that `.python-version` names: every library has wheels for it on every platform."""
    preferred = shutil.which("python" + (ROOT / ".python-version").read_text("utf-8").strip())
    subprocess.run([preferred or sys.executable, "-m", "venv", "--without-pip", ENVIRONMENT], cwd=ROOT, check=True)


def install(extra: str) -> None:
    """Install once for each version of pyproject.toml, so that later runs start at once, and offline."""
    record, wanted = ENVIRONMENT / f"installed{extra}.toml", (ROOT / "pyproject.toml").read_bytes()
    if record.exists() and record.read_bytes() == wanted:
        return
    print("Installing into .venv, which takes a minute or two the first time.", flush=True)
    if not (ENVIRONMENT / "pyvenv.cfg").exists():
        create_environment()
    if not shutil.which("pip", path=PROGRAMS):  # also one that uv made
        run("python", "-m", "ensurepip", "--default-pip", quiet=True)
    run("python", "-m", "pip", "install", "--quiet", "--editable", f".{extra}")
    record.write_bytes(wanted)


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["test"]:
        install("[dev]")
        run("python", "-m", "pytest", *arguments[1:])
    elif arguments == ["quick"]:
        main(["test", "-q", "-n", "auto", "-m", "not (browser or hub or slow)"])
    elif arguments == ["lint"]:
        install("[dev]")
        for linter in LINTERS:
            run(*linter)
    else:
        install("")
        run("tokenizer-explorer", *arguments, folder=None)


if __name__ == "__main__":
    if sys.version_info < (3, 14):
        sys.exit("Tokenizer Explorer needs Python 3.14 or later.")
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
