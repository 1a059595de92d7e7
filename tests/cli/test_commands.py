"""The program's commands, messages and exit statuses."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
BOUNCE = EXAMPLES / "bounce.toml"


def test_version(riprap):
    done = riprap("--version")
    assert done.returncode == 0
    assert re.fullmatch(r"riprap \d+\.\d+\.\d+\n", done.stdout)


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_new_lists_and_prints_each_example(riprap, example):
    assert re.search(rf"^{example.stem} +\w", riprap("new").stdout, re.MULTILINE)
    assert riprap("new", example.stem).stdout == example.read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Usage"),
        (["run"], "CASE is required"),
        (["rnu"], "Did you mean run?"),
        (["test.toml"], "riprap run test.toml"),
        (["new", "triaxal"], "Did you mean triaxial?"),
        (["run", "absent.toml"], "no case file absent.toml"),
        (["run", "."], "is a folder"),
        (["run", BOUNCE, "--fast"], "--fast"),
        (["run", BOUNCE, "--threads", "0"], "--threads"),
        (["run", BOUNCE, "--device", "tpu"], "--device"),
        (["run", "--set", "run.duration=2 kg", BOUNCE], "Expected a time"),
        (["run", BOUNCE, "--set", "sweep.seed=[1, -1]"], "at least 0"),
        (["check", BOUNCE, "--set", "dimension=2"], 'a body of model "eulerian"'),
        (["shape", "grain.stl"], "as in --unit mm"),
        (["shape", "grain.stl", "--unit", "kg"], "not a unit of length"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(riprap, tmp_path, arguments, message):
    done = riprap(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert not list(tmp_path.iterdir())


def test_a_mistyped_key_gets_one_line(riprap, tmp_path):
    text = BOUNCE.read_text().replace("density", "densty")
    line = text[: text.index("densty")].count("\n") + 1
    (tmp_path / "test.toml").write_text(text)
    done = riprap("run", "test.toml", cwd=tmp_path)
    assert done.returncode == 2
    assert done.stderr == f"error: test.toml:{line}: material.rubber.densty: unknown key. Did you mean density?\n"


def test_results_never_overwrite_the_case(riprap, tmp_path):
    shutil.copy(BOUNCE, tmp_path / "case.toml")
    done = riprap("run", "case.toml", "-o", ".", "--force", cwd=tmp_path)
    assert done.returncode == 2
    assert (tmp_path / "case.toml").read_text() == BOUNCE.read_text()


def test_another_command_is_found_on_the_path(program, tmp_path):
    companion = tmp_path / "riprap-greet"
    companion.write_text('#!/bin/sh\nprintf "%s|" "$@"\nexit 7\n')
    companion.chmod(0o755)
    environment = {**os.environ, "PATH": str(tmp_path)}
    done = subprocess.run(
        [program, "greet", "a b", "--help"], env=environment, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout) == (7, "a b|--help|")
