"""`--device cuda` as a user meets it. The C++ tests beside this hold the device's physics to the CPU's."""

import subprocess
import time

import numpy as np
import pytest

from tests.support.cases import ball, floor, material, scene, triaxial
from tests.support.frames import frames_of, grains_of
from tests.support.runs import Run, case_text

PEAK = "peak_friction_angle_deg"
SMALL = triaxial(60, 0.003)
HARD_SAND = triaxial(40, 0.001, shape={"type": "voronoi"}) | {"contact": {"model": "hard"}}
SCANS = triaxial(30, 0.001, shape={"type": "irregular", "variants": 1})


@pytest.mark.parametrize(
    "case", [SMALL, pytest.param(HARD_SAND, marks=pytest.mark.long), SCANS], ids=["spheres", "hard", "scans"]
)
def test_no_result_depends_on_the_order_of_the_threads(run_case, monkeypatch, case):
    forwards = run_case(case, status="finished", device="cuda")
    monkeypatch.setenv("RIPRAP_BACKWARDS", "1")
    backwards = run_case(case, status="finished", device="cuda")
    assert backwards.summary["state_hash"] == forwards.summary["state_hash"]
    assert (backwards.folder / "history.csv").read_text() == (forwards.folder / "history.csv").read_text()


def test_a_saved_specimen_gives_the_cpus_columns_and_frames(run_case):
    made = run_case(SMALL | {"stage": SMALL["stage"][:1]})
    case = SMALL | {"specimen": {"material": "solid", "saved": made.folder / "specimen"}, "output": {"frames": 2}}
    cpu, gpu = run_case(case), run_case(case, device="cuda")
    assert list(gpu.history) == list(cpu.history)
    for name in ("stress_zz", "void_ratio", "coordination", "elastic_energy", "mean_rotation_deg", "mean_displacement"):
        assert gpu[name][-1] == pytest.approx(cpu[name][-1], rel=0.02), name
    first, second = (grains_of(frames_of(run)[-1]) for run in (cpu, gpu))
    for name in first:
        assert np.shape(second[name]) == np.shape(first[name]), name
    assert np.sort(second["coordination"]) == pytest.approx(np.sort(first["coordination"]), abs=1)


def test_grains_come_back_only_for_samples(run_case):
    slow = SMALL | {"stage": [SMALL["stage"][0], {"type": "triaxial", "strain": 0.01, "inertial_number": 5e-5}]}
    run = run_case(slow, device="cuda")
    steps = run.summary["preparation"]["steps"] + sum(stage["steps"] for stage in run.summary["stages"])
    assert run.summary["device"]["fetches"] < min(len(run["time"]) + 20, steps / 20)


@pytest.mark.parametrize("first, second", [("cuda", "cuda"), ("cuda", "cpu"), ("cpu", "cuda")])
def test_a_checkpoint_moves_between_devices(program, riprap, run_case, tmp_path, first, second):
    case = triaxial(200, 0.01) | {"output": {"frames": 0, "checkpoint_every": 0.01}}
    (tmp_path / "case.toml").write_text(case_text(case))
    folder = tmp_path / "result"
    command = ["run", tmp_path / "case.toml", "--threads=1", "--quiet", "--no-report", "-o", folder, "--device"]
    with subprocess.Popen([program, *command, first]) as process:
        while not ((folder / "checkpoint").exists() and "triaxial" in (folder / "history.csv").read_text()):
            assert process.poll() is None
            time.sleep(0.001)
        process.kill()
    run = Run(folder, riprap(*command, second, "--resume"))
    whole = run_case(case, device=first)
    assert run.status == "ok", run.process.stderr
    assert ("not to the last bit" in run.process.stderr) == (first != second)
    assert run.results[PEAK] == pytest.approx(whole.results[PEAK], abs=0.3)
    assert (run.summary["state_hash"] == whole.summary["state_hash"]) == (first == second)


def test_the_runs_of_a_sweep_share_the_device_and_change_nothing(riprap, run_case, tmp_path):
    case = SMALL | {"sweep": {"seed": [1, 2], "stage.triaxial.strain": [0.002, 0.003]}}
    (tmp_path / "case.toml").write_text(case_text(case))
    done = riprap("run", "case.toml", "-o", "result", "--device", "cuda", "--threads", 3, "--no-report", cwd=tmp_path)
    assert "3 runs at a time share the GPU" in done.stderr
    assert "[4] Status: ok" in done.stderr
    together, in_turn = (
        Run(tmp_path / "result", done).members(),
        run_case(case, status="finished", device="cuda").members(),
    )
    assert [run.summary["state_hash"] for run in together] == [run.summary["state_hash"] for run in in_turn]
    assert sum(run.summary["preparation"]["reused"] for run in together) == 2


COMPOUND = [{"type": "sphere", "radius": 0.01}, {"type": "box", "size": [0.03, 0.01, 0.01]}]


@pytest.mark.parametrize(
    "case, cause",
    [
        (triaxial(cement={"material": "solid"}), "Cemented grains cannot run on a GPU"),
        (scene(material(), [ball("a", 0.01, [0, 0, 1], shape=COMPOUND), floor()], 0.1), "Compound shapes cannot"),
        (triaxial(1_000_000), "GB free"),
    ],
)
def test_what_the_device_cannot_run_is_refused_before_the_start(run_case, monkeypatch, program, case, cause):
    monkeypatch.setenv("RIPRAP_CUDA", str(program.with_name("riprap-cuda-host.so")))
    monkeypatch.setenv("RIPRAP_DEVICE_BYTES", "1e9")
    run = run_case(case, status=None, device="cuda")
    assert run.process.returncode == 2
    assert cause in run.process.stderr
    assert not run.folder.exists()


def test_without_the_module_nothing_falls_back_to_the_cpu(run_case, monkeypatch, tmp_path):
    monkeypatch.setenv("RIPRAP_CUDA", str(tmp_path / "absent.so"))
    run = run_case(SMALL, status=None, device="cuda")
    assert (run.process.returncode, run.folder.exists()) == (2, False)
    assert "make cuda" in run.process.stderr


def test_the_gpus_own_module_loads_and_says_that_it_finds_no_gpu(program, run_case, monkeypatch):
    if not program.with_name("riprap-cuda.so").exists():
        pytest.skip("it is built only with the CUDA toolkit, and without sanitizers")
    monkeypatch.delenv("RIPRAP_CUDA")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    run = run_case(SMALL, status=None, device="cuda")
    assert (run.process.returncode, run.folder.exists()) == (2, False)
    assert "finds no NVIDIA GPU" in run.process.stderr
