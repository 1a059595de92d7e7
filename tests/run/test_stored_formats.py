"""What a release has stored must open in every later one. The archives in `stored` are never made again."""

import tarfile
from pathlib import Path

import pytest

from tests.support.runs import Run

STORED = Path(__file__).parent / "stored"


def unpacked(name, folder):
    with tarfile.open(STORED / f"{name}.tar.xz") as archive:
        archive.extractall(folder)
    return folder


def resumed(riprap, stored):
    """The run, and the rows that it had before."""
    before = (stored / "result" / "history.csv").read_text()
    done = riprap("run", stored / "test.toml", "-o", stored / "result", "--resume", "--no-report")
    assert done.returncode == 0, done.stderr
    assert (stored / "result" / "history.csv").read_text().startswith(before)
    return Run(stored / "result", done), before.count("\n") - 1


@pytest.fixture(params=["format-1", "format-2"])
def stored(request, tmp_path):
    """test.toml, a triaxial test to 4% strain on 40 grains of three shapes, and its result, interrupted in shear.

    Two ranks wrote the second format.
    """
    return unpacked(request.param, tmp_path)


def test_a_checkpoint_is_resumed(riprap, stored):
    run, rows = resumed(riprap, stored)
    assert run.status == "ok"
    assert run["axial_strain"][-1] == pytest.approx(0.04)
    # The stress was rising, and would fall if the contacts had lost their shear.
    assert run["stress_zz"][rows] > run["stress_zz"][rows - 1]


def test_a_specimen_is_used(run_case, stored):
    saved = f'specimen={{ saved = "{stored / "result"}" }}'
    run = run_case(stored / "test.toml", saved, "stage.triaxial.strain=0.001")
    assert run.summary["grains"] == 40
    assert run["void_ratio"][0] == pytest.approx(Run(stored / "result", None)["void_ratio"][0], abs=1e-9)


@pytest.mark.parametrize(
    ("name", "column"), [("grids-1", "disc.vy"), ("mechanism-1", "slider.x"), ("bonded-1", "bullet.vx")]
)
def test_other_steppers_are_resumed(riprap, run_case, tmp_path, name, column):
    """A disc that presses on a clamped block, a slider-crank with clearance, and a cube that a ball has broken."""
    run, rows = resumed(riprap, unpacked(name, tmp_path))
    assert len(run["time"]) > rows
    assert run[column][-1] == pytest.approx(run_case(tmp_path / "test.toml", status=run.status)[column][-1], rel=0.02)


@pytest.mark.parametrize("name", ["format-1", "grids-1", "mechanism-1", "bonded-1"])
def test_a_result_is_reported(riprap, tmp_path, name):
    done = riprap("report", unpacked(name, tmp_path) / "result")
    assert done.returncode == 0, done.stderr
    assert "interrupted" in (tmp_path / "result" / "report.html").read_text()
