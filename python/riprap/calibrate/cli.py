"""The program riprap-calibrate."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from riprap.calibrate.folder import check_folder, clear_folder
from riprap.calibrate.plan import read_plan
from riprap.calibrate.problem import Problem, pose
from riprap.calibrate.program import find_program
from riprap.cluster.job import BAD_INPUT, FAILED, INTERRUPTED, sole_use
from riprap.cluster.pool import ClusterError, LocalPool, Pool, connect
from riprap.report.result import InputError


def count(text: str) -> int:
    if not 1 <= int(text) <= 1024:
        raise argparse.ArgumentTypeError("expected a whole number from 1 to 1024")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="riprap calibrate", description="Searches for the values of a case's keys that fit measured curves."
    )
    parser.add_argument("file", metavar="FILE", type=Path, help="names the case, the parameters and the tests")
    parser.add_argument("-o", "--output", metavar="DIR", type=Path, help="results/FILE by default")
    parser.add_argument(
        "--threads", metavar="N", type=count, help="all the cores by default; on a cluster those of a run, by default 1"
    )
    parser.add_argument("--cluster", metavar="ADDRESS", help="run on the Dask cluster whose scheduler is here")
    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument("--force", action="store_true", help="replace an earlier calibration")
    earlier.add_argument("--resume", action="store_true", help="go on with an earlier calibration")
    parser.add_argument("--quiet", action="store_true", help="print only warnings and errors")
    parser.add_argument("--no-report", action="store_true", help="write no report.html")
    return parser.parse_args()


def say(line: str) -> None:
    print(line, file=sys.stderr)


def open_pool(arguments: argparse.Namespace, runs_at_once: int) -> tuple[Pool, int]:
    """With the threads for each run. Runs side by side use cores best, and any that are left over are shared out."""
    if arguments.cluster:
        try:
            return connect(arguments.cluster), arguments.threads or 1
        except ClusterError as error:
            raise InputError(str(error)) from error
    cores = arguments.threads or len(os.sched_getaffinity(0))
    return LocalPool(cores), max(1, cores // runs_at_once)


def calibrate(problem: Problem, folder: Path, arguments: argparse.Namespace) -> int:
    # Optuna is optional and slow to import, so bad input is refused first.
    try:
        from riprap.calibrate.outcome import record_of, run_best
        from riprap.calibrate.runs import RunError, Runs
        from riprap.calibrate.search import Search
    except ModuleNotFoundError as error:
        raise InputError(f"This needs {error.name}. In Riprap's folder, run: pip install '.[calibrate]'") from error
    from riprap.report.cli import save

    plan = problem.plan
    tell: Callable[[str], None] = (lambda _: None) if arguments.quiet else say
    pool, threads = open_pool(arguments, plan.batch * len(plan.tests))
    folder.mkdir(parents=True, exist_ok=True)
    with sole_use(folder), closing(pool):
        if arguments.force:
            clear_folder(folder)
        search = Search(Runs(problem, folder.absolute(), pool, threads), tell)
        tell(f"Searching for {', '.join(plan.ranges)} in {plan.trials} trials")
        if problem.reusing:
            tell(f"One specimen serves every trial of {', '.join(test.name for test in problem.reusing)}")
        try:
            finding = search.run()
        except RunError as error:
            say(f"error: {error}")
            return FAILED
        tell(f"Best: trial {finding.best.number + 1}, with a misfit of {finding.best.value:.1%}. Running it in full")
        faults = run_best(search, finding, *(["--no-report"] if arguments.no_report else []))
        record = record_of(search, finding, faults)
        save(folder / "calibration.json", json.dumps(record, indent=2) + "\n")

    for one in problem.parameters:
        found = record["parameters"][one.path]
        interval = " ({} to {} fits as well)".format(*map(one.shown, found["interval"])) if found["interval"] else ""
        tell(f"  {one.path} = {one.shown(found['value'])}{interval}")
    for warning in record["warnings"]:
        say(f"warning: {warning}")
    tell(f"Best case: {folder / 'best.toml'}")
    if not arguments.no_report:
        from riprap.calibrate.page import render

        save(folder / "report.html", render(record, problem.parameters, finding.profiles, folder))
        tell(f"Report: {folder / 'report.html'}")
    return FAILED if faults else 0


def main() -> int:
    arguments = parse_arguments()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    folder = arguments.output or Path("results") / arguments.file.stem
    try:
        plan = read_plan(arguments.file)
        problem = pose(plan, find_program())
        named = [case.value(path) for case in problem.cases.values() for path in ("measured.file", "specimen.saved")]
        inputs = [arguments.file, plan.case, *map(Path, filter(None, named))]
        check_folder(folder, inputs, arguments.force, arguments.resume)
        return calibrate(problem, folder, arguments)
    except (InputError, ClusterError, OSError) as error:
        say(f"error: {error}")
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except KeyboardInterrupt:
        say("To go on, give the same command with --resume in place of any --force.")
        return INTERRUPTED
