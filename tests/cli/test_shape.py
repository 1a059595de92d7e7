"""`riprap shape`, on a tetrahedron whose properties are known in closed form."""

import json

import pytest

TETRAHEDRON = "v 0 0 0\nv 6 0 0\nv 0 6 0\nv 0 0 6\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "solid.obj").write_text(TETRAHEDRON)
    (tmp_path / "open.obj").write_text(TETRAHEDRON.removesuffix("f 2 3 4\n"))
    return tmp_path


def test_json_is_in_si(riprap, folder):
    done = riprap("shape", "solid.obj", "--unit", "mm", "--json", cwd=folder)
    assert done.returncode == 0
    (shape,) = json.loads(done.stdout)
    assert (shape["file"], shape["triangles"], shape["closed"]) == ("solid.obj", 4, True)
    assert shape["volume"] == pytest.approx(36e-9, rel=1e-9, abs=0)
    assert shape["area"] == pytest.approx((54 + 18 * 3**0.5) * 1e-6, rel=1e-9, abs=0)
    assert shape["centroid"] == pytest.approx([1.5e-3] * 3)
    assert shape["principal_inertia"] == pytest.approx([0.006**5 / 96, 0.006**5 / 96, 0.006**5 / 60], rel=1e-9, abs=0)
    assert shape["convexity"] == pytest.approx(1)


def test_an_open_surface_has_defects_and_no_volume(riprap, folder):
    done = riprap("shape", "open.obj", "--unit", "mm", "--json", cwd=folder)
    assert done.returncode == 0
    (shape,) = json.loads(done.stdout)
    assert (shape["closed"], shape["volume"], shape["defects"]["open_edges"]) == (False, None, 3)


def test_one_bad_file_does_not_hide_the_others(riprap, folder):
    done = riprap("shape", "solid.obj", "gone.stl", "open.obj", "--unit", "mm", cwd=folder)
    assert done.returncode == 2
    assert "gone.stl: no such file" in done.stderr
    assert "36 mm^3" in done.stdout
    assert "open.obj: not a solid: it has 3 open edges" in done.stdout


def test_json_keeps_one_object_a_file(riprap, folder):
    done = riprap("shape", "gone.stl", "solid.obj", "--unit", "mm", "--json", cwd=folder)
    assert done.returncode == 2
    gone, solid = json.loads(done.stdout)
    assert "no such file" in gone["error"]
    assert solid["closed"]
