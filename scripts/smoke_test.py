"""Use each dependency once, through an installed copy of the project. It writes into the working folder."""

import base64
import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import sentencepiece
from streamlit.testing.v1 import AppTest

import explorer
from explorer.paths import ROOT
from explorer.tokenizer.sources.gallery import gallery
from explorer.ui.navigation import PAGES


def use_the_api() -> None:
    assert explorer.segment("bpe-hello", "Hello world").ids == [31, 29]
    assert explorer.check("demo-bpe").ok and gallery()
    results = [
        explorer.trace("demo-bpe", "Hello"),
        explorer.pipeline("demo-wordpiece", "Hello"),
        explorer.vocabulary("demo-unigram"),
        explorer.overlap("demo-bpe", "demo-unigram"),
        explorer.train("one two two three three three", 270),
        explorer.chat("demo-chat", [{"role": "user", "content": "Hello"}]),
        explorer.count("demo-chat", "chats"),
    ]
    assert all(result._repr_html_() for result in results)
    assert explorer.playground("demo-bpe", text="Hello").text == "Hello"


def use_other_formats() -> None:
    written = io.BytesIO()
    settings = {"vocab_size": 30, "hard_vocab_limit": False, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["one two three"]), model_writer=written, **settings
    )
    ranks = b"".join(b"%s %d\n" % (base64.b64encode(bytes([byte])), byte) for byte in range(256))
    for name, data in (("pieces", written.getvalue()), ("ranks", ranks)):
        native = explorer.load(data, regex="gpt2")
        native.save(Path(name))
        copy = explorer.load(Path(name), via="transformers")
        assert explorer.segment(copy, "one").ids == explorer.segment(native, "one").ids
        assert explorer.segment(native, "one").caveats == []


def use_the_command() -> None:
    pd.DataFrame({"text": ["Hello world"]}).to_parquet("corpus.parquet")
    arguments = ["compare", "bpe-hello", "demo-bpe", "--corpus", "corpus.parquet", "--html", "report.html"]
    output = subprocess.check_output([sys.executable, "-m", "explorer.cli", *arguments], text=True)
    assert "Fewest tokens: bpe-hello" in output


def open_each_page() -> None:
    for page in PAGES:
        app = AppTest.from_file(ROOT / "pages" / f"{page}.py", default_timeout=60).run()
        assert not app.exception, (page, app.exception)


if __name__ == "__main__":
    use_the_api()
    use_other_formats()
    use_the_command()
    open_each_page()
