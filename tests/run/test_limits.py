"""Past a limit of docs/limits.md the refusal is quick and clear, and comes before the memory is taken."""

import csv
import io
import resource
import struct
import subprocess

import pytest

from tests.support import eulerian
from tests.support.cases import ball, floor, material, scene, triaxial
from tests.support.mechanisms import rod_on_stop
from tests.support.runs import case_text

DROP = scene(material(), [ball("a", 0.01, [0, 0, 0.011], velocity=[0, 0, -1]), floor()], 1e-2)


def grains_of(file):
    return triaxial(shape={"type": "mesh", "file": file, "unit": "mm"})


@pytest.fixture
def refusal(program, tmp_path):
    """The message for a case, from a process that may have a gigabyte and ten seconds."""
    if b"__asan_init" in program.read_bytes():
        pytest.skip("the address sanitizer cannot start in so little memory")

    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    def run(case, *options):
        if case is not None:
            (tmp_path / "test.toml").write_text(case if isinstance(case, str) else case_text(case))
        command = [program, "run", "test.toml", "--threads=1", *options]
        done = subprocess.run(command, cwd=tmp_path, preexec_fn=limit, capture_output=True, text=True, check=False)
        assert done.returncode == 2, done.stderr
        assert not (tmp_path / "results").exists()
        return done.stderr

    return run


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (triaxial(2_000_000), "this machine has 1 GB"),
        (triaxial(2 * 10**9), "grains would need"),
        (
            triaxial()
            | {
                "specimen": {
                    "material": "solid",
                    "packing": {"lattice": "hexagonal", "diameter": 1e-4, "layers": 1000, "size": [1, 1]},
                }
            },
            "spheres",
        ),
        (triaxial(shape={"type": "irregular", "variants": 10**8}), "variants"),
        (triaxial(shape={"type": "irregular", "variants": 20}) | {"contact": {"surface_tolerance": 0.003}}, "fields"),
        (eulerian.scene(3, [eulerian.ball("a", 1e-2)], 1), "cells would need"),
        (eulerian.scene(3, [eulerian.ball("a", 1e-5)], 1), "cells"),
        (scene(material(), [ball("a", 1, [0, 0, 0], model="bonded", resolution=1e-4)], 1), "resolution"),
        (DROP | {"sweep": {"seed": list(range(200)), "run.drag": list(range(200))}}, "past 10000 runs"),
        (DROP | {"output": {"frames": 10**7}}, "output.frames"),
        (rod_on_stop() | {"output": {"frame_rate": 1e9}}, "1.2e+09 frames"),
        (rod_on_stop() | {"output": {"history_every": 1e-9}}, "1.2e+09 rows"),
        (DROP | {"run": {"duration": 1e4}, "output": {"history_every": 1e-6}}, "rows"),
        (triaxial(200_000, 0.9) | {"output": {"frames": 10**6}, "sweep": {"seed": [1, 2, 3]}}, "has room for"),
        (DROP | {"run": {"duration": 1e25}}, "steps"),
        (DROP | {"material": {"solid": material(density=1e-25)}}, "steps"),
        (DROP | {"gravity": [0, 0, -1e200]}, "too large to compute with"),
        (DROP | {"body": [ball("a", 1e-200, [0, 0, 1])]}, "too small to compute with"),
        ("title = " + "[" * 100_000, "nested"),
        ("title = " + "[" * 40 + "]" * 40, "nested more than 32 deep"),
        ("a" + ".a" * 200_000 + " = 1", "nested more than 32 deep"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_too_much_is_refused(refusal, case, words):
    assert words in refusal(case)


def test_so_is_a_deep_path(refusal):
    assert "dotted path" in refusal(DROP, "--set", "a" + ".a" * 50_000 + "=1")


def test_so_are_a_vast_file_and_an_endless_one(refusal, tmp_path):
    with (tmp_path / "vast.stl").open("wb") as file:
        file.truncate(10**11)  # which takes no room
    assert "larger than" in refusal(grains_of("vast.stl"))
    (tmp_path / "test.toml").unlink()
    (tmp_path / "test.toml").symlink_to("/dev/zero")
    assert "too large for a case" in refusal(None)


def test_so_is_a_mesh_that_would_not_fit(refusal, tmp_path):
    count = 2_200_000
    with (tmp_path / "fine.stl").open("wb") as file:
        file.write(bytes(80) + struct.pack("<I", count))
        file.seek(84 + 50 * (count - 1))
        file.write(struct.pack("<12fH", 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0))
    assert "2.2e+06 triangles would need" in refusal(grains_of("fine.stl"))


@pytest.mark.parametrize("name", ["=1+1", "@a", "+a", "-a", "../a", "a/b", "a,b", 'a"', "a\nb", "<b>", ""])
def test_a_name_is_no_formula_no_path_and_no_markup(refusal, name):
    assert "a name of letters" in refusal(DROP | {"body": [DROP["body"][0] | {"name": name}, floor()]})
    test = triaxial()
    assert "a name of letters" in refusal(test | {"stage": [test["stage"][0] | {"name": name}]})


def test_swept_text_stays_inside_the_folder(run_case):
    run = run_case(DROP | {"sweep": {"title": ["../../out", "/abs", "..", "a\\b\n"]}}, status="finished")
    assert [member.folder.resolve().parent for member in run.members()] == [run.folder.resolve()] * 4
    assert sorted(path.name for path in run.folder.parent.iterdir()) == ["result", "test.toml"]


def test_a_files_name_is_no_formula(riprap, tmp_path):
    (tmp_path / "=1+1;2.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n")
    table = riprap("shape", "=1+1;2.obj", "--unit", "mm", "--csv", cwd=tmp_path).stdout
    assert next(csv.DictReader(io.StringIO(table)))["file"] == "'=1+1;2.obj"
