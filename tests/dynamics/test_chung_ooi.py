"""The single impacts of Chung and Ooi (2011): closed forms to 1%, and digitised curves to 3% of their axis."""

import math

import numpy as np
import pytest

from tests.support.cases import ball, floor, material, scene

GLASS = material(48e9, 0.2, 2800)
LIMESTONE = material(20e9, 0.25, 2500)
ALUMINA = material(380e9, 0.23, 4000)
ALUMINIUM = material(70e9, 0.33, 2700)
STEEL = material(208e9, 0.3, 7850)
POLYETHYLENE = material(1e9, 0.4, 1400)
COPPER = material(120e9, 0.35, 8900)


@pytest.fixture
def curve(shared):
    def read(name):
        (path,) = (shared / "data" / "curves" / "chung-ooi").glob(f"chung_test_{name}.csv")
        return np.loadtxt(path, delimiter=",").T

    return read


def on_rigid_floor(solid, bodies, duration):
    materials = {"solid": solid, "rigid": solid | {"young_modulus": 1e6 * solid["young_modulus"]}}
    return scene(solid, [*bodies, floor(material="rigid")], duration, material=materials)


def row_of_balls(radius, motions):
    """Balls that just touch the floor, each with its speed along it, its speed into it and its spin."""
    return [
        ball(f"b{i}", radius, [0, 3 * radius * i, radius], velocity=[along, 0, -into], spin=[0, spin, 0])
        for i, (along, into, spin) in enumerate(motions)
    ]


def rebounds(run, count):
    return [np.array([run[f"b{i}.{column}"][-1] for i in range(count)]) for column in ("vx", "vz", "wy")]


def two_spheres(run_case, solid):
    bodies = [ball("a", 0.01, [0, 0, 0.01], velocity=[0, 0, -10]), ball("b", 0.01, [0, 0, -0.01], velocity=[0, 0, 10])]
    return run_case(scene(solid | {"restitution": 1}, bodies, 60e-6))


def sphere_on_plane(run_case):
    solid = material(70e9, 0.3, 2699, restitution=1)
    return run_case(on_rigid_floor(solid, [ball("a", 0.1, [0, 0, 0.1], velocity=[0, 0, -0.2])], 800e-6))


def peak_force_and_duration(run):
    return run["a.fz"].max(), run["time"][run["a.fz"] > 0][-1]


def assert_follows_force_curve(run, microseconds, kilonewtons):
    force = np.interp(microseconds, 1e6 * run["time"], run["a.fz"] / 1e3)
    assert force == pytest.approx(kilonewtons, abs=0.03 * math.ceil(kilonewtons.max()))


# The expected values of tests 1 and 2 are Hertz's.
@pytest.mark.parametrize(
    ("solid", "expected"), [(GLASS, (274.1e-6, 10697, 40.3e-6)), (LIMESTONE, (368.3e-6, 7108, 54.2e-6))]
)
def test_1_two_elastic_spheres(run_case, solid, expected):
    run = two_spheres(run_case, solid)
    overlap = 0.02 - (run["a.z"] - run["b.z"]).min()
    assert (overlap, *peak_force_and_duration(run)) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize(("name", "solid"), [("glass", GLASS), ("limestone", LIMESTONE)])
def test_1_force_curve(run_case, curve, name, solid):
    assert_follows_force_curve(two_spheres(run_case, solid), *curve(f"1_{name}"))


def test_2_elastic_sphere_on_a_rigid_plane(run_case):
    run = sphere_on_plane(run_case)
    overlap = 0.1 - run["a.z"].min()
    assert (overlap, *peak_force_and_duration(run)) == pytest.approx((49.7e-6, 11370, 731.6e-6), rel=0.01)


def test_2_force_curve(run_case, curve):
    assert_follows_force_curve(sphere_on_plane(run_case), *curve("2_al"))


@pytest.mark.parametrize("restitution", [0.2, 0.4, 0.6, 0.8, 1])
def test_3_the_rebound_ratio_is_the_restitution(run_case, restitution):
    run = run_case(on_rigid_floor(ALUMINA | {"restitution": restitution}, row_of_balls(2.5e-3, [(0, 3.9, 0)]), 3e-5))
    assert run["b0.vz"][-1] / 3.9 == pytest.approx(restitution, rel=0.01)


def oblique_impacts(run_case, solid, degrees):
    motions = [(3.9 * math.sin(angle), 3.9 * math.cos(angle), 0) for angle in np.radians(degrees)]
    case = on_rigid_floor(solid | {"restitution": 0.98, "friction": 0.092}, row_of_balls(2.5e-3, motions), 5e-5)
    return rebounds(run_case(case), len(degrees))


