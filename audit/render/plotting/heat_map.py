"""A heat map of standard scores, with a key to its colours.

The cells are strokes, not an embedded PNG, whose bytes would depend on the machine's zlib.
"""

from collections import defaultdict
from itertools import groupby
from math import isnan, nan

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from audit.render.model import HeatMap
from audit.render.plotting import frame

# A step is one standard error. Blue against orange survives every common colour blindness.
_BELOW = ("#0a2f66", "#1b5eab", "#4f94cf", "#a5c9e6", "#dfebf5")
_NEUTRAL = "#fafafa"
_ABOVE = ("#fcebd7", "#f8c488", "#e88a2e", "#b85508", "#6e2c02")
_COLOURS = (*_BELOW, _NEUTRAL, *_ABOVE)
_UNKNOWN = "#999999"
_STEPS = len(_ABOVE)

_TALLEST_ROW, _TALLEST_PLOT = 24, 286
_STRIDES = (1, 2, 4, 5, 10, 20, 25, 50, 100)
_KEY_WIDTH, _KEY_HEIGHT, _KEY_ABOVE_PLOT = 286, 10, 28


def plot_heat_map(heat_map: HeatMap) -> Figure:
    """The map, with its first row at the top, and its key and its title above it."""
    if not (heat_map.rows and heat_map.columns):
        return frame.no_data(heat_map)
    rows = [frame.shortened(name) for name in heat_map.rows]
    columns = [frame.shortened(name) for name in heat_map.columns]
    height = min(_TALLEST_ROW * len(rows), _TALLEST_PLOT)
    figure, axes = frame.new_plot(heat_map, height)
    axes.set(facecolor=_NEUTRAL, xlim=(-0.5, len(columns) - 0.5), ylim=(len(rows) - 0.5, -0.5))
    axes.set_yticks(*frame.thinned(rows, height, frame.LINE_HEIGHT, _STRIDES))
    frame.fit_margins(axes)
    axes.set_xticks(
        *frame.thinned(columns, axes.bbox.width, frame.room_for(columns) + 10, _STRIDES)
    )
    frame.fit_margins(axes)
    _draw_cells(axes, heat_map, row_height=height / len(rows))
    _draw_key(figure, right=axes.bbox.x1)
    frame.add_title(figure, heat_map.title)
    return figure


def _colour(score: float) -> str:
    return _UNKNOWN if isnan(score) else _COLOURS[_STEPS + int(min(max(score, -_STEPS), _STEPS))]


def _draw_cells(axes: Axes, heat_map: HeatMap, row_height: float) -> None:
    """Draws each colour as one broken line, as thick as a row, which keeps the file small."""
    strokes: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
    for row, scores in enumerate(heat_map.scores):
        left = -0.5
        for colour, run in groupby(map(_colour, scores)):
            right = left + len(list(run))
            strokes[colour] += [(left, row), (right, row), (nan, nan)]
            left = right
    strokes.pop(_NEUTRAL, None)  # it is the background
    for index, (colour, points) in enumerate(strokes.items()):
        xs, ys = zip(*points, strict=True)
        axes.plot(
            xs, ys, color=colour, linewidth=row_height, solid_capstyle="butt", gid=f"crisp-{index}"
        )


def _draw_key(figure: Figure, right: float) -> None:
    bottom = figure.bbox.height + _KEY_ABOVE_PLOT
    key = figure.add_axes(
        (
            (right - _KEY_WIDTH) / frame.WIDTH,
            bottom / figure.bbox.height,
            _KEY_WIDTH / frame.WIDTH,
            _KEY_HEIGHT / figure.bbox.height,
        )
    )
    key.bar(range(len(_COLOURS)), 1, width=1, align="edge", color=_COLOURS)
    edges = [f"{step:+}" for step in range(-_STEPS, _STEPS + 1) if step]
    key.set_xticks(range(1, len(_COLOURS)), edges, size=11)
    key.set(xlim=(0, len(_COLOURS)), ylim=(0, 1), yticks=[], frame_on=False)
    key.set_ylabel("Standard score", rotation=0, ha="right", va="center")
