"""Print the table in docs/metrics.md of the bundled passage's premiums beside those of FLORES-200.

python -m scripts.compare_premiums FOLDER    # FOLDER holds eng_Latn.txt, deu_Latn.txt and so on
"""

import sys
import tomllib
from pathlib import Path

import explorer
from explorer.analysis.corpus import premiums
from explorer.paths import FIXTURES
from explorer.views.tables import number

TOKENIZERS = {
    "GPT-2": "openai-community/gpt2",
    "SmolLM2": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "XLM-R": "FacebookAI/xlm-roberta-base",
}


def main(folder: Path) -> None:
    languages = tomllib.loads((FIXTURES / "languages.toml").read_text("utf-8"))["languages"]
    files = {each["name"]: path for code, each in languages.items() if (path := folder / f"{code}.txt").exists()}
    tokenizers = [explorer.load(source, name) for name, source in TOKENIZERS.items()]
    flores = premiums(tokenizers, files).matrix.drop("English")
    passage = premiums(tokenizers).matrix.loc[flores.index]

    print("| Language | " + " | ".join(f"{name}: passage | FLORES" for name in TOKENIZERS) + " |")
    print("|---|" + "--:|" * 2 * len(TOKENIZERS))
    for language in flores.index:
        cells = (number(table.loc[language, name], "ratio") for name in TOKENIZERS for table in (passage, flores))
        print(f"| {language} | {' | '.join(cells)} |")
    gaps = (passage / flores - 1).stack()
    print(f"\nGap: median {gaps.abs().median():.0%}, from {gaps.min():+.0%} to {gaps.max():+.0%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
