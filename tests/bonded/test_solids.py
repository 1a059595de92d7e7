"""Packed solids: their stiffness, their volume, and what breaking does to momentum and energy."""

import math

import numpy as np
import pytest

from tests.support.cases import G, floor, scene
from tests.support.solids import AREA, LINK, between, block, bonded, damped, plastic, rod, sphere_at, struck


@pytest.mark.long
def test_a_packed_cantilever_nears_beam_theory_as_it_is_refined(run_case):
    """By its weight, Timoshenko's beam of length 10 t sinks on average by 3 ρ g L⁴ / (5 E t²), and 1.3% more."""
    errors = []
    for resolution in (0.01, 0.005):
        beam = block([0.24, 0.02, 0.02], resolution, position=[0.08, 0, 0], clamp=between(-1, 0, "root", axis=0))
        run = run_case(damped(plastic(4e8, 0), [beam], 0.03, 640, gravity=[0, 0, -G]))
        expected = 1.013 * 0.6 * 1000 * G * 0.2**4 / (4e8 * 0.02**2) * 0.2 / 0.24
        errors.append(abs((run["solid.z"][0] - run["solid.z"][-1]) / expected - 1))
    assert errors[1] < min(errors[0], 0.1)


@pytest.mark.parametrize("ratio", [0, 0.3, 0.45])
@pytest.mark.long
def test_a_block_has_its_youngs_modulus_and_poissons_ratio(run_case, ratio):
    pulls = [between(-1, -0.05, "low", force=[0, 0, -16]), between(0.05, 1, "high", force=[0, 0, 16])]
    gauges = [between(z - 0.005, z + 0.005, name) for name, z in (("a", -0.025), ("b", 0.025))]
    run = run_case(damped(plastic(1e7, ratio), [block([0.04, 0.04, 0.12], 0.005, load=pulls + gauges)], 0.01, 5000))
    assert (run["solid.b.uz"][-1] - run["solid.a.uz"][-1]) / 0.05 == pytest.approx(1e-3, rel=0.05)
    swelling = run["solid.volume"][-1] - run["solid.volume"][0]
    assert swelling / (1e-3 * 0.04**2 * 0.11) == pytest.approx(1 - 2 * ratio, abs=0.07)


def test_a_soft_ball_keeps_its_volume_when_it_is_squashed(run_case):
    jelly = bonded({"type": "sphere", "radius": 0.05}, 0.014, position=[0, 0, 0.051], velocity=[0, 0, -2])
    case = scene(plastic(3e4, 0.45), [jelly, floor()], 0.25, gravity=[0, 0, -G])
    run = run_case(case, "run.step=0.041667", "output.history_every=1 ms")
    assert run["solid.z"].min() < 0.7 * 0.05
    assert run["solid.volume"] == pytest.approx(4 / 3 * math.pi * 0.05**3, rel=0.1)
    assert run["solid.z"][-1] > 0.05


@pytest.mark.parametrize("overlapping", [False, True])
def test_loose_fragments_at_rest_stay_at_rest(run_case, overlapping):
    cube = block([0.1, 0.1, 0.1], 0.01, overlapping=overlapping, fracture={"count": 100, "strength": 0})
    run = run_case(scene(plastic(1e7), [cube], 0.002), "run.step=1e-4")
    assert run["solid.pieces"][-1] == 100
    assert run["kinetic_energy"].max() < 1e-12
    assert run["solid.volume"] == pytest.approx(1e-3, rel=1e-6)


def test_broken_halves_collide(run_case):
    """Two spheres of 1 kg. One is drawn off, and sent back at 1 m/s."""
    push = {"times": [0, 0.01, 0.03], "values": [100, -100, 0], "interpolation": "step"}
    pair = rod(1, change={"strength": 0}, load=[sphere_at(0, "a"), sphere_at(1, "b", force=[0, 0, push])])
    run = run_case(scene(plastic(1e7, density=1 / (AREA * LINK), restitution=0), [pair], 0.06, "hard"))
    for name in "ab":
        assert np.polyfit(run["time"][-50:], run[f"rod.{name}.uz"][-50:], 1)[0] == pytest.approx(-0.5, rel=0.01)


