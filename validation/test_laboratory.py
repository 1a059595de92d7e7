"""Triaxial tests at full size."""

import numpy as np
import pytest

from tests.support.cases import triaxial
from tests.support.frames import frames_of, grains_of

SPHERE = {"type": "sphere"}
IRREGULAR = {"type": "irregular", "variants": 8}


@pytest.mark.parametrize(
    ("count", "shape", "repeats"), [(2000, SPHERE, 2), (500, IRREGULAR, 1)], ids=["spheres", "irregular"]
)
def test_one_state_on_any_number_of_threads(run_case, count, shape, repeats):
    runs = [run_case(triaxial(count, 0.01, shape=shape), threads=threads) for threads in (1, 2, 3, 8) * repeats]
    assert [run.summary["threads"] for run in runs] == [1, 2, 3, 8] * repeats
    assert len({run.summary["state_hash"] for run in runs}) == 1
    assert len({(run.folder / "history.csv").read_text() for run in runs}) == 1


@pytest.mark.parametrize("shape", [SPHERE, IRREGULAR], ids=["spheres", "irregular"])
def test_every_grain_is_still_inside_at_20_percent_strain(run_case, shape):
    run = run_case(triaxial(1000, 0.2, shape=shape), "output.frames=1")
    centres = grains_of(frames_of(run)[-1])["position"]
    assert (len(centres), run.summary["quality"]["escaped"]) == (1000, 0)
    # A grain behind a wall would make the centres span more than the box.
    volume = np.prod(run.summary["specimen"]["size"]) * (1 - run["volumetric_strain"][-1])
    assert np.ptp(centres, axis=0).prod() < volume
    assert np.ptp(centres[:, 2]) < 0.8 * run.summary["specimen"]["size"][2]


@pytest.mark.parametrize("shape", [SPHERE, IRREGULAR], ids=["spheres", "irregular"])
def test_a_step_30_percent_too_long_never_ends_ok(run_case, shape):
    case = triaxial(500, 0.05, shape=shape)
    step = run_case(case).summary["stages"][1]["step"]
    run = run_case(case, f"run.step={1.3 * step}", status=None)
    assert run.summary["status"] in ("suspect", "failed")
    assert "run.step" in run.process.stderr
