"""True triaxial tests on scanned gravel.

`true-triaxial.toml`: 10,000 grains from 95 scans, dense, at 58.8 kPa, to 10% strain, after He et al. (2023), who used
scans of sand. It has a modulus of 1 GPa. "12 MPa" is the paper's own, at which overlaps reach 20% of a grain, so those
runs are `suspect` and their findings are no soil's. They have 2,000 grains, at an inertial number of 0.001.
The Lade-Duncan curve is I1³/I3 = constant, through the peak at b = 0.
"""

import json

import numpy as np
import pytest

SOURCE = "He et al."
B = [0, 0.15, 0.5, 0.75, 1]
PEAK = "peak_friction_angle_deg"
SOFT = ("material.sand.young_modulus=12 MPa", "specimen.count=2000")


def b_error(run, b, start):
    return abs(run.during("triaxial", "b")[run.during("triaxial", "axial_strain") > start] - b).max()


def stress_gaps(runs):
    """Of the stress from contacts over that on the walls, by run and axis, then by sample."""
    return [
        run.during("triaxial", f"contact_stress_{2 * axis}") / run.during("triaxial", f"stress_{2 * axis}") - 1
        for run in runs
        for axis in "xyz"
    ]


def test_the_controls(reference, compare):
    runs = reference("true-triaxial").members()
    compare.source = "Control"
    reused = sum(run.summary["preparation"]["reused"] for run in runs)
    compare.equals("Runs that reuse the first one's specimen", reused, len(B) - 1)
    compare.equals("Runs that end ok", sum(run.status == "ok" for run in runs), len(B))
    compare.under("Error in the held stresses", max(run.quality["stress_error"] for run in runs), 0.02, "%")
    for start in (0.001, 0.005):
        error = max(b_error(run, b, start) for run, b in zip(runs, B, strict=True))
        compare.under(f"Error in b in any sample past {start:.1%} strain", error, 0.02)
    last = runs[-1]["axial_strain"][-1]
    compare.report("Last axial strain at b = 1, which is under 10% if y gives way first", last, None, "%")
    energy = max(run.quality["energy_error"] for run in runs)
    compare.under("Energy that the ledger lacks, over the work", energy, 0.03, "%")
    mean = max(abs(gaps.mean()) for gaps in stress_gaps(runs))
    compare.under("Stress from contacts against that on the walls, over a whole shear", mean, 0.02, "%")
    inertia = "The two differ by the grains' inertia, which shows in the least stress when the others are 25 times it."
    single = max(abs(gaps).mean() for gaps in stress_gaps(runs[:-1]))
    compare.under("The same in a typical sample, to b = 0.75", single, 0.02, "%", inertia)


def finding(compare, claim, holds, values, digits=1):
    """A finding of the paper's is no bound: it is set beside ours, agreeing or not."""
    ours = ", ".join(f"{value:.{digits}f}".replace("-", "−") for value in values)
    compare.beside(claim, "so", f"{'so' if holds else 'not so'}: {ours}")


@pytest.mark.parametrize("modulus", ["1 GPa", "12 MPa"])
def test_the_findings(reference, compare, modulus):
    sweep = reference("true-triaxial", *(SOFT if modulus == "12 MPa" else ()))
    runs = sweep.members()

    def over_b(name):
        return np.array([run.results[name] for run in runs])

    def rises(values):
        return bool((np.diff(values) > 0).all())

    peaks, dilations = over_b(PEAK), over_b("peak_dilation_angle_deg")
    rotations, coordinations = over_b("final_mean_rotation_deg"), over_b("final_coordination")
    fabric = runs[0].during("triaxial", "fabric_anisotropy")
    first = runs[0].results["initial_coordination"]
    compare.report(f"{modulus}: initial void ratio", runs[0].results["initial_void_ratio"], 0.57)
    finding(compare, f"{modulus}: the peak angle rises with b to 0.75", rises(peaks[:4]), peaks[:4])
    finding(compare, f"{modulus}: it then falls slightly", 0 < peaks[3] - peaks[4] < 5, peaks[3:])
    finding(compare, f"{modulus}: the dilation angle rises with b", rises(dilations), dilations)
    finding(compare, f"{modulus}: the mean rotation rises with b", rises(rotations), rotations)
    finding(
        compare, f"{modulus}: coordination falls in shear, from {first:.1f}", coordinations.max() < first, coordinations
    )
    shape = [fabric[0], fabric.max(), fabric[-1]]
    holds = shape[0] < 0.25 * shape[1] and shape[2] < 0.95 * shape[1]
    finding(compare, f"{modulus}: at b = 0 the fabric's anisotropy starts near zero, peaks and falls", holds, shape, 3)

    compare.source = "Lade-Duncan"
    curve = json.loads((sweep.folder / "sweep.json").read_text())["lade_duncan"][0]
    for b, peak in zip(B[1:], peaks[1:], strict=True):
        compare.report(
            f"{modulus}: peak friction angle at b = {b}",
            peak,
            np.interp(b, curve["b"], curve["friction_angle_deg"]),
            "°",
        )


def test_the_papers_own_settings(reference, compare):
    """Its step of 10 µs and its rate of 10% a second too, on all 10,000 grains."""
    run = reference("true-triaxial-paper", "stage.triaxial.b=0")
    compare.source = "Control"
    compare.equals("`true-triaxial-paper.toml` at b = 0: verdict", run.status, "suspect")
    compare.report("Its peak friction angle", run.results[PEAK], None, "°")
    compare.report("Its mean overlap over d", run.quality["mean_overlap"], None, "%")
    compare.under(
        "Energy that its ledger lacks, over the work",
        run.quality["energy_error"],
        0.03,
        "%",
        "At overlaps of 4 to 20% of a grain, the points of a patch and their refreshes feed a vibration.",
    )
