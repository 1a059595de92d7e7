"""Riprap and Bullet shear the same bed. They are compared by simulated time, at no more penetration."""

import math
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

from bench.bullet import BulletRun, ShearTest, read_bed, run_bullet
from bench.programs import ROOT, BenchError, RiprapRun, run_riprap

SAND = ROOT / "bench" / "sand.toml"
BULLET_STEP = 0.084  # inertial times. At 0.15 the deepest contacts pass 4% of a diameter.
MARGIN = 0.005  # diameters
SETTLING_STEPS = 200
WINDOWS = 10  # that Bullet's samples are averaged over, since our figures are smoothed too
COLLAPSED = 0.005  # mean penetration, in diameters
MOST_SHORTENINGS = 3


@dataclass
class Outcome:
    step: float
    pace: float  # simulated seconds a second
    mean_penetration: float  # both in diameters, at their worst
    max_penetration: float
    remark: str

    def depth_over(self, other: "Outcome") -> float:
        return max(self.mean_penetration / other.mean_penetration, self.max_penetration / other.max_penetration)

    def show(self, name: str) -> None:
        depths = f"penetration {self.mean_penetration:.4%} mean, {self.max_penetration:.3%} largest"
        speed = f"{1e3 * self.pace:7.3f} simulated ms/s  step {1e6 * self.step:.2f} us"
        print(f"  {name:<18}{speed}  {depths}  {self.remark}", flush=True)


def shear_test() -> tuple[ShearTest, float]:
    """The case, on the bed that Riprap has consolidated; and the grains' mean diameter."""
    case = tomllib.loads(SAND.read_text())
    quartz, box, (consolidate, shear) = case["material"]["quartz"], case["apparatus"], case["stage"]
    with tempfile.TemporaryDirectory() as scratch:
        settings = [f'stage=[{{ type = "consolidate", stress = {consolidate["stress"]} }}]', "output.frames=1"]
        diameter = run_riprap(SAND, 1, settings, Path(scratch, "bed")).summary["specimen"]["mean_diameter"]
        grains = read_bed(Path(scratch, "bed", "frames"), box["size"])
    step = BULLET_STEP * diameter * math.sqrt(quartz["density"] / consolidate["stress"])
    return ShearTest(
        grains=grains,
        plan=box["size"],
        split=box["split"],
        gap=box["gap"],
        density=quartz["density"],
        friction=quartz["friction"],
        wall_friction=box["wall_friction"],
        gravity=-case["gravity"][2],
        stress=consolidate["stress"],
        speed=shear["speed"],
        margin=MARGIN * diameter,
        step=step,
        settling_steps=SETTLING_STEPS,
        shearing_steps=round(shear["displacement"] / shear["speed"] / step),
    ), diameter


def bullet_outcome(runs: list[BulletRun], test: ShearTest, diameter: float) -> Outcome:
    run = runs[0]
    mean, largest, ratio = (
        max(float(window.mean()) for window in np.array_split(samples, WINDOWS))
        for samples in (run.mean_penetration, run.max_penetration, run.stress_ratio)
    )
    pace = test.step * test.shearing_steps / median(run.seconds for run in runs)
    remark = f"peak {math.degrees(math.atan(ratio)):.1f} deg, rise {1e3 * (run.rise[-1] - run.rise[0]):.2f} mm"
    return Outcome(test.step, pace, mean / diameter, largest / diameter, remark)


def our_outcome(runs: list[RiprapRun]) -> Outcome:
    summary = runs[0].summary
    stage, quality, results = summary["stages"][-1], summary["quality"], summary["results"]
    pace = stage["duration"] / median(run.seconds for run in runs)
    remark = (
        f"peak {results['peak_friction_angle_deg']:.1f} deg, rise {1e3 * results['final_vertical_displacement']:.2f} mm"
    )
    remark += f", {summary['status']}, state {summary['state_hash']}"
    return Outcome(stage["step"], pace, quality["mean_overlap"], quality["max_overlap"], remark)


def compare_with_bullet(repeats: int) -> None:
    test, diameter = shear_test()
    travel = 1e3 * test.speed * test.step * test.shearing_steps
    print(
        f"  {len(test.grains):,} Voronoi grains at {test.stress / 1e3:.0f} kPa, sheared by {travel:.1f} mm", flush=True
    )
    turns = [(run_bullet(test), run_riprap(SAND)) for _ in range(repeats)]
    peer, ours = bullet_outcome([run for run, _ in turns], test, diameter), our_outcome([run for _, run in turns])
    peer.show(turns[0][0].version)
    ours.show("Riprap")
    if not peer.mean_penetration < COLLAPSED:
        raise BenchError("Bullet's bed has collapsed, so its time means nothing")
    for _ in range(MOST_SHORTENINGS):
        if ours.depth_over(peer) <= 1:
            break
        # Overlap goes as the square of the step.
        step = 0.9 * ours.step / math.sqrt(ours.depth_over(peer))
        print("  Riprap is deeper, so it runs again with a shorter run.step")
        ours = our_outcome([run_riprap(SAND, 1, [f"run.step={step}"]) for _ in range(repeats)])
        ours.show("Riprap")
    if ours.depth_over(peer) > 1:
        raise BenchError("Riprap still penetrates more than Bullet, so there is no ratio")
    print(f"  ratio {ours.pace / peer.pace:.1f}")
