"""The few moments of a shear test that its pictures show."""

from dataclasses import dataclass

import numpy as np

from riprap.report.result import Array, Run
from riprap.report.units import show


@dataclass
class Moment:
    index: int
    label: str


def moments(run: Run, times: Array) -> list[Moment]:
    """Of the recorded times, those nearest to the start, the peak, the middle and the end of the last shear."""
    stages = run.loading_stages()
    if not stages or not len(times) or "shear_displacement" not in run.history.columns:
        return []
    rows = run.history.stages == stages[-1]
    clock, travel = run.history.columns["time"][rows], run.history.columns["shear_displacement"][rows]
    wanted = [clock[0], clock[[0, -1]].mean(), clock[-1]]
    if (peak := run.section("results").get("peak_shear_displacement")) is not None:
        wanted.append(clock[np.argmin(np.abs(travel - peak))])
    # What came before the stage shows another state, however near in time.
    within = np.flatnonzero(times >= clock[0] - 1e-9 * clock[-1])
    chosen = sorted({int(within[np.argmin(np.abs(times[within] - time))]) for time in wanted if len(within)})
    places = np.interp(times[chosen], clock, travel).tolist()
    return [Moment(index, f"s = {show(s, 'm') if s else 0}") for index, s in zip(chosen, places, strict=True)]
