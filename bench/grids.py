"""Eulerian solids: the fast path against its plain twin, and cost against the number of cells."""

import subprocess
from dataclasses import dataclass
from statistics import median

from bench.programs import LAUNCHER, PROGRAM, BenchError

GRIDS = PROGRAM.with_name("bench_grids")


@dataclass
class GridRun:
    cells: float
    seconds: float  # a step
    peak_bytes: float
    energy: float


def run_grid(shape: str, cell: float, path: str, steps: int) -> GridRun:
    command = [*LAUNCHER, str(GRIDS), shape, str(cell), path, str(steps)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"{GRIDS.name} did not finish:\n{done.stderr}")
    return GridRun(*map(float, done.stderr.split()))


def pace(runs: tuple[GridRun, ...] | list[GridRun]) -> float:
    """In nanoseconds a cell and a step."""
    return 1e9 * median(run.seconds / run.cells for run in runs)


def compare_twins(repeats: int) -> None:
    for cell, steps in ((0.1, 200), (0.04, 40)):
        pairs = [[run_grid("ball", cell, path, steps) for path in ("fast", "plain")] for _ in range(repeats)]
        fast, plain = zip(*pairs, strict=True)
        if abs(fast[0].energy / plain[0].energy - 1) > 1e-6:
            raise BenchError(f"the twins end with different energies: {fast[0].energy} and {plain[0].energy}")
        paces = f"{pace(fast):.0f} against {pace(plain):.0f} ns a cell-step"
        print(f"  {fast[0].cells:9,.0f} cells: {paces}, ratio {pace(plain) / pace(fast):.1f}", flush=True)


def grid_sizes(repeats: int) -> None:
    for shape, cell, steps in (("ball", 0.05, 160), ("ball", 0.025, 80), ("ball", 0.0128, 40), ("rod", 0.04, 80)):
        runs = [run_grid(shape, cell, "fast", steps) for _ in range(repeats)]
        memory = f"{runs[0].peak_bytes / 1e6:4.0f} MB, {runs[0].peak_bytes / runs[0].cells:.0f} bytes a cell"
        print(f"  {shape:<5}{runs[0].cells:10,.0f} cells: {pace(runs):3.0f} ns a cell-step, {memory}", flush=True)
