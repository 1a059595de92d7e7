"""Random cases.

Two hundred valid tests, drawn across shapes, contact models, apparatus and stages, with stresses from 1 kPa to 10 MPa
and grains from 10 µm to 1 m. They have few grains and short strains. A verdict is true if it agrees with the run's own
figures, and a run that is `ok` must also have the stress that it was given, and a void ratio and a strength that a soil
can have.
"""

import math
import random
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tests.support.runs import Run, case_text

COUNT = 200
PATIENCE = 300  # seconds, for one
SHAPES = [
    {"type": "sphere"},
    {"type": "voronoi", "variants": 6},
    {"type": "irregular", "variants": 2},
    {"type": "box", "size": [1, 0.8, 0.7]},
    {"type": "cylinder", "radius": 0.5, "height": 1},
    {"type": "clump", "spheres": [{"position": [x, 0, 0], "radius": 1} for x in (0, 1)]},
]


def draw(seed):
    chance = random.Random(seed)
    size, stress = 10 ** chance.uniform(-5, 0), 10 ** chance.uniform(3, 7)
    model = chance.choice(["hertz", "linear", "hard"])
    apparatus = {"type": chance.choice(["box", "periodic", "cylinder", "membrane", "shear-box"])}
    # From grains that are far too soft for the stress to stiff ones.
    modulus = stress * 10 ** chance.uniform(2.5, 5.5)
    solid = {"density": chance.uniform(1000, 8000), "young_modulus": modulus, "friction": chance.uniform(0.1, 0.9)}
    solid |= {"restitution": chance.uniform(0.1, 0.9), "rolling_friction": chance.choice([0, 0, 0.1])}
    if model == "linear":
        solid["stiffness"] = 0.03 * modulus * size
    specimen = {"material": "solid", "shape": chance.choice(SHAPES), "state": chance.choice(["dense", "loose"])}
    specimen["grading"] = {"sizes": [size, size * chance.uniform(1.1, 2)], "percent_passing": [0, 100]}
    specimen["count"] = chance.randint(150, 200) if apparatus["type"] == "periodic" else chance.randint(50, 110)
    loadings = [{"type": "triaxial", "strain": chance.choice([0.01, -0.005])}]
    if apparatus["type"] in ("box", "periodic"):
        loadings.append({"type": "triaxial", "strain": 0.01, "b": chance.random()})
    if apparatus["type"] in ("box", "periodic", "cylinder"):
        loadings.append({"type": "oedometer", "stress": 1.5 * stress})
        loadings += [] if model == "hard" else [{"type": "triaxial", "strain": 0.005, "drained": False}]
    if apparatus["type"] == "periodic":
        loadings.append({"type": "simple-shear", "strain": 0.01})
    if apparatus["type"] == "shear-box":
        apparatus["size"] = [7 * size, 7 * size]
        loadings = [{"type": "shear", "displacement": 0.05 * size}]
    return {
        "seed": seed,
        "material": {"solid": solid},
        "contact": {"model": model},
        "specimen": specimen,
        "apparatus": apparatus,
        "stage": [{"type": "consolidate", "stress": stress}, chance.choice(loadings)],
        "output": {"frames": 1, "checkpoint_every": 0},
    }


def fault_of(case, run):
    """What is wrong with how a run has ended, if anything."""
    if run.process.returncode not in (0, 1) or not (run.folder / "summary.json").exists():
        return f"exit status {run.process.returncode}: {run.process.stderr}"
    if (run.status == "ok") == bool(run.summary["warnings"]) or (run.status == "failed") != (
        run.process.returncode == 1
    ):
        return "a verdict without its reason"
    figures = [*run.results.values(), *run.quality.values()]
    tables = [
        table.name for table in run.folder.glob("*.csv") if any(word in table.read_text() for word in ("nan", "inf"))
    ]
    if tables or not all(figure is not None and math.isfinite(figure) for figure in figures):
        return f"not a number in {tables or 'the summary'}"
    if run.status != "ok":
        return ""
    if any(run.quality.get(name, 0) > bound for name, bound in run.summary["quality_bounds"].items()):
        return "ok past a bound"
    column = "normal_stress" if "normal_stress" in run.history else "p"
    borne = np.median(run.during("consolidate", column)[-10:]) / case["stage"][0]["stress"]
    angle = run.results.get("peak_friction_angle_deg", 1)
    voids = run.results["initial_void_ratio"]
    if not (abs(borne - 1) < 0.1 and 0.2 < voids < 2 and 0 < angle < 90):
        return f"ok with {borne:.2f} of its stress, a void ratio of {voids:.2f} and {angle:.0f}°"
    return ""


def test_random_cases(program, tmp_path, pytestconfig, compare):
    def attempt(seed):
        case, file, folder = draw(seed), tmp_path / f"{seed}.toml", tmp_path / str(seed)
        file.write_text(case_text(case))
        command = [program, "run", file, "-o", folder, "--threads=1", "--quiet", "--no-report"]
        try:
            run = Run(folder, subprocess.run(command, capture_output=True, text=True, check=False, timeout=PATIENCE))
        except subprocess.TimeoutExpired:
            return "", f"{file}: no end"
        fault = fault_of(case, run)
        return ("", f"{file}: {fault}") if fault else (run.status, "")

    with ThreadPoolExecutor(pytestconfig.getoption("threads")) as pool:
        statuses, faults = zip(*pool.map(attempt, range(1, COUNT + 1)), strict=True)
    print(*filter(None, faults), sep="\n")
    compare.source = "The verdict's promise"
    compare.equals("Runs that crash, hang, write NaN or give an untrue verdict", sum(map(bool, faults)), 0)
    for status in ("ok", "suspect", "failed"):
        compare.beside(f"Runs that end `{status}`", "–", str(Counter(statuses)[status]))
