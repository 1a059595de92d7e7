"""The benchmark gives the two programs the work that it says it does."""

import math
import shutil

import numpy as np
import pytest

from bench.lattice import write_lattice_case
from bench.programs import LidTest, run_lammps


def test_each_sphere_of_the_lattice_touches_its_six_neighbours(tmp_path):
    write_lattice_case(tmp_path, 5)
    spheres = np.loadtxt(tmp_path / "lattice.csv", delimiter=",", skiprows=1)
    distances = np.linalg.norm(spheres[:, None, :3] - spheres[:, :3], axis=2)
    touching = np.triu(distances < spheres[:, None, 3] + spheres[:, 3], 1)
    assert touching.sum() == 3 * 5 * 5 * 4


@pytest.mark.skipif(not shutil.which("lmp"), reason="LAMMPS is installed by make bench")
def test_lammps_is_set_up_to_give_the_force_of_hertz(tmp_path):
    radius, overlap, young, poisson = 2e-3, 1e-5, 1e9, 0.3
    (tmp_path / "one.csv").write_text(f"x,y,z,r\n0.01,0.01,{radius - overlap},{radius}\n")
    size = (0.02, 0.02, 2 * (radius - overlap))
    run = run_lammps(LidTest(tmp_path / "one.csv", size, -1e-3, 1e-6, 1000, 0.5, 2650, young, poisson))
    # The lid comes down by 1 µm, half of it at each contact.
    hertz = [4 / 3 * young / (2 - 2 * poisson**2) * math.sqrt(radius) * depth**1.5 for depth in (1e-5, 1.05e-5)]
    assert run.lid_forces == pytest.approx(hertz, rel=0.005)
    assert (run.grains, run.steps) == (1, 1000)
