"""Control of laboratory tests.

Triaxial tests on 500 to 2,000 spheres or generated irregular grains. They need no reference data.
"""

import numpy as np
import pytest

from tests.support.cases import triaxial
from tests.support.frames import frames_of, grains_of

SOURCE = "Control"
SHAPES = {"spheres": {"type": "sphere"}, "irregular": {"type": "irregular", "variants": 8}}


@pytest.mark.parametrize(("name", "count", "repeats"), [("spheres", 2000, 2), ("irregular", 500, 1)], ids=SHAPES)
def test_one_state_on_any_number_of_threads(run_case, compare, name, count, repeats):
    case = triaxial(count, 0.01, shape=SHAPES[name])
    runs = [run_case(case, threads=threads) for threads in (1, 2, 3, 8) * repeats]
    assert [run.summary["threads"] for run in runs] == [1, 2, 3, 8] * repeats
    outcomes = {(run.summary["state_hash"], (run.folder / "history.csv").read_text()) for run in runs}
    compare.equals(f"{name.capitalize()}: distinct states and histories on 1, 2, 3 and 8 threads", len(outcomes), 1)


@pytest.mark.parametrize("name", SHAPES)
def test_every_grain_is_still_inside_at_20_percent_strain(run_case, compare, name):
    run = run_case(triaxial(1000, 0.2, shape=SHAPES[name]), "output.frames=1")
    centres = grains_of(frames_of(run)[-1])["position"]
    assert len(centres) == 1000
    label = f"{name.capitalize()} at 20% strain"
    compare.equals(f"{label}: escaped grains", run.quality["escaped"], 0)
    # A grain behind a wall would make the centres span more than the box.
    span, size = np.ptp(centres, axis=0), run.summary["specimen"]["size"]
    volume = np.prod(size) * (1 - run["volumetric_strain"][-1])
    compare.under(f"{label}: volume that the centres span, over the box's", span.prod() / volume, 1)
    compare.under(f"{label}: height that they span, over the box's", span[2] / (0.8 * size[2]), 1)


@pytest.mark.parametrize("name", SHAPES)
def test_a_step_30_percent_too_long_never_ends_ok(run_case, compare, name):
    case = triaxial(500, 0.05, shape=SHAPES[name])
    run = run_case(case, f"run.step={1.3 * run_case(case).step}", status=None)
    compare.equals(f"{name.capitalize()}: verdict on a step 30% too long", run.status, "suspect", "failed")
    assert "run.step" in run.process.stderr
