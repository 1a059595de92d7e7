"""Eulerian bodies against barriers, each other, rigid bodies and grains."""

import math

import numpy as np
import pytest

from tests.support import cases
from tests.support.eulerian import RUBBER, SPRING, ball, block, contact_time, head_on, on_beads, scene, wall


def test_a_bar_rests_on_a_wall_while_a_wave_runs_to_and_fro(run_case):
    errors = []
    for cells in (200, 400, 800):
        bodies = [block([1], 1 / cells, velocity=[0.5]), wall("wall", [-1], [0.6])]
        run = run_case(scene(1, bodies, 2.5, SPRING), "output.history_every=1e-4")
        errors.append(abs(contact_time(run, "block.fx") / 2 - 1))
        assert np.interp(1.2, run["time"], run["wall.fx"]) == pytest.approx(0.5, rel=0.01)
        assert run["block.vx"][-1] == pytest.approx(-0.5, rel=0.03)
    assert 0.03 > errors[0] > errors[1] > errors[2]


@pytest.mark.long
def test_two_balls_rebound_as_hertz_says(run_case):
    coarse, fine = (run_case(head_on(3, cell, 0.05, 9)) for cell in (0.2, 0.1))
    assert fine["b.vx"][-1] / 0.05 > 0.95
    assert abs(fine["a.vx"] + fine["b.vx"]).max() < 1e-3 * 0.05
    assert fine.quality["cell_overlap"] < 0.5
    assert abs(contact_time(fine, "a.fx") - 6.2557) < abs(contact_time(coarse, "a.fx") - 6.2557) < 2


def test_unequal_discs_on_unequal_grids_keep_their_momentum(run_case):
    case = head_on(2, 0.05, 0.1, 10)
    case["body"][1] |= {"resolution": 0.037, "velocity": [0, 0], "position": [1.05, 0.3]}
    run = run_case(case, "material.solid.friction=0.5")
    momentum = sum(run.vectors(f"{name}.v") * run[f"{name}.mass"][0] for name in "ab")
    assert abs(momentum - momentum[0]).max() < 1e-3 * momentum[0, 0]
    assert run["b.vx"][-1] > 0.08
    assert run["a.wz"][-1] == pytest.approx(run["b.wz"][-1], rel=0.1)


def test_discs_survive_meeting_at_six_tenths_of_the_shear_wave_speed_each(run_case):
    run = run_case(head_on(2, 0.05, 0.6, 6))
    assert run["a.volume"].min() < 0.85 * math.pi
    assert run["b.vx"][-1] > 0.3


@pytest.mark.parametrize("degrees", [23, 30])
def test_a_block_rests_below_its_friction_angle_and_slides_above_it(run_case, degrees):
    angle = math.radians(degrees)
    bodies = [block([2, 0.6], 0.1, position=[0, 0.3]), wall("slope", [0, 1], [0, 0])]
    gravity = [0.02 * math.sin(angle), -0.02 * math.cos(angle)]
    run = run_case(scene(2, bodies, 30, RUBBER | {"friction": 0.5, "viscosity": 0.3}, gravity=gravity))
    late = run["time"] > 15
    acceleration = 2 * np.polyfit(run["time"][late], run["block.x"][late], 2)[0]
    assert acceleration == pytest.approx(max(gravity[0] + 0.5 * gravity[1], 0), rel=0.02, abs=1e-7)
    assert np.ptp(run["block.x"][late]) < 1e-5 or degrees > 26.6


def ball_over_block(duration, model, **keys):
    rigid = cases.ball("ball", 0.3, [0.07, 0.02, 0.82], velocity=[0, 0, -0.1], mass=0.3)
    return scene(3, [block([1.4, 1.4, 1], 0.1), rigid], duration, contact={"model": model}, **keys)


@pytest.mark.parametrize("model", ["hertz", "hard"])
def test_a_rigid_ball_and_a_soft_block_exchange_momentum(run_case, model):
    run = run_case(ball_over_block(4, model), "material.solid.friction=0.5")
    momentum = 0.3 * run.vectors("ball.v") + 1.96 * run.vectors("block.v")
    assert abs(momentum - momentum[0]).max() < 0.01 * 0.03
    assert run["ball.vz"][-1] > 0.03


