"""A running app and a Chromium page on it."""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.app import Visit, chromium_options, running_app


@pytest.fixture(scope="session")
def app_url():
    with running_app() as server:
        yield server.url


@pytest.fixture(scope="session")
def chromium():
    with sync_playwright() as playwright:
        options = chromium_options()
        missing = not options["executable_path"] and not Path(playwright.chromium.executable_path).exists()
        if missing and subprocess.call([sys.executable, "-m", "playwright", "install", "chromium"]):
            pytest.skip("Chromium is not on PATH, and Playwright could not download it")
        browser = playwright.chromium.launch(**options)
        yield browser
        browser.close()


@pytest.fixture
def new_visit(chromium, app_url):
    """Makes visitors, each with their own cookies. None may meet a script error or make an outside request."""
    visits = []

    def make(url=app_url, **context_options):
        context = chromium.new_context(**{"viewport": {"width": 1280, "height": 720}, **context_options})
        visits.append(Visit(context.new_page(), url))
        return visits[-1]

    yield make
    faults = [fault for visit in visits for fault in visit.faults()]
    for visit in visits:
        visit.page.context.close()
    assert not faults


@pytest.fixture
def visit(new_visit):
    return new_visit()
