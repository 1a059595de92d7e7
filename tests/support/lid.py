"""The force on the lid of lid.toml in newtons, from LAMMPS on the same packing."""

INITIAL_FORCE = 854.284
# Friction, the forces at steps 1,000, 2,000 and 3,000, and the tolerance.
FORCES = [(0, [958.35, 1064.03, 1185.28], 0.002), (0.5, [1643.5, 2151.9, 2620.4], 0.015)]
