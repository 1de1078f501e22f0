"""`python -m benchmarks [NAME ...]` runs `bench_NAME.py`, or all of them, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

names = sys.argv[1:] or sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
print("| Feature | Case | Time | Beside it |\n|---|---|---|---|", flush=True)
failed = [name for name in names if subprocess.run([sys.executable, "-m", f"benchmarks.bench_{name}"]).returncode]
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
