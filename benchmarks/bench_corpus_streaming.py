"""`measure` and `count` on 40 and 400 MB from a path, beside the script; and memory over all their processes."""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.bench_families import by_script, timed
from benchmarks.corpora import documents
from benchmarks.families import families
from benchmarks.harness import report, with_peak_memory
from explorer.limits import MB
from tests.tokenizer_files import reference

# In a process of its own, whose memory is all the job's. Its imports are done before its clock starts.
OURS = """
import json, sys, time, explorer, pandas
tokenizer, started = explorer.load(sys.argv[1]), time.perf_counter()
if sys.argv[3] == "measure":
    tokens = explorer.measure([tokenizer], sys.argv[2]).rows()[0]["tokens"]
else:
    tokens = explorer.count(tokenizer, sys.argv[2], add_special_tokens=False).total
print(json.dumps([time.perf_counter() - started, tokens]))
"""


def write_lines(path: Path, kind: str, size: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(each.replace("\n", " ") + "\n" for each in documents(kind, size * 10**6))


def lines_by_script(library, path: Path) -> int:
    with path.open(encoding="utf-8") as file:
        return by_script(library, (line.removesuffix("\n") for line in file))


def main(names: list[str]) -> None:
    paths = families()
    for size in (40, 400):
        with tempfile.TemporaryDirectory() as folder:
            write_lines(path := Path(folder, "corpus.txt"), "prose", size)
            for name in names if path.stat().st_size else []:
                script = timed(partial(lines_by_script, reference(paths[name]), path))
                for feature in ("measure", "count"):
                    command = [sys.executable, "-c", OURS, paths[name], path, feature]
                    output, _, peak = with_peak_memory(partial(subprocess.check_output, command), count_self=False)
                    seconds, tokens = json.loads(output)
                    if tokens != script.tokens:
                        sys.exit(f"{name}: {feature} has {tokens:,} tokens, and the script {script.tokens:,}")
                    note = f"at most {peak // MB} MB of memory"
                    report(feature, f"{name}, {size} MB from a path", seconds, ("the script", script.seconds), note)


if __name__ == "__main__":
    main(sys.argv[1:] or ["gpt2", "xlmr"])
