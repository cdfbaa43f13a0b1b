"""Pictures, read back from their SVG: each mark must lie where the labels of the axes say."""

import logging
import os
import random
import re
import subprocess
import sys
from itertools import pairwise
from math import inf, nan
from xml.etree import ElementTree

import matplotlib
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.render.html import document_html
from audit.render.model import Band, Chart, HeatMap, Series
from audit.render.palette import TONE_COLOURS
from audit.render.pictures import picture_alt, picture_svg
from tests.audit.render.samples import HOSTILE, SHOWN, everywhere
from tests.support.checkout import ROOT

pytestmark = pytest.mark.filterwarnings("error")

BLUE, GREEN = TONE_COLOURS["blue"], TONE_COLOURS["good"]


def drawn(picture):
    return ElementTree.fromstring(picture_svg(picture))


def chart(xs, *series, **fields):
    return Chart("Title", "Across", "Up", xs, series, **fields)


def group(svg, name):
    return svg.find(f".//{{*}}g[@id='{name}']")


def texts(node):
    return {text.text: text for text in node.findall(".//{*}text")}


def ticks(svg, axis, plot="axes_1"):
    """Where each label of the axis "x" or "y" points: to its tick mark, or its grid line."""
    found = {}
    for tick in group(svg, plot).findall(".//{*}g[@id]"):
        if tick.get("id").startswith(f"{axis}tick") and texts(tick):
            mark, line = tick.find(".//{*}use"), tick.find(".//{*}path")
            (label,) = texts(tick)
            found[label] = float(mark.get(axis)) if mark is not None else points(line)[0][1]
    return found


