"""A run that is stopped and resumed ends as one that was left alone."""

import shutil
import signal
import subprocess
import time

import h5py
import pytest

from tests.support import eulerian, mechanisms, solids
from tests.support.cases import G, ball, floor, material, scene, triaxial
from tests.support.marks import quick
from tests.support.runs import Run, case_text

OFTEN = {"output": {"frames": 4, "checkpoint_every": 1e-3}}
TABLES = [
    "history.csv",
    "events.csv",
    "contact_orientations.csv",
    "fabric.csv",
    "rose.csv",
    "grading.csv",
    "frames/frames.vtkhdf.series",
    "frames/grids.vtkhdf.series",
]
GRIPS = [{"max": [-0.7, 9], "slip": True}, {"min": [0.7, -9], "displacement": [0.3, 0], "angle": 0.2}]
PAIR = {"type": "clump", "spheres": [{"position": [x, 0, 0], "radius": 1} for x in (0, 1)]}


def lab(*stages, apparatus=None, model="hertz", count=120, **specimen):
    case = triaxial(count, **specimen) | OFTEN | {"contact": {"model": model}, "apparatus": apparatus or {}}
    return case | {"stage": [case["stage"][0], *stages]}


CASES = {
    "clumps": lab({"type": "triaxial", "strain": 0.01, "b": 0.5}, shape=PAIR, count=500),
    "meshes": lab({"type": "triaxial", "strain": 0.03}, shape={"type": "irregular", "variants": 2}, count=60),
    "hard periodic": lab({"type": "simple-shear", "strain": 0.04}, apparatus={"type": "periodic"}, model="hard"),
    "hard shear box": lab(
        {"type": "shear", "displacement": 0.001},
        apparatus={"type": "shear-box", "size": [0.02, 0.02]},
        model="hard",
        shape={"type": "voronoi", "variants": 5},
        count=60,
    ),
    "membrane": lab({"type": "triaxial", "strain": 0.02, "drained": False}, apparatus={"type": "membrane"}),
    "stages": lab(
        {"type": "oedometer", "stress": 2e5},
        {"type": "cyclic", "stress": 2e4, "cycles": 2},
        {"type": "hold", "duration": 0.02},
        apparatus={"type": "cylinder"},
    ),
    "scene": scene(material(friction=0.3), [ball("ball", 0.01, [0, 0, 0.02], velocity=[1, 0, 0]), floor()], 1.0)
    | {"gravity": [0, 0, -G]}
    | OFTEN,
    "breaking": solids.struck() | OFTEN,
    "crushing and cemented": lab(
        {"type": "oedometer", "stress": 1e6, "inertial_number": 5e-3},
        count=30,
        crushable={"spheres": 8},
        cement={"material": "solid"},
    )
    | {"material": {"solid": material(friction=0.5, strength=3e6)}},
    "soft balls": eulerian.head_on(3, 0.2, 0.3, 4) | OFTEN,
    "soft on grains": eulerian.on_beads(5) | OFTEN,
    "steady": eulerian.scene(2, [eulerian.ball("disc", 0.05, clamp=GRIPS)]) | OFTEN,
    "jointed in a world": mechanisms.rod_on_stop(0.9) | OFTEN | {"contact": {"model": "hertz"}, "run": {"duration": 9}},
} | {
    integrator: mechanisms.slider_crank() | OFTEN | {"run": {"duration": 0.1, "integrator": integrator}}
    for integrator in ("rk4", "generalized-alpha", "moreau-jean")
}


def command(program, folder, *options):
    return [program, "run", folder / "test.toml", "-o", folder / "result", "--quiet", "--no-report", *options]


