"""`python -m benchmarks [NAME[:WORD,...] ...]` runs `bench_NAME.py`, or all of them, each in a process of its own."""

import subprocess
import sys
from pathlib import Path


def has_failed(wanted: str) -> bool:
    name, _, words = wanted.partition(":")
    command = [sys.executable, "-m", f"benchmarks.bench_{name}", *filter(None, words.split(","))]
    return subprocess.run(command).returncode != 0


names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
print("| Feature | Case | Time | Beside it |\n|---|---|---|---|", flush=True)
failed = list(filter(has_failed, names))
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
