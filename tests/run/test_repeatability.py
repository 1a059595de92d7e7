"""Recording never changes a run, and a result can be run again."""

import pytest

from tests.support.cases import triaxial


@pytest.mark.parametrize(
    "case",
    [triaxial(200, 0.08), triaxial(30, 0.005, shape={"type": "irregular", "variants": 1})],
    ids=["spheres", "irregular"],
)
def test_output_never_changes_the_motion(run_case, case):
    quiet = run_case(case, "output.history_every=1 h", status="finished")
    step = quiet.summary["stages"][1]["step"]
    for output in ("history_every = 1e-9, frames = 0", f"history_every = {100 * step}, frame_rate = {0.01 / step}"):
        busy = run_case(case, f"output={{ {output} }}", status="finished")
        assert len(busy["time"]) > 2 * len(quiet["time"])
        for key in ("state_hash", "results", "quality"):
            assert busy.summary[key] == quiet.summary[key]


def test_nor_do_contacts_written_at_every_step(run_case):
    case = triaxial(200, 2e-4)
    quiet = run_case(case, status="finished")
    busy = run_case(case, "output={ frame_rate = 1e9 }", status="finished")
    assert len(list(busy.folder.glob("frames/*.vtkhdf"))) >= sum(stage["steps"] for stage in busy.summary["stages"]) - 2
    assert busy.summary["state_hash"] == quiet.summary["state_hash"]


def test_the_resolved_case_gives_the_same_state(run_case):
    first = run_case(triaxial(30), "seed=7", "material.solid.friction=25 deg", status="finished")
    assert run_case(first.folder / "case.toml", status="finished").summary["state_hash"] == first.summary["state_hash"]
