"""How a monitoring report writes its amounts, shares and the names of parts."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from audit.monitor.parts import DAY_MS, Part, highest_in_class
from audit.monitor.result import Group, Line
from audit.render.figures import decimal, moment, percent
from audit.render.model import Figure


def part_names(group: Group, splits: Sequence[str], part: Part) -> list[str]:
    def name(split: str, value: int | str) -> str:
        if isinstance(value, str):
            return value
        if split == "day":
            return moment(value * DAY_MS).date().isoformat()
        ends = dict.fromkeys([value, highest_in_class(value)])
        return " to ".join(amount(group, end).text for end in ends)

    return list(map(name, splits, part))


def amount(group: Group, minor_units: Fraction | int) -> Figure:
    value = Fraction(minor_units, 10**group.decimals)
    whole, point, fraction = decimal(abs(value), group.shown_decimals).partition(".")
    return Figure(f"{'-' if round(minor_units) < 0 else ''}{int(whole):,}{point}{fraction}", value)


def confidence(line: Line) -> str:
    """With two figures of the level, however small it is."""
    return f"{100 - Decimal(f'{100 * line.level:.2g}'):f}%"


def rtp(share: Fraction | float) -> Figure:
    return percent(share, 3)


def points(share: Fraction | float) -> str:
    return f"{float(100 * share):.3g} points"


def span(band: tuple[float, float]) -> str:
    return " to ".join(rtp(end).text for end in band)
