"""What one window wins. It looks at every line and symbol in turn, as a player would."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import takewhile
from math import prod
from typing import TypeAlias

from msgspec import Struct

from engine.games.slot.rules import Reels, SlotRules

Window: TypeAlias = Sequence[Sequence[str]]  # each reel's symbols, from the top
Tile: TypeAlias = tuple[int, int]  # a row and a reel, from 0


class SlotWin(Struct, frozen=True):
    """A line, a symbol's ways or the scatters, with the credits won before any free-spin factor."""

    symbol: str
    count: int  # the length of the run, or the number of scatters
    tiles: tuple[Tile, ...]
    credits: Fraction
    line: int | None = None  # from 1
    ways: int | None = None
    wild_multiplier: int = 1  # which `credits` includes


def window_at(reels: Reels, stops: Sequence[int], rows: int) -> Window:
    """Each reel shows its stop and the next ones, wrapping round."""
    return [
        [strip[(stop + row) % len(strip)] for row in range(rows)]
        for strip, stop in zip(reels, stops, strict=True)
    ]


def run_wins(rules: SlotRules, window: Window) -> list[SlotWin]:
    """The lines or the ways that pay something."""
    return list(_line_wins(rules, window) if rules.pays_by == "lines" else _way_wins(rules, window))


def scatters_in(rules: SlotRules, window: Window) -> SlotWin | None:
    """The scatters, whether or not they pay. Their count is capped at the number of reels."""
    tiles = tuple(
        (row, reel)
        for reel, shown in enumerate(window)
        for row, symbol in enumerate(shown)
        if symbol == rules.scatter
    )
    if rules.scatter is None or not tiles:
        return None
    count = min(len(tiles), len(window))
    pays = rules.pays.get(rules.scatter)
    return SlotWin(rules.scatter, count, tiles, pays[count - 1] * rules.bet if pays else Fraction())


def _line_wins(rules: SlotRules, window: Window) -> Iterator[SlotWin]:
    for number, line in enumerate(rules.lines, 1):
        shown = [window[reel][row] for reel, row in enumerate(line)]
        # Leading wilds may pay as any symbol. Sorting makes the choice among equal pays the same
        # however the file ordered them.
        symbols = sorted(rules.pays) if shown[0] == rules.wild else shown[:1]
        best = None
        for symbol in symbols:
            if symbol == rules.scatter or symbol not in rules.pays:
                continue
            length = _run_length(shown, (symbol, rules.wild))
            if not (credits := rules.pays[symbol][length - 1]):
                continue
            wild_stands_in = symbol != rules.wild and rules.wild in shown[:length]
            multiplier = rules.wild_multiplier if wild_stands_in else 1
            if best is None or credits * multiplier > best.credits:
                tiles = tuple((line[reel], reel) for reel in range(length))
                best = SlotWin(
                    symbol, length, tiles, credits * multiplier, number, wild_multiplier=multiplier
                )
        if best:
            yield best


def _run_length(shown: Sequence[str], matching: tuple[str, str | None]) -> int:
    for length, symbol in enumerate(shown):
        if symbol not in matching:
            return length
    return len(shown)


def _way_wins(rules: SlotRules, window: Window) -> Iterator[SlotWin]:
    for symbol in dict.fromkeys(window[0]):
        if symbol == rules.scatter or symbol not in rules.pays:
            continue
        matches = (
            [(row, reel) for row, each in enumerate(shown) if each in (symbol, rules.wild)]
            for reel, shown in enumerate(window)
        )
        run = list(takewhile(bool, matches))
        if credits := rules.pays[symbol][len(run) - 1]:
            ways = prod(map(len, run))
            tiles = tuple(tile for on_one_reel in run for tile in on_one_reel)
            yield SlotWin(symbol, len(run), tiles, credits * ways, ways=ways)
