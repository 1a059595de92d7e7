"""What goes wrong around a run gets a clear message, and what was recorded stays readable."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from tests.run.test_resume import CASES, assert_same, command, lab, longer_than, resume, stop
from tests.support.frames import frames_of
from tests.support.runs import Run, case_text

SHEAR = lab({"type": "triaxial", "strain": 0.02}, count=40)


def written(folder, case):
    (folder / "test.toml").write_text(case_text(case))
    return folder


def with_files_under(size):
    """Each file then fails to grow, as on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize(
    ("case", "size", "file"),
    [
        (SHEAR, 500, "case.toml"),
        (SHEAR | {"output": {"frames": 0}}, 5000, "specimen"),
        (SHEAR | {"output": {"frames": 3, "checkpoint_every": 0, "history_every": 1e-9}}, 300_000, "history.csv"),
        (SHEAR, 100_000, "checkpoint"),
        (CASES["rk4"] | {"output": {"frames": 0, "checkpoint_every": 0}}, 20_000, ".csv"),
        (CASES["soft balls"] | {"output": {"frames": 3, "checkpoint_every": 0}}, 30_000, "frames"),
    ],
)
def test_a_full_disk_is_named_and_the_run_can_be_resumed(program, riprap, run_case, tmp_path, case, size, file):
    limited = with_files_under(size)
    done = subprocess.run(
        command(program, written(tmp_path, case)), preexec_fn=limited, capture_output=True, text=True, check=False
    )
    assert done.returncode == 1
    (message,) = [line for line in done.stderr.splitlines() if line.startswith("error")]
    assert "cannot write" in message and file in message and "too large" in message
    result = tmp_path / "result"
    assert not list(result.rglob("*.partial"))
    for table in result.glob("*.csv"):
        assert table.read_text().endswith("\n")
    if (result / "summary.json").exists():
        assert Run(result, done).status == "failed"
        assert riprap("report", result).returncode == 0
    assert_same(resume(program, tmp_path), run_case(case, status="finished"))


def test_one_run_that_cannot_write_does_not_end_a_sweep(program, tmp_path):
    case = SHEAR | {"output": {"frames": 0, "checkpoint_every": 0}, "sweep": {"output.history_every": [1e-9, 1]}}
    done = subprocess.run(command(program, written(tmp_path, case)), preexec_fn=with_files_under(300_000), check=False)
    assert done.returncode == 1
    assert [run.status for run in Run(tmp_path / "result", done).members()] == ["failed", "ok"]


