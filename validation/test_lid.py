"""Jammed spheres under a lid.

`lid.toml`: a lid comes down on 10,000 Hertz-Mindlin spheres. LAMMPS ran the same packing with the same step.
"""

import pytest

from tests.support.lid import FORCES, INITIAL_FORCE

SOURCE = "LAMMPS"


@pytest.mark.parametrize(("friction", "forces", "tolerance"), FORCES, ids=["smooth", "rough"])
def test_force(reference, compare, friction, forces, tolerance):
    measured = reference("lid", f"material.glass.friction={friction}")["lid.fz"][::2]
    compare.near(f"Friction {friction}: force at the start", measured[0], INITIAL_FORCE, 1e-4, "N")
    for step, found, expected in zip((1000, 2000, 3000), measured[1:], forces, strict=True):
        compare.near(f"Friction {friction}: force at step {step:,}", found, expected, tolerance, "N")
