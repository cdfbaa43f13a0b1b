"""A chart or a heat map as an SVG file, and in words for a reader who cannot see it."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from math import isnan

from audit.render.model import Chart, HeatMap, Picture, printable

# Users' text cannot match: it has its "<" escaped, and stands outside any tag.
_PATH_DATA = re.compile(r'(?<=<path d=")[^"]*')


def picture_svg(picture: Picture) -> str:
    """The picture with its title, as an SVG file that depends only on the release of matplotlib.

    It has inline styles and IDs, so a page must show it as an image.
    """
    with _matplotlib_silenced():
        from audit.render.plotting import draw_svg

        return _PATH_DATA.sub(lambda found: _compact(found[0]), draw_svg(picture))


def picture_alt(picture: Picture) -> str:
    """The picture's title and what it shows, as the alternative text of its image."""
    shows = _chart_in_words(picture) if isinstance(picture, Chart) else _map_in_words(picture)
    return printable(f"{picture.title}. {shows}")


@contextmanager
def _matplotlib_silenced() -> Iterator[None]:
    """Hides its remarks on a read-only home, the user's own settings, and missing glyphs.

    None affects the picture: its text stays text, which the reader's fonts draw.
    """
    logger = logging.getLogger("matplotlib")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            yield
    finally:
        logger.setLevel(level)


def _compact(path_data: str) -> str:
    """The path to a tenth of a point, not a millionth, which halves the size of a heat map."""
    rounded = re.sub(r"\d+\.\d+", lambda number: f"{float(number[0]):.1f}", path_data)
    return re.sub(r"\s*([A-Za-z])\s*", r"\1", rounded)


def _chart_in_words(chart: Chart) -> str:
    if not chart.xs:
        return "A chart with no data."
    first, last = (x if isinstance(x, str) else f"{x:,.10g}" for x in (chart.xs[0], chart.xs[-1]))
    against = f" against {chart.x_label}" if chart.x_label else ""
    names = [series.name for series in chart.series] + [band.name for band in chart.bands]
    shows = f" It shows: {'; '.join(filter(None, names))}." if any(names) else ""
    return f"A chart of {chart.y_label}{against}, from {first} to {last}.{shows}"


def _map_in_words(heat_map: HeatMap) -> str:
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
