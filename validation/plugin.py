"""Gives tests the `compare` fixture, judges them by their rows, prints the rows and renews the manual's page."""

import inspect
from dataclasses import asdict

import pytest

from validation.page import page, read_store, write_store
from validation.rows import FAIL, MISS, Comparisons, Row


@pytest.fixture
def compare(request):
    """Collects the test's rows. Their source is the file's `SOURCE`, until the test sets `compare.source`."""
    comparisons = Comparisons()
    comparisons.source = getattr(request.module, "SOURCE", "")
    return comparisons


def line(row):
    text = f"{row.verdict:<11}{row.quantity}: expected {row.expected} ({row.source}), measured {row.measured}"
    return f"{text}. {row.reason}" if row.reason else text


class Ledger:
    def __init__(self, folder, page_file):
        self.folder, self.page_file = folder, page_file
        self.collected = {}  # by file, whether chosen to run or not
        self.printed = []

    def pytest_itemcollected(self, item):
        if item.path.parent == self.folder:
            self.collected.setdefault(item.path.name, []).append(item.name)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item):
        result = yield
        if item.path.parent == self.folder:
            rows = item.funcargs["compare"].rows if "compare" in item.funcargs else []
            assert rows, "The test compares nothing."
            if failed := [line(row) for row in rows if row.verdict == FAIL]:
                pytest.fail("\n".join(failed), pytrace=False)
            if missed := [row.reason for row in rows if row.verdict == MISS]:
                pytest.xfail(missed[0])
        return result

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item, call):
        report = yield
        measured = call.when == "call" and (not report.skipped or hasattr(report, "wasxfail"))
        if item.path.parent == self.folder and (measured or report.failed):
            rows = list(item.funcargs["compare"].rows) if "compare" in item.funcargs else []
            # A test that breaks must not leave its earlier passes on the page.
            if report.failed and not any(row.verdict == FAIL for row in rows):
                rows.append(Row(f"`{item.name}`", "–", "a result", "an error", FAIL))
            self.keep(item, rows)
            self.printed += rows
        return report

    def keep(self, item, rows):
        """After each test, so that a long validation can be interrupted."""
        store_file = self.folder / "measured.json"
        store = {name: file for name, file in read_store(store_file).items() if (self.folder / name).is_file()}
        tests = store.get(item.path.name, {}).get("tests", {}) | {item.name: [asdict(row) for row in rows]}
        # Only a file that was collected whole shows which of its tests are gone.
        if not any("::" in argument for argument in item.config.args):
            tests = {name: tests[name] for name in self.collected[item.path.name] if name in tests}
        store[item.path.name] = {"about": inspect.getdoc(item.module), "tests": tests}
        write_store(store_file, store)
        self.page_file.write_text(page(store), encoding="utf-8")

    def pytest_terminal_summary(self, terminalreporter):
        if self.printed:
            terminalreporter.section("comparisons")
            for row in self.printed:
                terminalreporter.line(line(row), red=row.verdict == FAIL, yellow=row.verdict == MISS)
