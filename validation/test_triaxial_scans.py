"""Triaxial test on scanned gravel.

`triaxial-scans.toml`: 1,000 grains from 95 scans, dense, at 100 kPa, to 15% strain. "Prototype" is a separate scalar
program of the same method, so it checks the implementation and not the physics. Its peaks scatter by about 0.3°.
"""

from functools import partial

import numpy as np
import pytest

SOURCE = "Prototype"
PEAK = "peak_friction_angle_deg"
SHORT_STRAIN = 0.08  # past the peak
JOLTS = (
    "A refresh that finds or drops a loaded point changes a force within one step, before a wall can answer. "
    "A row of the history may fall on such a step."
)


@pytest.fixture
def scans(reference):
    return partial(reference, "triaxial-scans")


def test_dense(scans, compare):
    run = scans()
    compare.between("Peak friction angle", run.results[PEAK], 42, 46, "°")
    compare.under("Final volumetric strain (dilation is negative)", run.results["final_volumetric_strain"], 0, "%")
    compare.report("Peak dilation angle", run.results["peak_dilation_angle_deg"], 21, "°")
    compare.report("Initial void ratio", run.results["initial_void_ratio"], 0.565)
    compare.source = "Control"
    compare.equals("Verdict", run.status, "ok")
    compare.under("Error in the lateral stress, smoothed as the peak is", run.quality["stress_error"], 0.01, "%")
    compare.equals("Escaped grains", run.quality["escaped"], 0)
    compare.under("Energy from refreshes, over the work", abs(run.quality["refresh_energy"]), 0.03, "%")


def test_the_lateral_stress_at_every_step(scans, compare):
    """The worst step is a rare event, so it is sought in three specimens."""
    runs = [scans("output.history_every=1e-9", f"seed={seed}") for seed in (1, 2, 3)]
    stresses = [np.concatenate([run.during("triaxial", f"stress_{2 * axis}") for run in runs]) for axis in "xy"]
    errors = abs(np.array(stresses) / 1e5 - 1).max(axis=0)
    compare.source = "Control"
    compare.under("Error in the lateral stress, in 99 steps of 100", np.quantile(errors, 0.99), 0.01, "%")
    compare.under("Error in the lateral stress, in any step of three runs", errors.max(), 0.01, "%", miss=JOLTS)


@pytest.mark.parametrize(("modulus", "stress"), [("50 GPa", "100 kPa"), ("70 GPa", "10 kPa")])
def test_as_stiff_as_rock(scans, compare, modulus, stress):
    run = scans(f"material.stone.young_modulus={modulus}", f"stage.consolidate.stress={stress}")
    name = f"{modulus} at {stress}"
    compare.source = "Control"
    compare.report(f"{name}: peak friction angle", run.results[PEAK], None, "°")
    compare.equals(f"{name}: verdict", run.status, "ok")
    compare.under(f"{name}: error in the energy", run.quality["energy_error"], 0.03, "%")


def test_spheres_are_far_weaker(scans, compare):
    run = scans('specimen.shape={ type = "sphere" }')
    compare.report("Spheres: peak friction angle", run.results[PEAK], 27.8, "°")
    compare.over("Spheres: fall of the peak", scans().results[PEAK] - run.results[PEAK], 10, "°")
    compare.source = "Control"
    compare.equals("Spheres: verdict", run.status, "ok")


def test_loose_is_weaker_and_contracts(scans, compare):
    run = scans("specimen.state=loose")
    compare.report("Loose: initial void ratio", run.results["initial_void_ratio"], 0.96)
    compare.report("Loose: peak friction angle", run.results[PEAK], 29, "°")
    compare.over("Loose: fall of the peak", scans().results[PEAK] - run.results[PEAK], 5, "°")
    compare.over("Loose: final volumetric strain", run.results["final_volumetric_strain"], 0, "%")
    compare.source = "Control"
    compare.equals("Loose: verdict", run.status, "ok")


@pytest.mark.parametrize("finer", ["refresh", "step"])
def test_convergence(scans, compare, finer):
    usual = scans()
    assert usual.results["peak_axial_strain"] < SHORT_STRAIN - 0.005
    name, setting = {
        "refresh": (
            "Refresh bound / 10",
            f"contact.refresh_tolerance={usual.case['contact']['refresh_tolerance'] / 10}",
        ),
        "step": ("Half the step", f"run.step={usual.step / 2}"),
    }[finer]
    run = scans(setting, f"stage.triaxial.strain={SHORT_STRAIN}")
    compare.source = "Convergence"
    modulus = run.results["small_strain_modulus"] / usual.results["small_strain_modulus"] - 1
    compare.between(f"{name}: change of the small-strain modulus", modulus, -0.01, 0.01, "%")
    compare.between(f"{name}: change of the peak", run.results[PEAK] - usual.results[PEAK], -0.7, 0.7, "°")
