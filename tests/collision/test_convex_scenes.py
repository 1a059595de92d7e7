"""Boxes, hulls, cylinders and Voronoi grains, run from case files as a user would."""

import csv
import json
import math

import pytest

BOTH = pytest.mark.parametrize("model", ["hertz", "hard"])
CUBE = '{ type = "box", size = [0.02, 0.02, 0.02] }'
PLANE = '{ type = "plane" }'
SLAB = '{ type = "box", size = [30, 1, 0.2] }'
WEIGHT = 2650 * 9.81  # of a cubic metre


def body(name, shape, position, more=""):
    return f'[[body]]\nname = "{name}"\nmaterial = "stone"\nshape = {shape}\nposition = {list(position)}\n{more}\n'


def base(shape=PLANE, position=(0, 0, 0), name="base"):
    return body(name, shape, position, 'motion = "fixed"')


def turned(axis, angle):
    return f"orientation = {{ axis = {list(axis)}, angle = {angle} }}\n"


@pytest.fixture
def start(riprap, tmp_path):
    def run(model, duration, *bodies):
        (tmp_path / "case.toml").write_text(
            f'gravity = [0, 0, -9.81]\ncontact.model = "{model}"\nrun.duration = {duration}\noutput.frames = 0\n'
            'material.stone = { density = 2650, young_modulus = "1 GPa", friction = 0.5, restitution = 0.3 }\n'
            + "".join(bodies)
        )
        return riprap("run", "case.toml", "-o", "out", "--threads", 1, "--no-report", "--quiet", cwd=tmp_path)

    return run


@pytest.fixture
def last_row(start, tmp_path):
    def run(*arguments, judged=True):
        done = start(*arguments)
        assert done.returncode == 0, done.stderr
        summary = json.loads((tmp_path / "out" / "summary.json").read_text())
        assert (summary["status"], summary["warnings"]) == ("ok", []) or not judged
        with (tmp_path / "out" / "history.csv").open() as file:
            return {key: float(value) for key, value in list(csv.DictReader(file))[-1].items() if "." in key}

    return run


@BOTH
@pytest.mark.parametrize(("shift", "twist"), [(0, 0), (0.002, 0.3)])
def test_a_stack_of_boxes_stands_still(last_row, model, shift, twist):
    boxes = [body(f"b{i}", CUBE, (shift * i, 0, 0.01 + 0.02 * i), turned((0, 0, 1), twist * i)) for i in range(5)]
    # A soft stack that leans sways a while, and the shares in its patches do not derive from an energy.
    sways = model == "hertz" and shift > 0
    row = last_row(model, 2 if sways else 0.3, *boxes, base(), judged=not sways)
    assert -row["base.fz"] == pytest.approx(5 * 0.02**3 * WEIGHT, rel=1e-3)
    radius = 0.02 * (3 / (4 * math.pi)) ** (1 / 3)
    hertz = [4 / 3 * 1e9 / (2 * (1 - 0.3**2)) * math.sqrt(r) for r in [radius] + 4 * [radius / 2]]
    sag = sum(((5 - i) * 0.02**3 * WEIGHT / k) ** (2 / 3) for i, k in enumerate(hertz)) if model == "hertz" else 0
    assert (row["b4.x"], row["b4.y"], row["b4.z"]) == pytest.approx((4 * shift, 0, 0.09 - sag), abs=2e-5)


@BOTH
def test_a_millimetre_cube_falls_freely_through_a_slot_one_percent_wider(last_row, model):
    jaw = '{ type = "box", size = ["2 mm", "4 mm", "1 mm"] }'
    jaws = [base(jaw, (side * 1.505e-3, 0, 2.5e-3), name) for side, name in [(-1, "left"), (1, "right")]]
    cube = body("cube", '{ type = "box", size = ["1 mm", "1 mm", "1 mm"] }', (0, 0, 4e-3))
    row = last_row(model, 0.08, cube, *jaws, base())
    assert row["cube.z"] == pytest.approx(0.5e-3, abs=1e-6)
    assert row["cube.fz"] == pytest.approx(2.65e-6 * 9.81, rel=1e-3)


@BOTH
def test_a_tetrahedron_rests_on_its_face(last_row, model):
    points = [[0.1 / math.sqrt(3) * f(i * math.tau / 3) for f in (math.cos, math.sin)] + [0] for i in range(3)]
    height = 0.1 * math.sqrt(2 / 3)
    hull = f'{{ type = "hull", points = {[*points, [0, 0, height], [0, 0, 0.01]]} }}'
    row = last_row(model, 0.5, body("t", hull, (0, 0, 0)), base())
    assert row["t.fz"] == pytest.approx(WEIGHT * 0.1**3 / (6 * math.sqrt(2)), rel=1e-3)
    assert row["t.z"] == pytest.approx(height / 4, abs=1e-6 if model == "hard" else 2e-5)


@pytest.mark.parametrize("floor", [base(), base(SLAB, (0, 0, -0.1))], ids=["plane", "box"])
def test_a_cylinder_rolls_ten_metres_without_loss(last_row, floor):
    motion = turned((1, 0, 0), math.pi / 2) + "velocity = [1, 0, 0]\nspin = [0, 20, 0]"
    row = last_row(
        "hard", 10, body("c", '{ type = "cylinder", radius = 0.05, height = 0.1 }', (0, 0, 0.05), motion), floor
    )
    assert row["c.vx"] == pytest.approx(1, rel=1e-3)
    assert row["c.z"] == pytest.approx(0.05, abs=1e-6)


@BOTH
@pytest.mark.parametrize(
    "shape", ['{ type = "voronoi", size = 0.02 }', '{ type = "cylinder", radius = 0.02, height = 0.005 }']
)
def test_a_dropped_body_comes_to_rest_on_a_box(last_row, model, shape):
    row = last_row(model, 1.5, body("b", shape, (0, 0, 0.025), turned((1, 2, 0), 0.2)), base(SLAB, (0, 0, -0.1)))
    volume = math.pi / 6 * 0.02**3 if "voronoi" in shape else math.pi * 0.02**2 * 0.005
    assert row["b.fz"] == pytest.approx(WEIGHT * volume, rel=0.01)
    assert math.hypot(row["b.vx"], row["b.vy"], row["b.vz"]) < 1e-5


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ('{ type = "hull", points = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]] }', "enclose no volume"),
        ('{ type = "hull", points = [] }', "enclose no volume"),
        ('{ type = "hull", points = [1, 2, 3] }', "points"),
        ('{ type = "box", size = [1, 0, 1] }', "size"),
        ('{ type = "cylinder", radius = 1 }', "height"),
        ('{ type = "voronoi" }', "needs its size"),
        ('{ type = "voronoi", size = 1, uniformity = 1.5 }', "uniformity"),
    ],
)
def test_a_bad_shape_is_refused(start, shape, message):
    done = start("hertz", 1, body("b", shape, (0, 0, 0)))
    assert done.returncode == 2
    assert message in done.stderr
