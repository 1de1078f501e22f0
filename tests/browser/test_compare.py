"""The Compare page's Vocabulary, Corpus and Languages sections, its picker and its report."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

import explorer
from tests.tokenizer_files import BUNDLED, bpe, tokenizer_file

pytestmark = pytest.mark.browser

PAIR = ["demo-bpe", "demo-unigram"]


def test_the_picker_adds_a_tokenizer_to_every_section(visit):
    visit.open("compare", tokenizer=PAIR).pick("Tokenizers to compare", "protein")
    expect(visit.views).to_have_count(3)
    visit.press("Vocabulary", "tab")
    matrix = visit.page.get_by_test_id("overlap-matrix")
    shared = explorer.overlap("demo-unigram", "protein").count
    matrix.locator("tbody tr").nth(1).get_by_role("button").last.click()
    expect(visit.page.get_by_test_id("overlap-pair")).to_contain_text(f"demo-unigram and protein share {shared:,}")
    visit.press("Only in the first", "radio")
    expect(visit.page.get_by_test_id("only-first")).to_be_visible()


def test_two_versions_open_on_their_changes(visit):
    versions = {"old.json": "abcde", "new.json": "bacdef"}
    visit.open("compare", section="Vocabulary").upload(
        *((name, tokenizer_file(bpe(v))) for name, v in versions.items())
    )
    expect(visit.page.get_by_test_id("ids-verdict")).to_contain_text("From old to new: Old ids do not all")
    expect(visit.page.get_by_test_id("added").locator("tbody tr")).to_have_count(1)


@pytest.mark.parametrize(("first", "second", "old"), [("abcde", "abcdef", "a"), ("abcdef", "abcde", "b")])
def test_the_version_that_extends_the_other_is_the_new_one_until_swapped(visit, first, second, old):
    visit.open("compare", section="Vocabulary")
    visit.upload(("a.json", tokenizer_file(bpe(first)))).upload(("b.json", tokenizer_file(bpe(second))))
    verdict = visit.page.get_by_test_id("ids-verdict")
    expect(verdict).to_contain_text(re.compile(f"From {old} to .: Every old id still means the same"))
    assert f"From <b>{old}</b>" in visit.download("Report").path().read_text("utf-8")
    visit.press("Swap")
    expect(verdict).to_contain_text(f"to {old}: Old ids do not all mean the same")
    assert f"to <b>{old}</b>" in visit.download("Report").path().read_text("utf-8")


def test_a_word_opens_side_by_side_and_the_text_stays_until_asked(visit):
    visit.open("compare", tokenizer=PAIR, text="my own text", section="Corpus")
    expect(visit.page.get_by_test_id("chart")).to_have_count(2)
    visit.press("Worst-split words", "radio")
    word = explorer.measure(PAIR, "prose").worst_words["word"][0]
    visit.page.get_by_test_id("worst-words").get_by_role("button").first.click()
    dialog = visit.page.get_by_role("dialog")
    expect(dialog.get_by_test_id("token-view")).to_have_count(2)
    dialog.get_by_role("button", name="Use as the text").click()
    expect(visit.input).to_have_value(word)


def test_own_files_with_a_column_a_bad_file_and_a_reload(visit):
    visit.open("compare", tokenizer=PAIR, section="Corpus").press("Your files", "radio")
    table = "title;review\r\n=1 or 2;日本語のテキストです\r\n".encode("utf-8-sig")
    visit.add_files(("a.csv", table), ("b.txt", b"caf\xe9 noir"))
    summary = visit.page.get_by_test_id("corpus-summary")
    expect(visit.messages.filter(has_text="a.csv: It is not clear where its text is. Name the column")).to_be_visible()
    expect(visit.messages.filter(has_text="b.txt: It is not valid UTF-8")).to_be_visible()
    expect(summary).to_have_count(0)
    visit.main.get_by_role("combobox", name="Column").click()
    visit.page.get_by_role("option", name="review").click()
    visit.settle()
    expect(summary).to_contain_text("from column 'review' of a.csv")
    expect(summary).to_contain_text("Fewest tokens of those that keep the text: demo-bpe")
    expect(summary).to_contain_text("written without spaces")
    visit.pick("Column", "title")
    expect(summary).to_contain_text("1 document, 7 bytes")
    visit.open("compare", section="Corpus")
    expect(summary).to_contain_text("1 document, 7 bytes")
    visit.press("Where two differ most", "radio")
    rows = list(csv.DictReader(io.StringIO(visit.download("CSV").path().read_text("utf-8-sig"))))
    assert [(row["corpus"], row["tokenizer"], row["bytes"]) for row in rows] == [("a.csv", name, "7") for name in PAIR]


def test_languages_on_the_passage_and_on_parallel_files(visit):
    heat_map = visit.open("compare", tokenizer=PAIR, section="Languages").page.get_by_test_id("premiums")
    expect(heat_map.get_by_role("row", name="Japanese")).to_contain_text("loss")
    visit.pick("Base language", "German")
    expect(heat_map.get_by_role("row", name="German")).to_contain_text("1.00×")
    visit.press("Your files", "radio")
    visit.add_files(("de.txt", b"the the the"), ("en.txt", b"the"))
    expect(heat_map.get_by_role("row", name="de.txt")).to_contain_text("3.00×")
    visit.add_files(("fr.txt", b"un\ndeux"))
    expect(visit.messages).to_contain_text("not parallel: fr.txt")


def test_the_report_opens_with_no_server(visit, tmp_path):
    visit.open("compare", tokenizer=PAIR).write("typed just now")
    report = tmp_path / "report.html"
    report.write_bytes(visit.download("Report").path().read_bytes())
    visit.page.goto(report.as_uri())
    expect(visit.page.locator("h2")).to_have_text(["Same text", "Vocabulary", "Corpus", "Languages"])
    expect(visit.view).to_have_text("typed just now")


@pytest.mark.parametrize("names", [BUNDLED[:2], BUNDLED[-6:]], ids=["two", "six"])
def test_every_bundled_tokenizer_fills_every_section(visit, names):
    visit.open("compare", tokenizer=names, text="")
    for section, table in {"Vocabulary": "overlap-matrix", "Corpus": "corpus-summary", "Languages": "premiums"}.items():
        visit.press(section, "tab")
        expect(visit.page.get_by_test_id(table)).to_contain_text(names[-1])
        assert not visit.faults() and not visit.messages.count()


def test_a_cleared_picker_stays_empty_and_train_adds_nothing_unasked(visit):
    visit.open("train").switch_to("Compare")
    assert visit.tokenizer_names() == BUNDLED
    expect(visit.press("Clear all").messages).to_contain_text("Choose tokenizers above")
    expect(visit.pick("Tokenizers to compare", "protein").views).to_have_count(1)


def test_english_becomes_the_base_when_it_arrives_unless_another_was_chosen(visit):
    base = visit.main.get_by_role("combobox", name="Base language")
    visit.open("compare", tokenizer=PAIR, section="Languages").press("Your files", "radio")
    visit.add_files(("de.txt", b"der"), ("fr.txt", b"le"))
    expect(base).to_have_value("Base: de.txt")
    visit.add_files(("en.txt", b"the"))
    expect(base).to_have_value("Base: en.txt")
    visit.settle().pick("Base language", "fr.txt").add_files(("it.txt", b"il"))
    expect(visit.page.get_by_test_id("premiums")).to_contain_text("it.txt")
    expect(base).to_have_value("Base: fr.txt")
