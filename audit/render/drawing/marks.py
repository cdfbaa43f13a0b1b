"""The shapes that stand for a chart's values. A value that is not a number leaves a gap."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import isnan

from audit.render.drawing.canvas import element, short
from audit.render.model import Band, Series
from audit.render.palette import TONE_COLOURS

Point = tuple[float, float]

_MANY_DOTS = 80
_LONE_WIDTH = 24  # of a band or a dashed level that has one point, and so no width of its own


def series_mark(series: Series, points: Sequence[Point], bar_width: float, base: float) -> str:
    """Bars rise from `base`."""
    colour = TONE_COLOURS[series.tone]
    known = [(x, y) for x, y in points if not isnan(y)]
    if series.style == "bars":
        bars = "".join(f"M{short(x)} {short(base)}V{short(y)}" for x, y in known)
        return element("path", d=bars, stroke=colour, stroke_width=bar_width, stroke_opacity="0.8")
    if series.style == "dots":
        return _dots(known, colour)
    runs = list(_unbroken(points))
    dashes = {}
    if series.style == "dashed":
        runs, dashes = list(map(_widened, runs)), {"stroke_dasharray": "6 4"}
    line = element(
        "path",
        d="".join(_path(run) for run in runs if len(run) > 1),
        fill="none",
        stroke=colour,
        stroke_width=1.7,
        stroke_linejoin="round",
        **dashes,
    )
    return line + _dots([run[0] for run in runs if len(run) == 1], colour)


def band_mark(band: Band, lows: Sequence[Point], highs: Sequence[Point]) -> str:
    colour, outlines = TONE_COLOURS[band.tone], []
    pairs = zip(lows, highs, strict=True)
    for is_gap, run in groupby(pairs, key=lambda pair: isnan(pair[0][1]) or isnan(pair[1][1])):
        if not is_gap:
            lower, upper = map(_widened, zip(*run, strict=True))
            closed = _path([*upper, *reversed(lower)]) + "Z"
            outlines.append(closed if band.is_filled else _path(upper) + _path(lower))
    if band.is_filled:
        return element("path", d="".join(outlines), fill=colour, fill_opacity="0.17")
    return element("path", d="".join(outlines), fill="none", stroke=colour, stroke_dasharray="3 2")


def swatch(drawn: Series | Band, x: float, y: float) -> str:
    """A sample for the legend, centred on the point."""
    left, right = x - 10, x + 10
    if isinstance(drawn, Band):
        return band_mark(drawn, [(left, y + 5), (right, y + 5)], [(left, y - 5), (right, y - 5)])
    points = {"bars": [(x, y - 5)], "dots": [(x, y)]}.get(drawn.style, [(left, y), (right, y)])
    return series_mark(drawn, points, bar_width=12, base=y + 5)


def _dots(points: Sequence[Point], colour: str) -> str:
    radius = 3 if len(points) < _MANY_DOTS else 1.6
    circles = "".join(element("circle", cx=x, cy=y, r=radius) for x, y in points)
    return element("g", circles, fill=colour) if points else ""


def _unbroken(points: Sequence[Point]) -> Iterator[Sequence[Point]]:
    return (list(run) for is_gap, run in groupby(points, lambda p: isnan(p[1])) if not is_gap)


def _widened(points: Sequence[Point]) -> Sequence[Point]:
    x, y = points[0]
    return points if len(points) > 1 else [(x - _LONE_WIDTH / 2, y), (x + _LONE_WIDTH / 2, y)]


def _path(points: Sequence[Point]) -> str:
    return "M" + "L".join(f"{short(x)} {short(y)}" for x, y in points)
