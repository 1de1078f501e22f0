"""`explorer.measure` on 50 and 500 MB from a path, in lines and as one line: time, and memory over all processes."""

import tempfile
from functools import partial
from pathlib import Path

import explorer
from benchmarks.harness import python_source, report, with_peak_memory
from explorer.limits import MB
from tests.tokenizer_files import hub_path


def main() -> None:
    """The file repeats one text. No count is carried from one batch to the next, so each costs as if it were new."""
    tokenizer, text = explorer.load(hub_path("gpt2")), python_source().encode()
    for shape, block in {"in lines": text, "as one line": text.replace(b"\n", b" ")}.items():
        for size in (50, 500):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "corpus.txt")
                with path.open("wb") as stream:
                    while stream.tell() < size * MB:
                        stream.write(block[: size * MB - stream.tell()])
                measured, seconds, peak = with_peak_memory(partial(explorer.measure, [tokenizer], path))
                note = f"{measured.rows()[0]['tokens']:,} tokens; at most {peak // MB} MB of memory"
                report("measure", f"gpt2, {size} MB {shape}", seconds, note=note)


if __name__ == "__main__":
    main()
