"""Actual RTP against its band, as charts."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from audit.luck.line import Line
from audit.render.model import Band, Chart, Series
from audit.verdict import Verdict

Label = TypeVar("Label")


def course_chart(game: str, course: Sequence[Line]) -> Chart:
    """Return the chart of the RTP so far against its band, as rounds were played."""
    lines = [*_telling(dict(enumerate(course))).values()]
    rounds = [line.tally.rounds for line in lines]
    return _chart(f"{game}: RTP so far", "Rounds played", rounds, lines)


def parts_chart(game: str, splits: Sequence[str], by_name: dict[str, Line]) -> Chart:
    """Return the chart of each part's RTP against its band."""
    lines = _telling(by_name)
    chart = _chart(f"{game}: RTP by {' and '.join(splits)}", "", [*lines], [*lines.values()])
    return chart if splits == ("day",) else _unjoined(chart)


def _telling(lines: dict[Label, Line]) -> dict[Label, Line]:
    """Leave out lines with too little data, whose wide bands would flatten the chart."""
    judged = {label: line for label, line in lines.items() if line.verdict != Verdict.INSUFFICIENT}
    return judged if len(judged) > 1 else lines


def _unjoined(chart: Chart) -> Chart:
    """Return the chart as dots, since stakes and channels do not run on as days do."""
    band, (actual, expected) = chart.bands[0], chart.series[:2]
    ends = [
        Series("Low end of the band", band.lows, "dots", "doubt"),
        Series("High end of the band", band.highs, "dots", "violet"),
    ]
    return replace(chart, series=[*ends, replace(expected, style="dots"), actual], bands=())


def _chart(
    title: str, x_label: str, xs: Sequence[float] | Sequence[str], lines: Sequence[Line]
) -> Chart:
    series = [
        Series("Actual", [float(line.actual) for line in lines], "line" if x_label else "dots"),
        Series("Expected", [float(line.expected) for line in lines], "dashed", "good"),
    ]
    if any(line.tally.cost for line in lines):
        theory = [float(line.theoretical) for line in lines]
        series.append(Series("Theoretical", theory, "dashed", "faint"))
    lows, highs = zip(*(line.band for line in lines), strict=True)
    normal_lows, normal_highs = zip(*(line.conventional_band for line in lines), strict=True)
    bands = [
        Band("Band that luck explains", lows, highs),
        Band("Normal 95% band", normal_lows, normal_highs, "doubt", False),
    ]
    return Chart(title, x_label, "RTP", xs, series, bands, y_is_share=True)
