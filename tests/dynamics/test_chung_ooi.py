"""The single impacts of Chung and Ooi (2011): closed forms to 1%, and digitised curves to 3% of their axis."""

import math

import numpy as np
import pytest

from tests.support import chung_ooi
from tests.support.chung_ooi import ALUMINIUM, COPPER, HERTZ, OBLIQUE, POLYETHYLENE, SMALL, STEEL, normalised_impacts


@pytest.mark.parametrize("name", HERTZ)
def test_1_and_2_elastic_impacts_follow_hertz(run_case, name):
    assert chung_ooi.hertz_error(run_case, name) < 0.01


@pytest.mark.parametrize("name", HERTZ)
def test_1_and_2_force_curve(run_case, shared, name):
    assert chung_ooi.force_curve_error(run_case, shared, name) < 0.03


@pytest.mark.parametrize("restitution", [0.2, 0.4, 0.6, 0.8, 1])
def test_3_the_rebound_ratio_is_the_restitution(run_case, restitution):
    assert chung_ooi.rebound_ratio_error(run_case, restitution) < 0.01


@pytest.mark.parametrize("name", OBLIQUE)
def test_4_tangential_restitution_and_rebound_angle(run_case, shared, name):
    assert chung_ooi.tangential_restitution_error(run_case, shared, name) < 0.03
    assert chung_ooi.rebound_angle_error(run_case, shared, name) < 0.03


@pytest.mark.parametrize(
    "name",
    ["al_alloy", pytest.param("al_oxide", marks=pytest.mark.xfail(strict=True, reason="3.5% of the axis off at 10°"))],
)
def test_4_spin(run_case, shared, name):
    assert chung_ooi.oblique_spin_error(run_case, shared, name) < 0.03


@pytest.mark.parametrize("solid", [STEEL, POLYETHYLENE])
def test_5_sliding_lasts_throughout_beyond_maws_limit(run_case, solid):
    # Maw, Barber and Fawcett (1976): that is beyond Vt / μ Vn = 7 − kn / kt, where Coulomb's law gives the answer.
    nu = solid["poisson_ratio"]
    limit = 7 - (2 - nu) / (2 - 2 * nu)
    incidences = np.array([limit - 1.5, limit, 7, 10, 20, 46])
    recoil, spin = normalised_impacts(run_case, solid, incidences)
    # The lever falls short of the radius by half the overlap, whose mean over Hertz's impulse is 0.818 of its peak.
    peak_overlap = (2.5 * math.pi * solid["density"] * 5**2 * (1 - nu**2) / solid["young_modulus"]) ** 0.4
    sliding_spin = -5 * (1 - 0.818 * peak_overlap / 2)
    assert spin[0] > 0.98 * sliding_spin
    assert spin[1:] == pytest.approx(sliding_spin, rel=0.01)
    assert incidences[1:] - (recoil - spin)[1:] == pytest.approx(2, rel=0.01)


@pytest.mark.parametrize("name", SMALL)
def test_5_curves_in_full_sliding(run_case, shared, name):
    # Below Maw's limit the digitised curves are those of about half Mindlin's tangential stiffness, unlike test 4's.
    assert chung_ooi.normalised_curves_error(run_case, shared, name, sliding=True) < 0.03


@pytest.mark.parametrize("spin", [5, 8, 20])
@pytest.mark.parametrize("target", ["plane", "large sphere"])
def test_6_and_8_a_spinning_sphere(run_case, spin, target):
    assert chung_ooi.spinning_sphere_error(run_case, spin, target) < 0.01


@pytest.mark.parametrize("solid", [ALUMINIUM, COPPER])
@pytest.mark.parametrize("spin", [0.175, 4, 23])
def test_7_spheres_that_roll_on_each_other_keep_their_spins(run_case, solid, spin):
    along, away, spins = chung_ooi.rolling_spheres(run_case, solid, spin)
    assert along == pytest.approx([0, 0], abs=1e-6)
    assert away == pytest.approx([0.1, -0.1], rel=0.01)
    assert spins == pytest.approx([spin, -spin], rel=1e-5)
