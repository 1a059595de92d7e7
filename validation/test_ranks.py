"""Several ranks.

The reference cases under `mpirun`, with the bounds that they have on one rank. Ranks prepare a specimen of their own,
as another seed would. The large specimen is a close packing of spheres under a lid.
"""

import math

import numpy as np
import pytest

from tests.support.cases import floor, material, scene

PEAK = "peak_friction_angle_deg"
SEVERAL = (2, 3, 4)


@pytest.fixture
def on_ranks(run_case, shared):
    def run(name, ranks, *settings):
        return run_case(shared / "cases" / f"{name}.toml", "output.frames=1", *settings, status="finished", ranks=ranks)

    return run


def test_lid(on_ranks, compare):
    alone = on_ranks("lid", 1)["lid.fz"]
    compare.source = "One rank"
    for ranks in SEVERAL:
        first, second = on_ranks("lid", ranks), on_ranks("lid", ranks)
        compare.under(f"`lid.toml`, {ranks} ranks: largest difference", np.abs(first["lid.fz"] / alone - 1).max(), 1e-5)
        same = first.summary["state_hash"] == second.summary["state_hash"]
        compare.equals(f"{ranks} ranks: a second run has the same bits", same, True)


@pytest.mark.parametrize("ranks", SEVERAL)
def test_periodic(on_ranks, compare, ranks):
    run = on_ranks("periodic-triaxial", ranks)
    late = run["axial_strain"] >= 0.28
    title = f"Periodic, {ranks} ranks"
    compare.source = "LAMMPS"
    compare.between(f"{title}: peak friction angle", run.results[PEAK], 30.3, 32.3, "°")
    compare.between(f"{title}: peak dilation angle", run.results["peak_dilation_angle_deg"], 16.2, 19.2, "°")
    compare.between(f"{title}: late friction angle", run["friction_angle_deg"][late].mean(), 17.8, 20.2, "°")
    compare.between(f"{title}: late void ratio", run["void_ratio"][late].mean(), 0.667, 0.697)
    compare.equals(f"{title}: verdict", run.status, "ok")


@pytest.mark.parametrize("ranks", SEVERAL)
def test_scans(on_ranks, compare, ranks):
    run = on_ranks("triaxial-scans", ranks)
    compare.source = "Prototype"
    compare.between(f"Scans, {ranks} ranks: peak friction angle", run.results[PEAK], 42, 46, "°")
    compare.equals(f"Scans, {ranks} ranks: verdict", run.status, "ok")


@pytest.mark.parametrize("ranks", SEVERAL)
def test_beads(on_ranks, compare, ranks):
    run = on_ranks("shear-beads", ranks)
    compare.source = "Izadi and Bezuijen"
    compare.between(f"Beads, {ranks} ranks: peak friction angle", run.results[PEAK], 28.5, 32, "°")
    compare.between(f"Beads, {ranks} ranks: rise, over d", run["vertical_displacement"].max() / 4e-3, 0.04, 0.06, "%")
    compare.equals(f"Beads, {ranks} ranks: verdict", run.status, "ok")


def test_ten_million_spheres(run_case, compare):
    d, layers, side, steps = 1e-3, 240, 0.191, 20
    height = d * (1 + (layers - 1) * math.sqrt(2 / 3))
    lid = floor(name="lid", position=[0, 0, height], motion="prescribed", velocity=[0, 0, -1])
    lid["shape"] = {"type": "plane", "normal": [0, 0, -1]}
    packing = {"lattice": "hexagonal", "diameter": d, "layers": layers, "size": [side, side]}
    case = scene(material(friction=0.5), [floor(), lid], steps * 1e-7) | {
        "specimen": {"material": "solid", "packing": packing},
        "output": {"frames": 0, "checkpoint_every": 0, "history_every": 1},
    }
    run = run_case(case, "run.step=1e-7", status="finished", ranks=2)
    compare.source = "Target"
    compare.over("Spheres, in millions", run.summary["grains"] / 1e6, 10)
    compare.equals("Steps", run.summary["stages"][0]["steps"], steps)
    compare.under("Memory of both ranks", sum(share["memory"] for share in run.summary["shares"]) / 1e9, 12, "GB")
