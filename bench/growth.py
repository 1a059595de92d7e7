"""Reading, preparing and reporting, at a usual size and at ten times that."""

import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from bench.cases import new_folder
from bench.lattice import write_lattice_case
from bench.programs import LAUNCHER, PROGRAM, BenchError
from bench.subdivision import write_stl
from bench.timings import take_turns
from riprap.report.frames import Mesh

Command = list[str | Path]

SPHERES = """
material.glass = {{ density = 2650, young_modulus = 1e9, friction = 0.5 }}
specimen = {{ material = "glass", count = {count}, grading = {{ d50 = "4 mm", uniformity = 1.3 }} }}
stage = [{{ type = "consolidate", stress = 1e5 }}{shear}]
output = {{ frames = {frames}, checkpoint_every = 0 }}
"""
SHEAR = ', { type = "triaxial", strain = 0.01 }'


def cost(command: Command) -> tuple[float, int]:
    """Its seconds and its peak of memory."""
    done = subprocess.run([*LAUNCHER, PROGRAM, *command], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"riprap {command[0]} did not finish:\n{done.stderr}")
    seconds, peak = done.stdout.split()
    return float(seconds), int(peak)


def case_of(text: str) -> Path:
    case = new_folder() / "test.toml"
    case.write_text(text)
    return case


def run(case: Path) -> Command:
    return ["run", case, "-o", case.with_name("result"), "--force", "--quiet", "--no-report", "--threads=1"]


def read_packing(count: int) -> Command:
    return ["check", write_lattice_case(new_folder(), round(count ** (1 / 3))), "--threads=1"]


def read_mesh(triangles: int) -> Command:
    """A ring, since a grid closes on it without poles."""
    side = round((triangles / 2) ** 0.5)
    i, j = np.indices((side, side)).reshape(2, -1)
    around, across = 2 * np.pi * i / side, 2 * np.pi * j / side
    radius = 2 + np.cos(across)
    vertices = np.column_stack([radius * np.cos(around), radius * np.sin(around), np.sin(across)])
    a, b, c, d = ((i + di) % side * side + (j + dj) % side for di, dj in [(0, 0), (1, 0), (1, 1), (0, 1)])
    file = new_folder() / "ring.stl"
    write_stl(file, Mesh(vertices, np.vstack([np.column_stack([a, b, c]), np.column_stack([a, c, d])])))
    return ["shape", file, "--unit=mm"]


def read_curve(rows: int) -> Command:
    case = case_of(SPHERES.format(count=100, shear=SHEAR, frames=0) + 'measured.file = "curve.csv"\n')
    strain = np.linspace(0, 15, rows)
    table = np.column_stack([strain, 300 * strain / (1 + strain)])
    np.savetxt(case.with_name("curve.csv"), table, "%.7g", ",", header="Axial strain (%),q (kPa)", comments="")
    return ["check", case, "--threads=1"]


def prepare(count: int) -> Command:
    return run(case_of(SPHERES.format(count=count, shear="", frames=0)))


def report(count: int, frames: int) -> Command:
    case = case_of(SPHERES.format(count=count, shear=SHEAR, frames=frames))
    cost(run(case))
    return ["report", case.with_name("result")]


JOBS: list[tuple[str, int, Callable[[int], Command]]] = [
    ("Reading a packing of {:,} spheres", 100_000, read_packing),
    ("Reading and measuring a mesh of {:,} triangles", 100_000, read_mesh),
    ("Reading a curve of {:,} rows", 20_000, read_curve),
    ("Preparing {:,} spheres", 3000, prepare),
    ("Reporting on {:,} spheres", 3000, partial(report, frames=10)),
    ("Reporting on {:,} frames", 30, partial(report, 1000)),
]


def growth(repeats: int) -> None:
    for title, size, command in JOBS:
        pair = take_turns(repeats, partial(cost, command(size)), partial(cost, command(10 * size)))
        (seconds, peak), (more_seconds, more_peak) = (
            [median(each) for each in zip(*runs, strict=True)] for runs in pair
        )
        ratios = f"{more_seconds / seconds:.1f} times as long, and {more_peak / peak:.1f} times the memory"
        print(f"  {title.format(size)}: {seconds:.2f} s, {peak / 1e6:.0f} MB. Ten times that: {ratios}", flush=True)
