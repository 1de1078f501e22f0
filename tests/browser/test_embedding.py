"""The app behind a real nginx, and in another site's iframe."""

import json
import re
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from playwright.sync_api import expect

from explorer.paths import ROOT
from explorer.ui.navigation import PAGES
from tests.browser.app import CLIPBOARD, chromium_options, free_port, menu_link, running, running_app
from tests.browser.engines import program
from tests.tokenizer_files import bundled_path

pytestmark = pytest.mark.browser

# Larger than the bodies that nginx takes by default.
HELLO = ("mine.json", bundled_path("bpe-hello").read_bytes() + b" " * 2**21)
TEMPORARY = "".join(f"{name}_temp_path .;" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))


@contextmanager
def nginx(settings):
    port = free_port()
    with TemporaryDirectory() as folder:
        server = f"server {{ listen 127.0.0.1:{port}; {settings} }}"
        config = f"daemon off; master_process off; pid pid; events {{}} http {{ access_log off; {TEMPORARY} {server} }}"
        Path(folder, "nginx.conf").write_text(config, "utf-8")
        with running([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], port) as started:
            yield started


def documented_settings(prefix, app_url):
    (settings,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.DOTALL)
    return settings.replace("/tokens/", f"{prefix}/").replace("http://127.0.0.1:8501", app_url)


@pytest.mark.parametrize("prefix", ["/proxy/8501", "/~/+"])
def test_behind_a_proxy_that_strips_a_prefix(new_visit, app_url, prefix):
    with nginx(documented_settings(prefix, app_url)) as proxy:
        visit = new_visit(proxy.url + prefix, permissions=CLIPBOARD).open().upload(HELLO).write("Hello world")
        expect(visit.chips).to_have_text(["31", "29"])
        for page in PAGES:
            assert not visit.switch_to(page.capitalize()).faults()
        expect(visit.switch_to("Train").reload().selected).to_have_value("mine")
        assert visit.download("Download tokenizer.json").path().read_bytes().startswith(b"{")

        long_text = "語" * 3000
        link = visit.open("segment", tokenizer="protein").write(long_text).copy("a link")
        assert link.startswith(f"{visit.url}/?")
        expect(new_visit(visit.url).open(link.removeprefix(f"{visit.url}/")).input).to_have_value(long_text)


def test_a_named_host_is_allowed_beside_loopback_and_no_other_is(new_visit):
    with running_app(env={"STREAMLIT_SERVER_ALLOWED_HOSTS": "class.example.org"}) as server:
        visit = new_visit(server.url).open().write("on loopback")
        for host, status in {"class.example.org": 200, "other.example.org": 403}.items():
            assert visit.page.request.get(server.url, headers={"Host": host}).status == status


@pytest.fixture
def strict_browser(chromium, tmp_path):
    """A Chromium that is set to keep no site's data."""
    (tmp_path / "Default").mkdir()
    preferences = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default/Preferences").write_text(json.dumps(preferences), "utf-8")
    context = chromium.browser_type.launch_persistent_context(tmp_path, **chromium_options())
    yield context
    context.close()


def test_in_another_sites_iframe_with_storage_denied(strict_browser, app_url):
    framed = f'<iframe src="{app_url}" style="width:100%;height:95vh"></iframe>'
    with nginx(f"default_type text/html; return 200 '{framed}';") as site:
        page = strict_browser.new_page()
        page.goto(f"http://localhost:{site.port}")
    app, box = page.frames[1], page.frame_locator("iframe").get_by_test_id("text-input")
    box.fill("Hello world")
    assert app.evaluate("() => { try { sessionStorage } catch (error) { return error.name } }") == "SecurityError"
    upload = {"name": HELLO[0], "mimeType": "text/plain", "buffer": HELLO[1]}
    app.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(upload)
    expect(app.locator(".chips .t")).to_have_text(["31", "29"])

    app.get_by_text("Open and save").click()
    app.get_by_role("button", name="Copy ids").click()
    expect(app.get_by_text("Ids copied")).to_be_visible()
    box.press("ControlOrMeta+a")
    box.press("ControlOrMeta+v")
    menu_link(app, "Pipeline").click()
    expect(app.get_by_test_id("pipeline")).to_be_visible()
    expect(box).to_have_value("[31, 29]")