def points(path):
    return [(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+) (-?[\d.]+)", path.get("d"))]


def marks(svg, tag, style):
    """What is drawn in the plot with this in its style, apart from the shapes of dots."""
    found = group(svg, "axes_1").findall(f".//{{*}}{tag}")
    return [each for each in found if style in each.get("style", "") and not each.get("id")]


def dots(svg):
    return [(float(each.get("x")), float(each.get("y"))) for each in marks(svg, "use", BLUE)]


def near(*expected):
    return [pytest.approx(point, abs=0.1) for point in expected]


def test_a_line_meets_the_labels_of_its_values():
    line = Series("", [0.9, 1.0, 0.94])
    svg = drawn(chart([10, 100, 10_000], line, x_is_logarithmic=True, y_is_share=True))
    x, y = ticks(svg, "x"), ticks(svg, "y")
    assert list(x) == ["10", "100", "1,000", "10,000"]
    assert x["1,000"] - x["100"] == pytest.approx(x["100"] - x["10"], abs=0.2)
    assert y["100%"] < y["90%"]
    (path,) = marks(svg, "path", f"stroke: {BLUE}")
    assert points(path) == near((x["10"], y["90%"]), (x["100"], y["100%"]), (x["10,000"], y["94%"]))


def test_bars_rise_from_zero_over_their_names():
    svg = drawn(chart(["a", "b"], Series("", [4, 3], "bars")))
    x, y = ticks(svg, "x"), ticks(svg, "y")
    bars = [zip(*points(bar), strict=True) for bar in marks(svg, "path", f"fill: {BLUE}")]
    assert [(sum(xs) / 4, max(ys), min(ys)) for xs, ys in bars] == near(
        (x["a"], y["0"], y["4"]), (x["b"], y["0"], y["3"])
    )


@pytest.mark.parametrize("is_filled", [True, False])
def test_a_band_runs_along_its_lows_and_its_highs(is_filled):
    svg = drawn(chart(["a", "b", "c"], bands=[Band("", [0, 1, 1], [5, 3, 4], is_filled=is_filled)]))
    x, y = ticks(svg, "x"), ticks(svg, "y")
    corners = {point for path in marks(svg, "path", GREEN) for point in points(path)}
    for use in marks(svg, "use", GREEN):  # matplotlib may define a shape, and then place it
        shape = svg.find(f".//*[@id='{use.get('{http://www.w3.org/1999/xlink}href')[1:]}']")
        corners |= {(a + float(use.get("x")), b + float(use.get("y"))) for a, b in points(shape)}
    expected = [(x[name], y[value]) for name, value in ("a5", "a0", "b3", "b1", "c4", "c1")]
    assert sorted(corners) == [pytest.approx(each, abs=0.15) for each in expected]


@pytest.mark.parametrize(("seen", "top"), [(0, 20), (500, 500)])
def test_the_wide_end_of_a_band_is_cut_off_but_never_a_value(seen, top):
    counts = range(1, 401)
    band = Band("", [-100 / n**0.5 for n in counts], [100 / n**0.5 for n in counts])
    svg = drawn(chart(list(counts), Series("", [seen] + [0] * 399), bands=[band]))
    assert max(map(int, ticks(svg, "y"))) == top


def test_the_legend_lies_between_the_title_and_the_plot_and_within_the_picture():
    names = [f"The series with the number {number}" for number in range(5)]
    svg = drawn(chart([1, 2], *(Series(name, [0, 1]) for name in names)))
    legend = texts(group(svg, "legend_1"))
    assert list(legend) == names
    for text in legend.values():
        assert float(texts(svg)["Title"].get("y")) < float(text.get("y")) - 12
        assert float(text.get("y")) < min(ticks(svg, "y").values()) - 12
        assert 0 < float(text.get("x")) < 680 - 200


def test_many_names_are_thinned_until_they_fit():
    names = [f"2026-{day:05}" for day in range(365)]
    svg = drawn(chart(names, Series("", [1] * 365, "dots")))
    shown = ticks(svg, "x")
    assert len(shown) >= 5
    assert all(right - left > 70 for left, right in pairwise(shown.values()))
    assert [dots(svg)[names.index(name)][0] for name in shown] == near(*shown.values())


def test_a_few_long_names_are_all_shown():
    names = [f"{number} is a channel with a very long name" for number in range(8)]
    shown = ticks(drawn(chart(names, Series("", [1] * 8))), "x")
    assert list(shown) == [f"{name[:23]}…" for name in names]


@pytest.mark.slow
@pytest.mark.parametrize("style", ["line", "dashed", "dots", "bars"])
@pytest.mark.parametrize("values", [[], [0], [7], [0.1 + 0.2, 0.3], [1, nan, 2], [nan], [1, inf]])
def test_awkward_values_give_finite_coordinates(values, style):
    xs, band = list(range(len(values))), Band("", values, values)
    svg = picture_svg(chart(xs, Series("", values, style), bands=[band], x_is_logarithmic=True))
    assert not re.search(r"\bnan|inf\b|[\dML ](nan|inf)", svg)
    assert float(ElementTree.fromstring(svg).get("viewBox").split()[3]) < 400


def test_a_value_between_gaps_is_a_dot():
    svg = drawn(chart([1, 2, 3, 4, 5], Series("", [nan, 5, nan, 0, 1])))
    assert dots(svg) == near((ticks(svg, "x")["2"], ticks(svg, "y")["5"]))


@pytest.mark.slow
@settings(max_examples=30, deadline=None)
@given(st.integers(-(10**6), 10**6), st.integers(0, 10**6), st.integers(-6, 6))
def test_the_labels_of_an_axis_are_distinct_true_and_cover_the_values(start, length, power):
    values = [start * 10.0**power, (start + length) * 10.0**power]
    svg = drawn(chart([1, 2], Series("", values, "dots")))
    levels = {float(label.replace(",", "")): y for label, y in ticks(svg, "y").items()}
    assert 2 <= len(levels) <= 9
    (low, bottom), *_, (high, top) = levels.items()
    heights = [y for _x, y in dots(svg)]
    assert all(top - 0.1 <= y <= bottom + 0.1 for y in heights)
    for value, y in [*levels.items(), *zip(values, heights, strict=True)]:
        assert y == pytest.approx(bottom + (top - bottom) * (value - low) / (high - low), abs=0.2)


def noisy_map(places):
    noise = random.Random(1)
    scores = [[noise.gauss(0, 1) for _place in range(places)] for _card in range(52)]
    return HeatMap("", "", "", [*map(str, range(places))], [*map(str, range(52))], scores)


def colour_of(path):
    return re.search("#[0-9a-f]{6}", path.get("style"))[0]


def colours_by_cell(svg, rows, columns):
    (left, bottom), (right, _), (_, top), _ = points(group(svg, "axes_1").find("{*}g/{*}path"))
    width, height, cells = (right - left) / columns, (bottom - top) / rows, {}
    for path in svg.findall(".//{*}g[@shape-rendering]/{*}path"):
        for run in re.finditer(r"M([\d.]+) ([\d.]+)L([\d.]+)", path.get("d")):
            start, y, end = map(float, run.groups())
            for column in range(round((start - left) / width), round((end - left) / width)):
                cells[int((y - top) / height), column] = colour_of(path)
    for label, x in ticks(svg, "x").items():
        assert int((x - left) / width) == int(label)
    for label, text in texts(group(svg, "matplotlib.axis_2")).items():
        assert int((float(text.get("y")) - 4 - top) / height) == int(label)
    return cells


def test_each_cell_of_a_full_shoe_has_the_colour_that_the_key_gives_its_score():
    heat_map = noisy_map(416)
    heat_map.scores[3][400], heat_map.scores[51][0] = 40, -5.5
    svg = drawn(heat_map)
    boxes, edges = group(svg, "axes_2").findall("{*}g/{*}path"), ticks(svg, "x", "axes_2")
    assert [points(box)[0][0] for box in boxes[1:]] == near(*edges.values())
    assert colours_by_cell(svg, 52, 416) == {
        (row, column): colour_of(boxes[sum(score > int(edge) for edge in edges)])
        for row, line in enumerate(heat_map.scores)
        for column, score in enumerate(line)
        if abs(score) >= 1
    }
    assert "+40.0, in row 3, column 400" in picture_alt(heat_map)


@pytest.mark.slow
def test_a_heat_map_takes_a_few_bytes_a_cell():
    assert len(picture_svg(noisy_map(52))) < 50_000
    assert len(picture_svg(noisy_map(416))) < 160_000


@pytest.mark.slow
@pytest.mark.parametrize("text", [r"$x^2$ \$ $\no$", "_手机 \N{SLOT MACHINE}", '<path d="1.23">'])
def test_text_is_drawn_as_it_was_written(text):
    for picture, places in zip(everywhere(text).sections[0].blocks[-2:], (6, 5), strict=True):
        assert [each.text for each in drawn(picture).findall(".//{*}text")].count(text) == places


@pytest.mark.parametrize("picture", everywhere(HOSTILE).sections[0].blocks[-2:])
def test_hostile_text_stays_text(picture):
    svg = drawn(picture)
    assert SHOWN in texts(svg)
    assert picture_alt(picture).startswith(SHOWN)
    tags = {node.tag.split("}")[1] for node in svg.iter()}
    assert tags <= {"svg", "defs", "style", "clipPath", "g", "rect", "path", "use", "text"}


def test_the_settings_of_a_program_that_calls_us_are_ignored_and_kept():
    picture, logger = chart([1, 2], Series("a", [1, 2])), logging.getLogger("matplotlib")
    usual = picture_svg(picture)
    with matplotlib.rc_context({"lines.marker": "x", "font.size": 30}):
        before = dict(matplotlib.rcParams.copy())
        assert picture_svg(picture) == usual
        assert dict(matplotlib.rcParams.copy()) == before
    assert logger.level == logging.NOTSET


@pytest.mark.slow
def test_another_process_with_other_settings_and_no_home_quietly_draws_the_same(tmp_path):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\naxes.grid: True\nno.such.key: 1\n")
    (tmp_path / "home").write_text("a file, so that not even root can write below it")
    elsewhere = {
        name: value for name, value in os.environ.items() if name[:3] not in ("XDG", "MPL")
    }
    elsewhere |= {"HOME": str(tmp_path / "home"), "MATPLOTLIBRC": str(tmp_path)}
    elsewhere |= {"SOURCE_DATE_EPOCH": "86400", "PYTHONIOENCODING": "utf-8"}
    program = (
        "from audit.render.html import document_html; "
        "from tests.audit.render.samples import everywhere; "
        "print(document_html(everywhere('\\u624b')), end='')"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], env=elsewhere, cwd=ROOT, capture_output=True, check=True
    )
    assert (run.stdout.decode(), run.stderr) == (document_html(everywhere("手")), b"")
