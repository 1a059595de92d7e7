"""The report of a direct shear test, from files with known values."""

import json

import h5py
import numpy as np

from tests.support.reports import Report

HISTORY = """time,stage,shear_displacement,vertical_displacement,stress_ratio,friction_angle_deg,lateral_displacement
0,consolidate,0,0,0,0,0
1,shear,0,0,0,0,0
2,shear,0.001,0.0001,0.5,26.6,0
3,shear,0.002,0.0002,-0.1,-5.7,0
"""
OCTAHEDRON = np.vstack([np.eye(3), -np.eye(3)])
FACES = [[x, y, z] for x in (0, 3) for y in (1, 4) for z in (2, 5)]


def write_run(folder, **results):
    folder.mkdir(exist_ok=True)
    (folder / "summary.json").write_text(json.dumps({"status": "ok", "results": results}))
    (folder / "history.csv").write_text(HISTORY)


def write_datasets(path, datasets):
    with h5py.File(path, "w") as file:
        for name, values in datasets.items():
            file[f"VTKHDF/{name}"] = values


def write_frames(folder):
    """Three octahedra of 1 mm radius: one on top of another, and one far behind them. The lowest moves and turns."""
    folder.mkdir()
    shapes = {"Points": OCTAHEDRON, "NumberOfPoints": [6]}
    write_datasets(
        folder / "shapes.h5",
        shapes | {"Polygons/Connectivity": np.ravel(FACES), "Polygons/NumberOfConnectivityIds": [24]},
    )
    for time in range(4):
        shift = 1e-3 * max(0, time - 1)
        datasets = {
            "FieldData/time": [time],
            "Points": [[shift, 0, 1e-3], [0, 0, 3e-3], [0, 0.05, 1e-3]],
            "Vertices/NumberOfCells": [3],
            "Lines/Connectivity": [0, 1, 1, 2],
            "Polygons/Connectivity": np.zeros(0, dtype=int),
            "CellData/part": [0, 0, 0, 2, 2],
            "CellData/normal_force": [0, 0, 0, 2.0, 1.0],
            "PointData/id": [0, 1, 2],
            "PointData/shape": [0, 0, 0],
            "PointData/scale": [1e-3] * 3,
            "PointData/orientation": [[1.0, 0, 0, 0]] * 3,
            "PointData/displacement": [[shift, 0, 0], [0, 0, 0], [0, 0, 0]],
            "PointData/rotation_deg": [1e4 * shift, 0, 90],
        }
        write_datasets(folder / f"{time}.vtkhdf", datasets)
    (folder / "frames.vtkhdf.series").write_text(json.dumps({"files": [{"name": f"{t}.vtkhdf"} for t in range(4)]}))


def points(trace):
    return [(x, y) for x, y in zip(trace["x"], trace["y"], strict=True) if x is not None]


def test_the_curves_are_against_the_displacement(tmp_path):
    write_run(tmp_path, peak_friction_angle_deg=26.0, peak_shear_displacement=1e-3)
    report = Report(tmp_path)
    assert points(report.figure("Shear force over")["data"][0]) == [(0, 0), (1, 0.5), (2, -0.1)]
    assert points(report.figure("Dilation")["data"][0]) == [(0, 0), (1, 100), (2, 200)]
    assert points(report.figure("Friction angle")["data"][1]) == [(1, 26)]
    assert "Displacement at the peak 1 mm" in report.text
    assert "Sideways" not in report.text


def test_the_envelope_is_the_programs_line_and_not_a_new_fit(tmp_path):
    runs = [{"folder": f"at-{kpa}", "values": {"stage.consolidate.stress": 1e3 * kpa}} for kpa in (200, 100)]
    for run, kpa in zip(runs, (200, 100), strict=True):
        write_run(
            tmp_path / run["folder"],
            normal_stress=1e3 * kpa,
            peak_shear_stress=500 * kpa,
            final_band_rotation_deg=kpa / 10,
        )
    envelope = {"runs": ["at-200", "at-100"], "friction_angle_deg": 45, "intercept": 2e3}
    (tmp_path / "sweep.json").write_text(json.dumps({"runs": runs, "envelopes": [envelope]}))
    report = Report(tmp_path)
    line, peaks = report.figure("Strength envelope: 45.0°, intercept 2")["data"]
    assert (points(line), points(peaks)) == ([(0, 2), (200, 202)], [(100, 50), (200, 100)])
    assert points(report.figure("Final rotation")["data"][0]) == [(100, 10), (200, 20)]


def test_sections_show_what_the_middle_plane_cuts(tmp_path):
    write_run(tmp_path)
    write_frames(tmp_path / "frames")
    report = Report(tmp_path)
    still, *_, turned, bar, _ = report.figure("Rotation since shear began")["data"]
    assert set(points(still)) == {(-1, 3), (0, 4), (1, 3), (0, 2)}
    assert set(points(turned)) == {(1, 1), (2, 2), (3, 1), (2, 0)}
    assert bar["marker"]["cmax"] == 20
    tail, tip = points(report.figure("Displacement at s = 2")["data"][1])[:2]
    assert (tip[0] > tail[0], tip[1], tail[1]) == (True, 1, 1)
    chains = [figure for figure in report.figures if figure["caption"].startswith("Force chains at s")]
    lines = [[point for trace in figure["data"] for point in points(trace)] for figure in chains]
    assert lines == [[(shift, 1), (0, 3)] for shift in (0, 1, 2)]


def test_polar_plots_go_all_the_way_round(tmp_path):
    write_run(tmp_path)
    rows = "".join(f"{time},shear,{angle},7,{time * angle},1\n" for time in (1, 3) for angle in (45, 135))
    (tmp_path / "contact_orientations.csv").write_text(
        "time,stage,angle_deg,contacts,normal_force,shear_force\n" + rows
    )
    _, last = Report(tmp_path).figure("Mean normal force (N)")["data"]
    assert last["theta"] == [0, 90, 90, 180, 180, 270, 270, 360, 0]
    assert last["r"] == [135, 135, 405, 405] * 2 + [135]
