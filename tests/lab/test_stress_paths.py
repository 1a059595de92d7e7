"""Each stress path does what its name says, in each cell that can run it."""

import itertools
import math

import numpy as np
import pytest

from tests.support.cases import material, triaxial, write_packing

P = 1e5
CONSOLIDATE = {"type": "consolidate", "stress": P}


def path(*stages, apparatus="box", model="hertz", count=150, first=CONSOLIDATE, **specimen):
    return triaxial(count, **specimen) | {
        "stage": [first, *stages],
        "apparatus": {"type": apparatus},
        "contact": {"model": model},
    }


def later(run, column, stage="triaxial"):
    """Past the first fifth of a stage."""
    values = run.during(stage, column)
    return values[len(values) // 5 :]


@pytest.mark.parametrize(("apparatus", "model"), list(itertools.product(["box", "periodic"], ["hertz", "hard"])))
def test_true_triaxial_holds_b_and_the_minor_stress(run_case, apparatus, model):
    run = run_case(path({"type": "triaxial", "strain": 0.02, "b": 0.6}, apparatus=apparatus, model=model))
    minor, middle, major = (later(run, f"stress_{axis}{axis}").mean() for axis in "xyz")
    assert (middle - minor) / (major - minor) == pytest.approx(0.6, abs=0.02)
    assert minor == pytest.approx(P, rel=0.01)
    assert run.results["b"] == pytest.approx(0.6, abs=0.02)


def test_at_b_of_one_a_specimen_that_gives_way_along_y_keeps_its_stresses(run_case):
    # With y and z alike it is chance which of them a specimen fails along.
    case = path({"type": "triaxial", "strain": 0.12, "b": 1}, count=300)
    runs = (run_case(case, f"seed={seed}") for seed in range(1, 9))
    run = next(run for run in runs if any("gave way along y" in note for note in run.summary["notes"]))
    assert max(run["strain_yy"][-1], run["axial_strain"][-1]) == pytest.approx(0.12, abs=1e-3)
    assert np.abs(later(run, "b") - 1).max() < 0.02
    assert later(run, "stress_xx") == pytest.approx(P, rel=0.02)


def test_a_jump_to_a_high_b_is_not_taken_for_giving_way(run_case):
    case = path({"type": "triaxial", "strain": 0.02}, {"type": "triaxial", "strain": 0.02, "b": 0.7}, count=300)
    run = run_case(case, status="finished")
    assert not any("gave way" in note for note in run.summary["notes"])
    assert run["axial_strain"][-1] == pytest.approx(0.02)


def test_the_timers_account_for_a_stage(run_case):
    for model, work in (("hertz", "forces"), ("hard", "solver")):
        stage = run_case(path({"type": "triaxial", "strain": 0.01}, model=model, count=300)).summary["stages"][-1]
        assert sum(stage["timers"].values()) == pytest.approx(stage["seconds"])
        assert min(stage["timers"][part] for part in (work, "bodies", "refreshes", "reviews", "samples")) > 0


def test_in_extension_the_sides_bear_the_major_stress(run_case):
    run = run_case(path({"type": "triaxial", "strain": -0.02}, apparatus="cylinder"))
    assert run["axial_strain"][-1] == pytest.approx(-0.02)
    assert later(run, "stress_xx") == pytest.approx(P, rel=0.02)
    sine = math.sin(math.radians(run.results["peak_friction_angle_deg"]))
    assert run.results["peak_minor_stress"] == pytest.approx(P * (1 - sine) / (1 + sine), rel=0.02)
    assert run.results["b"] == pytest.approx(1)


@pytest.mark.parametrize("keys", [{}, {"b": 1}, {"plane_strain": True}, {"strain": -0.02, "b": 0.3}])
def test_the_mean_stress_stays_constant(run_case, keys):
    run = run_case(path({"type": "triaxial", "strain": 0.02, "constant_mean_stress": True} | keys))
    assert later(run, "p").mean() == pytest.approx(P, rel=0.005)
    assert later(run, "q").min() > 0.3 * P
    if "b" in keys:
        assert later(run, "b").mean() == pytest.approx(keys["b"], abs=0.02)


def test_plane_strain_has_no_strain_along_y(run_case):
    run = run_case(path({"type": "triaxial", "strain": 0.03, "plane_strain": True}, apparatus="periodic"))
    assert not run.during("triaxial", "strain_yy").any()
    assert 0.1 < run.results["b"] < 0.6


@pytest.mark.parametrize("apparatus", ["box", "periodic", "cylinder"])
def test_undrained_keeps_the_volume(run_case, apparatus):
    """At 20% shortening the lateral stretch is 1 / √0.8."""
    stage = {"type": "triaxial", "strain": 0.2, "drained": False, "inertial_number": 0.002}
    run = run_case(path(stage, apparatus=apparatus, state="loose"), status="finished")
    assert np.abs(run.during("triaxial", "volumetric_strain")).max() < 1e-10
    assert 1 - run["strain_xx"][-1] == pytest.approx(1.118034, abs=1e-6)
    lateral = (run["stress_xx"][-1] + run["stress_yy"][-1]) / 2
    assert run["pore_pressure"][-1] == pytest.approx(P - lateral, abs=1e-6 * P)


@pytest.mark.parametrize("apparatus", ["box", "periodic"])
@pytest.mark.long
def test_a_thousand_undrained_cycles_keep_the_volume(run_case, apparatus):
    stage = {"type": "cyclic", "strain": 0.002, "cycles": 1000, "drained": False, "inertial_number": 0.1}
    run = run_case(
        path(stage, apparatus=apparatus, count=40) | {"output": {"frames": 0, "history_every": 0.01}}, status="finished"
    )
    assert run["cycle"][-1] == 1000
    assert np.abs(run.during("cyclic", "volumetric_strain")).max() < 1e-10


def test_undrained_a_loose_specimen_liquefies_and_a_dense_one_stiffens(run_case):
    stage = {"type": "triaxial", "strain": 0.025, "drained": False}
    case = path(stage, apparatus="periodic", count=300)
    dense = run_case(case, "specimen.state=dense")
    # The strain at which so few grains liquefy scatters widely, so this is the middle one of three.
    runs = [run_case(case, "specimen.state=loose", f"seed={seed}") for seed in (1, 2, 3)]
    loose = sorted(runs, key=lambda run: run.results["final_pore_pressure"])[1]
    assert loose.results["final_pore_pressure"] > 0.95 * P
    assert "liquefaction_strain" in loose.results
    assert "final_friction_angle_deg" not in loose.results
    assert dense.results["final_mean_stress"] > 1.3 * P
    assert "liquefaction_strain" not in dense.results


def test_undrained_true_triaxial_holds_b(run_case):
    run = run_case(path({"type": "triaxial", "strain": 0.01, "drained": False, "b": 0.5}, apparatus="periodic"))
    assert later(run, "b") == pytest.approx(0.5, abs=0.02)
    assert np.abs(run.during("triaxial", "volumetric_strain")).max() < 1e-10


def test_anisotropic_consolidation_reaches_both_stresses(run_case):
    run = run_case(path(first=CONSOLIDATE | {"lateral_stress": 0.7 * P}))
    assert [run[f"stress_{axis}{axis}"][-1] for axis in "xyz"] == pytest.approx([0.7 * P, 0.7 * P, P], rel=0.005)


def test_a_ratio_beyond_the_strength_fails_and_says_so(run_case):
    run = run_case(path(first=CONSOLIDATE | {"lateral_stress": 0.1 * P, "inertial_number": 0.02}), status="failed")
    assert "lateral_stress" in run.summary["warnings"][0]


def test_an_oedometer_loads_and_unloads_between_fixed_sides(run_case):
    stages = {"type": "oedometer", "stress": [4e5, 5e4, 5e5]}
    run = run_case(path(stages, apparatus="cylinder", state="loose", first={"type": "consolidate", "stress": 2e4}))
    assert not run.during("oedometer", "strain_xx").any()
    assert run["stress_zz"][-1] == pytest.approx(5e5, rel=0.01)
    assert later(run, "stress_zz", "oedometer").min() == pytest.approx(5e4, rel=0.03)
    # What every soil does: it is stiffer in unloading, and keeps some of its lateral stress.
    assert 0 < run.results["swelling_index"] < run.results["compression_index"]
    assert 0.3 < run.results["k0"] < run.results["unloaded_k0"]


@pytest.mark.parametrize("model", ["hertz", "hard"])
def test_simple_shear_holds_the_vertical_stress_and_the_plan(run_case, model):
    run = run_case(path({"type": "simple-shear", "strain": 0.06}, apparatus="periodic", model=model))
    assert run["shear_strain"][-1] == pytest.approx(0.06, abs=1e-7)
    assert later(run, "stress_zz", "simple-shear").mean() == pytest.approx(P, rel=0.01)
    assert not run.during("simple-shear", "strain_xx").any()
    assert 0.3 < run.results["peak_stress_ratio"] < 1
    assert run.results["peak_dilation_angle_deg"] > 0


@pytest.mark.parametrize(("mode", "column"), [("triaxial", "deviator_stress"), ("simple-shear", "stress_xz")])
def test_cycles_of_stress_reach_their_amplitude(run_case, mode, column):
    stage = {"type": "cyclic", "mode": mode, "stress": 2e4, "cycles": 2}
    run = run_case(path(stage, apparatus="periodic"))
    assert np.ptp(run.during("cyclic", column)) == pytest.approx(4e4, rel=0.03)
    assert run.results["cycles"] == 2
    assert 0 < run.results["damping_ratio"] < 0.1


def test_greater_cycles_liquefy_sooner(run_case):
    def cycles(stress):
        stage = {"type": "cyclic", "mode": "simple-shear", "stress": stress, "cycles": 30, "drained": False}
        run = run_case(path(stage, apparatus="periodic", state="loose", count=300))
        assert run["pore_pressure"].max() > 0.95 * P
        return run.results["cycles_to_liquefaction"]

    assert cycles(1.5e4) < cycles(6e3)


def test_a_body_moves_only_in_the_hold_which_keeps_the_stresses(run_case):
    cone = {
        "name": "cone",
        "material": "solid",
        "shape": {"type": "cone", "radius": 0.005, "height": 0.05},
        "position": [0.02, 0.02, 0.0315],
        "velocity": [0, 0, -0.12],
        "motion": "prescribed",
    }
    case = path({"type": "hold", "duration": 0.12}) | {"body": [cone]}
    del case["specimen"]["count"]
    case["apparatus"] = {"type": "cylinder", "size": [0.04, 0.03]}
    run = run_case(case)
    assert np.ptp(run.during("consolidate", "cone.z")) == 0
    assert np.ptp(run.during("hold", "cone.z")) == pytest.approx(0.12 * 0.12)
    assert later(run, "stress_xx", "hold").mean() == pytest.approx(P, rel=0.01)
    assert run["cone.fz"][-50:].mean() > 2 * P * math.pi * 0.005**2


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({}, [2 * 1.3 / 0.7, 1]),
        ({"plane_strain": True}, [4.881, 1.960]),
    ],
)
def test_the_face_centred_cubic_array_has_thorntons_strength(run_case, tmp_path, keys, expected):
    """Thornton (1979): rigid spheres that do not rotate, with friction 0.3 and square layers normal to z.

    The rows run along x and y. Their own contacts bear nothing in the theory, so they start a hair apart, and the
    array is consolidated at the ratio of 2 that the other contacts bear without friction.
    """
    d, pitch = 0.004, 0.0040004
    rise = math.sqrt(d**2 - pitch**2 / 2)
    places = itertools.product(range(4), range(4), range(6))
    spheres = [(pitch * (i + k % 2 / 2), pitch * (j + k % 2 / 2), rise * k, d / 2) for i, j, k in places]
    case = {
        "material": {"solid": material(7e11, friction=0.3)},
        "specimen": {"material": "solid", "packing": write_packing(tmp_path / "array.csv", spheres), "rotation": False},
        "apparatus": {"type": "periodic", "size": [4 * pitch, 4 * pitch, 6 * rise]},
        "stage": [
            CONSOLIDATE | {"lateral_stress": P / 2},
            {"type": "triaxial", "strain": 4e-4, "inertial_number": 1e-4} | keys,
        ],
        "output": {"frames": 0},
    }
    results = run_case(case).results
    ratios = [results[f"peak_{name}_stress"] / results["peak_minor_stress"] for name in ("major", "intermediate")]
    assert ratios == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        (path({"type": "triaxial", "strain": 0.1, "drained": False}, model="hard"), "constant volume"),
        (path({"type": "oedometer", "stress": [2e5, 1e5]}, model="hard"), "do not swell back"),
        (path({"type": "triaxial", "strain": 0.1, "b": 0.5}, apparatus="membrane"), "one lateral stress"),
        (path({"type": "simple-shear", "strain": 0.1}), '"periodic"'),
        (path({"type": "cyclic", "mode": "simple-shear", "strain": 0.01, "cycles": 1}), '"periodic"'),
        (path({"type": "cyclic", "cycles": 1}), "amplitude"),
        (path({"type": "triaxial", "strain": 0.1, "drained": False}, {"type": "hold", "duration": 1}), "between them"),
        (path({"type": "triaxial", "strain": 0.1, "b": 0.5, "plane_strain": True}), "its own b"),
        (path(apparatus="periodic") | {"gravity": [0, 0, -9.81]}, "fall for ever"),
    ],
)
def test_what_has_no_answer_is_refused_with_the_reason(run_case, case, words):
    run = run_case(case, status=None)
    assert run.process.returncode == 2
    assert words in run.process.stderr
    assert not run.folder.exists()


def test_cycles_after_a_drained_shear_swing_about_its_bias(run_case):
    shear = {"type": "triaxial", "strain": 0.002}
    run = run_case(path(shear, {"type": "cyclic", "stress": 5e3, "cycles": 1, "drained": False}, apparatus="periodic"))
    bias = run.during("triaxial", "deviator_stress")[-1]
    assert bias > 2e4
    assert run.during("cyclic", "deviator_stress") == pytest.approx(bias, abs=5.5e3)
    assert run.during("cyclic", "pore_pressure")[0] == pytest.approx(0, abs=0.01 * P)


def test_pore_pressure_counts_from_where_a_consolidation_was_cut_short(run_case):
    cut = {"type": "consolidate", "stress": 8 * P, "until": {"column": "p", "above": 2 * P}}
    run = run_case(path(cut, {"type": "triaxial", "strain": 0.001, "drained": False}))
    assert run.during("triaxial", "pore_pressure")[0] == pytest.approx(0, abs=0.02 * P)
    assert "ended early" in run.summary["notes"][0]


def test_consolidation_takes_the_shear_stress_away(run_case):
    run = run_case(path({"type": "simple-shear", "strain": 0.01}, CONSOLIDATE, apparatus="periodic"))
    assert run.during("simple-shear", "stress_xz")[-1] > 0.2 * P
    assert run["stress_xz"][-1] == pytest.approx(0, abs=0.002 * P)


def test_a_hold_past_the_peak_does_not_end_ok(run_case):
    stages = {"type": "triaxial", "strain": 0.03}, {"type": "hold", "duration": 0.2}
    case = path(*stages, apparatus="periodic")
    case["stage"][2:2] = [
        {
            "type": "consolidate",
            "stress": 6 * P,
            "lateral_stress": P,
            "until": {"column": "axial_strain", "above": 0.02},
        }
    ]
    assert run_case(case, status=None).status != "ok"


def test_unloading_leaves_the_peak_and_the_start_of_shear_in_the_results(run_case):
    run = run_case(path({"type": "triaxial", "strain": 0.04}, {"type": "triaxial", "strain": -0.002}))
    loading, unloading = (stage["results"] for stage in run.summary["stages"][1:])
    for name in ("peak_friction_angle_deg", "peak_dilation_angle_deg", "initial_void_ratio"):
        assert run.results[name] == loading[name]
    assert run.results["final_void_ratio"] == unloading["final_void_ratio"]
    assert "peak_dilation_angle_deg" not in unloading
