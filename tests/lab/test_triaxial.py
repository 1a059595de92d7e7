"""Small triaxial tests, from the case file to the results."""

import itertools
import math

import numpy as np
import pytest

from tests.support.cases import triaxial, write_packing
from tests.support.frames import frames_of, grains_of, read

IRREGULAR = {"type": "irregular", "variants": 2}


@pytest.mark.parametrize(
    "settings",
    [
        [],
        ["contact.model=linear", "material.solid.stiffness=5e5"],
        ["material.solid.rolling_friction=0.2"],
        ["apparatus.wall_friction=0.3"],
    ],
    ids=["hertz", "linear", "rolling", "rough walls"],
)
def test_the_stress_holds_and_the_ledger_closes(run_case, settings):
    run = run_case(triaxial(strain=0.05), *settings)
    assert run["axial_strain"][-1] == pytest.approx(0.05)
    for column in ("stress_xx", "stress_yy"):
        assert run.during("triaxial", column).mean() == pytest.approx(1e5, rel=0.01)
    # The work of the walls is the integral of σ dε over the volume.
    height = 1 - run.during("triaxial", "axial_strain")
    volume = np.prod(run.summary["specimen"]["size"]) * (1 - run.during("triaxial", "volumetric_strain"))
    axial = (run.during("triaxial", "stress_zz") - 1e5) * volume
    work = -np.sum((axial[1:] + axial[:-1]) / 2 * np.diff(np.log(height))) - 1e5 * (volume[-1] - volume[0])
    kept = sum(
        run.during("triaxial", name) for name in ("kinetic_energy", "elastic_energy", "damping_loss", "friction_loss")
    )
    assert kept[-1] - kept[0] == pytest.approx(work, rel=0.01)
    assert run.summary["quality"]["energy_error"] < 0.01


@pytest.mark.parametrize("seed", [2, 3])
def test_grains_as_stiff_as_rock_gain_no_energy(run_case, seed):
    """A contact point that is found late is deep already, and its energy grows with the modulus."""
    case = triaxial(150, 0.15, shape={"type": "irregular", "variants": 4}) | {"seed": seed}
    assert run_case(case, "material.solid.young_modulus=5e10").summary["quality"]["energy_error"] < 0.02


def test_a_face_centred_array_has_thorntons_strength(run_case, tmp_path):
    # Thornton (1979): σz / σx = 2 (1 + f) / (1 − f).
    pitch = 2e-3 / math.sqrt(2)
    cells = [cell for cell in itertools.product(range(3), repeat=3) if sum(cell) % 2 == 0]
    packing = write_packing(tmp_path / "array.csv", [(*(pitch * np.array(cell)), 1e-3) for cell in cells])
    case = triaxial(strain=0.003) | {"specimen": {"material": "solid", "packing": packing, "rotation": False}}
    run = run_case(
        case, "material.solid.friction=0.3", "material.solid.young_modulus=1e11", "stage.triaxial.inertial_number=1e-4"
    )
    assert (run["stress_zz"] / 1e5).max() == pytest.approx(2 * 1.3 / 0.7, rel=0.02)


def test_the_answer_is_the_same_from_ten_micrometres_to_ten_metres(run_case, tmp_path):
    # Dimensional analysis. The packing is given, since preparing one is chaotic and would magnify round-off.
    cells = np.array([cell for cell in itertools.product(range(5), repeat=3) if sum(cell) % 2 == 0])
    spheres = np.column_stack([cells / math.sqrt(2), np.random.default_rng(1).uniform(0.4995, 0.5, len(cells))])

    def results(size):
        specimen = {"material": "solid", "packing": write_packing(tmp_path / "array.csv", size * spheres)}
        return run_case(triaxial(strain=0.01) | {"specimen": specimen}).summary["results"]

    usual = results(4e-3)
    for scaled in (results(1e-5), results(10)):
        for name in ("initial_void_ratio", "final_void_ratio", "small_strain_modulus", "peak_friction_angle_deg"):
            assert scaled[name] == pytest.approx(usual[name], rel=1e-3)


