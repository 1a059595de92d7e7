"""Faults that other simulators have had in a single contact. Expected values are closed forms."""

import math

import numpy as np
import pytest

from tests.support.cases import ball, floor, material, scene

R = 1e-3
MODELS = ["hertz", "linear"]


def solid(**keys):
    return material(stiffness=1e5, **keys)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("ratio", [None, 1, 3, 10])
def test_restitution_is_the_same_against_a_wall_and_any_sphere(run_case, model, ratio):
    other = ball("floor", ratio * R, [0, 0, -ratio * R]) if ratio else floor()
    run = run_case(
        scene(solid(restitution=0.5), [ball("a", R, [0, 0, 1.1 * R], velocity=[0, 0, -1]), other], 1e-3, model)
    )
    assert run["a.vz"][-1] - run["floor.vz"][-1] == pytest.approx(0.5, abs=0.002)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("restitution", [0.05, 0.1, 0.3, 0.5, 0.9])
def test_restitution_is_delivered_by_a_force_that_never_pulls(run_case, model, restitution):
    bodies = [ball("a", R, [0, 0, 1.0137 * R], velocity=[0, 0, -1]), floor()]
    run = run_case(scene(solid(restitution=restitution), bodies, 2e-4, model))
    assert run["a.vz"][-1] == pytest.approx(restitution, abs=0.002)
    assert run["a.fz"].min() == 0


def oblique(name, degrees, y=0):
    angle = math.radians(degrees)
    return ball(name, R, [0, y, R], velocity=[math.sin(angle), 0, -math.cos(angle)])


def energy_ratio(run, name):
    return np.sum(run.vectors(f"{name}.v")[-1] ** 2 + 0.4 * R**2 * run.vectors(f"{name}.w")[-1] ** 2)


@pytest.mark.parametrize("model", MODELS)
def test_no_oblique_impact_gains_energy(run_case, model):
    angles = [*range(0, 89, 5), 89]
    bodies = [oblique(f"b{angle}", angle, angle * 3 * R) for angle in angles]
    run = run_case(scene(solid(restitution=1, friction=0.5), [*bodies, floor()], 2e-4, model))
    assert all(run[f"b{angle}.vz"][-1] > 0 for angle in angles)
    # The allowance is leapfrog's own error, which the head-on impact shows.
    assert max(energy_ratio(run, f"b{angle}") for angle in angles) < 1 + 1e-4


@pytest.mark.parametrize("model", MODELS)
def test_a_grazing_impact_slides_throughout(run_case, model):
    run = run_case(scene(solid(restitution=1, friction=0.1), [oblique("a", 76), floor()], 2e-4, model))
    found = (run["a.vx"][-1], R * run["a.wy"][-1], energy_ratio(run, "a"))
    assert found == pytest.approx((0.9219, 0.1210, 0.9143), rel=0.005)


@pytest.mark.parametrize("moduli", [(400e6, 600e6), (600e6, 400e6)])
@pytest.mark.parametrize("wall", [True, False])
def test_walls_and_spheres_combine_materials_alike(run_case, moduli, wall):
    # Hertz: 4/3 E* √R δ^1.5, with E* = 250 MPa. Two spheres of 2 mm have the effective radius of one of 1 mm.
    radius = R if wall else 2 * R
    other = floor(material="other") if wall else ball("b", radius, [0, 0, -radius], material="other", motion="fixed")
    materials = {"solid": material(moduli[0], 0.2), "other": material(moduli[1], 0.2)}
    run = run_case(scene(None, [ball("a", radius, [0, 0, radius - 1e-6]), other], 1e-6, material=materials))
    assert run["a.fz"][0] == pytest.approx(0.010541, rel=1e-4)


def test_a_pair_takes_the_lesser_restitution_unless_it_is_given(run_case):
    materials = {"solid": solid(restitution=0.9), "other": solid(restitution=0.6)}
    case = scene(None, [oblique("a", 0), floor(material="other")], 2e-4, material=materials)
    assert run_case(case)["a.vz"][-1] == pytest.approx(0.6, abs=0.002)
    case["contact"]["pair"] = [{"materials": ["other", "solid"], "restitution": 0.8}]
    assert run_case(case)["a.vz"][-1] == pytest.approx(0.8, abs=0.002)


@pytest.mark.parametrize("model", MODELS)
def test_the_ledger_closes_over_a_sliding_impact(run_case, model):
    run = run_case(scene(solid(restitution=0.5, friction=0.1), [oblique("a", 76), floor()], 2e-4, model))
    lost = run["kinetic_energy"][0] - run["kinetic_energy"][-1]
    # The dashpot takes 1 − e² of the normal motion's energy, and friction the rest.
    damped = 0.75 * math.cos(math.radians(76)) ** 2 * run["kinetic_energy"][0]
    assert run["damping_loss"][-1] + run["friction_loss"][-1] == pytest.approx(lost, rel=0.005)
    assert run["damping_loss"][-1] == pytest.approx(damped, rel=0.02)
