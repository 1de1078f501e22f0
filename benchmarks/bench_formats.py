"""`explorer.measure` on one corpus saved in each format, beside a script that reads it with pandas and counts."""

import tempfile
from functools import partial
from pathlib import Path

import pandas as pd

import explorer
from benchmarks.harness import median_seconds, python_source, report
from tests.tokenizer_files import hub_path, reference

json_lines = {"orient": "records", "lines": True}
FORMATS = {
    "a.jsonl": (partial(pd.DataFrame.to_json, **json_lines), partial(pd.read_json, **json_lines)),
    "a.jsonl.gz": (partial(pd.DataFrame.to_json, **json_lines), partial(pd.read_json, **json_lines)),
    "a.json": (partial(pd.DataFrame.to_json, orient="records"), pd.read_json),
    "a.csv": (pd.DataFrame.to_csv, partial(pd.read_csv, keep_default_na=False)),
    "a.parquet": (pd.DataFrame.to_parquet, pd.read_parquet),
    "a.arrow": (pd.DataFrame.to_feather, pd.read_feather),
}


def main() -> None:
    tokenizer, library = explorer.load(hub_path("gpt2")), reference(hub_path("gpt2"))
    lines = [line for line in python_source().split("\n") if line.strip()]
    with tempfile.TemporaryDirectory() as folder:
        for name, (save, read) in FORMATS.items():
            path = Path(folder, name)
            save(pd.DataFrame({"id": range(len(lines)), "text": lines}), path)

            def ours(path: Path = path) -> int:
                return explorer.measure(tokenizer, path).rows()[0]["tokens"]

            def script(path: Path = path, read=read) -> int:
                return sum(map(len, library.encode_batch_fast(read(path)["text"].tolist())))

            assert ours() == script()
            report("`measure`", f"gpt2, code as {name}", median_seconds(ours), ("script", median_seconds(script)))


if __name__ == "__main__":
    main()
