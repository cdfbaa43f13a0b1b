"""A chart of lines, dots, bars and bands. A value that is not a number leaves a gap."""

from collections.abc import Sequence
from math import ceil, floor, isfinite, log10
from typing import TypeAlias

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from numpy.typing import NDArray

from audit.render.model import Band, Chart, Series
from audit.render.palette import TONE_COLOURS
from audit.render.plotting import frame

Values: TypeAlias = NDArray[np.float64]

_PLOT_HEIGHT = 220
_LONGEST_LEGEND = 80
_MOST_SLANTED_NAMES = 16
_MANY_DOTS = 80
_LONE_WIDTH = 24  # of a band or a dashed level that has one point, and so no width of its own
_SERIES_DASHES, _BAND_DASHES = (6, 4), (3, 2)
# A band is cut off if its widest tenth would stretch the axis more than this many times.
_MOST_STRETCH = 3


def plot_chart(chart: Chart) -> Figure:
    """The chart, with its legend and its title above the plot."""
    if not chart.xs:
        return frame.no_data(chart)
    figure, axes = frame.new_plot(chart, _PLOT_HEIGHT)
    axes.spines[["left", "top", "right"]].set_visible(False)
    axes.grid(axis="y")
    _set_y_axis(axes, chart)
    frame.fit_margins(axes)
    xs = _set_named_axis(axes, chart) if isinstance(chart.xs[0], str) else _set_x_axis(axes, chart)
    frame.fit_margins(axes)

    bands = [(band.name, _draw_band(axes, xs, band)) for band in chart.bands]
    series = [(each.name, _draw_series(axes, xs, each, _bars_of(chart))) for each in chart.series]
    _add_legend(figure, [(name, sample) for name, sample in series + bands if name])
    frame.add_title(figure, chart.title)
    return figure


def _set_y_axis(axes: Axes, chart: Chart) -> None:
    heights = [value for bars in _bars_of(chart) for value in bars.values]
    are_counts = not chart.y_is_share and any(heights) and all(each % 1 == 0 for each in heights)
    ticks = _round_ticks(*_y_range(chart), is_whole=are_counts)
    axes.set_yticks(ticks, _tick_labels(ticks, chart.y_is_share))
    axes.set_ylim(ticks[0], ticks[-1])


def _y_range(chart: Chart) -> tuple[float, float]:
    """The least and greatest value to show: all of every series, and zero if there are bars."""
    shown = [value for series in chart.series for value in series.values if isfinite(value)]
    shown += [0] if _bars_of(chart) else []
    whole, narrow = list(shown), list(shown)
    for band in chart.bands:
        spans = [pair for pair in zip(band.lows, band.highs, strict=True) if isfinite(sum(pair))]
        spans.sort(key=lambda span: span[1] - span[0])
        kept = len(spans) - ceil(len(spans) / 10) if len(spans) > 2 else len(spans)
        whole += [end for span in spans for end in span]
        narrow += [end for span in spans[:kept] for end in span]
    if not any(whole):
        return 0, 1
    is_stretched = 0 < _MOST_STRETCH * (max(narrow) - min(narrow)) < max(whole) - min(whole)
    values = narrow if is_stretched else whole
    return min(values), max(values)


def _set_x_axis(axes: Axes, chart: Chart) -> Values:
    """Sets an axis of numbers, and returns the position of each of the chart's `xs`."""
    xs = np.array(chart.xs, float)
    low, high = xs.min(), xs.max()
    if chart.x_is_logarithmic and 0 < low < high:
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1,) if high >= 100 * low else (1, 2, 5)))
        axes.xaxis.set_major_formatter("{x:,.12g}")
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        if _bars_of(chart) or low == high:
            low, high = low - _least_gap(xs) / 2, high + _least_gap(xs) / 2
        ticks = _round_ticks(low, high, is_whole=not any(xs % 1))
        axes.set_xticks(ticks, _tick_labels(ticks))
    axes.set_xlim(low, high)
    return xs


def _set_named_axis(axes: Axes, chart: Chart) -> Values:
    """Spaces names evenly, and returns their positions. Crowded names are slanted, or thinned."""
    names = [frame.shortened(str(name)) for name in chart.xs]
    places, shown = frame.thinned(names, axes.bbox.width, frame.room_for(names))
    if len(shown) < len(names) <= _MOST_SLANTED_NAMES:
        axes.set_xticks(range(len(names)), names, rotation=35, ha="right", rotation_mode="anchor")
    else:
        axes.set_xticks(places, shown)
    axes.set_xlim(-0.5, len(names) - 0.5)
    return np.arange(len(names), dtype=float)