@pytest.mark.parametrize("model", ["hertz", "hard"])
def test_at_rest_the_floor_carries_both_weights(run_case, model):
    case = ball_over_block(25, model, gravity=[0, 0, -0.02])
    case["body"].append(wall("floor", [0, 0, 1], [0, 0, -0.5]))
    run = run_case(case, "material.solid.friction=0.5", "run.drag=1.5")
    assert run["ball.fz"][-1] == pytest.approx(0.3 * 0.02, rel=0.01)
    assert run["floor.fz"][-1] == pytest.approx(-(0.3 + 1.96) * 0.02, rel=0.01)


@pytest.mark.parametrize("model", ["hertz", "hard"])
@pytest.mark.long
def test_stiff_grains_carry_a_soft_block_down_to_the_floor(run_case, model):
    run = run_case(on_beads(25, model), "run.drag=1.5")
    weight = 0.02 * (0.6 + run.summary["grains"] * cases.ball_mass(0.1, 2))
    assert run["floor.fz"][-200:].mean() == pytest.approx(-weight, rel=0.01)
    assert run["block.fz"][-200:].mean() == pytest.approx(0.02 * 0.6, rel=0.01)


@pytest.mark.parametrize(
    "shape",
    [
        {"type": "cone", "radius": 0.3, "height": 0.8},
        {"type": "hull", "points": [[0, 0, 0], [0.3, 0, 0.6], [-0.2, 0.2, 0.6], [-0.2, -0.2, 0.6]]},
        {
            "type": "clump",
            "spheres": [{"position": [0, 0, 0.04], "radius": 0.04}, {"position": [0, 0, 0.3], "radius": 0.2}],
        },
    ],
    ids=["cone", "hull", "clump"],
)
def test_a_point_cannot_slip_between_the_nodes(run_case, shape):
    point = {"name": "point", "material": "solid", "shape": shape, "position": [0.05, 0.05, 0.5], "mass": 0.1}
    run = run_case(scene(3, [block([1.4, 1.4, 1], 0.1), point | {"velocity": [0, 0, -0.05]}], 4), status="finished")
    assert run["point.vz"][-1] > 0.01
    assert run.quality["cell_overlap"] < 0.1


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_block_rests_on_ribs_that_are_thinner_than_a_cell(run_case, dimension):
    def vector(x, across, up):
        return [x, up] if dimension == 2 else [x, across, up]

    shape = {"type": "box", "size": vector(0.02, 3, 0.4)}
    ribs = [
        {"name": name, "material": "solid", "shape": shape, "position": vector(x, 0, -0.5), "motion": "fixed"}
        for name, x in (("left", -0.3), ("right", 0.4))
    ]
    case = scene(dimension, [block(vector(1.2, 1, 0.6), 0.1), *ribs], 20, gravity=vector(0, 0, -0.005))
    run = run_case(case, "material.solid.friction=0.5", "run.drag=2", status="finished")
    up = "xyz"[dimension - 1]
    assert [run[f"{name}.f{up}"][-1] / (-0.72 * 0.005) for name in ("left", "right")] == pytest.approx(
        [4 / 7, 3 / 7], rel=0.02
    )


def test_a_driven_platen_does_the_work_that_a_disc_stores(run_case):
    platen = wall("platen", [0, -1], [0, 1]) | {"velocity": [0, -0.05], "motion": "prescribed"}
    run = run_case(scene(2, [ball("disc", 0.07), platen, wall("floor", [0, 1], [0, -1])], 20))
    assert run["work"][-1] == pytest.approx(0.05 * np.trapezoid(run["platen.fy"], run["time"]), rel=0.01)
    assert run["elastic_energy"][-1] == pytest.approx(run["work"][-1], rel=0.03)


def test_the_state_is_the_same_on_two_threads_and_near_it_without_vectors(run_case, monkeypatch):
    case = head_on(3, 0.125, 0.2, 1) | {"run": {"duration": 1}}
    one, two = (run_case(case, threads=threads, status="finished") for threads in (1, 2))
    assert one.summary["state_hash"] == two.summary["state_hash"]
    flat = head_on(2, 0.11, 0.2, 2)
    vectors = run_case(flat)
    monkeypatch.setenv("RIPRAP_INSTRUCTION_SET", "scalar")
    assert run_case(flat)["a.vx"] == pytest.approx(vectors["a.vx"], abs=1e-4)
