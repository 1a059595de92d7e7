"""A rod of 21 spheres against beam theory, at its own step and at a quarter of it."""

import math

import numpy as np
import pytest

from tests.support.cases import G, scene
from tests.support.solids import AREA, LINK, RADIUS, damped, first_break, plastic, ramp, rod, sphere_at

LINKS = 20
LENGTH = LINKS * LINK
MOMENT = math.pi * RADIUS**4 / 4
ROOT = sphere_at(0, "root")


@pytest.fixture
def check(run_case):
    def at_both_steps(case, measure, expected, relative):
        usual = run_case(case)
        fine = run_case(case, f"run.step={usual.step / 4}")
        assert fine.step < 0.26 * usual.step
        assert measure(usual) == pytest.approx(expected, rel=relative)
        assert measure(fine) == pytest.approx(measure(usual), rel=0.01)

    return at_both_steps


def test_a_cantilever_deflects_by_pl3_over_3ei(check):
    case = damped(plastic(), [rod(LINKS, clamp=ROOT, load=sphere_at(LINKS, "tip", force=[1, 0, 0]))], 0.1, 220)
    check(case, lambda run: run["rod.tip.ux"][-1], LENGTH**3 / (3e9 * MOMENT), 0.01)


def test_it_twists_by_tl_over_gj(check):
    case = damped(plastic(), [rod(LINKS, clamp=ROOT, load=sphere_at(LINKS, "tip", torque=[0, 0, 1]))], 0.01, 4800)
    check(case, lambda run: run["rod.tip.rz"][-1], LENGTH / (1e9 / 2.6 * 2 * MOMENT), 0.01)


def test_its_first_frequency_is_euler_and_bernoullis(run_case):
    run = run_case(scene(plastic(), [rod(LINKS, clamp=ROOT)], 0.3, gravity=[G, 0, 0]))
    swing = run["rod.x"] - run["rod.x"].max() / 2
    rises = np.flatnonzero((swing[:-1] < 0) & (swing[1:] >= 0))
    period = np.diff(run["time"][rises]).mean()
    # The last sphere's cell reaches half a link past its centre.
    expected = 1.8751**2 * math.sqrt(1e9 * MOMENT / (1000 * AREA)) / (LENGTH + LINK / 2) ** 2
    assert 2 * math.pi / period == pytest.approx(expected, rel=0.01)


def test_a_hinge_forms_at_the_plastic_moment(check):
    hinge = 4 * RADIUS**3 * 2e7 / 3
    tip = sphere_at(LINKS, "tip", force=[ramp(1.3 * hinge / LENGTH, 0.02), 0, 0])
    case = damped(plastic(1e11, yield_stress=2e7), [rod(LINKS, clamp=ROOT, load=tip)], 0.02, 2200)

    def moment_in_the_first_bond(run):
        return (run["rod.root.fx"] * LINK / 2 - run["rod.root.ty"]).max()

    check(case, moment_in_the_first_bond, hinge, 0.06)


def test_it_breaks_in_three_point_bending_at_its_strength(check):
    # It is stiff, since the formula leaves out that a bent span is shorter.
    ends = [sphere_at(link, f"end{link}", force=[ramp(-150, 0.1), 0, 0]) for link in (0, LINKS)]
    middle = sphere_at(LINKS / 2, "middle", force=[ramp(300, 0.1), 0, 0])
    case = damped(plastic(1e11, strength=3e7), [rod(LINKS, load=[*ends, middle])], 0.085, 2000)
    expected = math.pi * RADIUS**3 * 3e7 / (LENGTH - LINK)
    check(case, lambda run: run["rod.middle.fx"][first_break(run, "rod")], expected, 0.02)


