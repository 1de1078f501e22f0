"""The wheel, installed in a clean environment and run from another folder."""

import os
import subprocess
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from explorer.paths import ROOT
from explorer.ui.navigation import PAGES
from tests.browser.app import running_app

pytestmark = pytest.mark.browser


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "--quiet", *map(str, arguments)], check=True)


def test_the_installed_app_has_its_theme_pages_and_fixtures(new_visit, tmp_path):
    programs = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    uv("build", "--wheel", "--out-dir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0] for name in archive.namelist() if ".dist-info" not in name} == {"explorer"}
    uv("venv", "--python", sys.executable, tmp_path / "env")
    uv("pip", "install", "--python", tmp_path / "env", wheel)

    with running_app("protein", command=[programs / "tokenizer-explorer"], cwd=tmp_path) as server:
        visit = new_visit(server.url).open().write("MKV")
        expect(visit.view).to_have_attribute("data-count", "5")
        expect(visit.page.get_by_test_id("stApp")).to_have_css("color", "rgb(20, 24, 31)")
        for page in PAGES:
            assert not visit.open(page).faults()
            expect(visit.messages.and_(visit.page.get_by_role("alert"))).to_have_count(0)
