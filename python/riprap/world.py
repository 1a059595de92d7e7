"""A run that moves only when it is told to. All is in SI, and along the world's axes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from riprap.case import Case, warn_of
from riprap.engine import native
from riprap.errors import InputError
from riprap.progress import Watcher, relay_to
from riprap.result import AnyPath, Result

Array = NDArray[np.float64]
Vector = Sequence[float] | Array


@dataclass(frozen=True, eq=False)
class Bodies:
    """A row for each body, which it keeps for good. An apparatus's walls are among them."""

    name: list[str]  # a grain has none
    grain: NDArray[np.bool_]
    mass: Array
    size: Array  # the diameter of the sphere of equal volume
    position: Array  # of the centre of mass
    orientation: Array  # w, x, y, z
    velocity: Array
    spin: Array
    force: Array  # of all its contacts
    torque: Array

    def __len__(self) -> int:
        return len(self.name)


@dataclass(frozen=True, eq=False)
class Body:
    """One row of Bodies."""

    name: str
    grain: bool
    mass: float
    size: float
    position: Array
    orientation: Array
    velocity: Array
    spin: Array
    force: Array
    torque: Array


@dataclass(frozen=True, eq=False)
class Contacts:
    """A row for each point at which two bodies press on each other."""

    first: NDArray[np.int64]  # a row of the bodies
    second: NDArray[np.int64]
    position: Array
    normal: Array  # from the first to the second
    branch: Array  # from the first's position to the second's, also across a periodic face
    overlap: Array
    normal_force: Array
    force: Array  # on the second, with friction and without the dashpots

    def __len__(self) -> int:
        return len(self.first)


@dataclass(frozen=True, kw_only=True)
class Control:
    """What a cell's walls do. Along x, y and z they hold a stress if one is given, or else keep a true strain rate.

    Compression is positive. Shear is in the x-z plane, in a periodic cell.
    """

    stress: Sequence[float | None] | Array = (None, None, None)
    strain_rate: Vector = (0, 0, 0)
    shear_stress: float | None = None
    shear_rate: float = 0


def three(values: Any, name: str) -> list[Any]:
    try:
        x, y, z = (None if value is None and name == "stress" else float(value) for value in values)
    except (TypeError, ValueError):
        raise InputError(f"{name} takes three numbers in SI, along x, y and z, and not {values!r}.") from None
    return [x, y, z]


class World:
    """However its steps are divided, they are those of `Case.run`, to the last bit.

    A step that fails raises RunError, and ends the world. Ctrl-C and a callback's exception leave it fit to go on.
    """

    def __init__(
        self,
        case: Case,
        folder: AnyPath | None = None,
        *,
        threads: int = 0,
        force: bool = False,
        progress: Watcher | None = None,
    ) -> None:
        """Prepares the specimen, and stops before the first step. Without a folder its results are temporary."""
        self._relay = relay_to(progress)  # which the native world only borrows
        self._native = native.World(case._native.copy(), folder, threads, force, self._relay)

    def step(self, count: int = 1) -> bool:
        """Takes steps of the case's stages. Returns False once those are over."""
        return self._native.step(count)

    def advance(self, duration: float = math.inf) -> bool:
        """The same, until so much more time has passed. By default to the end of the case."""
        return self._native.advance(duration)

    def steer(
        self, steering: Callable[[dict[str, float]], Control | None], *, name: str = "steered", every: int = 10
    ) -> None:
        """Runs what is left of the case, and then one more stage.

        `steering` is given the readings `every` so many steps. It returns a Control, or None to end the stage.
        """

        def ask(readings: dict[str, float]) -> native.Control | None:
            control = steering(readings)
            if control is None:
                return None
            if not isinstance(control, Control):
                raise TypeError(f"A steering returns a riprap.Control, or None to end its stage, and not {control!r}.")
            stress, rate = three(control.stress, "stress"), three(control.strain_rate, "strain_rate")
            return native.Control(stress, rate, control.shear_stress, control.shear_rate)

        self._native.steer(ask, name, every)

    def drive(self, body: str, velocity: Vector, spin: Vector = (0, 0, 0)) -> None:
        """Changes the motion of a body that the case has as "prescribed"."""
        self._native.drive(body, three(velocity, "velocity"), three(spin, "spin"))

    def finish(self) -> Result:
        """Runs what is left of the case, judges the run, and completes its results. That ends the world."""
        outcome = self._native.finish()
        warn_of([outcome])
        result = Result(outcome.folder)
        result._keeper = self._native
        return result

    @property
    def time(self) -> float:
        return self._native.time()

    @property
    def inertial_time(self) -> float:
        """Of a specimen at its confining stress. A strain rate times this is an inertial number."""
        return self._native.inertial_time()

    def readings(self) -> dict[str, float]:
        """The time and what the apparatus reads, named as in the history. Strains count from the stage's start."""
        return self._native.readings()

    def bodies(self) -> Bodies:
        return Bodies(**self._native.bodies())

    def body(self, name: str) -> Body:
        """One of the case's rigid bodies. Its cost does not grow with the number of grains."""
        row = {key: column[0] for key, column in self._native.body(name).items()}
        return Body(**{key: value.item() if isinstance(value, np.generic) else value for key, value in row.items()})

    def contacts(self) -> Contacts:
        return Contacts(**self._native.contacts())
