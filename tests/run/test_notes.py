"""A run that is sound, but whose figures are not what they seem, says so."""

import numpy as np
import pytest

from tests.support.cases import G, triaxial

BOX = {"apparatus": {"type": "shear-box", "size": [0.025, 0.025]}}


def notes(run):
    return " ".join(run.summary["notes"])


def sheared(displacement):
    case = triaxial(150) | BOX
    return case | {"stage": [case["stage"][0], {"type": "shear", "displacement": displacement}]}


@pytest.mark.parametrize(
    ("short", "long"), [(triaxial(150, 1e-3), triaxial(150, 0.15)), (sheared(1e-5), sheared(4e-3))]
)
def test_a_shear_that_ends_before_its_peak(run_case, short, long):
    assert "still rising" in notes(run_case(short, status="finished"))
    assert "still rising" not in notes(run_case(long, status="finished"))


def test_a_handful_of_grains(run_case):
    assert "under five grains across" in notes(run_case(triaxial(10), status="finished"))
    assert "across" not in notes(run_case(triaxial(150, 1e-3)))


@pytest.mark.parametrize(("density", "noted"), [("2.65", True), ("2650", False), ('"2.65 kg/m^3"', False)])
def test_a_specific_gravity_given_as_a_density(run_case, density, noted):
    assert ('"2.65 g/cm^3"' in notes(run_case(triaxial(30, 1e-3), f"material.solid.density={density}"))) == noted


def test_soil_whose_weight_rivals_the_plates_load(run_case):
    """Between smooth walls the plane bears the plate, and the upper half of the solids."""
    run = run_case(sheared(1e-4) | {"gravity": [0, 0, -G]}, "stage.consolidate.stress=200", status="finished")
    specimen = run.summary["specimen"]
    weight = 2650 * G * specimen["size"][2] / 2 / (1 + specimen["void_ratio"])
    added = run.during("shear", "plane_normal_stress") - run.during("shear", "normal_stress")
    assert np.median(added) == pytest.approx(weight, rel=0.15)
    assert "own weight" in notes(run)
