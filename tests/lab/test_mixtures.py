"""Mixtures, sieve tables and wide gradings."""

import math

import numpy as np
import pytest

from tests.support.cases import material, triaxial
from tests.support.frames import frames_of, grains_of


def grains(run):
    return grains_of(frames_of(run)[-1])


def test_components_have_their_shares_by_mass(run_case):
    rubber = {"name": "rubber", "material": "rubber", "share": "10 %", "grading": {"sizes": ["3 mm"]}}
    case = triaxial(count=200, component=[rubber, {"name": "sand"}]) | {"output": {"frames": 1}}
    case["material"]["rubber"] = material(young_modulus=1e8, density=1100, friction=0.8)
    run = run_case(case)
    sizes = 2 * grains(run)["scale"]
    masses = np.where(sizes < 3.2e-3, 1100, 2650) * sizes**3
    assert masses[sizes < 3.2e-3].sum() / masses.sum() == pytest.approx(0.1, abs=0.003)
    assert run.quality["energy_error"] < 0.01


def test_the_shapes_of_a_list_have_equal_masses(run_case):
    pair = {"type": "clump", "spheres": [{"position": [x, 0, 0], "radius": 1} for x in (0, 1)]}
    case = triaxial(count=90, shape=[{"type": "sphere"}, pair, {"type": "box", "size": [3, 2, 2]}])
    found = grains(run_case(case | {"output": {"frames": 1}}))
    # A sphere's scale is its radius.
    volumes = [np.sum(found["scale"][found["shape"] == shape] ** 3) * (8 if shape == 0 else 1) for shape in range(3)]
    assert np.array(volumes) / sum(volumes) == pytest.approx(1 / 3, abs=0.005)


def test_walls_are_as_stiff_as_the_stiffest_component(run_case):
    # One soft sphere, since the stiff component is too scarce to get a grain.
    case = triaxial(count=1, grading={"sizes": [0.01]}, component=[{"share": 0.99}, {"material": "steel"}])
    case["material"]["steel"] = material(young_modulus=2e11, friction=0.5)
    del case["stage"][1]
    run = run_case(case, status="finished")
    side = run.summary["specimen"]["size"][2]
    modulus = 1 / ((1 - 0.3**2) * (1 / 1e9 + 1 / 2e11))
    assert (0.01 - side) / 2 == pytest.approx((1e5 * side**2 / (4 / 3 * modulus * 0.005**0.5)) ** (2 / 3), rel=0.01)
    assert "has 0 of the 1 grains" in " ".join(run.summary["notes"])


def test_a_sieve_table_gives_the_grading_and_its_fines_are_reported(run_case, tmp_path):
    (tmp_path / "sieves.csv").write_text("Sieve (mm);Retained (g)\n4;0\n3;140,0\n2;60,0\nPan;50,0\n")
    case = triaxial(count=200, grading={"file": tmp_path / "sieves.csv"}) | {"output": {"frames": 1}}
    del case["stage"][1]
    run = run_case(case)
    sizes = 2 * grains(run)["scale"]
    assert np.sum(sizes[sizes <= 3e-3] ** 3) / np.sum(sizes**3) == pytest.approx(0.3, abs=0.01)
    assert any("20% passes the finest sieve" in note for note in run.summary["notes"])


def test_a_wide_grading_packs_densely_and_is_sheared_at_the_pace_of_its_coarse_grains(run_case):
    grading = {"sizes": [1e-3, 2e-2], "percent_passing": [0, 100]}
    run = run_case(triaxial(count=600, strain=0.005, grading=grading) | {"output": {"frames": 1}})
    assert run.results["initial_void_ratio"] < 0.565  # equal spheres, far from any wall
    sizes = 2 * grains(run)["scale"]
    inertial_time = 0.8 * np.sum(sizes**4) / np.sum(sizes**3) * math.sqrt(2650 / 1e5)
    assert -math.log(1 - 0.005) / run.summary["stages"][-1]["duration"] * inertial_time == pytest.approx(1e-3, rel=0.03)
