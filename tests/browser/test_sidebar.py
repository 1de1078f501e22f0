import pytest
from playwright.sync_api import expect

from explorer.tokenizer.sources.bundled import catalog
from tests.browser.app import running_app
from tests.tokenizer_files import bundled_path

pytestmark = pytest.mark.browser

HELLO, PROTEIN = (bundled_path(name).read_bytes() for name in ("bpe-hello", "protein"))


def test_two_files_of_one_name_can_be_told_apart_renamed_and_removed(visit):
    visit.open().write("Hello world").upload(("tokenizer.json", HELLO), ("tokenizer.json", PROTEIN))
    expect(visit.view).to_have_attribute("data-count", "2")
    assert visit.tokenizer_names()[:2] == ["tokenizer", "tokenizer (2)"]
    visit.page.get_by_text("Rename or remove").click()
    visit.sidebar.get_by_label("Name", exact=True).fill("greeter")
    visit.page.keyboard.press("Enter")
    expect(visit.selected).to_have_value("greeter")
    visit.page.get_by_role("button", name="Remove this tokenizer").click()
    expect(visit.selected).to_have_value("tokenizer (2)")
    assert "greeter" not in visit.settle().tokenizer_names()
    expect(visit.input).to_have_value("Hello world")


def test_a_file_that_is_no_tokenizer_leaves_everything_as_it_was(visit):
    visit.open().upload(("mine.json", HELLO)).write("Hello test").upload(("page.json", b"<html>Not found</html>"))
    expect(visit.messages).to_contain_text("page.json")
    expect(visit.selected).to_have_value("mine")
    expect(visit.view).to_have_attribute("data-count", "2")


def test_text_and_uploads_survive_a_page_switch_and_a_reload_but_stay_private(new_visit):
    visit = new_visit().open().upload(("secret.json", HELLO)).write("Hello is")
    visit.switch_to("Vocabulary").switch_to("Segment")
    expect(visit.input).to_have_value("Hello is")
    visit.page.reload()
    expect(visit.input).to_have_value("Hello is")
    expect(visit.selected).to_have_value("secret")

    stranger = new_visit().open(tokenizer="secret")
    expect(stranger.messages).to_contain_text("not loaded here")
    expect(stranger.input).to_have_value(catalog()["demo-bpe"].sample)
    assert "secret" not in stranger.tokenizer_names()


def test_the_sample_follows_the_tokenizer_until_the_user_types(visit):
    visit.open().choose("protein")
    expect(visit.input).to_have_value(catalog()["protein"].sample)
    expect(visit.sidebar).to_contain_text("WordLevel")
    visit.write("MKV").choose("demo-bpe")
    expect(visit.input).to_have_value("MKV")


def test_presentation_size_enlarges_tokens(visit):
    height = visit.open().view.locator(".t").first.bounding_box()["height"]
    visit.page.get_by_text("Presentation size").click()
    expect(visit.main.locator(".presenting")).to_be_attached()
    assert visit.view.locator(".t").first.bounding_box()["height"] > 1.5 * height


def test_no_field_or_link_reads_the_servers_files(visit):
    path = str(bundled_path("protein"))
    visit.open(tokenizer=path)
    expect(visit.messages).to_be_visible()
    expect(visit.ask_hub_for(path).messages.and_(visit.page.get_by_role("alert"))).to_be_visible()
    expect(visit.selected).to_have_value("demo-bpe")


@pytest.mark.hub
def test_loading_from_the_gallery_and_by_name(visit):
    visit.open().write("Hello world").sidebar.get_by_role("button", name="Browse the gallery").click()
    visit.page.get_by_role("button", name="GPT-2").click()
    expect(visit.selected).to_have_value("gpt2")
    expect(visit.chips).to_have_text(["15496", "995"])
    expect(visit.settle().ask_hub_for("google-bert/bert-base-uncased").chips).to_contain_text(["7592", "2088"])


def test_files_named_on_the_command_line_under_a_base_path(new_visit, tmp_path):
    (tmp_path / "first.json").write_bytes(HELLO)
    (tmp_path / "second.json").write_bytes(PROTEIN)
    env = {"STREAMLIT_SERVER_BASE_URL_PATH": "class/room"}
    with running_app("first.json", "second.json", cwd=tmp_path, env=env) as server:
        visit = new_visit(f"{server.url}/class/room").open("segment").write("Hello world")
        expect(visit.view).to_have_attribute("data-count", "2")
        assert visit.tokenizer_names()[:2] == ["first", "second"]


def test_remove_just_after_editing_the_name_removes(visit):
    visit.open().upload(("mine.json", HELLO)).sidebar.get_by_text("Rename or remove").click()
    visit.sidebar.get_by_role("textbox", name="Name").fill("edited")
    visit.sidebar.get_by_role("button", name="Remove this tokenizer").click()
    expect(visit.selected).to_have_value("demo-bpe")
    assert visit.settle().tokenizer_names() == list(catalog())
