"""One run on several ranks, against the same on one. tests/ranks/ranks_test.cpp looks inside."""

import os
import shutil
import signal
import statistics
import subprocess
import tarfile
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
from vtkmodules.util.numpy_support import vtk_to_numpy

from bench.lattice import write_lattice_case
from bench.mpirun import mpirun
from tests.support.cases import ball, floor, material, scene, triaxial, write_packing
from tests.support.frames import frames_of, grains_of
from tests.support.runs import Run, case_text

PEAK = "peak_friction_angle_deg"


def test_the_engine_on_three_ranks(program):
    done = subprocess.run([*mpirun(3), program.with_name("test_ranks")], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("[  PASSED  ]") == 3


def test_a_lid_feels_the_same_and_a_run_repeats(run_case, tmp_path):
    case = write_lattice_case(tmp_path, 12)
    alone = run_case(case, status="finished")
    for ranks in (2, 3, 4):
        run = run_case(case, status="finished", ranks=ranks)
        assert run["lid.fz"] == pytest.approx(alone["lid.fz"], rel=1e-5)
        shares = [share["grains"] for share in run.summary["shares"]]
        assert (run.summary["ranks"], len(shares), sum(shares)) == (ranks, ranks, 12**3)
    again = run_case(case, status="finished", ranks=4, threads=2)
    assert again.summary["state_hash"] == run.summary["state_hash"]


PERIODIC = triaxial(400, 0.01) | {"apparatus": {"type": "periodic"}, "output": {"frames": 2}}
SCANNED = triaxial(120, 0.005, shape={"type": "irregular", "variants": 2}) | {"output": {"frames": 2}}
SHEAR_BOX = triaxial(200) | {
    "contact": {"model": "hard"},
    "apparatus": {"type": "shear-box", "size": [0.028, 0.028]},
    "stage": [{"type": "consolidate", "stress": 1e5}, {"type": "shear", "displacement": 1e-4}],
    "output": {"frames": 2},
}


def from_saved(case, run):
    return case | {"specimen": {"material": "solid", "saved": run.folder / "specimen"}}


@pytest.mark.parametrize(
    ("case", "seeds"), [(PERIODIC, 1), (SCANNED, 1), (SHEAR_BOX, 3)], ids=["periodic", "scanned", "shear-box"]
)
def test_a_specimen_that_ranks_have_made_shears_as_on_one(run_case, case, seeds):
    """Among seeds, the difference of the peaks in so small a shear box has a deviation of 0.8°, and no bias."""
    differences = []
    for seed in range(1, seeds + 1):
        made = run_case(case, f"seed={seed}", ranks=2, status="finished")
        alone = run_case(from_saved(case, made), f"seed={seed}", status="finished")
        assert made.summary["grains"] == alone.summary["grains"] == case["specimen"]["count"]
        assert made.quality["escaped"] == 0
        assert made.quality["stress_error"] < 0.05
        assert made.quality.get("energy_error", 0) < 0.03
        assert made.results["initial_void_ratio"] == pytest.approx(alone.results["initial_void_ratio"], abs=0.003)
        differences.append(made.results[PEAK] - alone.results[PEAK])
    assert abs(statistics.median(differences)) < 1.5


@pytest.fixture(scope="module")
def sheared(run_case):
    """One saved specimen in simple shear, which tilts the cell, on one rank and on three."""
    made = run_case(PERIODIC | {"stage": PERIODIC["stage"][:1]})
    case = from_saved(PERIODIC, made) | {"stage": [PERIODIC["stage"][0], {"type": "simple-shear", "strain": 0.002}]}
    return run_case(case, status="finished"), run_case(case, status="finished", ranks=3)


def test_every_column_is_of_the_whole_specimen(sheared):
    alone, shared = sheared
    assert list(shared.history) == list(alone.history)
    for name in set(alone.history) - {"stage"}:
        assert shared[name][0] == pytest.approx(alone[name][0], rel=1e-3, abs=1e-5 * abs(alone[name]).max()), name
    for name in ("stress_xz", "contact_stress_xz", "coordination_without_rattlers", "mean_displacement", "work"):
        assert shared[name][-1] == pytest.approx(alone[name][-1], rel=0.02), name
    for table in ("fabric.csv", "contact_orientations.csv"):
        one, other = (np.genfromtxt(run.folder / table, delimiter=",", skip_header=1)[:, 2:] for run in sheared)
        assert other.sum() == pytest.approx(one.sum(), rel=0.02)


def test_frames_are_whole_and_in_one_order(sheared, riprap):
    alone, shared = (frames_of(run)[-1] for run in sheared)
    one, other = grains_of(alone), grains_of(shared)
    assert vtk_to_numpy(shared.GetPointData().GetArray("id"))[:400].tolist() == list(range(400))
    assert other["scale"].tolist() == one["scale"].tolist()
    for name in ("void_ratio", "stress", "strain", "displacement"):
        assert np.median(abs(other[name] - one[name])) < 0.02 * np.median(abs(one[name])), name
    assert shared.GetNumberOfLines() == pytest.approx(alone.GetNumberOfLines(), rel=0.01)
    ends = vtk_to_numpy(shared.GetPoints().GetData())[vtk_to_numpy(shared.GetLines().GetConnectivityArray())]
    assert np.linalg.norm(ends[::2] - ends[1::2], axis=1).max() < 5.6e-3
    assert riprap("report", sheared[1].folder).returncode == 0
    assert riprap("export", sheared[1].folder, "--to", "lammps", "-o", sheared[1].folder / "last.data").returncode == 0
    assert "400 atoms" in (sheared[1].folder / "last.data").read_text()


def test_a_rank_may_have_no_grains(run_case):
    run = run_case(triaxial(2, 0.001) | {"output": {"frames": 1}}, ranks=3)
    assert sorted(share["grains"] for share in run.summary["shares"]) == [0, 1, 1]
    assert (grains_of(frames_of(run)[0])["coordination"] > 2).tolist() == [True, True]


@pytest.mark.long
def test_a_killed_rank_loses_nothing(program, riprap, run_case, tmp_path):
    case = PERIODIC | {"output": {"frames": 3, "checkpoint_every": 0.02}}
    (tmp_path / "case.toml").write_text(case_text(case))
    command = ["run", tmp_path / "case.toml", "--threads=1", "--quiet", "--no-report", "-o"]
    killed = tmp_path / "killed"
    with subprocess.Popen([*mpirun(2), program, *command, killed], stderr=subprocess.DEVNULL) as launcher:
        while not ((killed / "checkpoint").exists() and "triaxial" in (killed / "history.csv").read_text()):
            assert launcher.poll() is None
            time.sleep(0.002)
        ranks = psutil.Process(launcher.pid).children()
        sockets = [one for process in [*ranks, ranks[0].parent()] for one in process.net_connections()]
        assert {one.laddr.ip for one in sockets} <= {"127.0.0.1", "::1"}
        ranks[-1].send_signal(signal.SIGKILL)
    assert launcher.returncode != 0
    assert not psutil.wait_procs(ranks, timeout=30)[1]

    whole = run_case(case, ranks=2, status="finished")
    for count in (2, 1, 3):
        folder = shutil.copytree(killed, tmp_path / f"on-{count}")
        run = Run(folder, riprap(*command, folder, "--resume", ranks=count))
        assert run.process.returncode == 0, run.process.stderr
        assert len(list(folder.glob("checkpoint.parts/*"))) == (count if count > 1 else 0)
        assert ("number of ranks" in run.process.stderr) == (count != 2)
        assert run.results[PEAK] == pytest.approx(whole.results[PEAK], abs=0.3)
        assert run["mean_displacement"][-1] == pytest.approx(whole["mean_displacement"][-1], rel=0.1)
        if count == 2:
            assert run.summary["state_hash"] == whole.summary["state_hash"]
            assert (folder / "history.csv").read_text() == (whole.folder / "history.csv").read_text()

    shutil.rmtree(killed / "checkpoint.parts")
    done = riprap(*command, killed, "--resume")
    assert done.returncode == 2 and "is missing" in done.stderr


def test_ranks_go_on_from_the_first_releases_checkpoint(riprap, tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "run" / "stored" / "format-1.tar.xz") as archive:
        archive.extractall(tmp_path)
    rows = len(Run(tmp_path / "result", None)["time"])
    command = ["run", "test.toml", "-o", "result", "--resume", "--no-report"]
    run = Run(tmp_path / "result", riprap(*command, cwd=tmp_path, ranks=2))
    assert run.status == "ok"
    for column in ("stress_zz", "mean_displacement"):
        assert 1 < run[column][rows] / run[column][rows - 1] < 2


def test_a_blow_up_on_one_rank_is_told_once_and_the_sweep_goes_on(run_case, tmp_path):
    spheres = [(0.003 * i, 0, 0.01, 1e-3) for i in range(9)]
    bodies = [floor(), ball("shot", 1e-3, [0.024, 0, 0.0125], motion="prescribed")]
    case = scene(material(1e3), bodies, 0.002) | {
        "specimen": {"material": "solid", "packing": write_packing(tmp_path / "row.csv", spheres)},
        "sweep": {"body.shot.velocity": [[0, 0, -2], [0, 0, 0]]},
    }
    sweep = run_case(case, status=None, ranks=3)
    assert sweep.process.returncode == 1
    assert [run.status for run in sweep.members()] == ["failed", "ok"]
    assert sweep.process.stderr.count("error:") == 1
    assert "grain 8" in sweep.process.stderr


def test_what_cannot_be_shared_is_refused_by_name(run_case):
    cemented = triaxial(cement={"material": "solid"})
    run = run_case(cemented, status=None, ranks=2)
    assert (run.process.returncode, run.process.stderr.count("error:")) == (2, 1)
    assert "Cemented grains cannot be shared among 2 ranks" in run.process.stderr
    assert not run.folder.exists()


def test_without_the_module_nothing_runs_twice(program, tmp_path):
    (tmp_path / "case.toml").write_text(case_text(triaxial()))
    environment = os.environ | {"RIPRAP_MPI": str(tmp_path / "absent.so")}
    command = [*mpirun(2), program, "run", "case.toml"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("make mpi")) == (2, 1)
    assert not (tmp_path / "results").exists()
