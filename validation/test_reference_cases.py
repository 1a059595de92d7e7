"""Every reference case, as it stands.

Those that take long have sections of their own, and are run there.
"""

ELSEWHERE = {"periodic-triaxial", "shear-beads", "triaxial-scans", "true-triaxial", "true-triaxial-paper"}


def test_each_ends_ok(run_case, shared, pytestconfig, compare):
    compare.source = "The case"
    for file in sorted((shared / "cases").glob("*.toml")):
        if file.stem in ELSEWHERE:
            continue
        run = run_case(file, status="finished", threads=pytestconfig.getoption("threads"))
        members = run.members() if (run.folder / "sweep.json").exists() else [run]
        compare.equals(f"`{file.name}`", ", ".join(sorted({member.status for member in members})), "ok")
        if file.stem == "cantilever":
            compare.near(
                "The sinking of its centre of mass", 1e3 * (run["beam.z"][0] - run["beam.z"][-1]), 0.856, 0.1, "mm"
            )
