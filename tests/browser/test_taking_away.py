"""Downloads, copies and the report hold what the screen shows."""

import csv
import io
import json

import pytest
import tokenizers
from playwright.sync_api import expect

import explorer
from tests.browser.app import CLIPBOARD, OVERLONG_TEXT

pytestmark = pytest.mark.browser

PAIR = ["demo-bpe", "demo-unigram"]


@pytest.fixture
def typed_corpus(visit):
    """Train, with a corpus that was typed and not confirmed."""
    visit.open("train").pick("Corpus", "Type your own")
    visit.main.get_by_role("textbox", name="Text to learn from").fill("zanzibar")
    return visit


def downloaded_tokenizer(visit):
    return tokenizers.Tokenizer.from_file(str(visit.download("Download tokenizer.json").path()))


def test_train_downloads_the_corpus_that_was_just_typed(typed_corpus):
    assert downloaded_tokenizer(typed_corpus).encode("zanzibar").tokens == ["zanzibar"]


@pytest.mark.parametrize("size", [300, 5100], ids=["at once", "in the background"])
def test_train_downloads_the_size_that_was_just_typed(visit, size):
    words = " ".join(
        f"{number * 7919:x}".translate(str.maketrans("0123456789", "ghijklmnop")) for number in range(50_000)
    )
    visit.open("train").pick("Corpus", "Upload files").add_files(("words.txt", words.encode()))
    expect(visit.page.get_by_test_id("step")).to_have_text("Merge 1 of 744")
    visit.settle().main.get_by_role("spinbutton").fill(str(size))
    assert downloaded_tokenizer(visit).get_vocab_size() == size


def test_the_first_press_of_use_counts(typed_corpus):
    expect(typed_corpus.press("Use this tokenizer").selected).to_have_value("trained")
    expect(typed_corpus.settle().write("zanzibar").view).to_have_attribute("data-count", "1")


def test_the_first_press_of_play_counts(typed_corpus):
    expect(typed_corpus.press("Play").page.get_by_test_id("step")).to_have_text("Merge 7 of 7")


@pytest.mark.parametrize("text", ["MKV", "MKV" * 20], ids=["padded", "cut off"])
def test_ids_and_downloads_are_as_the_model_gets_them(new_visit, text):
    library = tokenizers.Tokenizer.from_str(explorer.load("protein").data.decode())
    library.enable_truncation(16)
    visit = new_visit(permissions=CLIPBOARD).open().upload(("short.json", library.to_str().encode()))
    expected = library.encode(text).ids
    assert visit.write(text).copy("ids") != str(expected)
    assert visit.tick("Pad and cut off as the file says").copy("ids") == str(expected)
    assert json.loads(visit.open_save_menu().download("Download JSON").path().read_bytes())["ids"] == expected
    rows = csv.DictReader(io.StringIO(visit.open_save_menu().download("Download CSV").path().read_text("utf-8-sig")))
    assert [int(row["id"]) for row in rows] == expected


def test_over_the_limit_no_earlier_text_is_copied_saved_or_shown(new_visit):
    visit, saved = new_visit(permissions=CLIPBOARD).open().write("earlier"), []
    visit.page.on("download", lambda download: saved.append(download))
    visit.page.evaluate("navigator.clipboard.writeText('untouched')")
    problem = visit.paste(OVERLONG_TEXT).main.get_by_role("alert")
    for button in ("Copy ids", "Download CSV", "Download JSON"):
        expect(visit.open_save_menu().press(button).main.get_by_role("alert")).to_contain_text("over the limit")
    visit.switch_to("Pipeline")
    expect(problem.last).to_contain_text("over the limit")
    expect(visit.page.get_by_test_id("pipeline")).to_have_count(0)
    assert not saved and visit.page.evaluate("navigator.clipboard.readText()") == "untouched"


def test_pipeline_follows_the_option_for_typed_special_tokens(visit):
    visit.open(tokenizer="demo-wordpiece").write("a [MASK]").tick("Treat typed special tokens")
    pre_tokenizer = visit.switch_to("Pipeline").page.get_by_test_id("stage").nth(2)
    expect(pre_tokenizer.locator(".output .chip")).to_have_text(["a", "[", "mask", "]"])


def open_report(visit, folder):
    visit.download("Report").save_as(folder / "report.html")
    page = visit.page.context.new_page()
    page.goto((folder / "report.html").as_uri())
    return page


def test_the_report_measures_own_files_with_tokenizers_that_were_chosen_later(visit, tmp_path):
    table = "title,body\nMKVLA GGAMK,the one and the other\n"
    visit.open("compare", tokenizer=PAIR, section="Corpus").press("Your files", "radio")
    visit.add_files(("mine.csv", table.encode()), ("old.txt", b"caf\xe9")).settle().pick("Column", "title")
    visit.main.get_by_role("spinbutton", name="Context size").fill("77")
    visit.press("Same text", "tab").pick("Tokenizers to compare", "char-english")
    report = open_report(visit, tmp_path)

    summary = visit.press("Corpus", "tab").page.get_by_test_id("corpus-summary")
    expect(summary).to_contain_text("char-english")
    expect(summary).to_contain_text("from column 'title' of mine.csv")
    expect(report.get_by_test_id("corpus-summary")).to_have_text(summary.text_content())
    expect(report.get_by_test_id("fits")).to_contain_text("77")
    expect(report.get_by_text("old.txt: It is not valid UTF-8")).to_be_visible()


def test_the_report_has_own_parallel_files_and_the_chosen_base(visit, tmp_path):
    visit.open("compare", tokenizer=PAIR, section="Languages").press("Your files", "radio")
    visit.add_files(("de.txt", b"the the the"), ("en.txt", b"the")).settle().pick("Base language", "de.txt")
    report = open_report(visit.press("Vocabulary", "tab"), tmp_path)
    expect(report.get_by_test_id("premiums").get_by_role("row", name="en.txt")).to_contain_text("0.33×")
    expect(report.get_by_text("model-translated")).to_have_count(0)
