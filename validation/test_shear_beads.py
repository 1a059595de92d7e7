"""Direct shear of steel beads.

`shear-beads.toml`: 2,163 close-packed beads of d = 4 mm under hard contact, after Izadi and Bezuijen (2018). Their
laboratory peaks are 29.5° in the first cycle and 30.7° in the second. A cycle is a shear displacement s of one d.
"""

import json
from functools import partial

import numpy as np
import pytest

SOURCE = "Izadi and Bezuijen"
PEAK = "peak_friction_angle_deg"
DIAMETER = 4e-3
STRESSES = [25e3, 50e3, 100e3, 150e3, 200e3, 300e3, 500e3]
PAST_THE_PEAK = "stage.shear.displacement=0.1 mm"


@pytest.fixture
def beads(reference):
    return partial(reference, "shear-beads")


def stretch(run, column, start, end):
    """s/d and a column, between two values of s/d."""
    travel = run.during("shear", "shear_displacement") / DIAMETER
    chosen = (travel >= start) & (travel <= end)
    return travel[chosen], run.during("shear", column)[chosen]


def crest(run, half_cycle):
    """The greatest rise in a half cycle and where it is, both over d."""
    travel, rise = stretch(run, "vertical_displacement", half_cycle / 2, half_cycle / 2 + 0.5)
    return rise.max() / DIAMETER, travel[rise.argmax()]


def least_ratio(run, near):
    return stretch(run, "stress_ratio", near - 0.1, near + 0.05)[1].min()


def test_first_cycle(beads, compare):
    run = beads()
    compare.between("Peak friction angle", run.results[PEAK], 28.5, 32, "°")
    for half_cycle, name in enumerate(["First", "Second"]):
        rise, place = crest(run, half_cycle)
        compare.between(f"{name} rise, over d", rise, 0.04, 0.06, "%")
        compare.between(f"{name} rise: its s/d", place, half_cycle / 2 + 0.2, half_cycle / 2 + 0.3)
    compare.under("Least T/P near s/d = 0.5", least_ratio(run, 0.5), 0)
    compare.source = "Control"
    compare.equals("Verdict", run.status, "ok")


def test_held_sideways(beads, compare):
    run = beads("apparatus.lateral=fixed", PAST_THE_PEAK)
    compare.between("Upper half held sideways: peak (their simulation has 38.5°)", run.results[PEAK], 36, 41, "°")


def test_envelope(beads, compare):
    sweep = beads(f'sweep={{ "stage.consolidate.stress" = {STRESSES} }}', PAST_THE_PEAK)
    (envelope,) = json.loads((sweep.folder / "sweep.json").read_text())["envelopes"]
    compare.between("Envelope from 25 to 500 kPa: angle", envelope["friction_angle_deg"], 28.5, 32, "°")
    compare.report("Envelope: intercept", envelope["intercept"] / 1e3, None, "kPa")
    compare.source = "Control"
    compare.equals("Envelope: runs that end ok", sum(run.status == "ok" for run in sweep.members()), len(STRESSES))


def test_three_cycles(beads, compare):
    run = beads("stage.shear.displacement=12 mm")
    # Each half cycle lifts the upper half over a row of beads, and lets it down with the shear reversed.
    crests = np.array([crest(run, half_cycle) for half_cycle in range(6)])
    in_place = np.abs(crests[:, 1] - (np.arange(6) / 2 + 0.25)) <= 0.05
    rises = in_place & (crests[:, 0] >= 0.04) & (crests[:, 0] <= 0.06)
    compare.equals("12 mm: rises of 4 to 6% of d, within 0.05 d of their place", int(rises.sum()), 6)
    reversals = sum(int(least_ratio(run, middle) < 0) for middle in (0.5, 1.5, 2.5))
    compare.equals("12 mm: cycles with negative shear at their middle", reversals, 3)
    compare.equals("12 mm: escaped beads", run.quality["escaped"], 0)


def test_soft_contact_agrees(beads, compare):
    soft, hard = beads("contact.model=hertz", PAST_THE_PEAK), beads(PAST_THE_PEAK)
    compare.source = "Hard contact"
    compare.between(
        "Hertz contact at 210 GPa: change of the peak", soft.results[PEAK] - hard.results[PEAK], -1.5, 1.5, "°"
    )
