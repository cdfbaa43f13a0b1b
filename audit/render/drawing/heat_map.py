"""A heat map of standard scores. Each colour is one path, and cells near zero are left undrawn."""

from collections import defaultdict
from itertools import groupby
from math import isnan

from audit.render.drawing import canvas
from audit.render.drawing.canvas import LINE_HEIGHT, Area, element, label, short
from audit.render.model import HeatMap
from audit.render.palette import MUTED, RULE

# A step is one standard error. Blue against orange survives every common colour blindness.
_BELOW = ("#0a2f66", "#1b5eab", "#4f94cf", "#a5c9e6", "#dfebf5")
_NEUTRAL = "#fafafa"
_ABOVE = ("#fcebd7", "#f8c488", "#e88a2e", "#b85508", "#6e2c02")
_COLOURS = (*_BELOW, _NEUTRAL, *_ABOVE)
_UNKNOWN = "#999999"
_STEPS = len(_ABOVE)

_TALLEST_ROW, _TALLEST_PLOT = 24, 286
_KEY_STEP = 26
_STRIDES = (1, 2, 4, 5, 10, 20, 25, 50, 100)


def heat_map_svg(heat_map: HeatMap) -> str:
    top = canvas.title_height(heat_map.title)
    if not (heat_map.rows and heat_map.columns):
        nothing = label("No data", 0, top + 10, fill=MUTED)
        return canvas.canvas(heat_map.title, "A map with no data.", top + LINE_HEIGHT, [nothing])

    rows = [canvas.shortened(name) for name in heat_map.rows]
    columns = [canvas.shortened(name) for name in heat_map.columns]
    height = min(_TALLEST_ROW * len(rows), _TALLEST_PLOT)
    area = Area(canvas.left_margin(rows), top + 38, canvas.PLOT_RIGHT, top + 38 + height)
    across, down = area.width / len(columns), area.height / len(rows)
    x_ticks = [(area.left + across * (index + 0.5), name) for index, name in enumerate(columns)]
    y_ticks = [(area.top + down * (index + 0.5), name) for index, name in enumerate(rows)]
    placing = f"translate({short(area.left)} {short(area.top)}) scale({across:.6g} {down:.6g})"
    parts = [
        _key(area.right, top),
        element("rect", **area.box, fill=_NEUTRAL, stroke=RULE),
        element("g", _cells(heat_map), transform=placing, shape_rendering="crispEdges"),
        canvas.axes(
            area,
            canvas.thinned(x_ticks, canvas.room_across(x_ticks) + 10, _STRIDES),
            canvas.thinned(y_ticks, LINE_HEIGHT, _STRIDES),
            heat_map.x_label,
            heat_map.y_label,
        ),
    ]
    return canvas.canvas(heat_map.title, _description(heat_map), area.bottom + 46, parts)


def _colour(score: float) -> str:
    return _UNKNOWN if isnan(score) else _COLOURS[_STEPS + int(min(max(score, -_STEPS), _STEPS))]


def _cells(heat_map: HeatMap) -> str:
    """In units of one cell. A run of cells is a stroke, placed from the end of the one before."""
    strokes: defaultdict[str, list[str]] = defaultdict(list)
    pens: dict[str, tuple[int, int]] = {}
    for row, scores in enumerate(heat_map.scores):
        column = 0
        for colour, run in groupby(map(_colour, scores)):
            length = len(list(run))
            if colour != _NEUTRAL:
                x, y = pens.get(colour, (0, 0))
                strokes[colour].append(f"m{column - x} {row - y}h{length}")
                pens[colour] = column + length, row
            column += length
    return "".join(
        element("path", d="M0 .5" + "".join(runs), fill="none", stroke=colour)
        for colour, runs in strokes.items()
    )


def _key(right: float, top: float) -> str:
    left = right - _KEY_STEP * len(_COLOURS)
    boxes = [
        element("rect", x=left + _KEY_STEP * index, y=top, width=_KEY_STEP, height=10, fill=colour)
        for index, colour in enumerate(_COLOURS)
    ]
    edges = [step for step in range(-_STEPS, _STEPS + 1) if step]
    numbers = [
        label(f"{step:+}", left + _KEY_STEP * index, top + 24)
        for index, step in enumerate(edges, start=1)
    ]
    return (
        label("Standard score", left - 10, top + 9, text_anchor="end")
        + "".join(boxes)
        + element("g", "".join(numbers), fill=MUTED, font_size=11, text_anchor="middle")
    )


def _description(heat_map: HeatMap) -> str:
    summary = (
        f"A heat map of standard scores: {len(heat_map.rows)} rows of {heat_map.y_label} by "
        f"{len(heat_map.columns)} columns of {heat_map.x_label}."
    )
    cells = [
        (score, row, column)
        for row, scores in zip(heat_map.rows, heat_map.scores, strict=True)
        for column, score in zip(heat_map.columns, scores, strict=True)
        if not isnan(score)
    ]
    if not cells:
        return summary
    score, row, column = max(cells, key=lambda cell: abs(cell[0]))
    return f"{summary} The furthest from zero is {score:+.1f}, in row {row}, column {column}."
