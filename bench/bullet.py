"""Hands a bed of convex grains to Bullet, and reads what it did. Everything here is in SI."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.programs import PROGRAM, BenchError
from riprap.report.cuts import posed
from riprap.report.frames import Mesh, frame_paths, read_frame, read_shapes
from riprap.report.result import Array

BULLET = PROGRAM.with_name("bench_bullet")
MM, GRAM = 1e3, 1e3  # Bullet's units, in a metre and a kilogram


@dataclass
class ShearTest:
    """A box about the z axis, with its floor at z = 0 and a level plate on the highest grain."""

    grains: list[Mesh]
    plan: tuple[float, float]
    split: float
    gap: float
    density: float
    friction: float
    wall_friction: float
    gravity: float
    stress: float
    speed: float
    margin: float
    step: float
    settling_steps: int
    shearing_steps: int


@dataclass
class BulletRun:
    """The arrays have a value for each step of shear."""

    version: str
    seconds: float
    mean_penetration: Array
    max_penetration: Array
    stress_ratio: Array
    rise: Array  # of the plate, since it was laid on the bed


def read_bed(frames: Path, plan: tuple[float, float]) -> list[Mesh]:
    """The grains of the last frame. Riprap's box has a corner at the origin, and Bullet's has its middle there."""
    frame, shapes = read_frame(frame_paths(frames)[-1]), read_shapes(frames)
    meshes = {grain: shapes[frame.shape[grain]] for grain in np.flatnonzero(frame.is_grain).tolist()}
    middle = np.array([*plan, 0]) / 2
    return [Mesh(posed(frame, grain, mesh) - middle, mesh.triangles) for grain, mesh in meshes.items()]


def mass_properties(mesh: Mesh) -> tuple[float, Array, Array, Array]:
    """Volume, centroid, principal inertia at unit density, and the principal axes as columns."""
    near = mesh.vertices.mean(axis=0)
    corners = (mesh.vertices - near)[mesh.triangles]
    volumes, sums = np.linalg.det(corners) / 6, corners.sum(axis=1)
    volume = float(volumes.sum())
    centre = volumes @ sums / (4 * volume)
    second = (np.einsum("t,tci,tcj->ij", volumes, corners, corners) + (volumes * sums.T) @ sums) / 20
    second -= volume * np.outer(centre, centre)
    inertia, axes = np.linalg.eigh(np.trace(second) * np.eye(3) - second)
    return volume, near + centre, inertia, axes * np.sign(np.linalg.det(axes))


def input_text(test: ShearTest) -> str:
    """In the order in which bullet_shear.cpp reads it."""
    density = test.density * GRAM / MM**3
    rows, volumes = [], []
    for grain in test.grains:
        volume, centre, inertia, axes = mass_properties(Mesh(MM * grain.vertices, grain.triangles))
        corners = (MM * grain.vertices - centre) @ axes
        rows.append([density * volume, *density * inertia, *centre, *axes.ravel(), len(corners), *corners.ravel()])
        volumes.append(volume)
    area = test.plan[0] * test.plan[1]
    height = max(grain.vertices[:, 2].max() for grain in test.grains)
    # The plate is as heavy as a layer of grains. A heavier one would slow the solver's convergence.
    plate_mass = density * area * MM**2 * np.cbrt(np.mean(volumes))
    header = [
        *MM * np.array([*test.plan, height, test.split, test.gap]),
        *(test.friction, test.wall_friction, MM * test.gravity, MM * GRAM * test.stress * area, plate_mass),
        *(MM * test.speed, MM * test.margin, test.step, test.settling_steps, test.shearing_steps, len(rows)),
    ]
    return "".join(" ".join(f"{value:.9g}" for value in row) + "\n" for row in [header, *rows])


def run_bullet(test: ShearTest) -> BulletRun:
    if not BULLET.is_file():
        raise BenchError(f"{BULLET} is not built: it needs Bullet (Debian's libbullet-dev)")
    done = subprocess.run([BULLET], input=input_text(test), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"Bullet did not finish:\n{done.stderr}")
    version, *samples, seconds = done.stdout.splitlines()
    mean, largest, ratio, rise = np.loadtxt(samples, ndmin=2).T
    return BulletRun(f"Bullet {int(version) / 100:.2f}", float(seconds), mean / MM, largest / MM, ratio, rise / MM)
