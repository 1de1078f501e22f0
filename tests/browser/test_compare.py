"""The Compare page's Vocabulary, Corpus and Languages sections, its picker and its report."""

import csv
import io
import random
import re

import pytest
from playwright.sync_api import expect

import explorer
from tests.tokenizer_files import BUNDLED, bpe, tokenizer_file

pytestmark = pytest.mark.browser

PAIR = ["demo-bpe", "demo-unigram"]


def click(visit, name, role="button"):
    visit.main.get_by_role(role, name=name, exact=role != "button").first.click()
    return visit.settle()


def add_files(visit, **files):
    picker = visit.main.locator("input[type=file]").element_handle()
    picker.set_input_files(
        [{"name": name.replace("_", "."), "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    visit.page.wait_for_function("picker => !picker.isConnected", arg=picker)


def download(visit, name):
    with visit.page.expect_download() as started:
        visit.main.get_by_role("button", name=name).first.click()
    return started.value.path()


def pick(visit, box, option):
    visit.main.get_by_role("combobox", name=box).click()
    visit.page.get_by_role("option", name=option).first.click()
    visit.page.keyboard.press("Escape")
    return visit.settle()


def test_the_picker_adds_a_tokenizer_to_every_section(visit):
    pick(visit.open("compare", tokenizer=PAIR), "Tokenizers to compare", "protein")
    expect(visit.views).to_have_count(3)
    click(visit, "Vocabulary", "tab")
    matrix = visit.page.get_by_test_id("overlap-matrix")
    shared = explorer.overlap("demo-unigram", "protein").count
    matrix.locator("tbody tr").nth(1).get_by_role("button").last.click()
    expect(visit.page.get_by_test_id("overlap-pair")).to_contain_text(f"demo-unigram and protein share {shared:,}")
    click(visit, "Only in the first", "radio")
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
    assert f"From <b>{old}</b>" in download(visit, "Report").read_text("utf-8")
    click(visit, "Swap")
    expect(verdict).to_contain_text(f"to {old}: Old ids do not all mean the same")
    assert f"to <b>{old}</b>" in download(visit, "Report").read_text("utf-8")


def test_a_word_opens_side_by_side_and_the_text_stays_until_asked(visit):
    visit.open("compare", tokenizer=PAIR, text="my own text", section="Corpus")
    expect(visit.page.get_by_test_id("stVegaLiteChart")).to_have_count(2)
    click(visit, "Worst-split words", "radio")
    word = explorer.measure(PAIR, "prose").worst_words["word"][0]
    visit.page.get_by_test_id("worst-words").get_by_role("button").first.click()
    dialog = visit.page.get_by_role("dialog")
    expect(dialog.get_by_test_id("token-view")).to_have_count(2)
    dialog.get_by_role("button", name="Use as the text").click()
    expect(visit.input).to_have_value(word)


def test_own_files_with_a_column_a_bad_file_and_a_reload(visit):
    click(visit.open("compare", tokenizer=PAIR, section="Corpus"), "Your files", "radio")
    add_files(
        visit, a_csv="title;review\r\n=1 or 2;日本語のテキストです\r\n".encode("utf-8-sig"), b_txt=b"caf\xe9 noir"
    )
    summary = visit.page.get_by_test_id("corpus-summary")
    expect(visit.messages.filter(has_text="a.csv: Name the column")).to_be_visible()
    expect(visit.messages.filter(has_text="b.txt: It is not valid UTF-8")).to_be_visible()
    expect(summary).to_have_count(0)
    visit.main.get_by_role("combobox", name="Column").click()
    visit.page.get_by_role("option", name="review").click()
    visit.settle()
    expect(summary).to_contain_text("from column 'review' of a.csv")
    expect(summary).to_contain_text("Fewest tokens of those that keep the text: demo-bpe")
    expect(summary).to_contain_text("written without spaces")
    pick(visit, "Column", "title")
    expect(summary).to_contain_text("1 document, 7 bytes")
    visit.open("compare", section="Corpus")
    expect(summary).to_contain_text("1 document, 7 bytes")
    click(visit, "Where two differ most", "radio")
    rows = list(csv.DictReader(io.StringIO(download(visit, "CSV").read_text("utf-8-sig"))))
    assert [(row["corpus"], row["tokenizer"], row["bytes"]) for row in rows] == [("a.csv", name, "7") for name in PAIR]


def test_a_long_measurement_can_be_cancelled(visit):
    noise = random.Random(0).randbytes(5_000_000).hex(" ", 5).replace("00", "\n").encode()
    click(visit.open("compare", tokenizer=PAIR, section="Corpus"), "Your files", "radio")
    visit.main.locator("input[type=file]").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": noise})
    visit.page.get_by_text("Measuring file 1 of 1").wait_for()
    click(visit, "Cancel")
    expect(visit.main.get_by_text("Cancelled.")).to_be_visible()
    click(visit, "Remove")
    expect(visit.main.get_by_text("Cancelled.")).to_have_count(0)


def test_languages_on_the_passage_and_on_parallel_files(visit):
    heat_map = visit.open("compare", tokenizer=PAIR, section="Languages").page.get_by_test_id("premiums")
    expect(heat_map.get_by_role("row", name="Japanese")).to_contain_text("loss")
    pick(visit, "Base language", "German")
    expect(heat_map.get_by_role("row", name="German")).to_contain_text("1.00×")
    click(visit, "Your files", "radio")
    add_files(visit, de_txt=b"the the the", en_txt=b"the")
    expect(heat_map.get_by_role("row", name="de.txt")).to_contain_text("3.00×")
    add_files(visit, fr_txt=b"un\ndeux")
    expect(visit.messages).to_contain_text("not parallel: fr.txt")


def test_the_report_opens_with_no_server(visit, tmp_path):
    visit.open("compare", tokenizer=PAIR).write("typed just now")
    report = tmp_path / "report.html"
    report.write_bytes(download(visit, "Report").read_bytes())
    visit.page.goto(report.as_uri())
    expect(visit.page.locator("h2")).to_have_text(["Same text", "Vocabulary", "Corpus", "Languages"])
    expect(visit.view).to_have_text("typed just now")


@pytest.mark.parametrize("names", [BUNDLED[:2], BUNDLED[2:]], ids=["two", "six"])
def test_every_bundled_tokenizer_fills_every_section(visit, names):
    visit.open("compare", tokenizer=names, text="")
    for section, table in {"Vocabulary": "overlap-matrix", "Corpus": "corpus-summary", "Languages": "premiums"}.items():
        click(visit, section, "tab")
        expect(visit.page.get_by_test_id(table)).to_contain_text(names[-1])
        assert not visit.faults() and not visit.messages.count()
