"""Specimens at a wanted density, rained or shaken ones, saved ones, and heaps."""

import re

import numpy as np
import pytest

from tests.support.cases import G, material, triaxial

EQUAL = {"sizes": [0.004]}


def prepared(count=250, apparatus="periodic", stress=1e5, **specimen):
    case = triaxial(count, **specimen) | {"apparatus": {"type": apparatus}}
    return case | {"stage": [{"type": "consolidate", "stress": stress}]}


def void_ratio(run):
    return run.results["initial_void_ratio"]


@pytest.mark.parametrize(("apparatus", "model", "target"), [("periodic", "hertz", 0.64), ("box", "hard", 0.82)])
def test_a_void_ratio_is_reached(run_case, apparatus, model, target):
    run = run_case(prepared(apparatus=apparatus, void_ratio=target) | {"contact": {"model": model}})
    assert void_ratio(run) == pytest.approx(target, abs=0.002)


def test_a_loose_specimen_stands_under_its_final_friction(run_case):
    case = prepared(stress=25e3, relative_density=0.1)
    case["stage"].append({"type": "hold", "duration": 1})
    runs = [run_case(case, f"seed={seed}") for seed in (1, 2, 3)]
    for run in runs:
        assert run.summary["stages"][-1]["steps"] > 1e5
        assert np.ptp(run["void_ratio"]) < 0.001
        assert run["unbalanced_force"][-1] < 1e-3
    # In about one specimen of six a grain shifts as the drag is lifted.
    assert np.median([run.during("hold", "unbalanced_force").max() for run in runs]) < 1e-3


def test_relative_density_lies_between_the_dense_and_the_loose_state(run_case):
    """The two states are as they were prepared. A loose one may settle further as it is consolidated."""
    states = [run_case(prepared(state=state)) for state in ("dense", "loose")]
    dense, loose = (state["void_ratio"][0] for state in states)
    run = run_case(prepared(relative_density="70 %"))
    assert [run.results["min_void_ratio"], run.results["max_void_ratio"]] == pytest.approx([dense, loose], abs=1e-6)
    assert void_ratio(run) == pytest.approx(loose - 0.7 * (loose - dense), abs=0.004)
    assert void_ratio(run_case(prepared(relative_density=1))) == void_ratio(states[0])


@pytest.mark.parametrize("target", [0.30, 1.2])
def test_a_void_ratio_out_of_reach_is_refused_with_the_range(run_case, target):
    """Random packings of equal spheres lie between solid fractions of 0.65 and 0.55."""
    run = run_case(prepared(150, grading=EQUAL, void_ratio=target), status="failed")
    low, high = map(float, re.search(r"between (\S+) and (\S+)", run.summary["warnings"][0]).groups())
    assert 1 / 0.66 - 1 < low < high < 1 / 0.55 - 1


@pytest.mark.long
def test_a_higher_rain_and_shaking_make_a_bed_denser(run_case):
    def bed(seed=1, **keys):
        return void_ratio(run_case(prepared(apparatus="box", **keys), f"seed={seed}"))

    def rained(height):
        """One bed scatters by half the effect."""
        return sum(bed(seed, method="rain", drop_height=height) for seed in range(1, 5)) / 4

    poured = bed(method="pour", state="loose")
    assert rained(0.15) < rained(0.004) - 0.01
    assert bed(shaking={"taps": 8, "intensity": 3}) < poured - 0.01
    assert bed(shaking={"cycles": 20, "intensity": 1.5}) < poured - 0.01


def from_saved(case, run, **keys):
    return case | {"specimen": {"saved": run.folder / "specimen"} | keys}


@pytest.mark.parametrize(
    ("apparatus", "model", "shape"),
    [
        ({"type": "periodic"}, "hertz", {"type": "sphere"}),
        ({"type": "cylinder"}, "hertz", {"type": "irregular", "variants": 2}),
        ({"type": "shear-box", "size": [0.02, 0.02]}, "hard", {"type": "voronoi", "variants": 5}),
    ],
)
def test_a_saved_specimen_stands_as_it_was_left(run_case, apparatus, model, shape):
    """A loose one would slump if its contacts had lost their shear."""
    case = prepared(80, state="loose", shape=shape) | {"apparatus": apparatus, "contact": {"model": model}}
    first = run_case(case)
    second = run_case(from_saved(case, first))
    assert "preparation" not in second.summary
    for column in ("void_ratio", "contact_stress_zz", "contact_stress_xz"):
        assert second[column][0] == pytest.approx(first[column][0], abs=0.03 * 1e5 if "stress" in column else 1e-9)
    # Only the first moments compare: a shear box then parts its halves, and what slumps then is a matter of chance.
    assert second.during("consolidate", "void_ratio")[1] == pytest.approx(first["void_ratio"][1], abs=0.002)


def test_a_saved_specimen_takes_another_material_but_not_another_apparatus(run_case, riprap):
    case = prepared(80, apparatus="box")
    first = run_case(case)
    other = case | {"material": {"glass": material(2e9, friction=0.2)}}
    assert run_case(from_saved(other, first, material="glass")).summary["grains"] == 80
    assert "[material.solid]" in run_case(from_saved(other, first), status=None).process.stderr
    wrong = run_case(from_saved(case, first) | {"apparatus": {"type": "periodic"}}, status=None)
    assert "made in a box" in wrong.process.stderr
    # Its own folder is no place for the results.
    done = riprap("run", run_case(from_saved(case, first)).folder / "case.toml", "-o", first.folder, "--force")
    assert done.returncode == 2
    assert (first.folder / "specimen").exists()


@pytest.mark.long
def test_rougher_grains_make_a_steeper_heap(run_case):
    def angle(rolling):
        case = triaxial(500) | {
            "material": {"solid": material(1e7, friction=0.7, rolling_friction=rolling, restitution=0.1)},
            "gravity": [0, 0, -G],
            "apparatus": {"type": "open-cylinder"},
            "stage": [{"type": "repose", "speed": 0.1}],
        }
        run = run_case(case)
        assert run.quality["added_mass"] == pytest.approx(0, abs=1e-6)
        return run.results["repose_angle_deg"]

    assert 10 < angle(0.2) < angle(0.8) - 3 < 50
