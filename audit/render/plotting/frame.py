"""What every picture has: its style, its margins, its title, and names along an axis.

Lengths are in points. A figure is as tall as its plot; the title and the labels lie above and
below the figure, and `visible_area` takes them in. So a long title never squeezes the plot.
"""

from collections.abc import Sequence
from math import ceil
from textwrap import fill
from typing import Any

from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

from audit.render.model import Picture, printable
from audit.render.palette import HAIRLINE, INK, MUTED, PAPER, RULE

WIDTH = 680
LINE_HEIGHT = 18
_POINTS_AN_INCH = 72
_PADDING = 4
_RIGHT_MARGIN = 20
_TITLE_CHARACTERS = 80
_LONGEST_NAME = 24

STYLE: dict[str, Any] = {
    "svg.hashsalt": "cutcard",  # or IDs would be random
    "svg.fonttype": "none",  # text stays text, so it can be searched and can be in any script
    "text.parse_math": False,
    "path.simplify": False,
    # matplotlib has the first font, and measures with it; the others are narrower. The last is
    # built into typst, which is given no system fonts.
    "font.sans-serif": ["DejaVu Sans", "Segoe UI", "Helvetica", "Arial", "Libertinus Serif"],
    "font.size": 12,
    "text.color": INK,
    "figure.facecolor": PAPER,
    "axes.labelcolor": INK,
    "axes.labelpad": 7,
    "axes.edgecolor": RULE,
    "axes.axisbelow": True,
    "grid.color": HAIRLINE,
    "grid.linewidth": 1,
    "xtick.color": RULE,
    "xtick.labelcolor": MUTED,
    "xtick.major.pad": 5,
    "ytick.labelcolor": MUTED,
    "ytick.major.size": 0,
    "ytick.major.pad": 7,
    "legend.frameon": False,
    "legend.borderpad": 0,
    "legend.borderaxespad": 0,
    "legend.columnspacing": 1.3,
    "legend.handlelength": 1.8,
    "legend.handletextpad": 0.5,
    "lines.scale_dashes": False,
}


def new_plot(picture: Picture, height: float) -> tuple[Figure, Axes]:
    """An empty plot of this height, with the labels of its axes."""
    figure = Figure((WIDTH / _POINTS_AN_INCH, height / _POINTS_AN_INCH), dpi=_POINTS_AN_INCH)
    FigureCanvasSVG(figure)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_xlabel(printable(picture.x_label))
    axes.set_ylabel(printable(picture.y_label))
    return figure, axes


def no_data(picture: Picture) -> Figure:
    """A figure that holds the picture's title and the words "No data"."""
    figure, axes = new_plot(picture, LINE_HEIGHT)
    axes.remove()
    figure.text(0, 0.3, "No data", color=MUTED)
    add_title(figure, picture.title)
    return figure


def fit_margins(axes: Axes) -> None:
    """Narrows the plot until its labels lie within the picture's width."""
    labelled = axes.get_tightbbox(for_layout_only=True)
    assert labelled is not None
    left = axes.bbox.x0 - labelled.x0 + _PADDING
    right = max(labelled.x1 - axes.bbox.x1 + _PADDING, _RIGHT_MARGIN)
    axes.set_position((left / WIDTH, 0, 1 - (left + right) / WIDTH, 1))


def add_title(figure: Figure, title: str) -> None:
    """Puts the title at the left, above all that is drawn so far."""
    baseline = figure.get_tightbbox().y1 * _POINTS_AN_INCH + 2 * _PADDING
    lines = fill(printable(title), _TITLE_CHARACTERS)
    figure.text(0, baseline / figure.bbox.height, lines, size=13.5, weight="bold", va="bottom")


def visible_area(figure: Figure) -> Bbox:
    """The area to save, in inches: the common width, and the height of all that is drawn."""
    drawn = figure.get_tightbbox().padded(_PADDING / _POINTS_AN_INCH)
    return Bbox.from_extents(0, drawn.y0, WIDTH / _POINTS_AN_INCH, drawn.y1)


def shortened(name: str, longest: int = _LONGEST_NAME) -> str:
    """The name made printable, and cut short with an ellipsis if it is too long."""
    name = printable(name)
    return name if len(name) <= longest else name[: longest - 1] + "…"


def room_for(names: Sequence[str]) -> float:
    """The width that the widest of the names needs on the x axis, with a gap to the next."""
    measure, font = text_to_path.get_text_width_height_descent, FontProperties()
    return max(measure(name, font, ismath=False)[0] for name in names) + 12


def thinned(
    names: Sequence[str], length: float, room: float, strides: Sequence[int] = ()
) -> tuple[range, Sequence[str]]:
    """The places and the text of every nth name, so that each has `room` on an axis of `length`.

    It prefers the first of `strides` that gives enough room.
    """
    least = ceil(room * len(names) / length)
    stride = next((each for each in strides if each >= least), least)
    return range(0, len(names), stride), names[::stride]
