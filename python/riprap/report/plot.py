"""Draws history columns as Plotly figures, all in one style."""

import html
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from plotly.colors import sample_colorscale

from riprap.report.result import Array, Json, Run
from riprap.report.units import display_unit

# The palette of Okabe and Ito, less its yellow. It survives the common kinds of colour blindness.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
DASHES = ["solid", "dash", "dot", "dashdot"]
FONT = {"family": "Helvetica, Arial, sans-serif", "size": 13, "color": "#1c1c1c"}
POINTS_A_CURVE = 2000


@dataclass
class Figure:
    caption: str
    data: list[Json]
    layout: Json
    extra: Json = field(default_factory=dict)  # for the page's script


@dataclass(frozen=True)
class Axis:
    title: str  # Plotly's markup, so never the user's text
    unit: str  # of the columns
    columns: dict[str, str]  # and their names in the legend
    options: Json = field(default_factory=dict)
    named: bool = False  # whether even a single column needs the legend


def plain(text: str) -> str:
    """The user's text, guarded against being read as Plotly's markup."""
    return html.escape(text, quote=False)


def run_colours(count: int) -> list[str]:
    if count <= len(COLOURS):
        return COLOURS
    return list(sample_colorscale("Viridis", np.linspace(0, 0.9, count).tolist()))


def axis_layout(title: str, unit: str) -> Json:
    return {
        "title": {"text": f"{title} ({unit})" if unit else title, "standoff": 8},
        "showline": True,
        "mirror": True,
        "linecolor": "#444",
        "ticks": "outside",
        "gridcolor": "#ececec",
        "zerolinecolor": "#bbb",
        "exponentformat": "power",
        "automargin": True,
    }


def figure_layout(x: Json, y: Json, *, legend: bool) -> Json:
    return {
        "font": FONT,
        "xaxis": x,
        "yaxis": y,
        "margin": {"l": 64, "r": 30, "t": 24, "b": 48},
        "showlegend": legend,
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "font": {"size": 12}},
    }


def thinned(y: Array) -> NDArray[np.intp]:
    """The rows to draw. A long curve keeps the extremes of each stretch, so that no impact goes missing."""
    if len(y) <= POINTS_A_CURVE:
        return np.arange(len(y))
    rows = [0, len(y) - 1]
    for stretch in np.array_split(np.arange(len(y)), POINTS_A_CURVE // 2):
        rows += [stretch[np.argmin(y[stretch])], stretch[np.argmax(y[stretch])]]
    return np.unique(rows)


def rounded(values: Array, digits: int = 7) -> list[float | None]:
    """JSON has no NaN, and Plotly leaves a gap at a null."""
    return [float(f"{value:.{digits}g}") if np.isfinite(value) else None for value in values]


def curve(run: Run, x: str, y: str, stages: list[str] | None) -> tuple[Array, Array]:
    """Over the whole run, or over some stages with a gap between each and the next."""
    history = run.history
    if x not in history.columns or y not in history.columns:
        return np.empty(0), np.empty(0)
    pieces = (
        [np.arange(len(history.stages))] if stages is None else [np.flatnonzero(history.stages == s) for s in stages]
    )
    xs, ys = [np.empty(0)], [np.empty(0)]
    for piece in pieces:
        rows = piece[thinned(history.columns[y][piece])]
        xs += [history.columns[x][rows], np.array([np.nan])]
        ys += [history.columns[y][rows], np.array([np.nan])]
    return np.concatenate(xs)[:-1], np.concatenate(ys)[:-1]


def largest(arrays: list[Array]) -> float:
    return float(np.nanmax(np.abs(np.concatenate([[0], *arrays]))))


def chart(runs: list[Run], caption: str, x: Axis, y: Axis, *, loading: bool = False) -> Figure | None:
    """Columns against a column, or None if no run has them. Colour tells runs apart, or a single run's columns."""
    (x_column,) = x.columns
    traces: list[Json] = []
    xs, ys = [], []
    for run, colour in zip(runs, run_colours(len(runs)), strict=False):
        for index, (column, name) in enumerate(y.columns.items()):
            x_values, y_values = curve(run, x_column, column, run.loading_stages() if loading else None)
            if not np.isfinite(y_values).any():
                continue
            line = {"color": colour if len(runs) > 1 else COLOURS[index % len(COLOURS)], "width": 1.8}
            if len(runs) > 1:
                name = f"{plain(run.label)}: {name}" if len(y.columns) > 1 or y.named else plain(run.label)
            mode = "lines" if len(y_values) > 1 else "markers"
            traces.append({"mode": mode, "name": name, "line": {**line, "dash": DASHES[index % len(DASHES)]}})
            xs.append(x_values)
            ys.append(y_values)
    if not traces:
        return None
    x_factor, x_unit = display_unit(x.unit, largest(xs))
    y_factor, y_unit = display_unit(y.unit, largest(ys))
    for trace, x_values, y_values in zip(traces, xs, ys, strict=True):
        trace.update(x=rounded(x_factor * x_values), y=rounded(y_factor * y_values))
    x_layout, y_layout = axis_layout(x.title, x_unit) | x.options, axis_layout(y.title, y_unit) | y.options
    legend = len(runs) > 1 or len(y.columns) > 1 or y.named
    return Figure(caption, traces, figure_layout(x_layout, y_layout, legend=legend), {"x_factor": x_factor})
