import random
import re
from itertools import pairwise
from math import inf, nan
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from audit.render.drawing.scales import round_ticks, tick_labels
from audit.render.model import Band, Chart, HeatMap, Series
from audit.render.svg import picture_svg
from tests.audit.render.samples import HOSTILE, SHOWN, everywhere


def drawn(picture):
    return ElementTree.fromstring(picture_svg(picture))


def chart(xs, *series, **fields):
    return Chart("Title", "Across", "Up", xs, series, **fields)


def ticks(svg, anchor):
    """Where each label of an axis points: "middle" for the x axis, and "end" for the y axis."""
    group = svg.findall(f"{{*}}g[@text-anchor='{anchor}'][@fill]")[-1]
    if anchor == "end":
        return {text.text: float(text.get("y")) - 4 for text in group}
    return {text.text: float(text.get("x")) for text in group}


def coordinates(path):
    return [float(number) for number in re.findall(r"-?[\d.]+", path.get("d"))]


def test_a_line_meets_the_labels_of_its_values():
    line = Series("", [0.9, 1.0, 0.94])
    svg = drawn(chart([10, 100, 10_000], line, x_is_logarithmic=True, y_is_share=True))
    x, y = ticks(svg, "middle"), ticks(svg, "end")
    assert list(x) == ["10", "100", "1,000", "10,000"]
    assert x["1,000"] - x["100"] == pytest.approx(x["100"] - x["10"], abs=0.2)
    assert y["100%"] < y["90%"]
    assert coordinates(svg.find("{*}path[@stroke-linejoin]")) == pytest.approx(
        [x["10"], y["90%"], x["100"], y["100%"], x["10,000"], y["94%"]], abs=0.1
    )


def test_bars_rise_from_zero_over_their_names():
    svg = drawn(chart(["a", "b"], Series("", [4, 3], "bars")))
    x, y = ticks(svg, "middle"), ticks(svg, "end")
    assert coordinates(svg.find("{*}path[@stroke-opacity]")) == pytest.approx(
        [x["a"], y["0"], y["4"], x["b"], y["0"], y["3"]]
    )


def test_a_band_runs_along_its_highs_and_back_along_its_lows():
    svg = drawn(chart(["a", "b"], bands=[Band("", [0, 1], [5, 3])]))
    x, y = ticks(svg, "middle"), ticks(svg, "end")
    assert coordinates(svg.find("{*}svg/{*}path")) == pytest.approx(
        [x["a"], y["5"], x["b"], y["3"], x["b"], y["1"], x["a"], y["0"]]
    )


@pytest.mark.parametrize(("seen", "top"), [(0, 20), (500, 500)])
def test_the_wide_end_of_a_band_is_cut_off_but_never_a_value(seen, top):
    counts = range(1, 401)
    band = Band("", [-100 / n**0.5 for n in counts], [100 / n**0.5 for n in counts])
    svg = drawn(chart(list(counts), Series("", [seen] + [0] * 399), bands=[band]))
    assert max(map(int, ticks(svg, "end"))) == top


def test_many_names_are_thinned_until_they_fit():
    names = [f"2026-{day:05}" for day in range(365)]
    shown = ticks(drawn(chart(names, Series("", [1] * 365))), "middle")
    assert len(shown) >= 5
    assert all(right - left > 70 for left, right in pairwise(shown.values()))


@pytest.mark.parametrize("style", ["line", "dashed", "dots", "bars"])
@pytest.mark.parametrize("values", [[], [0], [7], [0.1 + 0.2, 0.3], [1, nan, 2], [nan], [1, inf]])
def test_awkward_values_give_finite_coordinates(values, style):
    xs, band = list(range(len(values))), Band("", values, values)
    svg = picture_svg(chart(xs, Series("", values, style), bands=[band], x_is_logarithmic=True))
    assert not re.search(r"\bnan|inf\b|[\dMLV ](nan|inf)", svg)


def test_a_value_between_gaps_is_a_dot():
    assert len(drawn(chart([1, 2, 3], Series("", [nan, 5, nan]))).findall(".//{*}circle")) == 1


@given(st.integers(-(10**6), 10**6), st.integers(0, 10**6), st.integers(-6, 6))
def test_ticks_cover_the_range_with_distinct_labels(start, length, power):
    low, high = start * 10.0**power, (start + length) * 10.0**power
    levels = round_ticks(low, high)
    slack = (levels[1] - levels[0]) * 1e-6
    assert levels[0] - slack <= low <= high <= levels[-1] + slack
    assert 2 <= len(set(tick_labels(levels))) == len(levels) <= 9


def colours_by_cell(svg):
    cells = {}
    for path in svg.find("{*}g[@transform]"):
        column = row = 0
        for across, down, length in re.findall(r"m(-?\d+) (\d+)h(\d+)", path.get("d")):
            column, row = column + int(across), row + int(down)
            cells |= {(row, column + step): path.get("stroke") for step in range(int(length))}
            column += int(length)
    return cells


def test_each_cell_of_a_full_shoe_has_the_colour_that_the_key_gives_its_score():
    noise = random.Random(1)
    scores = [[noise.gauss(0, 1) for _place in range(416)] for _card in range(52)]
    scores[3][400], scores[51][0] = 40, -5.5
    heat_map = HeatMap("", "", "", [*map(str, range(416))], [*map(str, range(52))], scores)
    svg = drawn(heat_map)
    key = [box.get("fill") for box in svg.findall("{*}rect[@height='10']")]
    edges = [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5]
    assert colours_by_cell(svg) == {
        (row, column): key[sum(score > edge for edge in edges)]
        for row, line in enumerate(scores)
        for column, score in enumerate(line)
        if abs(score) >= 1
    }
    assert "+40.0, in row 3, column 400" in svg.findtext("{*}desc")
    assert len(picture_svg(heat_map)) < 50_000


@pytest.mark.parametrize("picture", everywhere(HOSTILE).sections[0].blocks[-2:])
def test_text_stays_text_and_nothing_needs_a_style(picture):
    svg = drawn(picture)
    assert svg.findtext("{*}title") == SHOWN
    tags = {node.tag.split("}")[1] for node in svg.iter()}
    assert tags <= {"svg", "title", "desc", "g", "rect", "path", "circle", "text"}
    assert not any({"style", "id"} & set(node.attrib) for node in svg.iter())
