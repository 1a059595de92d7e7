"""What `riprap run` does around the engine: folders, sweeps, the report and signals."""

import json
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

BOUNCE = Path(__file__).resolve().parents[2] / "examples" / "bounce.toml"
BRIEF = [BOUNCE, "--set", "run.duration=5 ms"]


@pytest.fixture
def alone(program, tmp_path):
    """Runs a copy of the program that finds no companion but those put in its folder."""
    copy = shutil.copy(program, tmp_path)

    def run(*arguments):
        command = [copy, "run", *BRIEF, *arguments]
        return subprocess.run(command, cwd=tmp_path, env={"PATH": ""}, capture_output=True, text=True, check=False)

    return run


def test_a_result_is_replaced_only_with_force(alone, tmp_path):
    folder = tmp_path / "results" / "bounce"
    first = alone()
    assert first.returncode == 0
    assert "No report was written" in first.stderr
    (folder / "notes.txt").write_text("mine")
    assert alone().returncode == 2
    again = alone("--force", "--quiet", "--no-report")
    assert (again.returncode, again.stdout, again.stderr) == (0, "", "")
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_note_is_printed_once(alone):
    assert alone("--set", "material.rubber.restitution=0").stderr.count("raised from 0 to 0.05") == 1


def test_a_sweep_lists_its_runs_and_survives_a_failed_report(alone, tmp_path):
    reporter = tmp_path / "riprap-report"
    reporter.write_text('#!/bin/sh\necho "$1" >> calls\nexit 1\n')
    reporter.chmod(0o755)
    folder = tmp_path / "my $results"
    done = alone("-o", folder, "--set", "sweep.seed=[3, 4]")
    assert done.returncode == 0
    assert "No report was written" in done.stderr
    assert (tmp_path / "calls").read_text() == f"{folder}\n"
    runs = json.loads((folder / "sweep.json").read_text())["runs"]
    assert [run["values"] for run in runs] == [{"seed": 3}, {"seed": 4}]
    assert "seed = 4" in (folder / runs[1]["folder"] / "case.toml").read_text()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_interrupts_the_run(program, tmp_path, number):
    settings = ["--set", "run.duration=100 h", "--set", "output={ frames = 0 }"]
    with subprocess.Popen([program, "run", BOUNCE, "-o", tmp_path, "--quiet", *settings]) as process:
        try:
            while not (tmp_path / "case.toml").exists() and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(number)
            assert process.wait(timeout=30) == 130
        finally:
            process.kill()
    assert json.loads((tmp_path / "summary.json").read_text())["status"] == "interrupted"
