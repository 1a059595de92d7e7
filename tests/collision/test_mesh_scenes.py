"""Scenes with meshes, run from case files as a user would."""

import csv
import json
import math

import pytest

CUBE_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
HEAD = """
gravity = [0, 0, -9.81]
material.stone = { density = 2650, young_modulus = "1 GPa", friction = 0.5, restitution = 0.3 }
run.duration = "1 s"
output.frames = 0
"""
CUBE = '{ type = "mesh", file = "cube.obj", unit = "mm" }'
GRAIN = '{ type = "irregular", size = "20 mm" }'
SPHERE = '{ type = "sphere", radius = "10 mm" }'
PLANE = '{ type = "plane" }'
FUNNEL = '{ type = "mesh", file = "funnel.obj", unit = "mm" }'
TWINS = '{ type = "mesh", file = "twins.obj", unit = "mm" }'


def cube(shift=(0, 0, 0)):
    """With edges of 20."""
    span = (-10, 10)
    return [(x + shift[0], y + shift[1], z + shift[2]) for x in span for y in span for z in span], CUBE_FACES


def funnel(facets=12):
    rim = [(80 * math.cos(i * math.tau / facets), 80 * math.sin(i * math.tau / facets), 60) for i in range(facets)]
    return [(0, 0, 0), *rim], [(0, 1 + i, 1 + (i + 1) % facets) for i in range(facets)]


def write_obj(path, *pieces):
    lines, first = [], 1
    for vertices, faces in pieces:
        lines += ["v " + " ".join(map(str, vertex)) for vertex in vertices]
        lines += ["f " + " ".join(str(first + corner) for corner in face) for face in faces]
        first += len(vertices)
    path.write_text("\n".join(lines) + "\n")


def body(name, shape, more):
    return f'[[body]]\nname = "{name}"\nmaterial = "stone"\nshape = {shape}\n{more}\n'


def dropped(name, shape, x, z):
    return body(name, shape, f"position = [{x}, 0, {z}]\norientation = {{ axis = [1, 2, 0], angle = 0.4 }}")


def fixed(shape):
    return body("base", shape, 'motion = "fixed"')


@pytest.fixture
def scene(riprap, tmp_path):
    write_obj(tmp_path / "cube.obj", cube())
    write_obj(tmp_path / "funnel.obj", funnel())
    write_obj(tmp_path / "twins.obj", cube(), cube((10, 1, -1)))

    def run(*bodies):
        (tmp_path / "case.toml").write_text(HEAD + "".join(bodies))
        return riprap("run", "case.toml", "-o", "out", "--threads", 1, "--no-report", "--quiet", cwd=tmp_path)

    return run


def last_row_of_a_sound_run(done, folder):
    assert done.returncode == 0, done.stderr
    summary = json.loads((folder / "out" / "summary.json").read_text())
    assert (summary["status"], summary["warnings"]) == ("ok", [])
    assert summary["quality"]["energy_error"] < 0.03
    with (folder / "out" / "history.csv").open() as file:
        return {key: float(value) for key, value in list(csv.DictReader(file))[-1].items() if "." in key}


@pytest.mark.parametrize(
    ("base", "top"),
    [(PLANE, 0), (CUBE.replace("}", ", scale = 2.5 }"), 0.025), (CUBE.replace("}", ", scale = 9 }"), 0.09)],
)
def test_a_dropped_cube_comes_to_lie_on_a_face(scene, tmp_path, base, top):
    row = last_row_of_a_sound_run(scene(dropped("cube", CUBE, 0, top + 0.02), fixed(base)), tmp_path)
    assert row["cube.z"] == pytest.approx(top + 0.01, abs=1e-4)
    assert row["cube.fz"] == pytest.approx(2650 * 0.02**3 * 9.81, rel=0.01)


def test_an_open_funnel_carries_what_falls_into_it(scene, tmp_path):
    bodies = [dropped("cube", CUBE, -0.02, 0.05), dropped("grain", GRAIN, 0.02, 0.05), dropped("ball", SPHERE, 0, 0.08)]
    row = last_row_of_a_sound_run(scene(*bodies, fixed(FUNNEL)), tmp_path)
    assert -row["base.fz"] == pytest.approx(2650 * 0.02**3 * (1 + 2 * math.pi / 6) * 9.81, rel=0.02)


def test_a_free_body_of_overlapping_pieces_is_refused(scene, tmp_path):
    done = scene(dropped("twins", TWINS, 0, 0.05), fixed(PLANE))
    assert done.returncode == 2
    assert "twins.obj has pieces that overlap" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_fixed_body_of_overlapping_pieces_is_a_sound_obstacle(scene, tmp_path):
    row = last_row_of_a_sound_run(scene(body("ball", SPHERE, "position = [0.005, 0, 0.03]"), fixed(TWINS)), tmp_path)
    assert row["ball.z"] == pytest.approx(0.02, abs=1e-5)
