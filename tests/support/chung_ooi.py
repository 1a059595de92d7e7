"""The single impacts of Chung and Ooi (2011), for the tests and for the validation page."""

import math

import numpy as np

from tests.support.cases import ball, floor, material, scene

GLASS = material(48e9, 0.2, 2800)
LIMESTONE = material(20e9, 0.25, 2500)
ALUMINA = material(380e9, 0.23, 4000)
ALUMINIUM = material(70e9, 0.33, 2700)
STEEL = material(208e9, 0.3, 7850)
POLYETHYLENE = material(1e9, 0.4, 1400)
COPPER = material(120e9, 0.35, 8900)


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


def oblique_impacts(run_case, solid, degrees):
    """Test 4."""
    motions = [(3.9 * math.sin(angle), 3.9 * math.cos(angle), 0) for angle in np.radians(degrees)]
    case = on_rigid_floor(solid | {"restitution": 0.98, "friction": 0.092}, row_of_balls(2.5e-3, motions), 5e-5)
    return rebounds(run_case(case), len(degrees))


def normalised_impacts(run_case, solid, incidences):
    """Test 5: the contact point's speed along the plane and the spin's R ω, after impacts at Vt. All are over μ Vn."""
    radius, unit = 1e-5, 0.3 * 5
    balls = row_of_balls(radius, [(unit * incidence, 5, 0) for incidence in incidences])
    run = run_case(scene(solid | {"restitution": 1, "friction": 0.3}, [*balls, floor()], 4e-7))
    along, _, spin = rebounds(run, len(incidences))
    return (along - radius * spin) / unit, -radius * spin / unit


def off_by(found, expected):
    return np.abs(np.divide(found, expected) - 1).max()


def off_axis(found, expected, axis):
    return np.abs(found - expected).max() / axis


def curve(shared, name):
    (path,) = (shared / "data" / "curves" / "chung-ooi").glob(f"chung_test_{name}.csv")
    return np.loadtxt(path, delimiter=",").T


# Hertz's overlap, force and duration, for tests 1 and 2.
HERTZ = {
    "1_glass": (274.1e-6, 10697, 40.3e-6),
    "1_limestone": (368.3e-6, 7108, 54.2e-6),
    "2_al": (49.7e-6, 11370, 731.6e-6),
}
OBLIQUE = {"al_oxide": ALUMINA, "al_alloy": ALUMINIUM}
SMALL = {"steel": STEEL, "polyethylene": POLYETHYLENE}
MAWS_LIMIT = 5.8  # of Vt / μ Vn, a little above that of both materials


def elastic_impact(run_case, name):
    """Tests 1 and 2: the run, and its largest overlap."""
    if name == "2_al":
        solid = material(70e9, 0.3, 2699, restitution=1)
        run = run_case(on_rigid_floor(solid, [ball("a", 0.1, [0, 0, 0.1], velocity=[0, 0, -0.2])], 800e-6))
        return run, 0.1 - run["a.z"].min()
    solid = {"1_glass": GLASS, "1_limestone": LIMESTONE}[name]
    bodies = [ball("a", 0.01, [0, 0, 0.01], velocity=[0, 0, -10]), ball("b", 0.01, [0, 0, -0.01], velocity=[0, 0, 10])]
    run = run_case(scene(solid | {"restitution": 1}, bodies, 60e-6))
    return run, 0.02 - (run["a.z"] - run["b.z"]).min()


# Each of these returns its worst error: relative against a closed form, and over the axis against a digitised curve.


def hertz_error(run_case, name):
    run, overlap = elastic_impact(run_case, name)
    return off_by((overlap, run["a.fz"].max(), run["time"][run["a.fz"] > 0][-1]), HERTZ[name])


def force_curve_error(run_case, shared, name):
    run, _ = elastic_impact(run_case, name)
    microseconds, kilonewtons = curve(shared, name)
    force = np.interp(microseconds, 1e6 * run["time"], run["a.fz"] / 1e3)
    return off_axis(force, kilonewtons, math.ceil(kilonewtons.max()))


def rebound_ratio_error(run_case, restitution):
    run = run_case(on_rigid_floor(ALUMINA | {"restitution": restitution}, row_of_balls(2.5e-3, [(0, 3.9, 0)]), 3e-5))
    return off_by(run["b0.vz"][-1] / 3.9, restitution)


def tangential_restitution_error(run_case, shared, name):
    degrees, expected = curve(shared, f"4_*_tng_restitution_{name}")
    along, _, _ = oblique_impacts(run_case, OBLIQUE[name], degrees)
    return off_axis(along / (3.9 * np.sin(np.radians(degrees))), expected, 1)


def rebound_angle_error(run_case, shared, name):
    degrees, expected = curve(shared, "4_*_rebound_angle_both_materials")
    along, away, spin = oblique_impacts(run_case, OBLIQUE[name], degrees)
    return off_axis(np.degrees(np.arctan2(along - 2.5e-3 * spin, away)), expected, 100)


def oblique_spin_error(run_case, shared, name):
    """There is one curve of spin, and it does not name its material."""
    degrees, expected = curve(shared, "4_*_angular_velocity")
    return off_axis(-oblique_impacts(run_case, OBLIQUE[name], degrees)[2], expected, 700)


def normalised_curves_error(run_case, shared, name, *, sliding):
    """Test 5's recoil and spin, on one side of Maw's limit."""
    errors = []
    for which, (quantity, axis) in enumerate([("recoil_angle", 8), ("post_collision_ang_vel", 5)]):
        incidences, expected = curve(shared, f"5_normalized_{quantity}_*_{name}")
        chosen = (incidences > MAWS_LIMIT) == sliding
        found = normalised_impacts(run_case, SMALL[name], incidences[chosen])[which]
        errors.append(off_axis(found, expected[chosen], axis))
    return np.max(errors)


def spinning_sphere_error(run_case, spin, target):
    """Tests 6 and 8. In full sliding Coulomb's law gives ΔVt = μ (1 + e) Vn and Δω = 2.5 ΔVt / R."""
    solid = ALUMINIUM | {"restitution": 0.5, "friction": 0.4}
    case = on_rigid_floor(solid, row_of_balls(0.1, [(0, 0.2, spin)]), 2e-3)
    if target == "large sphere":
        case["body"][-1] = ball("large", 0.5, [0, 0, -0.5], material="heavy")
        case["material"]["heavy"] = solid | {"density": 1000 * 2700}
    (along,), (away,), (left,) = rebounds(run_case(case), 1)
    return off_by((along, away, spin - left), (0.12, 0.1, 3))


def rolling_spheres(run_case, solid, spin):
    """Test 7: their speeds along and away from the contact, and their spins, after the impact."""
    bodies = [
        ball(f"b{i}", 0.1, [0, 0, 0.1 * s], velocity=[0, 0, -0.2 * s], spin=[0, spin * s, 0])
        for i, s in enumerate([1, -1])
    ]
    run = run_case(scene(solid | {"restitution": 0.5, "friction": 0.4}, bodies, 2e-3))
    return rebounds(run, 2)
