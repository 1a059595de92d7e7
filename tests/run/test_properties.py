"""For every stepper, on seeded scenes: Newton's laws, and that no result knows the frame or the units."""

import functools
import math
from dataclasses import dataclass, field, replace

import numpy as np
import pytest

from tests.support.mechanisms import INTEGRATORS

SIZE, SPEED, DENSITY, MODULUS, DURATION = 0.1, 1.0, 1000, 2e6, 0.06
# With how far its velocities may stray, over the speed: round-off that impacts have grown, or the solver's tolerance.
STEPPERS = {
    "hertz": 1e-4,
    "linear": 1e-4,
    "hard": 1e-3,
    "jointed": 1e-4,
    **dict.fromkeys(INTEGRATORS, 1e-5),
    "bonded": 1e-3,
    "eulerian": 1e-3,
}
NAMES = ("a", "b", "c")


def turned(axis, angle):
    cross = np.cross(np.eye(3), axis / np.linalg.norm(axis))
    return np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


@dataclass(frozen=True)
class View:
    """Another way to write the same scene. At the same speeds, modulus and density, times scale as lengths do."""

    axis: np.ndarray = field(default_factory=lambda: np.array([0.0, 0, 1]))
    angle: float = 0
    shift: np.ndarray = field(default_factory=lambda: np.zeros(3))
    scale: float = 1
    in_units: bool = False
    backwards: bool = False

    def given(self, value, factor, unit):
        if np.ndim(value) > 0:
            return [self.given(one, factor, unit) for one in value]
        return f"{float(value * factor)!r} {unit}" if self.in_units else float(value)

    def length(self, value):
        return self.given(self.scale * np.array(value), 1e3, "mm")

    def direction(self, vector):
        return turned(self.axis, self.angle) @ vector

    def point(self, vector):
        return self.length(self.direction(vector) + self.shift)


def scene(stepper, seed, view):
    """Two balls strike a third that lies between them, off centre and spinning. A joint ties a lump to that one."""
    random = np.random.default_rng(seed)
    bodies = []
    for name, side in zip(NAMES, (-1, 0, 1), strict=True):
        place = SIZE * (np.array([1.1 * side, 0, 0]) + abs(side) * random.uniform(-0.2, 0.2, 3) * [0, 1, 1])
        velocity = SPEED * abs(side) * (np.array([-side * random.uniform(0.6, 1), 0, 0]) + random.uniform(-0.1, 0.1, 3))
        spin = view.direction(abs(side) * random.uniform(-3, 3, 3)) / view.scale
        bodies.append(
            {
                "name": name,
                "material": "solid",
                "shape": {"type": "sphere", "radius": view.length(SIZE / 2)},
                "position": view.point(place),
                "orientation": {"axis": view.axis.tolist(), "angle": view.angle},
                "velocity": view.given(view.direction(velocity), 6e4, "mm/min"),
                "spin": view.given(spin, 180 / math.pi, "deg/s"),
            }
        )
    solid = {"density": view.given(DENSITY, 1e-3, "g/cm^3"), "friction": 0.3, "restitution": 0.6}
    solid["young_modulus"] = view.given(MODULUS, 1e-6, "MPa")
    case = {"contact": {"model": "hertz"}, "run": {"duration": view.given(view.scale * DURATION, 1e3, "ms")}}
    if stepper == "linear":
        solid["stiffness"] = view.given(view.scale * 3e4, 1e-3, "kN/m")
    if stepper in ("linear", "hard"):
        case["contact"]["model"] = stepper
    if stepper in INTEGRATORS:
        case["contact"]["model"], case["run"]["integrator"] = "hard", stepper
    if stepper in ("jointed", *INTEGRATORS):
        bodies.append(bodies[1] | {"name": "lump", "position": view.point([0, 0, 2 * SIZE])})
        axis = view.direction([1, 1, 0]).tolist()
        case["joint"] = [
            {"name": "j", "type": "hinge", "bodies": ["b", "lump"], "at": view.point([0, 0, SIZE]), "axis": axis}
        ]
    if stepper in ("bonded", "eulerian"):
        bodies[1] |= {"model": stepper, "resolution": view.length(SIZE / (3 if stepper == "bonded" else 8))}
    if stepper == "bonded":
        bodies[1]["shape"] = {"type": "box", "size": view.length([SIZE, 2 * SIZE / 3, 4 * SIZE / 3])}
    bodies = bodies[::-1] if view.backwards else bodies
    return case | {"material": {"solid": solid}, "body": bodies, "output": {"frames": 0}}


@pytest.fixture(scope="module")
def usual(run_case):
    return functools.cache(lambda stepper, seed: run_case(scene(stepper, seed, View()), status="finished"))


def final_velocities(run):
    return np.array([run.vectors(f"{name}.v")[-1] for name in NAMES])


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("stepper", STEPPERS)
def test_momentum_is_kept_and_energy_is_never_gained(usual, stepper, seed):
    run = usual(stepper, seed)
    ball = math.pi / 6 * SIZE**3 * DENSITY
    masses = {name: ball for name in (*NAMES, "lump") if f"{name}.vx" in run.history}
    if stepper == "bonded":
        masses["b"] = 8 / 9 * SIZE**3 * DENSITY
    if stepper == "eulerian":
        masses["b"] = run.summary["grids"]["b"]["mass"]
    momentum = sum(mass * run.vectors(f"{name}.v") for name, mass in masses.items())
    # A grid keeps it only to its truncation error.
    assert np.abs(momentum[-1] - momentum[0]).max() < (1e-2 if stepper == "eulerian" else 1e-5) * ball * SPEED
    energy = run["kinetic_energy"] + run["elastic_energy"]
    assert energy.max() < (1 + 1e-3) * energy[0]
    assert energy[-1] < 0.95 * energy[0]


def views(stepper):
    random = np.random.default_rng(3)
    shift, axis, angle = random.uniform(-30, 30, 3), random.normal(size=3), random.uniform(1, 3)
    # A grid is fixed in space, so only its own symmetries leave a result as it is.
    if stepper == "eulerian":
        shift, axis, angle = np.round(shift / SIZE) * SIZE, np.ones(3), 2 * math.pi / 3
    view = View()
    return {
        "translation": replace(view, shift=shift),
        "rotation": replace(view, axis=axis, angle=angle),
        "smaller": replace(view, scale=1e-4),
        "larger": replace(view, scale=30),
        "units": replace(view, in_units=True),
        "renumbering": replace(view, backwards=True),
    }


@pytest.mark.parametrize("change", views(""))
@pytest.mark.parametrize("stepper", STEPPERS)
def test_the_outcome_does_not_depend_on_how_the_scene_is_written(run_case, usual, stepper, change):
    view = views(stepper)[change]
    run = run_case(scene(stepper, 1, view), status=usual(stepper, 1).status)
    expected = [view.direction(velocity) for velocity in final_velocities(usual(stepper, 1))]
    assert np.abs(final_velocities(run) - expected).max() < STEPPERS[stepper] * SPEED