def test_a_read_only_folder_is_refused(program):
    with tempfile.TemporaryDirectory() as name:
        folder = written(Path(name), SHEAR)
        own = shutil.copy(program, folder)
        folder.chmod(0o555)
        # Root may write anywhere.
        user = 65534 if os.geteuid() == 0 else None
        done = subprocess.run(command(own, folder), user=user, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "Results cannot be written to" in done.stderr and "Permission denied" in done.stderr


@pytest.mark.parametrize("option", ["--force", "--resume"])
def test_a_second_run_is_kept_out_of_a_folder_in_use(program, run_case, tmp_path, option):
    history = written(tmp_path, SHEAR) / "result" / "history.csv"
    with subprocess.Popen(command(program, tmp_path)) as first:
        while first.poll() is None and not history.exists():
            time.sleep(0.001)
        first.send_signal(signal.SIGSTOP)
        try:
            second = subprocess.run(command(program, tmp_path, option), capture_output=True, text=True, check=False)
        finally:
            first.send_signal(signal.SIGCONT)
    assert (first.returncode, second.returncode) == (0, 2)
    assert "Another run is writing to" in second.stderr
    assert_same(Run(tmp_path / "result", None), run_case(SHEAR, status="finished"))


@pytest.fixture(scope="module")
def finished(run_case):
    return run_case(SHEAR, status="finished").folder


def unfinished_copy(finished, tmp_path):
    result = shutil.copytree(finished, written(tmp_path, SHEAR) / "result")
    (result / "summary.json").unlink()
    return result


@pytest.mark.parametrize(
    ("foreign", "words"), [("specimen", "is a specimen, not a checkpoint"), ("history.csv", "not as riprap wrote it")]
)
def test_a_foreign_checkpoint_is_refused(program, finished, tmp_path, foreign, words):
    result = unfinished_copy(finished, tmp_path)
    shutil.copy(result / foreign, result / "checkpoint")
    done = resume(program, tmp_path).process
    assert done.returncode == 2
    assert words in done.stderr


def test_the_checkpoint_of_another_case_is_refused(program, run_case, finished, tmp_path):
    result = unfinished_copy(finished, tmp_path)
    shutil.copy(run_case(SHEAR, "seed=2", status="finished").folder / "checkpoint", result)
    done = resume(program, tmp_path).process
    assert done.returncode == 2
    assert "another case" in done.stderr


@pytest.mark.parametrize("count", [20, pytest.param(1000, marks=pytest.mark.long)])
def test_a_changed_byte_of_a_checkpoint_is_refused_or_does_no_harm(program, finished, tmp_path, monkeypatch, count):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # HDF5 leaks on a damaged file
    result = unfinished_copy(finished, tmp_path)
    sound = (result / "checkpoint").read_bytes()
    chance = random.Random(1)
    for _ in range(count):
        damaged = bytearray(sound)
        place = chance.randrange(len(sound))
        damaged[place] ^= chance.randrange(1, 256)
        (result / "checkpoint").write_bytes(damaged)
        (result / "summary.json").unlink(missing_ok=True)
        run = resume(program, tmp_path)
        assert run.process.returncode in (0, 2), place
        if run.process.returncode == 0:
            assert run.summary["state_hash"] == Run(finished, None).summary["state_hash"], place


@pytest.mark.parametrize(
    "words",
    [("run", "test.toml", "--resume", "-o"), ("export", "--to", "vtu"), ("report",)],
    ids=lambda words: words[0],
)
def test_a_result_of_a_newer_format_is_refused_by_name(riprap, finished, tmp_path, words):
    summary = shutil.copytree(finished, written(tmp_path, SHEAR) / "result") / "summary.json"
    summary.write_text(json.dumps(json.loads(summary.read_text()) | {"format": 7}))
    done = riprap(*words, "result", cwd=tmp_path)
    assert done.returncode == 2
    assert "format 7" in done.stderr


@pytest.mark.long
def test_a_kill_in_mid_write_leaves_what_was_whole(program, riprap, tmp_path):
    case = lab({"type": "triaxial", "strain": 0.05}) | {"output": {"frames": 500, "checkpoint_every": 1e-3}}
    result = written(tmp_path, case) / "result"
    stop(
        program,
        tmp_path,
        signal.SIGKILL,
        lambda: longer_than(result / "history.csv", 30_000)() and any(result.rglob("*.partial")),
    )
    assert len(frames_of(Run(result, None))) > 0
    assert riprap("report", result).returncode == 0
    assert resume(program, tmp_path).status == "ok"
    assert not list(result.rglob("*.partial"))


@pytest.mark.long
@pytest.mark.parametrize("name", ["meshes", "rk4", "breaking", "soft balls"])
def test_twenty_kills_at_random_moments(program, run_case, tmp_path, name):
    begun = time.monotonic()
    alone = run_case(CASES[name], status="finished")
    seconds = time.monotonic() - begun
    result = written(tmp_path, CASES[name]) / "result"
    chance = random.Random(name)
    kills = 0
    while kills < 20:
        shutil.rmtree(result, ignore_errors=True)
        moment = time.monotonic() + chance.uniform(0, seconds)
        if stop(program, tmp_path, signal.SIGKILL, lambda moment=moment: time.monotonic() > moment) == -signal.SIGKILL:
            kills += 1
            assert_same(resume(program, tmp_path), alone)
