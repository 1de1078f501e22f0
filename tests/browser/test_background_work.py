"""Downloads, loads and measurements go on whatever the page does, and can be cancelled."""

import random

import pytest
from playwright.sync_api import expect

from tests.browser.app import menu_link, running_app
from tests.mock_hub import mock_hub
from tests.tokenizer_files import bundled_path

pytestmark = pytest.mark.browser

# Half of it is several of the chunks by which a download reports.
HELLO = bundled_path("bpe-hello").read_bytes() + b" " * 2**21


@pytest.fixture(scope="module")
def app_and_hub(tmp_path_factory):
    cache = str(tmp_path_factory.mktemp("cache"))
    with mock_hub(HELLO) as hub, running_app(env={"HF_ENDPOINT": hub.endpoint, "HF_HOME": cache}) as app:
        yield app, hub


@pytest.fixture
def hub(app_and_hub):
    hub = app_and_hub[1]
    hub.may_finish.clear()
    hub.requests.clear()
    yield hub
    hub.may_finish.set()


@pytest.fixture
def visit(new_visit, app_and_hub):
    return new_visit(app_and_hub[0].url)


def toggle_presentation_size(visit):
    visit.page.get_by_text("Presentation size").click()


def test_a_download_outlasts_a_toggle_typing_a_page_switch_and_a_reload(visit, hub):
    expect(visit.open().ask_hub_for("org/slow-1").jobs).to_contain_text("1.0 of 2.0 MB")
    toggle_presentation_size(visit)
    expect(visit.main.locator(".presenting")).to_be_attached()
    menu_link(visit.write("Hello world").page, "Pipeline").click()
    expect(visit.page.get_by_test_id("pipeline")).to_be_visible()
    visit.page.reload()
    expect(visit.jobs).to_contain_text("Downloading slow-1")
    hub.may_finish.set()
    expect(visit.selected).to_have_value("slow-1")
    expect(visit.settle().switch_to("Segment").chips).to_have_text(["31", "29"])
    downloads = [path for method, path, _ in hub.requests if method == "GET" and "/resolve/" in path]
    assert downloads == ["/org/slow-1/resolve/main/tokenizer.json"]


def test_a_cancelled_download_adds_nothing(visit, hub):
    expect(visit.open().ask_hub_for("org/slow-2").jobs).to_contain_text("1.0 of 2.0 MB")
    visit.press("Cancel")
    hub.may_finish.set()
    expect(visit.ask_hub_for("org/quick").selected).to_have_value("quick")
    assert "slow-2" not in visit.settle().tokenizer_names()


def test_errors_stay_until_each_is_dismissed(visit):
    visit.open().upload(("page.json", b"<html>")).ask_hub_for("org/gated")
    expect(visit.messages).to_contain_text(["page.json", "org/gated: This model is gated"])
    toggle_presentation_size(visit)
    expect(visit.settle().switch_to("Health").reload().messages).to_have_count(2)
    expect(visit.press("Dismiss").messages).to_contain_text(["org/gated"])
    expect(visit.press("Dismiss").messages).to_have_count(0)


@pytest.mark.parametrize(
    ("address", "name", "path"),
    [
        ("tree/main", "model", "main/tokenizer.json"),
        ("blob/main/tokenizer.json", "model", "main/tokenizer.json"),
        ("blob/main/other.json", "model other", "main/other.json"),
    ],
)
def test_a_pasted_address_loads_the_file_that_it_names(visit, hub, address, name, path):
    expect(visit.open().ask_hub_for(f"https://huggingface.co/org/model/{address}").selected).to_have_value(name)
    asked = [each for _, each, _ in hub.requests if each.endswith(("/tokenizer.json", "/other.json"))]
    assert set(asked) == {f"/org/model/resolve/{path}"}


@pytest.fixture
def measuring(visit):
    noise = random.Random(0).randbytes(5_000_000).hex(" ", 5).replace("00", "\n").encode()
    visit.open("compare", tokenizer=["demo-bpe", "demo-unigram"], section="Corpus").press("Your files", "radio")
    expect(visit.add_files(("a.txt", noise)).jobs).to_contain_text("a.txt (1 of 1)")
    return visit


def test_a_measurement_ends_while_another_page_is_open(measuring):
    links = measuring.page.get_by_test_id("stTopNavLink")
    links.filter(has_text="Segment").first.click()
    expect(measuring.view).to_be_visible()
    expect(measuring.jobs).to_have_count(0, timeout=120_000)  # it is made long, so that it can be cancelled
    links.filter(has_text="Compare").first.click()
    expect(measuring.page.get_by_test_id("corpus-summary").or_(measuring.jobs)).to_contain_text("Fewest tokens")


def test_a_cancelled_measurement_waits_until_it_is_asked_for_again(measuring):
    cancelled = measuring.press("Cancel").messages.filter(has_text="Cancelled.")
    measuring.pick("Tokenizers to compare", "protein").switch_to("Segment").switch_to("Compare")
    expect(cancelled).to_be_visible()
    expect(measuring.page.get_by_test_id("corpus-summary")).to_have_count(0)
    measuring.main.get_by_role("button", name="Measure", exact=True).click()
    expect(measuring.jobs).to_contain_text("Measuring")
    measuring.main.get_by_role("button", name="Remove", exact=True).click()
    expect(measuring.settle().messages).to_have_count(0)
