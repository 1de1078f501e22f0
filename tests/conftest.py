import pytest
from hypothesis import HealthCheck, settings

import explorer
from tests.tokenizer_files import BUNDLED, real_files

pytest_plugins = ["tests.browser.fixtures"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(params=BUNDLED)
def bundled(request):
    """Each of the bundled tokenizers."""
    return explorer.load(request.param)


@pytest.fixture(params=real_files())
def real_file(request):
    """The path of each real tokenizer that the library loads: bundled, from the Hub, and in the extra folder."""
    return request.param()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a browser or Hub test that would be skipped.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    needed = any(item.get_closest_marker(name) for name in ("browser", "hub"))
    if report.skipped and needed and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report