def stop(program, folder, how, ready, *options):
    """Starts a run and signals it once `ready()`. Returns its exit status."""
    with subprocess.Popen(command(program, folder, "--threads=1", *options), stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not ready():
            time.sleep(0.001)
        process.send_signal(how)
    return process.returncode


def longer_than(path, size):
    return lambda: path.exists() and path.stat().st_size > size


def resume(program, folder, *options):
    done = subprocess.run(command(program, folder, "--resume", *options), capture_output=True, text=True, check=False)
    return Run(folder / "result", done)


def assert_same(run, alone):
    for key in ("status", "state_hash", "results", "quality"):
        assert run.summary[key] == alone.summary[key]
    assert [stage["steps"] for stage in run.summary["stages"]] == [stage["steps"] for stage in alone.summary["stages"]]
    for name in TABLES:
        if (alone.folder / name).exists():
            assert (run.folder / name).read_bytes() == (alone.folder / name).read_bytes(), name
    assert len(list(run.folder.rglob("*.vtkhdf"))) == len(list(alone.folder.rglob("*.vtkhdf")))


@pytest.mark.parametrize(
    "name", quick(CASES, "clumps", "meshes", "hard periodic", "breaking", "soft balls", "jointed in a world", "rk4")
)
def test_interrupted_and_killed_it_ends_as_if_left_alone(program, run_case, tmp_path, name):
    alone = run_case(CASES[name], status="finished")
    size = (alone.folder / "history.csv").stat().st_size
    (tmp_path / "test.toml").write_text(case_text(CASES[name]))
    history = tmp_path / "result" / "history.csv"
    assert stop(program, tmp_path, signal.SIGTERM, longer_than(history, 0.1 * size)) == 130
    assert Run(tmp_path / "result", None).status == "interrupted"
    stop(program, tmp_path, signal.SIGKILL, longer_than(history, 0.5 * size), "--resume")
    stop(program, tmp_path, signal.SIGINT, longer_than(history, 0.7 * size), "--resume")
    run = resume(program, tmp_path, "--threads=2")
    assert run.process.returncode == 0, run.process.stderr
    assert_same(run, alone)


def timeless(record):
    if isinstance(record, list):
        return [timeless(item) for item in record]
    if isinstance(record, dict):
        return {key: timeless(value) for key, value in record.items() if key not in ("seconds", "timers")}
    return record


@pytest.mark.parametrize("name", quick(CASES, "meshes", "breaking", "soft balls", "rk4"))
def test_killed_after_its_last_checkpoint_it_has_the_same_summary(program, run_case, tmp_path, name):
    alone = run_case(CASES[name], status="finished")
    (tmp_path / "test.toml").write_text(case_text(CASES[name]))
    (shutil.copytree(alone.folder, tmp_path / "result") / "summary.json").unlink()
    run = resume(program, tmp_path, "--threads=1")
    assert_same(run, alone)
    assert timeless(run.summary) == timeless(alone.summary)


def test_killed_before_any_checkpoint_it_starts_again(program, run_case, tmp_path):
    case = lab({"type": "triaxial", "strain": 0.002}, count=600)
    (tmp_path / "test.toml").write_text(case_text(case))
    stop(program, tmp_path, signal.SIGKILL, longer_than(tmp_path / "result" / "history.csv", 0))
    assert not (tmp_path / "result" / "checkpoint").exists()
    assert_same(resume(program, tmp_path), run_case(case))


def test_a_sweep_goes_on_in_the_run_that_it_had_reached(program, run_case, tmp_path):
    case = lab({"type": "triaxial", "strain": 0.05}) | {"sweep": {"stage.triaxial.b": [0, 0.5, 1]}}
    alone = run_case(case, status="finished")
    (tmp_path / "test.toml").write_text(case_text(case))
    first, second, _ = (tmp_path / "result" / member.folder.name for member in alone.members())
    assert stop(program, tmp_path, signal.SIGINT, longer_than(second / "history.csv", 50_000)) == 130
    written = (first / "history.csv").stat().st_mtime_ns
    run = resume(program, tmp_path)
    assert (first / "history.csv").stat().st_mtime_ns == written
    assert (run.folder / "sweep.json").read_text() == (alone.folder / "sweep.json").read_text()
    for member, other in zip(run.members(), alone.members(), strict=True):
        assert_same(member, other)


@pytest.fixture
def interrupted(program, tmp_path):
    (tmp_path / "test.toml").write_text(case_text(lab({"type": "triaxial", "strain": 0.1})))
    assert stop(program, tmp_path, signal.SIGINT, longer_than(tmp_path / "result" / "history.csv", 100_000)) == 130
    return tmp_path


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_another_case_is_refused_and_nothing_is_lost(program, interrupted):
    before = files_of(interrupted)
    run = resume(program, interrupted, "--set=material.solid.friction=0.4")
    assert run.process.returncode == 2
    assert "friction = 0.5" in run.process.stderr
    assert files_of(interrupted) == before


@pytest.mark.parametrize("damage", ["cut", "changed", "later"])
def test_a_checkpoint_that_cannot_be_trusted_is_refused(program, interrupted, damage):
    path = interrupted / "result" / "checkpoint"
    if damage == "cut":
        path.write_bytes(path.read_bytes()[:-1000])
    else:
        with h5py.File(path, "r+") as file:
            file["world/bodies/position" if damage == "changed" else "format"][0] += 100
    before = files_of(interrupted)
    run = resume(program, interrupted)
    assert run.process.returncode == 2
    assert {"cut": "cut short", "changed": "damaged", "later": "newer riprap"}[damage] in run.process.stderr
    assert files_of(interrupted) == before
