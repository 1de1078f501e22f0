"""The bundled texts to train on."""

from functools import cache

from explorer.analysis.corpus.languages import passage
from explorer.paths import FIXTURES


@cache
def training_corpora() -> dict[str, str]:
    """By title. The first is the default."""
    texts = {
        f"{folder}/{path.stem}": path.read_text("utf-8")
        for folder in ("training", "corpora")
        for path in sorted((FIXTURES / folder).glob("*.txt"))
    }
    code = texts.pop("corpora/code") + texts.pop("training/code")
    english = [texts.pop("training/stories"), *(text for name, text in texts.items() if name.startswith("training/"))]
    languages = [" ".join(lines) for lines in passage().values()]
    return {
        "English prose": "\n".join(english),
        "Code": code,
        "Numbers": texts["corpora/numbers"],
        f"{len(languages)} languages (model-translated)": "\n".join(languages),
    }