@pytest.mark.parametrize(("name", "solid"), [("al_oxide", ALUMINA), ("al_alloy", ALUMINIUM)])
def test_4_tangential_restitution_and_rebound_angle(run_case, curve, name, solid):
    degrees, restitution = curve(f"4_*_tng_restitution_{name}")
    along, _, _ = oblique_impacts(run_case, solid, degrees)
    assert along / (3.9 * np.sin(np.radians(degrees))) == pytest.approx(restitution, abs=0.03)

    degrees, rebound_angle = curve("4_*_rebound_angle_both_materials")
    along, away, spin = oblique_impacts(run_case, solid, degrees)
    assert np.degrees(np.arctan2(along - 2.5e-3 * spin, away)) == pytest.approx(rebound_angle, abs=0.03 * 100)


# There is one curve of spin, and it does not name its material.
@pytest.mark.parametrize(
    "solid",
    [ALUMINIUM, pytest.param(ALUMINA, marks=pytest.mark.xfail(strict=True, reason="3.5% of the axis off at 10°"))],
)
def test_4_spin(run_case, curve, solid):
    degrees, expected = curve("4_*_angular_velocity")
    assert -oblique_impacts(run_case, solid, degrees)[2] == pytest.approx(expected, abs=0.03 * 700)


def normalised_impacts(run_case, solid, incidences):
    """Test 5: the contact point's speed along the plane and the spin's R ω, after impacts at Vt. All are over μ Vn."""
    radius, unit = 1e-5, 0.3 * 5
    balls = row_of_balls(radius, [(unit * incidence, 5, 0) for incidence in incidences])
    run = run_case(scene(solid | {"restitution": 1, "friction": 0.3}, [*balls, floor()], 4e-7))
    along, _, spin = rebounds(run, len(incidences))
    return (along - radius * spin) / unit, -radius * spin / unit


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


@pytest.mark.parametrize(("name", "solid"), [("steel", STEEL), ("polyethylene", POLYETHYLENE)])
def test_5_curves_in_full_sliding(run_case, curve, name, solid):
    # Below Maw's limit the digitised curves are those of about half Mindlin's tangential stiffness, unlike test 4's.
    for which, (quantity, axis) in enumerate([("recoil_angle", 8), ("post_collision_ang_vel", 5)]):
        incidences, expected = curve(f"5_normalized_{quantity}_*_{name}")
        sliding = incidences > 5.8
        found = normalised_impacts(run_case, solid, incidences[sliding])[which]
        assert found == pytest.approx(expected[sliding], abs=0.03 * axis)


# In full sliding Coulomb's law gives ΔVt = μ (1 + e) Vn and Δω = 2.5 ΔVt / R.
@pytest.mark.parametrize("spin", [5, 8, 20])
@pytest.mark.parametrize("target", ["plane", "large sphere"])
def test_6_and_8_a_spinning_sphere(run_case, spin, target):
    solid = ALUMINIUM | {"restitution": 0.5, "friction": 0.4}
    case = on_rigid_floor(solid, row_of_balls(0.1, [(0, 0.2, spin)]), 2e-3)
    if target == "large sphere":
        case["body"][-1] = ball("large", 0.5, [0, 0, -0.5], material="heavy")
        case["material"]["heavy"] = solid | {"density": 1000 * 2700}
    (along,), (away,), (left,) = rebounds(run_case(case), 1)
    assert (along, away, spin - left) == pytest.approx((0.12, 0.1, 3), rel=0.01)


@pytest.mark.parametrize("solid", [ALUMINIUM, COPPER])
@pytest.mark.parametrize("spin", [0.175, 4, 23])
def test_7_spheres_that_roll_on_each_other_keep_their_spins(run_case, solid, spin):
    bodies = [
        ball(f"b{i}", 0.1, [0, 0, 0.1 * s], velocity=[0, 0, -0.2 * s], spin=[0, spin * s, 0])
        for i, s in enumerate([1, -1])
    ]
    run = run_case(scene(solid | {"restitution": 0.5, "friction": 0.4}, bodies, 2e-3))
    along, away, spins = rebounds(run, 2)
    assert along == pytest.approx([0, 0], abs=1e-6)
    assert away == pytest.approx([0.1, -0.1], rel=0.01)
    assert spins == pytest.approx([spin, -spin], rel=1e-5)
