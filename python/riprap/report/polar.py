"""Polar plots of the contacts and their forces, from contact_orientations.csv."""

import numpy as np

from riprap.report.moments import moments
from riprap.report.plot import COLOURS, FONT, Figure, rounded
from riprap.report.result import Array, Json, Run, read_history
from riprap.report.units import display_unit

QUANTITIES = [
    ("normal_force", "N", "Mean normal force"),
    ("shear_force", "N", "Mean shear force"),
    ("contacts", "", "Contacts"),
]
LAYOUT = {
    "font": FONT,
    "margin": {"l": 30, "r": 30, "t": 30, "b": 30},
    "legend": {"font": {"size": 12}, "y": 0.5},
    "showlegend": True,
    "polar": {
        "angularaxis": {"dtick": 30, "gridcolor": "#ececec", "linecolor": "#444"},
        "radialaxis": {"rangemode": "tozero", "nticks": 4, "gridcolor": "#ddd", "showline": False, "tickangle": 0},
    },
}


def rose(middles: Array, values: Array) -> tuple[Array, Array]:
    """The outline of a histogram over half a turn. A contact has no front or back, so the other half repeats it."""
    half_bin = 90 / len(middles)
    theta = (np.concatenate([middles, middles + 180])[:, None] + [-half_bin, half_bin]).ravel()
    r = np.tile(np.repeat(values, 2), 2)
    return np.append(theta, theta[0]), np.append(r, r[0])


def polar_figures(run: Run) -> list[Figure]:
    columns = read_history(run.folder / "contact_orientations.csv").columns
    if "angle_deg" not in columns:
        return []
    times = np.unique(columns["time"])
    chosen = moments(run, times)
    figures = []
    for name, unit, title in QUANTITIES if chosen else []:
        factor, shown_unit = display_unit(unit, float(np.nanmax(columns[name], initial=0)))
        traces: list[Json] = []
        for number, moment in enumerate(chosen):
            rows = np.flatnonzero(columns["time"] == times[moment.index])
            # One stage's end and the next one's start share a time.
            rows = rows[np.unique(columns["angle_deg"][rows], return_index=True)[1]]
            theta, r = rose(columns["angle_deg"][rows], factor * columns[name][rows])
            line = {"color": COLOURS[number], "width": 1.5}
            trace = {"type": "scatterpolar", "mode": "lines", "name": moment.label, "line": line}
            traces.append(trace | {"theta": rounded(theta), "r": rounded(r)})
        in_unit = f" ({shown_unit})" if unit else ""
        figures.append(Figure(f"{title}{in_unit} by the direction of the normal, from x toward z.", traces, LAYOUT))
    return figures
