"""A specimen is what its case asks for."""

import itertools
import math

import numpy as np
import pytest

from tests.support.cases import triaxial, write_packing
from tests.support.frames import frames_of, grains_of


def consolidation(**keys):
    case = triaxial(**keys)
    del case["stage"][1]
    return case | {"output": {"frames": 1}}


def test_the_grading_is_by_mass(run_case):
    grading = {"sizes": [2e-3, 3e-3, 4e-3], "percent_passing": [0, 30, 100]}
    sizes = 2 * grains_of(frames_of(run_case(consolidation(count=300, grading=grading)))[-1])["scale"]
    assert len(sizes) == 300
    for sieve, passing in [(2e-3, 0), (math.sqrt(6e-6), 0.15), (3e-3, 0.3), (math.sqrt(12e-6), 0.65), (4e-3, 1)]:
        assert np.sum(sizes[sizes <= sieve] ** 3) / np.sum(sizes**3) == pytest.approx(passing, abs=0.01)


def test_a_dense_packing_fills_its_box_without_overlaps(run_case):
    case = consolidation(grading={"sizes": [0.2], "percent_passing": [100]}) | {"apparatus": {"size": [2, 1, 1]}}
    del case["specimen"]["count"]
    run = run_case(case, "material.solid.young_modulus=70 GPa")
    specimen = run.summary["specimen"]
    centres = grains_of(frames_of(run)[-1])["position"]
    size = np.array(specimen["size"])
    # The count is fitted to the volume. Each side then goes where its stress takes it, and past 5% that is reported.
    assert size.prod() == pytest.approx(2, rel=0.01)
    assert size == pytest.approx([2, 1, 1], rel=0.05)
    assert "apparatus.size" not in run.process.stderr
    distances = np.linalg.norm(centres[:, None] - centres, axis=2)[np.triu_indices(len(centres), 1)]
    overlap = max(0.2 - distances.min(), (0.1 - centres).max(), (centres + 0.1 - size).max())
    assert overlap <= 0.001
    # The walls have left the origin by a hair in consolidation, so only the grains' own overlaps are known exactly.
    assert 0.99 * (0.2 - distances.min()) / 0.2 <= specimen["max_overlap"] <= 0.001 / 0.2
    assert specimen["porosity"] == pytest.approx(1 - len(centres) * math.pi / 6 * 0.2**3 / size.prod())
    # Equal spheres jam at a porosity of 0.36, and walls add to that. A cubic lattice would fit this box exactly.
    assert 0.36 < specimen["porosity"] < 1 - math.pi / 6


def test_a_box_that_its_grains_cannot_fit_is_reported(run_case):
    case = consolidation() | {"apparatus": {"size": [0.04, 0.04, 0.003]}}
    del case["specimen"]["count"]
    run = run_case(case, status="finished")
    assert "not to apparatus.size" in run.process.stderr
    assert any("not to apparatus.size" in note for note in run.summary["notes"])


def test_a_loose_specimen_has_more_voids_and_fewer_contacts(run_case):
    dense, loose = run_case(
        consolidation() | {"sweep": {"specimen.state": ["dense", "loose"]}}, status="finished"
    ).members()
    assert (dense.summary["status"], loose.summary["status"]) == ("ok", "ok")
    # Agnolin and Roux (2007): void ratios of 0.565 without friction and 0.686 with, and 6 contacts against 4.5.
    assert loose["void_ratio"][-1] > dense["void_ratio"][-1] + 0.05
    assert loose["coordination"][-1] < dense["coordination"][-1] - 0.5


@pytest.mark.parametrize("rotation", [True, False])
def test_rotation_can_be_locked(run_case, rotation):
    frames = frames_of(run_case(triaxial(rotation=rotation), "output.frames=2"))
    first, last = (grains_of(frame)["orientation"] for frame in frames)
    assert (abs(last - first).max() > 1e-6) == rotation


def test_a_cubic_packing_consolidates_to_hertzs_overlap(run_case, tmp_path):
    spheres = [(*(2e-3 * np.array(cell) + 1e-3), 1e-3) for cell in itertools.product(range(3), repeat=3)]
    packing = write_packing(tmp_path / "cubic.csv", spheres)
    run = run_case(consolidation() | {"specimen": {"material": "solid", "packing": packing}})
    # Each row carries σ d², over two contacts between spheres and two with walls.
    force, modulus = 1e5 * 2e-3**2, 1e9 / (2 * (1 - 0.3**2))
    shortening = sum(2 * (force / (4 / 3 * modulus * math.sqrt(radius))) ** (2 / 3) for radius in (0.5e-3, 1e-3))
    assert 6e-3 - np.array(run.summary["specimen"]["size"]) == pytest.approx(shortening, rel=0.01)


@pytest.mark.parametrize("bed", [1e5, 1e6, 1e8])
def test_the_servo_reaches_its_load_on_any_bed_without_overshoot(run_case, tmp_path, bed):
    # One sphere between walls that start 1 mm clear. Each wall's force is the stress times its area.
    packing = write_packing(tmp_path / "one.csv", [(0.031, 0.031, 0.031, 0.03)])
    case = consolidation() | {"specimen": {"material": "solid", "packing": packing}, "apparatus": {"size": [0.062] * 3}}
    run = run_case(
        case, "contact.model=linear", f"material.solid.stiffness={bed}", "output.history_every=2e-4", status="finished"
    )
    assert run["stress_zz"].max() < 1.05e5
    assert run["stress_zz"][-1] == pytest.approx(1e5, rel=0.01)
    side = run.summary["specimen"]["size"][2]
    assert (0.06 - side) / 2 == pytest.approx(1e5 * side**2 / bed, rel=0.01)
