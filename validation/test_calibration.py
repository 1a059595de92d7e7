"""Calibration.

**A simulated test.** Two drained tests on 2,000 dense spheres stand in for a laboratory's. The search has 21 trials, on
specimens of another seed.

**Karlsruhe fine sand.** The friction and the modulus of 1,000 Voronoi grains in a periodic cell are fitted, in 13
trials, to two drained tests of Wichtmann and Triantafyllidis (2016), as compiled by H. Wang (CC BY 4.0). Four other
tests are then predicted. The grains have the sand's d50 and uniformity, and each specimen has its test's relative
density between the grains' own loose and dense states. A specimen so small scatters by a degree or so. The grains that
fit are so soft that they overlap by about 2%, where soft contact between meshes gains energy, so most of these runs end
`suspect`.

![The simulated curves of the six tests, and their errors](calibration.svg)
"""

import json
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.figure import Figure

from riprap.calibrate.fit import read_fit
from riprap.report.plot import COLOURS
from tests.support.calibrations import write_curves
from tests.support.cases import material, triaxial
from tests.support.clusters import companions  # noqa: F401
from tests.support.runs import case_text

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "calibration.svg"
MISSES = {
    "TMD11": "At 50 kPa the sand peaks 3.5° above TMD8, which is nearly as dense and at 200 kPa. These grains gain 1°."
}
FRICTION, MODULUS = "material.solid.friction", "material.solid.young_modulus"
# By the laboratory's name: the cell pressure in kPa, the relative density, and the strain that takes in its peak.
FITTED = {"TMD17": (100, 0.785, 0.15), "TMD8": (200, 0.517, 0.15)}
PREDICTED = {
    "TMD2": (100, 0.209, 0.2),
    "TMD11": (50, 0.567, 0.15),
    "TMD14": (300, 0.638, 0.15),
    "TMD23": (200, 0.922, 0.15),
}


def calibrate(riprap, folder, case, plan, threads):
    (folder / "case.toml").write_text(case_text(case))
    (folder / "plan.toml").write_text(case_text({"case": "case.toml"} | plan))
    done = riprap("calibrate", "plan.toml", "-o", "result", "--threads", threads, "--resume", cwd=folder)
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "result" / "calibration.json").read_text())


def test_a_simulated_test_is_recovered(riprap, run_case, tmp_path, pytestconfig, compare):
    case = triaxial(2000, 0.04) | {"apparatus": {"type": "periodic"}}
    tests = []
    for stress in ("100kPa", "200kPa"):
        truth = run_case(case, "seed=2", f"{FRICTION}=0.3", f"{MODULUS}=1.5GPa", f"stage.consolidate.stress={stress}")
        write_curves(tmp_path / f"{stress}.csv", truth)
        tests.append({"measured.file": f"{stress}.csv", "stage.consolidate.stress": stress})
    plan = {"parameters": {FRICTION: [0.1, 0.8], MODULUS: ["0.4 GPa", "4 GPa"]}, "test": tests}
    found = calibrate(riprap, tmp_path, case, plan, pytestconfig.getoption("threads"))["parameters"]
    compare.source = "The simulated test"
    compare.near("Friction", found[FRICTION]["value"], 0.3, 0.1)
    compare.near("Modulus", found[MODULUS]["value"], 1.5, 0.1, "GPa")
    compare.equals("Parameters that it calls pinned down", sum(one["pinned"] for one in found.values()), 2)


def draw(results):
    figure = Figure(figsize=(9, 6.4), layout="constrained")
    panels = figure.subplots(2, 2, sharex=True)
    columns = [("friction_angle_deg", 1, "Friction angle", "°"), ("volumetric_strain", 100, "Volumetric strain", "%")]
    for (top, bottom), (column, factor, title, unit) in zip(panels.T, columns, strict=True):
        for (name, (stress, density, strain)), colour in zip((FITTED | PREDICTED).items(), COLOURS, strict=False):
            strains = np.linspace(0, strain, 61)
            curves = read_fit(results / "best" / name).curves(column)
            measured, simulated = (factor * np.interp(strains, *curve) for curve in curves)
            label = f"{name}: {stress} kPa, Dr {density:.0%}, {'fitted' if name in FITTED else 'predicted'}"
            style = {"color": colour, "linestyle": "--" if name in FITTED else "-", "linewidth": 1.3}
            top.plot(100 * strains, simulated, label=label, **style)
            bottom.plot(100 * strains, simulated - measured, **style)
        top.set(ylabel=f"{title}, simulated ({unit})")
        bottom.set(ylabel=f"Simulated less measured ({unit})", xlabel="Axial strain (%)")
        bottom.axhline(0, color="grey", linewidth=0.6)
    for panel in panels[:, 1]:
        panel.invert_yaxis()  # dilation is upward
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "riprap"}):
        figure.savefig(PICTURE, metadata={"Date": None})


def settings_of(tests):
    return [
        {
            "name": name,
            "measured.sample": name,
            "stage.consolidate.stress": f"{stress} kPa",
            "specimen.relative_density": density,
            "stage.triaxial.strain": strain,
        }
        for name, (stress, density, strain) in tests.items()
    ]


def test_karlsruhe_sand_is_predicted(riprap, shared, tmp_path, pytestconfig, compare):
    grains = {
        "shape": {"type": "voronoi", "uniformity": 1, "variants": 100},
        "grading": {"d50": 14e-5, "uniformity": 1.5},
    }
    case = triaxial(1000, 0.15, **grains) | {
        "material": {"solid": material()},
        "apparatus": {"type": "periodic"},
        "measured": {"file": shared / "data" / "lab" / "karlsruhe-fine-sand.csv", "sample": "TMD17"},
    }
    case["stage"][1]["inertial_number"] = 2e-3
    plan = {
        "trials": 13,
        "parameters": {FRICTION: [0.2, 0.7], MODULUS: ["0.15 GPa", "2 GPa"]},
        "test": settings_of(FITTED),
        "prediction": settings_of(PREDICTED),
    }
    record = calibrate(riprap, tmp_path, case, plan, pytestconfig.getoption("threads"))
    draw(tmp_path / "result")

    compare.source = "Karlsruhe"
    for title, path in (("Friction", FRICTION), ("Modulus", MODULUS)):
        found = record["parameters"][path]
        low, high = found["interval"]
        value = f"{found['value']:.2f} {found['unit']}".strip()
        compare.beside(f"{title} of the grains, and what fits as well", "–", f"{value} ({low:.2f} to {high:.2f})")
    for test in record["tests"] + record["predictions"]:
        name, measured = test["name"], test["measured"]["peak_friction_angle_deg"]
        title = f"{name}, {'fitted' if name in FITTED else 'predicted'}"
        peak = test["results"]["peak_friction_angle_deg"]
        compare.between(f"{title}: peak friction angle", peak, measured - 3, measured + 3, "°", MISSES.get(name, ""))
        misfits = f"{test['misfit']['q']:.0%}, {test['misfit']['volumetric_strain']:.0%}; {test['status']}"
        compare.beside(f"{name}: misfit in q and in volume; verdict", "–", misfits)
