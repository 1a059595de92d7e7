"""Vertical sections along the middle of a shear box: rotations, displacements and force chains."""

import numpy as np
from plotly.colors import sample_colorscale

from riprap.report.cuts import grain_outlines, wall_cuts
from riprap.report.frames import Frame, Indices, frame_paths, read_frame, read_shapes, read_time
from riprap.report.moments import moments
from riprap.report.plot import COLOURS, Figure, axis_layout, figure_layout, rounded
from riprap.report.result import Array, Json, Run
from riprap.report.units import display_unit, show

SHADES = 12
CHAIN_WIDTHS = (0.6, 1.2, 2, 3, 4, 5.5)
MOST_CONTACTS = 4_000
SLAB = 4  # grains thick, for force chains


class Section:
    """The plane that all the pictures of one run share, with their scale and extent."""

    def __init__(self, run: Run, frames: list[Frame]) -> None:
        self.shapes = read_shapes(run.folder / "frames")
        centres = np.concatenate([frame.points[: len(frame.id)][frame.is_grain] for frame in frames])
        self.y = float(np.nanmedian(centres[:, 1]))
        widths = np.array([np.ptp(mesh.vertices, axis=0).mean() for mesh in self.shapes])
        self.size = float(np.mean((widths[frames[0].shape] * frames[0].scale)[frames[0].is_grain]))
        # A few escaped grains must not shrink the rest to a dot.
        low, high = np.nanquantile(centres[:, [0, 2]], [0.002, 0.998], axis=0)
        self.factor, self.unit = display_unit("m", float((high - low).max()))
        self.ranges = self.factor * np.column_stack([low - 1.5 * self.size, high + 1.5 * self.size])

    def paths(self, paths: list[Array], **style: object) -> Json:
        """One trace of separate lines, each an array of x and z."""
        gap = np.full((1, 2), np.nan)
        x, z = self.factor * np.concatenate([gap, *(part for path in paths for part in (path, gap))])[1:].T
        return {"mode": "lines", "hoverinfo": "skip", "x": rounded(x, 5), "y": rounded(z, 5), **style}

    def figure(self, caption: str, frame: Frame, traces: list[Json]) -> Figure:
        x, z = (
            axis_layout(f"<i>{name}</i>", self.unit)
            | {"range": rounded(extent), "constrain": "domain", "showgrid": False, "zeroline": False}
            for name, extent in zip("xz", self.ranges, strict=True)
        )
        walls = self.paths(wall_cuts(frame, self.y), line={"color": "#333", "width": 2})
        return Figure(caption, [*traces, walls], figure_layout(x, z | {"scaleanchor": "x"}, legend=False))


def classes(values: Array, top: float, count: int) -> Indices:
    return np.clip(np.nan_to_num(values / top * count), 0, count - 1).astype(np.int64)


def colour_bar(scale: str, title: str, top: float) -> Json:
    bar = {"title": {"text": title, "side": "right"}, "thickness": 10, "len": 0.85, "outlinewidth": 0}
    colours = sample_colorscale(scale, np.linspace(0, 1, SHADES).tolist())
    stops = [[index / (SHADES - 1), colour] for index, colour in enumerate(colours)]
    marker = {"color": [0], "colorscale": stops, "cmin": 0, "cmax": top, "showscale": True, "colorbar": bar}
    return {"mode": "markers", "x": [None], "y": [None], "marker": marker}


def rotation_field(section: Section, frame: Frame, rotation: Array, when: str) -> Figure:
    grains, outlines = grain_outlines(frame, section.shapes, section.y)
    top = max(float(np.nanmax(rotation[grains], initial=0)), 1e-3)
    shades = classes(rotation[grains], top, SHADES)
    traces = [
        section.paths(
            [outlines[index] for index in np.flatnonzero(shades == shade)],
            fill="toself",
            fillcolor=colour,
            line={"color": "#666", "width": 0.5},
        )
        for shade, colour in enumerate(sample_colorscale("YlOrRd", ((np.arange(SHADES) + 0.5) / SHADES).tolist()))
    ]
    traces.append(colour_bar("YlOrRd", "Rotation (°)", top))
    return section.figure(f"Rotation since shear began, at {when}.", frame, traces)


def displacement_field(section: Section, frame: Frame, displacement: Array, when: str) -> Figure:
    grains, outlines = grain_outlines(frame, section.shapes, section.y)
    moves = np.nan_to_num(displacement[grains][:, [0, 2]])
    usual = float(np.quantile(np.linalg.norm(moves, axis=1), 0.9)) if len(grains) else 0
    magnified = float(f"{0.85 * section.size / usual:.2g}") if usual > 0 else 1
    arrows = []
    for centre, move in zip(frame.points[grains][:, [0, 2]], magnified * moves, strict=True):
        tip, across = centre + move / 2, 0.14 * np.array([-move[1], move[0]])
        arrows.append(np.array([tip - move, tip, tip - 0.3 * move + across, tip, tip - 0.3 * move - across]))
    traces = [
        section.paths(outlines, fill="toself", fillcolor="#f1ede4", line={"color": "#d8d2c4", "width": 0.5}),
        section.paths(arrows, line={"color": COLOURS[0], "width": 1.3}),
    ]
    return section.figure(f"Displacement at {when}. Arrows are {show(magnified)} times the true length.", frame, traces)


def force_chains(section: Section, frame: Frame, top: float, when: str) -> Figure:
    ends = frame.points[frame.contacts]
    near = np.flatnonzero(np.abs(ends[:, :, 1].mean(axis=1) - section.y) < SLAB / 2 * section.size)
    drawn = near[np.argsort(np.nan_to_num(frame.normal_force[near]))[-MOST_CONTACTS:]]
    factor, unit = display_unit("N", top)
    count = len(CHAIN_WIDTHS)
    levels = classes(frame.normal_force[drawn], top, count)
    colours = sample_colorscale("Blues", np.linspace(0.2, 1, count).tolist())
    traces = [
        section.paths(list(ends[drawn[levels == level]][:, :, [0, 2]]), line={"color": colour, "width": width})
        for level, (width, colour) in enumerate(zip(CHAIN_WIDTHS, colours, strict=True))
    ]
    traces.append(colour_bar("Blues", f"Normal force ({unit})", factor * top))
    return section.figure(f"Force chains at {when}, in a slice {SLAB} grains thick.", frame, traces)


def section_figures(run: Run) -> list[Figure]:
    paths = frame_paths(run.folder / "frames")
    chosen = moments(run, np.array([read_time(path) for path in paths]))
    frames = [read_frame(paths[moment.index]) for moment in chosen]
    if not frames or not frames[0].is_grain.any():
        return []
    section, last = Section(run, frames), frames[-1]
    labelled = [(frame, moment.label) for frame, moment in zip(frames, chosen, strict=True)]
    figures = []
    if last.rotation_deg is not None:
        figures.append(rotation_field(section, last, last.rotation_deg, chosen[-1].label))
    for frame, when in labelled[1:] or labelled:
        if frame.displacement is not None:
            figures.append(displacement_field(section, frame, frame.displacement, when))
    forces = np.concatenate([frame.normal_force for frame in frames])
    if (forces > 0).any():
        top = float(np.quantile(forces[forces > 0], 0.99))
        figures += [force_chains(section, frame, top, when) for frame, when in labelled]
    return figures
