"""Show that the project installs from wheels alone on each platform, and works with its lowest stated versions.

python -m scripts.check_installs
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from explorer.paths import ROOT

WINDOWS_AND_MAC = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"]
PLATFORMS_BY_PYTHON = {
    "3.14": [*WINDOWS_AND_MAC, "x86_64-apple-darwin", "x86_64-manylinux_2_28", "aarch64-manylinux_2_28"],
    # orjson's wheels for it need a newer glibc, and sentencepiece has none for Intel Macs.
    "3.15": [*WINDOWS_AND_MAC, "x86_64-manylinux_2_39", "aarch64-manylinux_2_39"],
}


def uv(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *arguments], check=True, stdout=subprocess.DEVNULL)


def resolve_everywhere() -> None:
    for python, platforms in PLATFORMS_BY_PYTHON.items():
        for platform in platforms:
            print(f"Wheels for Python {python} on {platform}", flush=True)
            target = ["--python-version", python, "--python-platform", platform]
            uv("pip", "compile", ROOT / "pyproject.toml", "--extra", "notebook", "--only-binary", ":all:", *target)


def try_lowest_versions(folder: Path) -> None:
    print("The lowest versions", flush=True)
    python = folder / "env" / ("Scripts" if os.name == "nt" else "bin") / "python"
    lowest = ["--extra", "notebook", "--only-binary", ":all:", "--resolution", "lowest-direct"]
    uv("venv", "--python", sys.executable, folder / "env")
    uv("pip", "install", "--python", python, "--requirements", ROOT / "pyproject.toml", *lowest)
    uv("pip", "install", "--python", python, "--no-deps", ROOT)
    subprocess.run([python, ROOT / "scripts" / "smoke_test.py"], check=True, cwd=folder)


if __name__ == "__main__":
    resolve_everywhere()
    with tempfile.TemporaryDirectory() as scratch:
        try_lowest_versions(Path(scratch))