def _round_ticks(low: float, high: float, is_whole: bool) -> Sequence[float]:
    """Multiples of 1, 2 or 5 times a power of ten, from `low` or below to `high` or above."""
    locator = MaxNLocator(6, steps=[1, 2, 5, 10], integer=is_whole, min_n_ticks=1)
    return locator.tick_values(*locator.nonsingular(low, high))


def _tick_labels(ticks: Sequence[float], is_share: bool = False) -> list[str]:
    """Labels for round ticks, all with as many decimals as the step between them has."""
    step = float(f"{ticks[1] - ticks[0]:.1g}") * (100 if is_share else 1)
    decimals = max(0, -floor(log10(step)))
    return [f"{tick:z,.{decimals}{'%' if is_share else 'f'}}" for tick in ticks]


def _draw_series(axes: Axes, xs: Values, series: Series, all_bars: Sequence[Series]) -> Artist:
    """Draws the series, and returns its sample for the legend."""
    colour = TONE_COLOURS[series.tone]
    ys = np.where(np.isfinite(series.values), series.values, np.nan)
    if series.style == "bars":
        width = 0.8 * _least_gap(xs) / len(all_bars)
        shift = width * (all_bars.index(series) - (len(all_bars) - 1) / 2)
        axes.bar(xs + shift, ys, width, color=colour, alpha=0.8)
        return Patch(facecolor=colour, alpha=0.8)
    if series.style == "dashed":
        return _draw_dashes(axes, xs, ys, colour, _SERIES_DASHES, thickness=1.7)
    if series.style == "dots":
        size = 5.5 if len(xs) < _MANY_DOTS else 2.4
        return axes.plot(xs, ys, "o", color=colour, markersize=size, clip_on=False, zorder=3)[0]
    axes.plot(xs[_is_lone(ys)], ys[_is_lone(ys)], "o", color=colour, clip_on=False)
    return axes.plot(xs, ys, color=colour, linewidth=1.7, clip_on=False)[0]


def _draw_band(axes: Axes, xs: Values, band: Band) -> Artist:
    """Draws the band, and returns its sample for the legend."""
    colour, (bottom, top) = TONE_COLOURS[band.tone], axes.get_ylim()
    far = 100 * (top - bottom)  # an end that has no bound runs off the plot
    lows, highs = np.clip([band.lows, band.highs], bottom - far, top + far)
    if not band.is_filled:
        _draw_dashes(axes, xs, lows, colour, _BAND_DASHES, thickness=1)
        return _draw_dashes(axes, xs, highs, colour, _BAND_DASHES, thickness=1)
    lone = _is_lone(lows + highs)
    axes.vlines(xs[lone], lows[lone], highs[lone], color=colour, alpha=0.17, lw=_LONE_WIDTH)
    return axes.fill_between(xs, lows, highs, color=colour, alpha=0.17, linewidth=0)


def _draw_dashes(
    axes: Axes, xs: Values, ys: Values, colour: str, dashes: tuple[int, int], thickness: float
) -> Line2D:
    lone = _is_lone(ys)
    axes.plot(xs[lone], ys[lone], "_", color=colour, markersize=_LONE_WIDTH, mew=thickness)
    return axes.plot(xs, ys, color=colour, linewidth=thickness, dashes=dashes)[0]


def _add_legend(figure: Figure, entries: Sequence[tuple[str, Artist]]) -> None:
    """Puts the legend above the plot, clear of the data, in as few rows as will fit."""
    names = [frame.shortened(name, _LONGEST_LEGEND) for name, _sample in entries]
    samples = [sample for _name, sample in entries]
    for columns in range(len(entries), 0, -1):
        legend = figure.legend(samples, names, ncols=columns, loc="lower left")
        legend.set_bbox_to_anchor((0, 1.07), figure.transFigure)
        if columns == 1 or legend.get_window_extent().width <= frame.WIDTH:
            return
        legend.remove()


def _bars_of(chart: Chart) -> list[Series]:
    return [series for series in chart.series if series.style == "bars"]


def _least_gap(xs: Values) -> float:
    return float(min(np.diff(np.unique(xs)), default=1))


def _is_lone(values: Values) -> NDArray[np.bool_]:
    """Which values have a gap on both sides, and so would be missed by a line."""
    is_known: NDArray[np.bool_] = np.pad(~np.isnan(values), 1)
    return is_known[1:-1] & ~is_known[:-2] & ~is_known[2:]
