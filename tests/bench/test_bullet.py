"""Bullet is given the grains and the load that the benchmark says it is."""

import itertools

import numpy as np
import pytest

from bench.bullet import BULLET, ShearTest, mass_properties, run_bullet
from riprap.report.frames import Mesh

CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
SQUARES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
TRIANGLES = np.array([triangle for a, b, c, d in SQUARES for triangle in [(a, b, c), (a, c, d)]])


def test_a_turned_block_has_the_inertia_of_the_textbook():
    turn = np.array([[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]])
    volume, centre, inertia, axes = mass_properties(Mesh(CORNERS * [3, 2, 1] @ turn.T + [5, 6, 7], TRIANGLES))
    assert [volume, *centre, *inertia] == pytest.approx([6, 5, 6, 7, 2.5, 5, 6.5])
    assert np.abs(axes.T @ turn) == pytest.approx(np.eye(3), abs=1e-9)
    assert np.linalg.det(axes) == pytest.approx(1)


@pytest.mark.skipif(not BULLET.exists(), reason="it is built by make bench")
def test_one_slab_slides_on_another_at_the_grains_friction():
    slabs = [Mesh(CORNERS * [0.01, 0.01, 0.002] + [0, 0, z], TRIANGLES) for z in (0.001, 0.003)]
    box = {"plan": (0.01, 0.01), "split": 0.002, "gap": 5e-4, "stress": 150e3, "speed": 0.1, "gravity": 0}
    solid = {"density": 2650, "friction": 0.5, "wall_friction": 0, "margin": 1e-5}
    run = run_bullet(ShearTest(slabs, **box, **solid, step=2e-5, settling_steps=100, shearing_steps=500))
    assert run.stress_ratio[250:].mean() == pytest.approx(0.5, rel=0.05)
    assert abs(run.rise[-1]) < 2e-5
