"""Fixtures for the tests that drive the program as a user does."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("RIPRAP_PROGRAM", ROOT / "build" / "riprap")).resolve()


@pytest.fixture(scope="session")
def program():
    """The path of the program under test."""
    if not PROGRAM.is_file():
        pytest.fail(f"{PROGRAM} is not built: run make")
    return PROGRAM


@pytest.fixture(scope="session")
def riprap(program):
    """Runs the program with the given arguments, and returns the finished process with its output as text."""

    def run(*args, cwd=None):
        return subprocess.run([program, *map(str, args)], cwd=cwd, capture_output=True, text=True, check=False)

    return run


@pytest.fixture(scope="session")
def shared():
    """Reference data that is not part of the project. A test that needs it is skipped when it is absent."""
    folder = Path(os.environ.get("RIPRAP_SHARED", ROOT.parent / "shared")).resolve()
    if not (folder / "cases").is_dir():
        pytest.skip(f"no reference data in {folder}")
    return folder


@pytest.fixture(scope="session")
def frame_tool():
    """The program of tools/write_sample_frames.cpp."""
    return PROGRAM.with_name("write_sample_frames")


@pytest.fixture(scope="session")
def sample_frames(frame_tool, tmp_path_factory):
    """A folder of three small frames with known values."""
    folder = tmp_path_factory.mktemp("sample") / "frames"
    subprocess.run([frame_tool, folder], check=True)
    return folder
