"""Puts the page together."""

import os
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from riprap.report import charts, tables
from riprap.report.picture import pictures
from riprap.report.plot import Figure
from riprap.report.result import InputError, Run

VERDICTS = {
    "ok": "The run finished, and every quality figure is within its bound.",
    "suspect": "The run finished, but its results should not be trusted as they stand.",
    "failed": "The run failed. This is what it had recorded.",
    "interrupted": "The run was interrupted. This is what it had recorded.",
    "unfinished": "The run left no summary: it is still going, or was killed. This is what it has recorded.",
}


def picture_section(run: Run) -> tuple[list[Figure], str]:
    """The pictures, or why there are none."""
    try:
        figures = pictures(run.folder / "frames")
    except (OSError, KeyError, InputError) as error:
        return [], f"There is no picture, because the frames cannot be read: {error}"
    return figures, "" if figures else "There is no picture, because no frame shows a body. See frames under [output]."


def link(run: Run, page: Path) -> str:
    """To the run's own report, if it has one."""
    own = run.folder / "report.html"
    return quote(os.path.relpath(own, page.parent), errors="surrogateescape") if own.is_file() else ""


def render(title: str, runs: list[Run], page: Path) -> str:
    """The text of the report, which is to be saved at `page`."""
    bodies, left_out = charts.body_charts(runs)
    sections = [
        ("Stress, strain and volume", [*charts.laboratory_charts(runs), *charts.sweep_charts(runs)], ""),
        ("Picture", *(picture_section(runs[0]) if len(runs) == 1 else ([], ""))),
        ("Bodies", bodies, f"{len(left_out)} more bodies are in history.csv." if left_out else ""),
        ("Energy and control", charts.control_charts(runs), ""),
    ]
    environment = Environment(
        loader=PackageLoader("riprap.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment.get_template("run.html" if len(runs) == 1 else "comparison.html").render(
        title=title,
        runs=runs,
        links=[link(run, page) for run in runs],
        verdicts=VERDICTS,
        results=tables.result_rows(runs),
        quality=tables.quality_rows(runs),
        stages=tables.stage_rows(runs[0]),
        facts=tables.fact_rows(runs[0]),
        sections=[section for section in sections if section[1] or section[2]],
        figures=[vars(figure) for _, figures, _ in sections for figure in figures],
        plotly=get_plotlyjs(),
    )