@pytest.mark.parametrize(("stiffness", "sag", "pull"), [(3e4, 0.530875, 6.63552), (1e3, 0.543718, 6.46047)])
@pytest.mark.long
def test_a_rope_hangs_in_a_catenary(check, stiffness, sag, pull):
    """Two metres of 1 kg/m over 1.6 m. The first values are those of a rope that does not stretch."""
    ends = [sphere_at(0, "first"), sphere_at(101, "last", displacement=[0, 0, "-0.4 * smoothstep(t)"])]
    rope = rod(101, pivots=1, clamp=ends, load=sphere_at(50, "middle"))
    case = damped(plastic(stiffness / AREA, density=1 / AREA), [rope], 3, 8, gravity=[G, 0, 0])
    check(case, lambda run: [run["rod.middle.ux"][-1], -run["rod.first.fz"][-1]], [sag, pull], 0.01)


def test_two_pivots_leave_the_twist_free(run_case):
    tip = sphere_at(1, "tip", torque=[0, 0, 1e-4])
    run = run_case(scene(plastic(1e6), [rod(1, pivots=2, clamp=ROOT, load=tip)], 0.05))
    assert run["rod.tip.rz"][-1] > 0.1
    assert run["rod.root.tz"] == pytest.approx(0, abs=1e-9)


def test_a_bar_loaded_past_yield_keeps_its_set(run_case):
    """It is stretched to three times its yield strain and brought back, so it is slack at twice that strain."""
    travel = {"times": [0, 0.02, 0.04], "values": [0, 0.003 * LENGTH, 0.0015 * LENGTH]}
    bar = rod(LINKS, clamp=[ROOT, sphere_at(LINKS, "tip", displacement=[0, 0, travel])])
    run = run_case(damped(plastic(yield_stress=1e6), [bar], 0.04, 1000))
    back = run["time"] > 0.021
    assert np.median(run["rod.tip.fz"][(run["time"] > 0.01) & ~back]) == pytest.approx(1e6 * AREA, rel=0.01)
    slack = np.interp(0, run["rod.tip.fz"][back][::-1], run["rod.tip.uz"][back][::-1])
    assert slack == pytest.approx(0.002 * LENGTH, rel=0.01)
    assert run["friction_loss"][-1] == pytest.approx(1e6 * AREA * 0.002 * LENGTH, rel=0.02)


def test_it_breaks_at_its_plastic_strain(run_case):
    bar = rod(1, clamp=[ROOT, sphere_at(1, "tip", displacement=[0, 0, ramp(0.1 * LINK, 0.01)])])
    run = run_case(scene(plastic(yield_stress=1e6, breaking_strain=0.05), [bar], 0.01))
    assert run["rod.tip.uz"][first_break(run, "rod")] == pytest.approx(0.051 * LINK, rel=0.01)


@pytest.mark.parametrize("step", [1e-2, 1e-3, 1e-4])
@pytest.mark.parametrize(("mass", "broken"), [(10, 0), (10.4, 1)])
def test_strength_is_a_force_at_any_step(run_case, step, mass, broken):
    """A joint of 100 N."""
    weight = sphere_at(1, "hook", force=[0, 0, f"{mass * G} * smoothstep(t / 0.2)"])
    case = damped(plastic(1e7, density=1e5, strength=100 / AREA), [rod(1, clamp=ROOT, load=weight)], 0.25, 100)
    assert run_case(case, f"run.step={step}")["rod.broken_bonds"][-1] == broken


def test_a_change_holds_in_its_region_from_its_time(run_case):
    softer = {"min": [-1, -1, -1], "max": [1, 1, LENGTH / 2], "time": 0.01, "young_modulus": 5e8}
    bar = rod(LINKS, clamp=ROOT, load=sphere_at(LINKS, "tip", force=[0, 0, 10]), change=softer)
    run = run_case(damped(plastic(), [bar], 0.02, 6000))
    stretch = 10 * LENGTH / (1e9 * AREA)
    assert np.interp([0.0099, 0.02], run["time"], run["rod.tip.uz"]) == pytest.approx(
        [stretch, 1.5 * stretch], rel=1e-3
    )
