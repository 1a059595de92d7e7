"""Times Riprap and its peers on the same work. Only ratios taken in one run mean anything, so the two take turns."""

import argparse
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.cases import LID, PERIODIC, SCANS
from bench.chrono import compare_sand, compare_scans, lacks_chrono
from bench.drained import compare_drained
from bench.flow import compare_flows
from bench.grids import compare_twins, grid_sizes
from bench.growth import growth
from bench.hard_contact import compare_with_bullet
from bench.lid import compare_lids
from bench.mechanisms import chain_lengths, compare_chains, compare_four_bars
from bench.processor import compare_threads, compare_vectors, lacks_vectors
from bench.programs import ROOT, BenchError
from bench.ranks import compare_ranks
from bench.scans import compare_triangles, large_sphere_ratio, sphere_ratio
from bench.sizes import memory, scaling
from bench.solids import compare_networks, decomposition, paper_scenes
from bench.undrained import compare_undrained


@dataclass
class Row:
    title: str
    measure: Callable[[int], None]
    repeats: int  # that its median is taken over
    cases: Sequence[Path] = ()
    lacks: Callable[[], str | None] = lambda: None  # names what else it needs, if that is not here

    def wants(self) -> list[str]:
        missing = [str(case) for case in self.cases if not case.is_file()]
        return [*missing, other] if (other := self.lacks()) else missing


def layouts(_repeats: int) -> None:
    subprocess.run([ROOT / "build" / "bench_layouts"], check=True)


ROWS = {
    "spheres": Row("Jammed spheres under a lid, one thread each", compare_lids, 5, [LID]),
    "million": Row("A million spheres in undrained shear, one thread each", compare_undrained, 3, [PERIODIC]),
    "flow": Row("A column of spheres collapses, one thread each", compare_flows, 3, [PERIODIC]),
    "periodic": Row("A periodic triaxial test from file to curve, one thread each", compare_drained, 3, [PERIODIC]),
    "scans": Row("The shear stage on 1,000 scanned grains, one thread each", sphere_ratio, 3, [LID, SCANS]),
    "scans-large": Row(
        "The shear stage on 10,000 scanned grains, one thread each", large_sphere_ratio, 1, [LID, SCANS]
    ),
    "triangles": Row("Scans with 16 times the triangles, on one thread", compare_triangles, 1, [SCANS]),
    "bullet": Row("Angular sand in direct shear under hard contact, one thread each", compare_with_bullet, 1),
    "chrono-sand": Row("Angular sand under soft contact, one thread each", compare_sand, 3, [SCANS], lacks_chrono),
    "chrono-scans": Row("Scans under soft contact, one thread each", compare_scans, 1, [SCANS], lacks_chrono),
    "links": Row("A chain's cost against its length", chain_lengths, 3),
    "four-bar": Row("The double four-bar at equal error, one thread each", compare_four_bars, 15),
    "chain": Row("A falling chain of 100 links at equal error, one thread each", compare_chains, 15),
    "solids": Row("Bonded scenes of the sizes of Budsberg et al., on two threads", paper_scenes, 1),
    "pivots": Row("One network of bonds, and of Bullet's joints, one thread each", compare_networks, 5),
    "packing": Row("A mesh into bonded spheres, on all threads", decomposition, 3),
    "twins": Row("An Eulerian ball on the fast path and on its plain twin, one thread each", compare_twins, 3),
    "cells": Row("An Eulerian body's cost against its size, on one thread", grid_sizes, 1),
    "threads": Row("Two threads against one", compare_threads, 3, [LID, SCANS]),
    "ranks": Row("Two ranks against one, and against LAMMPS on two", compare_ranks, 5, [PERIODIC]),
    "avx2": Row("AVX2 against AVX-512, on one thread", compare_vectors, 3, [LID, SCANS], lacks_vectors),
    "scaling": Row("Ten times the spheres in undrained shear, on one thread", scaling, 3, [PERIODIC]),
    "growth": Row("Reading, preparing and reporting at ten times the size", growth, 1),
    "memory": Row("Resident memory for each grain, without frames or checkpoints", memory, 1, [SCANS]),
    "layouts": Row("The contact law under three layouts of memory", layouts, 1),
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of {', '.join(ROWS)} (default: all)")
    parser.add_argument("--repeats", type=int, help="runs to take the median of")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row {', '.join(sorted(unknown))}: choose from {', '.join(ROWS)}")
    if arguments.repeats is not None and arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    for name in arguments.rows or ROWS:
        row = ROWS[name]
        if missing := row.wants():
            print(f"{name}: skipped, for want of {' and '.join(missing)}")
            continue
        print(f"{name}: {row.title}", flush=True)
        try:
            row.measure(arguments.repeats or row.repeats)
        except (BenchError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
