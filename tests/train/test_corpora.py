import pytest

import explorer
from explorer import ExplorerError, limits
from explorer.analysis.corpus.files import CorpusFile
from explorer.analysis.train.corpora import read_files, training_corpora

TEXT = "café au lait\n\n    indented; too\n"


@pytest.mark.parametrize("title", training_corpora())
def test_each_bundled_corpus_fills_the_pages_first_vocabulary(title):
    assert explorer.train(training_corpora()[title], 1000).tokenizer.outline.vocab_size == 1000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("saved", [TEXT, TEXT.replace("\n", "\r\n"), TEXT.rstrip(), TEXT + "\n\n"])
def test_a_text_file_reads_the_same_however_it_was_saved(saved, encoding):
    assert read_files([CorpusFile("a.txt", saved.encode(encoding))]).text == TEXT


def test_tables_give_their_text_column_and_say_which():
    files = [CorpusFile("a.csv", b"id;text\r\n1;one\r\n;\r\n2;two\r\n"), CorpusFile("b.jsonl", b'{"line": "three"}\n')]
    assert read_files(files) == ("a.csv (column 'text'), b.jsonl (column 'line')", "one\ntwo\nthree\n")


def test_a_file_longer_than_one_batch_is_whole():
    text = "0123456789 " * 600_000 + "\n"
    assert read_files([CorpusFile("a.txt", text.encode())]).text == text


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT.encode("cp1252"), "a.txt: .*Save it as UTF-8"),
        (b"\r\n \r\n", "no text in a.txt"),
        (b"%PDF-1.7", "a.txt: It is a PDF"),
        (b"ab\n" * (limits.TRAINING_BYTES // 3 + 2), "limit for training"),
    ],
    ids=["windows-1252", "blank", "pdf", "too large"],
)
def test_a_file_that_cannot_be_used_says_why(data, message):
    with pytest.raises(ExplorerError, match=message):
        read_files([CorpusFile("a.txt", data)])
