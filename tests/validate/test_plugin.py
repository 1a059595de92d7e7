"""The validation page says what was measured. These run pytest on a small suite of their own."""

import subprocess
import sys
from pathlib import Path

import pytest

from validation import page as manual

ROOT = Path(__file__).resolve().parents[2]
CONFTEST = """
from pathlib import Path
from validation.plugin import Ledger, compare

def pytest_configure(config):
    config.pluginmanager.register(Ledger(Path(__file__).parent, Path(__file__).with_name("page.md")))
"""


@pytest.fixture
def validate(tmp_path):
    """Runs tests, given by name and body. Returns the exit status, the output and the page."""

    def run(*arguments, **tests):
        (tmp_path / "conftest.py").write_text(CONFTEST)
        functions = "".join(f"def test_{name}(compare):\n    {body}\n" for name, body in tests.items())
        (tmp_path / "test_it.py").write_text(f'"""Beads."""\nimport pytest\nSOURCE = "Paper"\n{functions}')
        command = [sys.executable, "-B", "-m", "pytest", "-o", f"pythonpath='{ROOT}'", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout, (tmp_path / "page.md").read_text()

    return run


def test_each_verdict_is_printed_and_written(validate):
    status, output, page = validate(
        peak='compare.between("Peak", 30.25, 28.5, 32, "°"); compare.report("Voids", 0.5, 0.41)',
        spin='compare.under("Spin", 0.035, 0.03, "%", miss="One curve.")',
    )
    assert status == 0
    assert "Peak: expected 28.5° to 32° (Paper), measured 30.25°" in output
    assert "| Peak | Paper | 28.5° to 32° | 30.25° | pass |" in page
    assert "| Voids | Paper | 0.41 | 0.5 | reported |" in page
    assert "| Spin | Paper | under 3% | 3.5% | **known miss** (1) |\n\n1. One curve." in page


@pytest.mark.parametrize(
    "body",
    ['compare.under("A", float("nan"), 1)', 'compare.under("A", 0, 1, miss="Mended since.")', "pass", "1 / 0"],
    ids=["out of bounds", "a miss that is met", "no comparison", "error"],
)
def test_a_failure_reaches_the_page_and_the_exit_status(validate, body):
    status, _, page = validate(one=body)
    assert (status, "| fail | 1 |" in page, "| pass | 0 |" in page) == (1, True, True)


def test_a_subset_renews_only_its_own_rows(validate):
    def saying(word):
        return f'compare.report("{word}", 1, 1)'

    validate(chosen=saying("old"), left=saying("kept"), skipped=saying("spared"), removed=saying("gone"))
    _, _, page = validate("-k", "not left", chosen=saying("new"), left=saying("unrun"), skipped="pytest.skip()")
    words = ["old", "new", "kept", "unrun", "spared", "gone"]
    assert [word for word in words if f"| {word} |" in page] == ["new", "kept", "spared"]


def test_the_manuals_page_is_that_of_the_stored_rows():
    assert (
        manual.page(manual.read_store(ROOT / "validation" / "measured.json"))
        == (ROOT / "docs" / "validation.md").read_text()
    )
