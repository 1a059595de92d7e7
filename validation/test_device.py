"""The GPU's pipeline, on the host.

These run `--device cuda` on the host's stand-in for a GPU, and not on a GPU. Each short test is run with eight seeds on
either side, from its own preparation, and the means may differ by three standard errors.
"""

import numpy as np
import pytest

from tests.support.cases import triaxial

SEEDS = range(1, 9)
SHEAR = [{"type": "consolidate", "stress": 1e5}, {"type": "shear", "displacement": 1e-4}]
CASES = {
    "Periodic spheres": triaxial(300, 0.01) | {"apparatus": {"type": "periodic"}},
    "Rained spheres": triaxial(300, 0.02, state="loose", method="rain"),
    "Meshes in a box": triaxial(100, 0.005, shape={"type": "irregular", "variants": 2}),
    "Hard polyhedra in direct shear": triaxial(100, shape={"type": "voronoi"})
    | {"contact": {"model": "hard"}, "apparatus": {"type": "shear-box", "size": [0.02, 0.02]}, "stage": SHEAR},
}


def test_lid(run_case, shared, compare):
    cpu, gpu = (run_case(shared / "cases" / "lid.toml", device=device)["lid.fz"] for device in ("cpu", "cuda"))
    compare.source = "The CPU"
    compare.under("`lid.toml`: largest difference", np.abs(gpu / cpu - 1).max(), 1e-4)


@pytest.mark.parametrize("name", CASES)
def test_short(run_case, compare, name):
    compare.source = "The CPU"
    sides = [
        [run_case(CASES[name], f"seed={seed}", status="finished", device=device).results for seed in SEEDS]
        for device in ("cpu", "cuda")
    ]
    for key, words, unit in (("peak_friction_angle_deg", "peak angle", "°"), ("initial_void_ratio", "void ratio", "")):
        cpu, gpu = (np.array([results[key] for results in side]) for side in sides)
        allowed = 3 * np.sqrt((cpu.var(ddof=1) + gpu.var(ddof=1)) / len(SEEDS))
        compare.between(f"{name}: {words}", gpu.mean(), cpu.mean() - allowed, cpu.mean() + allowed, unit)
        compare.report(f"{name}: its deviation among seeds", gpu.std(ddof=1), cpu.std(ddof=1), unit)
