"""The long comparisons. Each test leaves rows through `compare`, and a file's docstring heads its part of the page."""

from functools import cache
from pathlib import Path

import pytest

from validation.plugin import Ledger, compare  # noqa: F401

HERE = Path(__file__).resolve().parent


def pytest_addoption(parser):
    parser.addoption("--threads", type=int, default=1, help="threads for each reference case")


def pytest_configure(config):
    config.pluginmanager.register(Ledger(HERE, HERE.parent / "docs" / "validation.md"))


@pytest.fixture(scope="session")
def reference(run_case, shared, pytestconfig):
    """Runs a reference case by name, with `--set` settings, once however many tests ask. It may end in any status."""

    @cache
    def run(name, *settings):
        threads = pytestconfig.getoption("threads", 1)
        result = run_case(shared / "cases" / f"{name}.toml", "output.frames=1", *settings, status=None, threads=threads)
        assert result.process.returncode in (0, 1), result.process.stderr
        return result

    return run
