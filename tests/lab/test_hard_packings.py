"""Packings under hard contact."""

import numpy as np
import pytest

from tests.support.cases import G, floor, triaxial, write_packing

HARD = "contact.model=hard"


@pytest.mark.parametrize("shape", [{"type": "sphere"}, {"type": "irregular", "variants": 4}], ids=["spheres", "irregular"])
def test_one_word_runs_the_same_specimen_under_hard_contact(run_case, shape):
    case = triaxial(120, 0.04, shape=shape)
    soft, hard = run_case(case, "material.solid.young_modulus=30 GPa"), run_case(case, HARD)
    # So few grains scatter by about two degrees from one packing to the next.
    peaks = [run.summary["results"]["peak_friction_angle_deg"] for run in (soft, hard)]
    assert peaks[1] == pytest.approx(peaks[0], abs=4)
    assert hard.summary["quality"]["mean_overlap"] < 3e-4
    assert "small_strain_modulus" not in hard.summary["results"]


def test_one_state_on_any_number_of_threads(run_case):
    case = triaxial(2700, 0.0005)
    runs = [run_case(case, HARD, threads=threads, status="finished") for threads in (1, 3)]
    assert runs[0].summary["state_hash"] == runs[1].summary["state_hash"]


def test_the_answer_is_the_same_at_any_scale(run_case):
    """Powers of two leave round-off alone, so even a chaotic packing must repeat."""
    runs = [run_case(triaxial(100, 0.01, scale), HARD) for scale in (2**-8, 1, 2**10)]
    peaks = [run.summary["results"]["peak_friction_angle_deg"] for run in runs]
    assert peaks == pytest.approx([peaks[1]] * 3, abs=0.01)


def test_a_step_ten_times_too_long_never_ends_ok(run_case):
    case = triaxial(200, 0.02)
    step = run_case(case, HARD).summary["stages"][1]["step"]
    run = run_case(case, HARD, f"run.step={10 * step}", status=None)
    assert run.summary["status"] in ("suspect", "failed")
    assert "run.step" in run.process.stderr


def test_a_heap_settles_with_its_weight_on_the_floor_and_never_gains_energy(run_case, tmp_path):
    cells = np.indices((5, 5, 6)).reshape(3, -1).T
    centres = 0.0125 * (cells + 0.5) + np.random.default_rng(1).uniform(-1e-3, 1e-3, cells.shape)
    walls = [
        floor(name=f"wall{k}", shape={"type": "plane", "normal": list(sign * np.eye(3)[axis])}, position=list(at * np.eye(3)[axis]))
        for k, (axis, sign, at) in enumerate([(0, 1, 0), (0, -1, 0.0625), (1, 1, 0), (1, -1, 0.0625)])
    ]
    case = {
        "gravity": [0, 0, -G],
        "material": {"solid": {"density": 2650, "friction": 0.5, "restitution": 0.3, "rolling_friction": 0.05}},
        "specimen": {"material": "solid", "packing": write_packing(tmp_path / "heap.csv", [(*c, 0.005) for c in centres])},
        "body": [floor(), *walls],
        "run": {"duration": 1},
        "output": {"frames": 0},
    }
    run = run_case(case, HARD)
    weight = len(centres) * 2650 * np.pi / 6 * 0.01**3 * G
    assert -sum(run[f"{body['name']}.fz"][-1] for body in case["body"]) == pytest.approx(weight, rel=0.01)
    energy = run["kinetic_energy"] + run["potential_energy"]
    assert (energy - np.minimum.accumulate(energy)).max() < 1e-3 * (energy[0] - energy[-1])
    assert run["kinetic_energy"][-1] < 1e-4 * (energy[0] - energy[-1])