@pytest.mark.parametrize("overlapping", [False, True])
def test_breaking_keeps_momentum_and_adds_no_energy(run_case, overlapping):
    run = run_case(struck(overlapping=overlapping))
    assert run["solid.pieces"][-1] > 3
    momentum = 0.216 * run.vectors("solid.v") + 0.05 * run.vectors("bullet.v")
    assert momentum == pytest.approx(np.tile([0.4, 0, 0], (len(momentum), 1)), abs=1e-5)
    energy = run["kinetic_energy"] + run["elastic_energy"]
    assert (energy - np.minimum.accumulate(energy)).max() < 0.005 * energy[0]
    assert run.quality["energy_error"] < 0.01


def test_a_free_body_keeps_its_spin_and_its_energy(run_case):
    run = run_case(scene(plastic(1e7), [block([0.04, 0.06, 0.08], 0.01, spin=[0, 0, 20], damping_ratio=0)], 0.2))
    assert run["solid.wz"] == pytest.approx(20, rel=0.01)
    inertia = 0.192 * (0.04**2 + 0.06**2) / 12
    assert run["kinetic_energy"][0] == pytest.approx(inertia * 200, rel=0.01)
    assert run.quality["energy_error"] < 1e-3


def test_the_state_is_the_same_on_any_number_of_threads(run_case):
    assert len({run_case(struck(), threads=threads).summary["state_hash"] for threads in (1, 2, 3)}) == 1


def test_the_scalar_kernel_agrees_with_the_vector_one(run_case, monkeypatch):
    case = scene(
        plastic(1e7), [block([0.04, 0.04, 0.08], 0.01, clamp=between(-1, -0.03, "foot"))], 0.02, gravity=[G, 0, 0]
    )
    fast = run_case(case)
    monkeypatch.setenv("RIPRAP_INSTRUCTION_SET", "scalar")
    plain = run_case(case)
    assert plain.summary["instruction_set"] == "scalar"
    assert plain["solid.x"] == pytest.approx(fast["solid.x"], abs=1e-6 * fast["solid.x"].max())


@pytest.mark.parametrize("model", ["hertz", "hard"])
def test_the_floor_carries_its_weight(run_case, model):
    cube = block([0.04, 0.04, 0.04], 0.01, position=[0, 0, 0.02])
    run = run_case(damped(plastic(1e6), [cube, floor()], 0.2, 100, model=model, gravity=[0, 0, -G]))
    assert run["floor.fz"][-20:].mean() == pytest.approx(-0.064 * G, rel=0.01)


def test_a_ratio_that_cannot_be_delivered_gets_a_note(run_case):
    run = run_case(scene(plastic(1e6, -0.2), [block([0.04, 0.04, 0.04], 0.01)], 0.001))
    assert any("Poisson's ratio of 0 in place of -0.2" in note for note in run.summary["notes"])


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("body.solid.resolution=0", "resolution"),
        ("body.solid.resolution=1e-6", "spheres"),
        ("body.solid.largest_spacing=0.001", "below the resolution"),
        ('body.solid.shape={ type = "plane" }', "Use a box"),
        ("body.solid.clamp={ min = [1, 1, 1] }", "No sphere of 'solid'"),
        ("body.solid.clamp={ min = [1, 1, 1], max = [0, 2, 2] }", "below min"),
        ("body.solid.clamp={ displacement = [1, 0, 0] }", "must start from 0"),
        ("body.solid.change={ time = 1 }", "changes nothing"),
        ("body.solid.fracture={ strength = 1 }", "give count, points or pieces"),
        ("body.solid.fracture={ pieces = true }", "a list of shapes"),
        ("body.solid.model=bondde", "Did you mean bonded?"),
        ("material.solid.breaking_strain=0.1", "Add yield_stress"),
        ('joint=[{ type = "ball", bodies = ["ground", "solid"], at = [0, 0, 0] }]', "this body is bonded"),
    ],
)
def test_bad_input_is_named(run_case, setting, message):
    run = run_case(scene(plastic(), [block([0.04, 0.04, 0.04], 0.01)], 0.001), setting, status=None)
    assert run.process.returncode == 2
    assert message in run.process.stderr
