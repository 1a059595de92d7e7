"""The manual's commands run as they are printed, on small cases of the names that they use, and its links hold.

validation/test_tutorial.py runs the tutorial, and tests/python/test_package.py the Python page.
"""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from bench.mpirun import mpirun
from tests.support.calibrations import write_curves
from tests.support.cases import triaxial
from tests.support.clusters import companions, loopback_cluster  # noqa: F401
from tests.support.runs import case_text
from tests.support.scans import write_stack

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
HEAD = "tcp://head:8786"
FIT = """
case = "case.toml"
trials = 4
parameters.material.solid.friction = [0.3, 0.7]
test = [{ name = "one", measured.file = "curves.csv" }]
"""


def blocks(page):
    return re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def stand_ins():
    """`make` shows that its target exists, and tests/installation does the installing. Ranks keep to this machine."""
    ranks = shlex.join(mpirun(2)).replace("-n 2", '-n "$count"')
    return f"""
make() {{ command make --dry-run -C {shlex.quote(str(ROOT))} "$@" >/dev/null; }}
pip() {{ :; }}; conda() {{ :; }}; cmake() {{ :; }}
mpirun() {{ count=$2; shift 2; {ranks} "$@"; }}
srun() {{ while [ "$1" != riprap ]; do shift; done; mpirun -n 2 "$@"; }}
"""


@pytest.fixture(scope="module")
def desk(program, run_case, tmp_path_factory):
    """What the pages take a reader to have."""
    folder = tmp_path_factory.mktemp("desk")
    (folder / "build").symlink_to(program.parent)
    (folder / "examples").symlink_to(ROOT / "examples")
    case = triaxial(150) | {"output": {"frames": 4}}
    (folder / "case.toml").write_text(case_text(case))
    (folder / "sweep.toml").write_text(case_text(case | {"sweep": {"seed": [1, 2]}}))
    for state in ("loose", "dense"):
        run = run_case(case, f"specimen.state={state}", status="finished")
        shutil.copytree(run.folder, folder / "results" / state)
    write_curves(folder / "curves.csv", run)
    (folder / "sand.toml").write_text(FIT)
    write_stack(folder / "labels.tif")
    corners = ["0 0 0", "1 0 0", "0 1 0", "0 0 1"]
    loops = ["".join(f"vertex {corners[i]}\n" for i in face) for face in [(0, 2, 1), (0, 1, 3), (0, 3, 2), (1, 2, 3)]]
    facets = "".join(f"facet normal 0 0 0\nouter loop\n{loop}endloop\nendfacet\n" for loop in loops)
    (folder / "scans").mkdir()
    for name in ("grain.stl", "scans/a.stl", "scans/b.stl"):
        (folder / name).write_text(f"solid grain\n{facets}endsolid grain\n")
    return folder


@pytest.mark.long
@pytest.mark.parametrize(
    "commands",
    [
        pytest.param(commands, id=f"{page.stem}-{number}")
        for page in PAGES
        for number, commands in enumerate(blocks(page), 1)
        if page.stem != "tutorial"
    ],
)
def test_commands_run(program, desk, tmp_path, commands):
    folder = shutil.copytree(desk, tmp_path / "desk", symlinks=True)
    path = os.pathsep.join([str(program.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    with ExitStack() as stack:
        if HEAD in commands:
            commands = commands.replace(HEAD, stack.enter_context(loopback_cluster(tmp_path)).address)
        script = ["bash", "-exc", stand_ins() + commands]
        shell = subprocess.Popen(script, cwd=folder, env=os.environ | {"PATH": path}, start_new_session=True)
        try:
            assert shell.wait() == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(shell.pid, signal.SIGKILL)  # what it left in the background


def anchors(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []
