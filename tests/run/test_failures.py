"""Bad meshes, bad steps and interrupts each get one clear message and their exit status."""

import json
import re
import signal
import struct
import subprocess
import time

import pytest

from tests.support.cases import ball, floor, material, scene, triaxial
from tests.support.frames import frames_of
from tests.support.runs import case_text

CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]
FACES = [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]


def stl(faces):
    records = (struct.pack("<12fH", 0, 0, 0, *(x for corner in face for x in CORNERS[corner]), 0) for face in faces)
    return bytes(80) + struct.pack("<I", len(faces)) + b"".join(records)


def assert_refused(run, *words):
    assert run.process.returncode == 2
    (message,) = run.process.stderr.splitlines()
    assert all(word in message for word in words), message
    assert not run.folder.exists()


@pytest.mark.parametrize(
    ("content", "word"),
    [(None, "no file"), (stl(FACES)[:-30], "truncated"), (stl(FACES[:3]), "closed")],
    ids=["missing", "truncated", "open"],
)
def test_a_bad_grain_mesh_is_refused(run_case, tmp_path, content, word):
    if content:
        (tmp_path / "grain.stl").write_bytes(content)
    case = triaxial(shape={"type": "mesh", "file": tmp_path / "grain.stl", "unit": "mm"})
    assert_refused(run_case(case, status=None), "grain.stl", word)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("stage.consolidate.stress=100 kN", ["stage.consolidate.stress", "Expected a stress"]),
        ("stage.triaxial.strian=0.1", ["Did you mean strain?"]),
        ('stage.triaxial.until={ column = "void_ration", above = 1 }', ["Did you mean void_ratio?"]),
    ],
)
def test_a_bad_stage_is_refused(run_case, setting, words):
    assert_refused(run_case(triaxial(), setting, status=None), *words)


def test_bodies_that_start_inside_each_other_are_refused(run_case):
    case = scene(material(), [ball("a", 1, [0, 0, 0]), ball("b", 1, [0, 0, 0.1])], 1)
    assert_refused(run_case(case, status=None), "'a'", "'b'", "overlaps")


def test_a_body_outside_the_box_is_told_where_to_be(run_case):
    run = run_case(triaxial(30) | {"body": [ball("a", 1e-3, [1, 1, 1])]}, status="failed")
    assert re.search(r"At the start, 'a' overlaps .* wall.* inside the box", run.process.stderr)


@pytest.fixture(
    scope="module", params=[{"type": "sphere"}, {"type": "irregular", "variants": 2}], ids=["spheres", "irregular"]
)
def case_and_step(request, run_case):
    case = triaxial(40, 0.05, shape=request.param)
    return case, run_case(case, status="finished").summary["stages"][1]["step"]


def test_a_step_30_percent_too_long_never_ends_ok(run_case, case_and_step):
    case, step = case_and_step
    run = run_case(case, f"run.step={1.3 * step}", status=None)
    assert run.summary["status"] in ("suspect", "failed")
    assert "run.step" in run.process.stderr


def test_an_unstable_step_gets_one_message(run_case, case_and_step):
    case, step = case_and_step
    run = run_case(case, f"run.step={10 * step}", status="failed")
    (message,) = [line for line in run.process.stderr.splitlines() if not line.startswith("note: ")]
    assert re.search(r"^error: .* stable.* grain \d+ at .*Lower run.step", message)
    assert sum(stage["steps"] for stage in run.summary["stages"]) == 0


@pytest.mark.parametrize("step", [5e-5, 2e-4, 1e-3])
def test_a_step_that_jumps_over_an_impact_never_ends_ok(run_case, step):
    # Hertz's impact lasts 0.2 ms.
    case = scene(material(), [ball("a", 5e-3, [0, 0, 0.0203], velocity=[0, 0, -1]), floor()], 0.05)
    run = run_case(case, f"run.step={step}", status=None)
    assert run.summary["status"] in ("suspect", "failed")
    assert "run.step" in run.process.stderr


def test_a_blow_up_stops_at_once_says_where_and_keeps_its_records(run_case):
    # The press reaches the ball after 10 ms, and would reach the floor after 30 ms.
    press = floor(name="press", shape={"type": "plane", "normal": [0, 0, -1]}, position=[0, 0, 0.03])
    bodies = [ball("a", 0.01, [0, 0, 0.01]), floor(), press | {"motion": "prescribed", "velocity": [0, 0, -1]}]
    run = run_case(scene(material(1e7, friction=0.3), bodies, 0.1), "output.frames=21", status="failed")
    (message,) = run.process.stderr.splitlines()
    stopped = float(re.search(r"stopped at (\S+) s: 'a' overlaps '(floor|press)'", message)[1])
    assert 0.01 < stopped < 0.031
    assert run.summary["warnings"] == [message.removeprefix("error: ")]
    assert stopped - run["time"][-1] < 0.1 / 400
    assert len(frames_of(run)) >= stopped / 0.005


@pytest.mark.parametrize(("count", "marker"), [(5000, "time"), (50, "triaxial")], ids=["preparing", "shearing"])
def test_an_interrupt_ends_a_laboratory_test(program, tmp_path, count, marker):
    case = triaxial(count, 0.5)
    case["stage"][1]["inertial_number"] = 1e-6
    (tmp_path / "test.toml").write_text(case_text(case))
    history = tmp_path / "result" / "history.csv"
    command = [program, "run", tmp_path / "test.toml", "-o", history.parent, "--threads", "1", "--quiet"]
    with subprocess.Popen(command) as process:
        try:
            while process.poll() is None and not (history.exists() and marker in history.read_text()):
                time.sleep(0.01)
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=30) == 130
        finally:
            process.kill()
    assert json.loads((history.parent / "summary.json").read_text())["status"] == "interrupted"
    assert history.read_text().endswith("\n")


@pytest.mark.parametrize("last", [[], [{"type": "oedometer", "stress": 1}]], ids=["consolidate", "oedometer"])
def test_a_stress_under_the_grains_own_weight_is_not_chased_for_ever(run_case, last):
    stages = [{"type": "consolidate", "stress": 1e5 if last else 100}, *last]
    run = run_case(triaxial(40, scale=10) | {"gravity": [0, 0, -9.81], "stage": stages}, status="failed")
    assert "own weight" in run.summary["warnings"][0]
