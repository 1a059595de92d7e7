"""Single impacts.

The eight benchmarks of Chung and Ooi (2011), with inputs and digitised curves as other codes quote them. Each row is
the worst error: relative against a closed form, and as a share of the axis against a curve.
"""

import numpy as np
import pytest

from tests.support import chung_ooi
from tests.support.chung_ooi import ALUMINIUM, COPPER, HERTZ, OBLIQUE, SMALL, off_by

SOURCE = "Chung and Ooi"
NAMES = {
    "1_glass": "Test 1, two glass spheres",
    "1_limestone": "Test 1, two limestone spheres",
    "2_al": "Test 2, aluminium on a rigid plane",
    "al_oxide": "Test 4, oblique, alumina",
    "al_alloy": "Test 4, oblique, aluminium",
}
ONE_SPIN_CURVE = (
    "One point misses, at 10°. There is one curve of spin, which names no material, and aluminium meets it."
)
SOFTER_SPRING = (
    "Below Maw's limit these curves are those of about half Mindlin's tangential stiffness, unlike test 4's."
)


@pytest.mark.parametrize("name", HERTZ)
def test_elastic(run_case, shared, compare, name):
    compare.under(f"{NAMES[name]}: force curve", chung_ooi.force_curve_error(run_case, shared, name), 0.03, "%")
    compare.source = "Hertz"
    compare.under(f"{NAMES[name]}: overlap, force and duration", chung_ooi.hertz_error(run_case, name), 0.01, "%")


def test_restitution(run_case, compare):
    errors = [chung_ooi.rebound_ratio_error(run_case, restitution) for restitution in (0.2, 0.4, 0.6, 0.8, 1)]
    compare.under("Test 3: rebound ratio, for e from 0.2 to 1", np.max(errors), 0.01, "%")


@pytest.mark.parametrize("name", OBLIQUE)
def test_oblique(run_case, shared, compare, name):
    for quantity, error, miss in [
        ("tangential restitution", chung_ooi.tangential_restitution_error, ""),
        ("rebound angle", chung_ooi.rebound_angle_error, ""),
        ("spin", chung_ooi.oblique_spin_error, ONE_SPIN_CURVE if name == "al_oxide" else ""),
    ]:
        compare.under(f"{NAMES[name]}: {quantity}", error(run_case, shared, name), 0.03, "%", miss)


@pytest.mark.parametrize("name", SMALL)
def test_sticking_and_sliding(run_case, shared, compare, name):
    for regime, sliding, miss in [("in full sliding", True, ""), ("where it sticks", False, SOFTER_SPRING)]:
        error = chung_ooi.normalised_curves_error(run_case, shared, name, sliding=sliding)
        compare.under(f"Test 5, {name}: recoil and spin {regime}", error, 0.03, "%", miss)


def test_spinning(run_case, compare):
    compare.source = "Coulomb"
    for number, target in [(6, "plane"), (8, "large sphere")]:
        errors = [chung_ooi.spinning_sphere_error(run_case, spin, target) for spin in (5, 8, 20)]
        compare.under(f"Test {number}, spinning on a {target}: speeds and spin", np.max(errors), 0.01, "%")
    compare.source = "Symmetry"
    errors = [
        off_by(chung_ooi.rolling_spheres(run_case, solid, spin)[1:], [[0.1, -0.1], [spin, -spin]])
        for solid in (ALUMINIUM, COPPER)
        for spin in (0.175, 4, 23)
    ]
    compare.under("Test 7, opposite spins: rebound and spins", np.max(errors), 0.01, "%")
