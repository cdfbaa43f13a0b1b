"""SVG elements, and what every picture has: a title, a plot area and the labels of its axes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import count
from textwrap import wrap

from audit.render.model import printable
from audit.render.palette import INK, MUTED, PAPER, RULE

WIDTH = 680
PLOT_RIGHT = WIDTH - 34  # leaves room for half of a last label
FONT_SIZE = 12
LINE_HEIGHT = 18
# The last is built into typst, which is given no system fonts.
_FONTS = "system-ui, Segoe UI, Helvetica, Arial, sans-serif, Libertinus Serif"
_CHARACTER_WIDTH = 0.62 * FONT_SIZE  # generous, since the reader's font is not known
_TITLE_CHARACTERS = 80
_LONGEST_NAME = 24

Tick = tuple[float, str]  # a position on the canvas, and its label


@dataclass(frozen=True)
class Area:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def box(self) -> dict[str, float]:
        return {"x": self.left, "y": self.top, "width": self.width, "height": self.height}


def short(value: float) -> str:
    return f"{round(value, 1):g}"


def element(tag: str, content: str = "", /, **attributes: str | float) -> str:
    """`content` is markup. An underscore in an attribute's name is written as a hyphen."""
    written = "".join(
        f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else short(value)}"'
        for name, value in attributes.items()
    )
    return f"<{tag}{written}>{content}</{tag}>" if content else f"<{tag}{written}/>"


def label(text: str, x: float, y: float, **attributes: str | float) -> str:
    return element("text", _escaped(text), x=x, y=y, **attributes) if text else ""


def text_width(text: str) -> float:
    return len(printable(text)) * _CHARACTER_WIDTH


def shortened(name: str, longest: int = _LONGEST_NAME) -> str:
    name = printable(name)
    return name if len(name) <= longest else name[: longest - 1] + "…"


def title_height(title: str) -> float:
    return LINE_HEIGHT * len(_title_lines(title)) + 8


def left_margin(y_labels: Iterable[str]) -> float:
    return round(30 + max(map(text_width, y_labels), default=0))


def thinned(ticks: Sequence[Tick], room: float, strides: Iterable[int] = ()) -> Sequence[Tick]:
    """Every nth of evenly spaced ticks, so that each has `room`. `strides` are tried first."""
    if len(ticks) < 2:
        return ticks
    spacing = abs(ticks[1][0] - ticks[0][0])
    fitting = [stride for stride in strides if stride * spacing >= room]
    stride = fitting[0] if fitting else next(n for n in count(1) if n * spacing >= room)
    return ticks[::stride]


def room_across(ticks: Sequence[Tick]) -> float:
    return max((text_width(text) for _x, text in ticks), default=0) + 10


def axes(area: Area, xs: Sequence[Tick], ys: Sequence[Tick], x_label: str, y_label: str) -> str:
    marks = "".join(f"M{short(x)} {short(area.bottom)}v4" for x, _text in xs)
    base = f"M{short(area.left)} {short(area.bottom)}H{short(area.right)}"
    across = [label(text, x, area.bottom + 18) for x, text in xs if _fits(x, text)]
    down = [label(text, area.left - 7, y + 4) for y, text in ys]
    turn = f"translate(12 {short(area.top + area.height / 2)}) rotate(-90)"
    names = [
        label(x_label, area.left + area.width / 2, area.bottom + 38),
        label(y_label, 0, 0, transform=turn),
    ]
    return (
        element("path", d=base + marks, fill="none", stroke=RULE)
        + element("g", "".join(across), fill=MUTED, text_anchor="middle")
        + element("g", "".join(down), fill=MUTED, text_anchor="end")
        + element("g", "".join(names), text_anchor="middle")
    )


def canvas(title: str, description: str, height: float, parts: Iterable[str]) -> str:
    heading = [
        label(line, 0, 14 + LINE_HEIGHT * index, font_size=FONT_SIZE + 1.5, font_weight="bold")
        for index, line in enumerate(_title_lines(title))
    ]
    content = [
        element("title", _escaped(title)),
        element("desc", _escaped(description)),
        element("rect", width=WIDTH, height=height, fill=PAPER),
        *heading,
        *parts,
    ]
    return element(
        "svg",
        "".join(content),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {WIDTH} {short(height)}",
        role="img",
        font_family=_FONTS,
        font_size=FONT_SIZE,
        fill=INK,
    )


def _fits(middle: float, text: str) -> bool:
    return text_width(text) / 2 <= min(middle, WIDTH - middle)


def _title_lines(title: str) -> list[str]:
    return wrap(printable(title), _TITLE_CHARACTERS)


def _escaped(text: str) -> str:
    return escape(printable(text), quote=False)
