import re

import pytest
from playwright.sync_api import expect

import explorer
from explorer.analysis.lessons.course import read_course
from explorer.analysis.lessons.figures import sentence_in
from tests.browser.app import running_app

pytestmark = pytest.mark.browser

OWN = """title = "![](x) *mine*"\nintro = "<img src=x> {tokens}"\nexample = "MQIF"\nquestion = "Why?"\n"""


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    """An app that cannot reach the Hub, with a teacher's folder of lessons."""
    folder = tmp_path_factory.mktemp("lessons")
    (folder / "mine.toml").write_text(OWN + 'tokenizers = ["protein"]', "utf-8")
    (folder / "needy.toml").write_text(OWN + 'tokenizers = ["absent"]', "utf-8")
    cache = str(tmp_path_factory.mktemp("cache"))
    env = {"EXPLORER_LESSONS": str(folder), "HF_HUB_OFFLINE": "1", "HF_HOME": cache}
    with running_app(env=env) as server:
        yield server.url, folder


def part(visit, name):
    return visit.page.get_by_test_id(f"lesson-{name}")


def press(visit, name):
    visit.main.get_by_text(name, exact=True).click()
    return visit.settle()


def test_every_lesson_in_order_fits_a_projector_offline(new_visit, classroom):
    visit = new_visit(classroom[0]).open("lessons", text="my own text")
    visit.page.get_by_text("Presentation size").click()
    for lesson in list(read_course().lessons.values())[:11]:
        expect(visit.page).to_have_url(re.compile(f"lesson={lesson.slug}$"))
        if lesson.view == "chat":
            expect(visit.view).to_contain_text("A pear.")
        else:
            expect(visit.input).to_have_value(lesson.example or sentence_in(lesson.language))
        expect(visit.page.locator(".tx.presenting .t:visible").first).to_be_visible()
        expect(part(visit.settle(), "question")).to_be_in_viewport(ratio=1)
        expect(visit.messages).to_have_count(0)
        if lesson.slug != "chat":
            press(visit, "Next lesson")
    expect(visit.switch_to("Segment").input).to_have_value("my own text")


def test_figures_follow_the_typing_and_the_tokenizer(visit):
    visit.open("lessons", lesson="spelling", tokenizer="char-english", text="my own text").write("strawberry")
    for name, switch in (("demo-bpe", "Lesson’s tokenizer"), ("char-english", "Sidebar’s")):
        ids = explorer.segment(name, "strawberry", False).ids
        expect(part(press(visit, switch), "outro").locator(".chip")).to_have_text(list(map(str, ids)))
        expect(visit.view).to_have_attribute("data-count", str(len(ids)))

    expect(press(press(visit, "Next lesson"), "Previous").input).to_have_value("strawberry")
    expect(press(visit, "Restore the example").input).to_have_value(read_course().lessons["spelling"].example)
    expect(visit.switch_to("Segment").input).to_have_value("my own text")


def test_the_learning_lesson_trains_on_what_is_typed(visit):
    visit.open("lessons", lesson="learning").input.fill("")
    expect(visit.messages).to_contain_text("corpus is empty")
    visit.input.fill("fizz buzz")
    expect(visit.page.locator(".pairs li").first).to_have_text("z z2")
    expect(visit.input).to_be_focused()


def test_each_algorithm_can_be_stepped_through(visit):
    visit.open("lessons", lesson="algorithms")
    for model in ("BPE", "WordPiece", "Unigram"):
        expect(press(visit, f"Step through {model}").page.get_by_test_id("stepper")).to_be_visible()
    expect(press(visit, "Tokens").views).to_have_count(3)


@pytest.mark.parametrize(
    ("lesson", "files"), [("learning", ["bpe_training"]), ("algorithms", ["bpe", "wordpiece", "unigram"])]
)
def test_a_lesson_on_an_algorithm_shows_its_code(visit, lesson, files):
    visit.open("lessons", lesson=lesson).main.get_by_text("Read the code").click()
    expect(visit.main.get_by_test_id("stCode")).to_contain_text([f"-m explorer.algorithms.{name}" for name in files])
    expect(visit.main.get_by_test_id("stCode").first).to_contain_text("def ")


def test_another_language_can_be_chosen(visit):
    visit.open("lessons", lesson="languages").main.get_by_role("combobox", name="Language").fill("Thai")
    visit.page.get_by_role("option", name="Thai").click()
    expect(visit.input).to_have_value(sentence_in("Thai"))
    expect(part(visit, "outro")).to_contain_text("bill for Thai")
    expect(visit.main).to_contain_text("model-translated")


def test_a_removed_tokenizer_comes_back_and_a_renamed_one_keeps_its_name(visit):
    visit.open(tokenizer="char-english").sidebar.get_by_text("Rename or remove").click()
    visit.sidebar.get_by_role("button", name="Remove this tokenizer").click()
    expect(visit.selected).to_have_value("demo-bpe")
    visit.settle().sidebar.get_by_role("textbox", name="Name").fill("<i>ours")
    visit.page.keyboard.press("Enter")
    expect(visit.selected).to_have_value("<i>ours")
    visit.switch_to("Lessons")
    expect(visit.main.locator(".heading .name")).to_have_text(["<i>ours", "char-english", "wordlevel-code"])


def test_gpt2_offline_says_so_and_the_lesson_goes_on(new_visit, classroom):
    visit = press(new_visit(classroom[0]).open("lessons", lesson="spaces"), "GPT-2")
    expect(visit.messages).to_contain_text("offline")
    expect(part(visit, "outro")).to_contain_text("With demo-bpe")


@pytest.mark.hub
def test_gpt2_takes_the_first_place(visit):
    press(visit.open("lessons", lesson="code"), "GPT-2")
    expect(visit.main.locator(".heading .name")).to_have_text(["gpt2", "demo-wordpiece"])
    expect(part(visit, "outro")).to_contain_text("10 tokens with gpt2")


def test_a_teachers_lessons_and_their_faults(new_visit, classroom):
    url, folder = classroom
    visit = new_visit(url).open("lessons", lesson="mine")
    expect(part(visit, "intro")).to_have_text("<img src=x> 4 tokens")
    expect(visit.main.get_by_role("combobox", name="Lesson")).to_have_value("12. ![](x) *mine*")
    expect(press(visit, "Next lesson").messages).to_contain_text("needs the tokenizer 'absent'")

    (folder / "faulty.toml").write_text('titel = "x"', "utf-8")
    visit.open("lessons", lesson="faulty")
    expect(visit.messages).to_contain_text(["There is no lesson 'faulty'", 'Did you mean "title"?'])
    expect(part(visit, "question")).to_be_attached()
    (folder / "faulty.toml").unlink()


def test_with_the_sidebars_tokenizer_the_prose_quotes_the_examples_own_ids(visit):
    press(visit.open("lessons", lesson="spaces", tokenizer="demo-unigram"), "Sidebar’s")
    ids = explorer.segment("demo-unigram", "water water Water", False).ids
    expect(part(visit, "outro").locator(".chip")).to_have_text(list(map(str, ids)))
