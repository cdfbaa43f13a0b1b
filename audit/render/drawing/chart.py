"""A chart laid out: its ranges, its legend, and where each value falls."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, isfinite, isnan

from audit.render.drawing import canvas
from audit.render.drawing.canvas import LINE_HEIGHT, WIDTH, Area, Tick, element, label, short
from audit.render.drawing.marks import Point, band_mark, series_mark, swatch
from audit.render.drawing.scales import Scale, logarithmic_ticks, round_ticks, tick_labels, within
from audit.render.model import Band, Chart, Series
from audit.render.palette import HAIRLINE, MUTED

_PLOT_HEIGHT = 220
_WIDEST_BAR = 48
_HALF_A_SLOT = 0.500001  # a little over, so that a tick on a bin's edge is kept
_LONGEST_LEGEND = 80
_FAR_OFF = 50_000  # from the canvas: renderers lose their way with vast coordinates
# A band is cut off if its widest tenth would stretch the axis more than this many times.
_MOST_STRETCH = 3


def chart_svg(chart: Chart) -> str:
    legend, top = _legend(chart, canvas.title_height(chart.title))
    if not chart.xs:
        nothing = label("No data", 0, top + 4, fill=MUTED)
        return canvas.canvas(chart.title, "A chart with no data.", top + LINE_HEIGHT, [nothing])

    levels = round_ticks(*_y_range(chart), is_whole=_counts_things(chart))
    level_labels = tick_labels(levels, chart.y_is_share)
    area = Area(canvas.left_margin(level_labels), top, canvas.PLOT_RIGHT, top + _PLOT_HEIGHT)
    y_scale = Scale(levels[0], levels[-1], area.bottom, area.top)
    y_ticks = list(zip(map(y_scale, levels), level_labels, strict=True))
    xs, x_ticks = _x_axis(chart, area)

    def points(values: Sequence[float], shift: float = 0) -> list[Point]:
        ys = (y if isnan(y) else min(max(y, -_FAR_OFF), _FAR_OFF) for y in map(y_scale, values))
        return [(x + shift, y) for x, y in zip(xs, ys, strict=True)]

    bands = "".join(band_mark(band, points(band.lows), points(band.highs)) for band in chart.bands)
    bars = [series for series in chart.series if series.style == "bars"]
    gap = min((b - a for a, b in pairwise(sorted(set(xs)))), default=area.width)
    bar_width = max(min(0.8 * gap / max(len(bars), 1), _WIDEST_BAR), 0.5)
    shifted = [(each, (index - (len(bars) - 1) / 2) * bar_width) for index, each in enumerate(bars)]
    shifted += [(each, 0) for each in chart.series if each.style != "bars"]
    grid = "".join(f"M{short(area.left)} {short(y)}H{short(area.right)}" for y, _text in y_ticks)
    parts = [
        legend,
        element("path", d=grid, stroke=HAIRLINE),
        _clipped(bands, area) if bands else "",
        *(
            series_mark(each, points(each.values, shift), bar_width, y_scale(0))
            for each, shift in shifted
        ),
        canvas.axes(area, x_ticks, y_ticks, chart.x_label, chart.y_label),
    ]
    return canvas.canvas(chart.title, _description(chart, level_labels), area.bottom + 46, parts)


def _y_range(chart: Chart) -> tuple[float, float]:
    """Every value of every series is in it, and so is zero if there are bars."""
    shown = [value for series in chart.series for value in series.values if isfinite(value)]
    shown += [0] if _has_bars(chart) else []
    whole, narrow = list(shown), list(shown)
    for band in chart.bands:
        spans = [pair for pair in zip(band.lows, band.highs, strict=True) if isfinite(sum(pair))]
        spans.sort(key=lambda span: span[1] - span[0])
        kept = len(spans) - ceil(len(spans) / 10) if len(spans) > 2 else len(spans)
        whole += [end for span in spans for end in span]
        narrow += [end for span in spans[:kept] for end in span]
    if not whole:
        return 0, 1
    is_stretched = 0 < _MOST_STRETCH * (max(narrow) - min(narrow)) < max(whole) - min(whole)
    values = narrow if is_stretched else whole
    return min(values), max(values)


def _x_axis(chart: Chart, area: Area) -> tuple[list[float], Sequence[Tick]]:
    """The position of each of the chart's `xs`, and the ticks."""
    slot = area.width / len(chart.xs)
    numbers = [x for x in chart.xs if not isinstance(x, str)]
    if not numbers:
        xs = [area.left + slot * (index + 0.5) for index in range(len(chart.xs))]
        ticks = [(x, canvas.shortened(str(name))) for x, name in zip(xs, chart.xs, strict=True)]
        return xs, canvas.thinned(ticks, canvas.room_across(ticks))

    low, high = min(numbers), max(numbers)
    is_logarithmic = chart.x_is_logarithmic and low > 0
    if _has_bars(chart) and high > low:
        # Room for the outer halves of the first and last bars.
        overhang = _HALF_A_SLOT / (len(numbers) - 1)
        if is_logarithmic:
            low, high = low / (high / low) ** overhang, high * (high / low) ** overhang
        else:
            low, high = low - (high - low) * overhang, high + (high - low) * overhang
    scale = Scale(low, high, area.left, area.right, is_logarithmic)
    if is_logarithmic:
        values = logarithmic_ticks(low, high)
    else:
        values = within(round_ticks(low, high, all(x % 1 == 0 for x in numbers)), low, high)
    ticks = list(zip(map(scale, values), tick_labels(values), strict=True))
    return list(map(scale, numbers)), canvas.thinned(ticks, canvas.room_across(ticks))


def _legend(chart: Chart, top: float) -> tuple[str, float]:
    """Its markup, and where the plot may start."""
    entries, x, y = [], 0.0, top + 6
    for drawn in _named(chart):
        name = canvas.shortened(drawn.name, _LONGEST_LEGEND)
        width = 26 + canvas.text_width(name)
        if x and x + width > WIDTH:
            x, y = 0, y + LINE_HEIGHT
        entries.append(swatch(drawn, x + 10, y) + label(name, x + 26, y + 4))
        x += width + 14
    return "".join(entries), y + 22 if entries else y


def _clipped(content: str, area: Area) -> str:
    """A nested viewport clips without the ID that a clip path needs."""
    view = " ".join(map(short, area.box.values()))
    return element("svg", content, **area.box, viewBox=view, overflow="hidden")


def _description(chart: Chart, level_labels: Sequence[str]) -> str:
    first, last = (x if isinstance(x, str) else f"{x:,.10g}" for x in (chart.xs[0], chart.xs[-1]))
    names = "; ".join(drawn.name for drawn in _named(chart))
    return (
        f"A chart of {chart.y_label}, on an axis from {level_labels[0]} to {level_labels[-1]}, "
        f"against {chart.x_label}, from {first} to {last}.{f' It shows: {names}.' if names else ''}"
    )


def _named(chart: Chart) -> list[Series | Band]:
    everything: list[Series | Band] = [*chart.series, *chart.bands]
    return [drawn for drawn in everything if drawn.name]


def _has_bars(chart: Chart) -> bool:
    return any(series.style == "bars" for series in chart.series)


def _counts_things(chart: Chart) -> bool:
    bars = [value for series in chart.series if series.style == "bars" for value in series.values]
    return not chart.y_is_share and any(bars) and all(value % 1 == 0 for value in bars)
