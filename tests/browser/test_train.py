import random
import re

import pytest
import tokenizers
from playwright.sync_api import expect

import explorer
from explorer.analysis.train.corpora import training_corpora

pytestmark = pytest.mark.browser


def player(visit):
    return visit.page.get_by_test_id("training")


def step(visit):
    return player(visit).get_by_test_id("step")


def sample(visit):
    return player(visit).locator(".t:not([hidden])")


def download(visit):
    saved = visit.download("Download tokenizer.json")
    assert saved.suggested_filename == "tokenizer.json"
    return tokenizers.Tokenizer.from_file(str(saved.path()))


def test_steps_and_plays_without_the_server(visit):
    expected = explorer.train(training_corpora()["English prose"], 1000)
    sent = []
    visit.page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    visit.open("train")
    expect(step(visit)).to_have_text("Merge 1 of 744")
    expect(visit.main.get_by_role("button", name="Download tokenizer.json")).to_be_in_viewport()
    visit.settle().page.wait_for_timeout(500)
    assert sent
    sent.clear()

    player(visit).get_by_role("button", name="Next").click()
    visit.page.keyboard.press("ArrowRight")
    third = expected.steps[2]
    expect(player(visit).locator(".count")).to_have_text([f"{pair.count:,}" for pair in third.top_pairs])
    expect(player(visit).locator(".new")).to_have_text(third.text.replace(" ", "·"))
    expect(player(visit).locator(".compression")).to_contain_text(f"{third.tokens:,} corpus tokens")
    player(visit).get_by_role("button", name="Play").click()
    expect(step(visit)).not_to_have_text("Merge 4 of 744")
    player(visit).get_by_role("button", name="Pause").click()
    visit.page.keyboard.press("End")
    assert not sent
    assert sample(visit).all_text_contents() == list(explorer.segment(expected.tokenizer, expected.sample).tokens.text)


def test_a_typed_sample_keeps_the_step_and_outlasts_a_change_of_corpus(visit):
    visit.open("train", text="my own text")
    player(visit).get_by_role("button", name="Last step").click()
    visit.input.fill("the <b>")
    expect(player(visit).locator(".cells")).to_have_text("the <b>", use_inner_text=True)
    expect(step(visit)).to_have_text("Merge 744 of 744")

    visit.pick("Corpus", "Code")
    expect(step(visit)).to_have_text("Merge 1 of 744")
    expect(visit.input).to_have_value("the <b>")
    expect(visit.switch_to("Segment").input).to_have_value("my own text")


def test_the_result_downloads_and_can_be_used(visit):
    visit.open("train")
    visit.pick("Corpus", "Type your own")
    visit.pick("Alphabet", "Characters")
    visit.main.get_by_label("Text to learn from").fill("banana")
    visit.page.keyboard.press("Control+Enter")
    expect(step(visit)).to_have_text("Merge 1 of 4")
    assert download(visit.settle()).encode("banana").tokens == ["banana"]

    visit.main.get_by_role("button", name="Use this tokenizer").click()
    expect(visit.selected).to_have_value("trained")
    expect(visit.settle().write("banana").view).to_have_attribute("data-count", "1")
    visit.selected.click()
    expect(visit.page.get_by_role("option", name="trained")).to_have_count(1)


def test_a_renamed_result_is_kept(visit):
    visit.open("train").main.get_by_role("button", name="Use this tokenizer").click()
    expect(visit.selected).to_have_value("trained")
    visit.settle().sidebar.get_by_text("Rename or remove").click()
    visit.sidebar.get_by_role("textbox", name="Name").fill("mine")
    visit.page.keyboard.press("Enter")
    expect(visit.selected).to_have_value("mine")
    visit.switch_to("Train")
    for corpus in ("Code", "English prose", "Numbers"):
        visit.pick("Corpus", corpus)
    expect(visit.settle().selected).to_have_value("mine")


def test_an_upload_survives_a_bad_file_and_a_reload(visit):
    visit.open("train")
    visit.pick("Corpus", "Upload files")
    visit.add_files(("![](x).txt", "żółw\r\nżółw\r\n".encode("utf-16")))
    expect(visit.main).to_contain_text("10 characters. Read 2 documents, one per line, from ![](x).txt")
    visit.settle().add_files(("old.txt", "café noir".encode("cp1252")))
    expect(visit.messages).to_contain_text("Save it as UTF-8")

    visit.open("train")
    expect(step(visit)).to_have_text("Merge 1 of 6")
    assert len(download(visit).encode("żółw").ids) == 1


def test_an_unclear_column_is_asked_for(visit):
    visit.open("train").pick("Corpus", "Upload files")
    visit.add_files(("pairs.jsonl", b'{"id": "a1", "translation": {"en": "the the", "de": "die die die"}}'))
    expect(visit.messages).to_contain_text("Name the column")
    visit.settle().pick("Column", "translation.de")
    expect(visit.main).to_contain_text("12 characters. Read 1 document, one per row, from column 'translation.de'")
    assert len(download(visit.settle()).encode("die").ids) == 1


def test_typed_text_is_never_a_path_on_the_server(visit):
    visit.open("train").pick("Corpus", "Type your own")
    box = visit.main.get_by_role("textbox", name="Text to learn from")
    box.fill("README.md")
    box.blur()
    expect(step(visit)).to_have_text("Merge 1 of 6")


def test_a_long_run_shows_its_progress(visit):
    noise = random.Random(0).randbytes(1_000_000).hex(" ", 5).encode()  # no word twice, so it takes seconds
    visit.open("train").pick("Corpus", "Upload files").add_files(("long.txt", noise))
    expect(visit.jobs).to_contain_text("Training…")
    expect(step(visit)).to_have_text("Merge 1 of 744", timeout=90_000)
    expect(visit.jobs).to_have_count(0)


def test_too_small_a_vocabulary_says_so_and_can_be_mended(visit):
    size = visit.open("train").main.get_by_role("spinbutton")
    size.fill("100")
    size.press("Enter")
    expect(visit.messages).to_contain_text("bytes alone takes 256")
    size.fill("256")
    size.press("Enter")
    expect(step(visit)).to_have_text("Merge 0 of 0")


def test_the_notebook_display_plays(visit):
    training = explorer.train("sing sing song", 100, alphabet="characters")
    visit.page.set_content(training._repr_html_())
    player(visit).get_by_role("button", name="Last step").click()
    expect(sample(visit)).to_have_text(["sing", " sing", " song"])
    expect(player(visit)).to_contain_text("stops early")


def test_a_tie_shows_its_ids_and_overlapping_pairs_are_explained(visit):
    box = visit.open("train").pick("Corpus", "Type your own").main.get_by_role("textbox", name="Text to learn from")
    for corpus, explanation in {"ab\ncd": r"lowest ids win: \d+ \+ \d+ comes before", "aaa": "overlap"}.items():
        box.fill(corpus)
        box.blur()
        expect(player(visit)).to_contain_text(re.compile(explanation))
