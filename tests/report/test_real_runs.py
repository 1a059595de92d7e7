"""The report is made from whatever the program itself leaves."""

import pytest

from riprap.report.cli import main
from tests.support.cases import ball, floor, material, scene, triaxial

BOUNCE = scene(material(), [ball("pebble", 0.01, [0, 0, 0.011], velocity=[0, 0, -1]), floor()], 5e-3)
TEST = triaxial(30) | {"output": {"frames": 2}}


@pytest.mark.parametrize(
    ("case", "word"),
    [
        (BOUNCE, "pebble"),
        (
            {"body": [{"name": "pebble", "mass": 1, "inertia": [1, 2, 2], "spin": [1, 1, 0]}], "run": {"duration": 1}},
            "pebble",
        ),
        (TEST, "Peak friction angle"),
        (TEST | {"stage": TEST["stage"][:1]}, "consolidate"),
        (TEST | {"run": {"step": 1e-3}}, "cannot be stable"),
        (TEST | {"sweep": {"run.step": [2e-6, 1e-3]}}, "failed"),
    ],
    ids=["scene", "no shape", "test", "consolidation", "failed", "sweep"],
)
def test_a_real_run_gets_its_report(run_case, monkeypatch, case, word):
    folder = run_case(case, status=None).folder
    monkeypatch.setattr("sys.argv", ["riprap-report", str(folder)])
    assert main() == 0
    assert word in (folder / "report.html").read_text()
