"""Each kind of report, as a reader has it in a browser that is offline."""

import shutil
from xml.etree import ElementTree

import pytest
from PIL import Image

from riprap.report.cli import main
from riprap.report.page import render
from riprap.report.result import read_folders
from tests.report.pages import Page
from tests.support.kinds import CASES, MARKUP, run_of
from tests.support.marks import quick

# For each figure: how many marks it has, and the titles of its axes.
DRAWN = """[...document.querySelectorAll(".plot")].map((plot) => ({
  marks: plot._fullLayout.scene
    ? plot._fullLayout.scene._scene.glplot.objects.length
    : plot.querySelectorAll(".js-line[d], .js-fill[d], .point, image").length,
  titles: plot.querySelector(".cartesianlayer .subplot")
    && [...plot.querySelectorAll(".xtitle, .ytitle")].map((one) => one.textContent),
}))"""


def words_of(svg):
    return ["".join(text.itertext()) for text in ElementTree.parse(svg).iterfind(".//{*}text")]


def check_figures(page):
    figures = page.evaluate(DRAWN)
    assert len(figures) == page.locator("figcaption .save:enabled").count() > 3
    assert all(figure["marks"] for figure in figures)
    assert all(
        len(figure["titles"]) == 2 and all(figure["titles"]) for figure in figures if figure["titles"] is not None
    )


def check_legend(page):
    plot = page.locator(".plot:has(.cartesianlayer .js-line):has(.legendtoggle)").first.element_handle()
    before = len(plot.query_selector_all(".scatterlayer .trace"))
    plot.query_selector(".legendtoggle").click()
    page.wait_for_function(
        "([plot, before]) => plot.querySelectorAll('.scatterlayer .trace').length < before", arg=[plot, before]
    )


def check_animation(page):
    def picture():
        return page.evaluate("document.querySelector('#animation canvas').toDataURL()")

    first = picture()
    page.locator("#animation [name=time]").fill("0.4")
    assert float(page.locator("#animation output").inner_text().split()[0]) > 0
    assert picture() != first
    page.locator("#animation [name=time]").fill("0")
    assert picture() == first
    page.locator("#animation [name=play]").click()
    page.wait_for_function("document.querySelector('#animation [name=time]').value > 0")
    page.locator("#animation [name=time]").fill("0")


def check_film(page, folder):
    film = page.locator("figure:has(.film)").first
    colours, rail = film.locator(".heatmaplayer image"), film.locator(".slider-rail-touch-rect")
    before = colours.get_attribute("href")
    rail.click(position={"x": rail.bounding_box()["width"] - 3, "y": 5})
    film.locator(f'.heatmaplayer image:not([href="{before}"])').wait_for()
    with page.expect_download() as saved:
        film.locator(".save").click()
    saved.value.save_as(folder / "film.svg")
    words = words_of(folder / "film.svg")
    assert saved.value.suggested_filename == "figure-01-the-deviator-stress.svg"
    assert "t = 1\N{NO-BREAK SPACE}s" in words
    assert "Play" not in words


@pytest.mark.parametrize("kind", quick(CASES, "triaxial", "mechanism"))
def test_a_report_is_drawn_and_answers_its_reader(run_case, opened, tmp_path, kind):
    with opened(Page(run_of(run_case, kind).folder).source, tmp_path / "report.html") as page:
        assert page.title() == page.locator("h1").text_content() == MARKUP
        assert page.locator("main img, h1 *").count() == 0
        check_figures(page)
        check_legend(page)
        if kind in ("mechanism", "bonded", "eulerian"):
            check_animation(page)
        if kind == "eulerian":
            check_film(page, tmp_path)


def test_names_with_markup_stay_text_in_a_comparison_and_in_its_saved_figures(run_case, opened, tmp_path):
    names = ['<img src=x onerror="alert(1)"> & <b>dense', "<a href='x'>$loose$ <br> &amp;"]
    folders = [shutil.copytree(run_of(run_case, "scene").folder, tmp_path / name) for name in names]
    with opened(render(*read_folders(folders), tmp_path / "report.html"), tmp_path / "report.html") as page:
        check_figures(page)
        assert page.locator("#runs tr:not(:first-child) th").all_text_contents() == names
        figure = page.locator("figure", has_text="Kinetic energy.")
        assert figure.locator(".legendtext").all_text_contents() == names
        with page.expect_download() as saved:
            figure.locator(".save").click()
        assert set(names) < set(words_of(saved.value.path()))


@pytest.mark.usefixtures("chromium")
@pytest.mark.long
def test_all_figures_are_saved_from_the_command_line(run_case, tmp_path, monkeypatch):
    folder, saved = run_of(run_case, "scene").folder, tmp_path / "for the thesis"
    monkeypatch.setattr("sys.argv", ["riprap-report", str(folder), "-o", str(tmp_path), "--figures", str(saved)])
    assert main() == 0
    assert len(list(saved.glob("figure-*"))) == len(Page(folder).figures)
    (velocity,), (picture,) = saved.glob("*-velocity-of-pebble.svg"), saved.glob("*.png")
    assert {"Time (ms)", "Velocity (m/s)"} < set(words_of(velocity))
    assert f"{velocity.name}: Velocity of pebble.\n" in (saved / "captions.txt").read_text()
    with Image.open(picture) as image:
        red, _, blue = image.convert("RGB").getpixel((image.width // 2, image.height // 2))
    assert blue > red + 50


def test_without_a_browser_the_report_is_still_written(run_case, tmp_path, monkeypatch, capsys):
    folder = run_of(run_case, "scene").folder
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(
        "sys.argv", ["riprap-report", str(folder), "-o", str(tmp_path), "--figures", str(tmp_path / "a")]
    )
    assert main() == 1
    assert "apt install chromium" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]
