"""Fixtures for the tests and validations that drive the program as a user does."""

import os
import subprocess
from pathlib import Path

import pytest

from bench.mpirun import mpirun
from tests.support.runs import Run, case_text

ROOT = Path(__file__).resolve().parent
PROGRAM = Path(os.environ.get("RIPRAP_PROGRAM", ROOT / "build" / "riprap")).resolve()
# `--device cuda` gets the host's stand-in, unless this names the GPU's module.
os.environ.setdefault("RIPRAP_CUDA", str(PROGRAM.with_name("riprap-cuda-host.so")))


@pytest.fixture(scope="session")
def program():
    """The path of the program under test."""
    if not PROGRAM.is_file():
        pytest.fail(f"{PROGRAM} is not built: run make")
    return PROGRAM


@pytest.fixture(scope="session")
def riprap(program):
    """Runs the program with the given arguments, and returns the finished process with its output as text."""

    def run(*args, cwd=None, ranks=1):
        command = [*mpirun(ranks), program, *map(str, args)]
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)

    return run


@pytest.fixture(scope="session")
def shared():
    """Reference data that is not part of the project. A test that needs it is skipped when it is absent."""
    folder = Path(os.environ.get("RIPRAP_SHARED", ROOT.parent / "shared")).resolve()
    if not (folder / "cases").is_dir():
        pytest.skip(f"no reference data in {folder}")
    return folder


@pytest.fixture(scope="session")
def run_case(riprap, tmp_path_factory):
    """Runs a case, given as a path or a dictionary, with `--set` settings.

    `status` is the summary's, or "finished" for any that exits with 0, or None to leave the check to the caller.
    """

    def run(case, *settings, status="ok", threads=1, ranks=1, device="cpu"):
        folder = tmp_path_factory.mktemp("run")
        if isinstance(case, dict):
            (folder / "test.toml").write_text(case_text(case))
            case = folder / "test.toml"
        options = ["--threads", threads, "--quiet", "--no-report", *(f"--set={setting}" for setting in settings)]
        done = riprap("run", case, "-o", folder / "result", "--device", device, *options, ranks=ranks)
        result = Run(folder / "result", done)
        if status == "finished":
            assert done.returncode == 0, done.stderr
        elif status is not None:
            assert done.returncode == (1 if status == "failed" else 0), done.stderr
            assert result.summary["status"] == status, done.stderr
        return result

    return run