@pytest.mark.parametrize("size", [1e-5, 10])
def test_irregular_grains_are_prepared_and_sheared_at_any_scale(run_case, size):
    run = run_case(triaxial(30, 0.01, size / 4e-3, shape=IRREGULAR), status="finished")
    assert run.during("triaxial", "stress_xx").mean() == pytest.approx(1e5, rel=0.01)


@pytest.mark.parametrize(("key", "value"), [("inertial_number", 5e-4), ("strain_rate", 1), ("speed", 0.02)])
def test_each_rate_is_the_one_asked_for(run_case, key, value):
    run = run_case(triaxial(), f"stage.triaxial.{key}={value}")
    specimen, duration = run.summary["specimen"], run.summary["stages"][1]["duration"]
    rate = -math.log(1 - 0.02) / duration
    found = {
        "inertial_number": rate * specimen["mean_diameter"] * math.sqrt(2650 / 1e5),
        "strain_rate": rate,
        "speed": 0.02 * specimen["size"][2] / duration,
    }
    assert found[key] == pytest.approx(value, rel=1e-3)


def test_until_ends_a_stage_and_the_next_goes_on(run_case):
    case = triaxial()
    case["stage"][1]["until"] = {"column": "q", "above": "50 kPa"}
    case["stage"] += [{"type": "consolidate", "stress": 2e5}, {"type": "triaxial", "strain": 0.01}]
    run = run_case(case)
    q = run.during("triaxial", "q")
    assert q[:-1].max() <= 5e4 < q[-1]
    assert run.during("consolidate-2", "p")[-1] == pytest.approx(2e5, rel=0.01)
    assert run.during("triaxial-2", "axial_strain")[[0, -1]] == pytest.approx([0, 0.01])
    assert run.during("triaxial-2", "stress_xx").mean() == pytest.approx(2e5, rel=0.01)


def test_a_sweep_shares_its_specimen_and_changes_no_result(run_case):
    first, second = run_case(
        triaxial() | {"sweep": {"stage.triaxial.strain": [0.01, 0.02]}}, status="finished"
    ).members()
    assert [run.summary["preparation"]["reused"] for run in (first, second)] == [False, True]
    assert second.summary["state_hash"] == run_case(triaxial()).summary["state_hash"]


@pytest.mark.parametrize(
    ("path", "values"),
    [
        ("stage.consolidate.stress", [5e4, 2e5]),
        ("material.solid.friction", [0.2, 0.6]),
        ("apparatus.wall_friction", [0, 0.2]),
        ("seed", [1, 2]),
    ],
)
def test_a_sweep_shares_no_specimen_that_would_differ(run_case, path, values):
    case = triaxial(30, 0.005)
    _, second = run_case(case | {"sweep": {path: values}}, status="finished").members()
    assert (
        second.summary["state_hash"] == run_case(case, f"{path}={values[1]}", status="finished").summary["state_hash"]
    )


def test_vtk_opens_the_frames_of_a_run(run_case):
    run = run_case(triaxial(30, 0.01, shape=IRREGULAR), "output.frames=4", status="finished")
    frames = frames_of(run)
    assert len(frames) == 4
    grains = grains_of(frames[-1])
    assert len(set(grains["id"])) == 30
    assert read(run.folder / "frames" / "shapes.h5").GetNumberOfPartitions() > grains["shape"].max()
    # Each wall is flat along one axis. The grains' volume between them gives the history's void ratio.
    parts = frames[-1].GetCellData().GetArray("part")
    walls = np.array(
        [frames[-1].GetCell(i).GetBounds() for i in range(parts.GetNumberOfTuples()) if parts.GetValue(i) == 3]
    )
    size = [np.ptp(low[high - low < 1e-9]) for low, high in walls.T.reshape(3, 2, -1)]
    void_ratio = np.prod(size) / np.sum(math.pi / 6 * grains["scale"] ** 3) - 1
    assert void_ratio == pytest.approx(run["void_ratio"][-1], rel=1e-3)
    assert frames[-1].GetCellData().GetArray("normal_force").GetRange()[1] > 0
