"""Fixtures for the tests of frames and reports."""

import subprocess

import pytest


@pytest.fixture(scope="session")
def frame_tool(program):
    """The program of tools/write_sample_frames.cpp."""
    return program.with_name("write_sample_frames")


@pytest.fixture(scope="session")
def sample_frames(frame_tool, tmp_path_factory):
    """A folder of three small frames with known values."""
    folder = tmp_path_factory.mktemp("sample") / "frames"
    subprocess.run([frame_tool, folder], check=True)
    return folder
