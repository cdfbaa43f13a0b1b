"""The rules of a slot, and the bets that it takes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import takewhile
from math import prod
from typing import Literal, TypeAlias

from pydantic import Field

from engine.errors import InputError
from engine.games.chance import Draw
from engine.games.contract import MAIN_WAGER, Document, Stake
from engine.games.pays import unit_for, written
from engine.games.slot.symbols import is_blank, key_for
from engine.schema import StrictModel
from engine.words import counted, series

PAID_SPIN = "paid spin"

Strip: TypeAlias = tuple[str, ...]  # the symbol at each stop of a reel
Reels: TypeAlias = tuple[Strip, ...]  # from the left


@dataclass(frozen=True)
class FreeSpins:
    """What scatters award, and how the free spins are paid."""

    award: tuple[int, ...]  # spins for 1, 2, ... scatters; there is one entry for each reel
    multiplier: int  # of every pay in a free spin, the scatter's included
    retrigger: bool  # whether scatters in a free spin award more spins
    cap: int  # the most free spins that one round plays

    @property
    def most(self) -> int:
        """The most free spins in a round: the cap, or a lower top award that cannot retrigger."""
        return self.cap if self.retrigger else min(self.cap, max(self.award))


class _BetKeys(StrictModel):
    credit: int = Field(title="the value of one credit, as a whole number")


@dataclass(frozen=True)
class SlotBet:
    """One spin: the value of a credit, which the player chooses, times the game's credits."""

    credit: int
    credits: int

    @property
    def stakes(self) -> tuple[Stake, ...]:
        return (Stake(PAID_SPIN, MAIN_WAGER, self.credit, self.credits),)

    @property
    def total(self) -> int:
        return self.credit * self.credits


@dataclass(frozen=True)
class SlotRules:
    """A slot's rules, named as its file names them."""

    rows: int
    pays_by: Literal["lines", "ways"]
    bet: int  # the credits that a spin costs
    wild: str | None
    wild_multiplier: int
    scatter: str | None
    lines: tuple[tuple[int, ...], ...]  # for each line, its row on each reel; empty for ways
    base: Reels
    free: Reels  # the base strips, unless the file gives others
    # For 1, 2, ... of a symbol, with one entry for each reel: credits, or for the scatter multiples
    # of the bet. A symbol that is left out pays nothing. The order of the symbols has no meaning.
    pays: Mapping[str, tuple[Fraction, ...]] = field(hash=False)
    free_spins: FreeSpins | None

    @property
    def semantics(self) -> int:
        return 1

    @property
    def max_hands(self) -> int:
        return 1

    @cached_property
    def bet_unit(self) -> int:
        """The least value of a credit at which every pay is a whole amount; usually 1."""
        return unit_for(pay for symbol in self.pays for pay in self.credits_for(symbol))

    @property
    def wagers(self) -> Mapping[str, int]:
        return {MAIN_WAGER: self.bet_unit}

    def credits_for(self, symbol: str) -> tuple[Fraction, ...]:
        """What 1, 2, ... of a listed symbol pay in credits, be it the scatter or another."""
        return tuple(pay * (self.bet if symbol == self.scatter else 1) for pay in self.pays[symbol])

    @cached_property
    def base_draws(self) -> tuple[Draw, ...]:
        return _draws("reel", self.base)

    @cached_property
    def free_draws(self) -> tuple[Draw, ...]:
        return self.base_draws if self.free == self.base else _draws("free-spin reel", self.free)

    @property
    def draws(self) -> tuple[Draw, ...]:
        return self.base_draws + (() if self.free == self.base else self.free_draws)

    def sections(self) -> Document:
        rules = {
            "rows": self.rows,
            "pays": self.pays_by,
            "bet": self.bet,
            "wild": self.wild,
            "wild_multiplier": self.wild_multiplier if self.wild and self.lines else None,
            "scatter": self.scatter,
            "lines": _lists(self.lines) or None,
        }
        other_strips = {} if self.free == self.base else {"free": _lists(self.free)}
        sections = {
            "rules": {key: value for key, value in rules.items() if value is not None},
            "reels": {"base": _lists(self.base), **other_strips},
            "pays": {key_for(each): list(map(written, pays)) for each, pays in self.pays.items()},
        }
        if feature := self.free_spins:
            sections["free_spins"] = {**vars(feature), "award": list(feature.award)}
        return sections

    def level_bet(
        self, amount: int, hands: int, coins: int | None, wagers: Mapping[str, int]
    ) -> Document:
        if hands != 1:
            raise InputError(f"A slot plays one spin at a time, not {hands} hands.")
        if coins is not None:
            raise InputError(
                f"A slot has no coin levels: a spin costs {counted(self.bet, 'credit')}, and the "
                "bet is the value of one credit."
            )
        return {"credit": wagers.get(MAIN_WAGER, amount)}

    def read_bet(self, document: Document) -> SlotBet:
        return SlotBet(_BetKeys.read(document, "bet").credit, self.bet)

    def max_payout(self, bet: SlotBet) -> int:
        return int(self._most_credits * bet.credit)

    @cached_property
    def _most_credits(self) -> Fraction:
        """An upper bound on a round's payout, which assumes the best case for every win."""
        credits = self._most_in_a_spin(self.base)
        if feature := self.free_spins:
            credits += feature.most * feature.multiplier * self._most_in_a_spin(self.free)
        return credits

    def _most_in_a_spin(self, reels: Reels) -> Fraction:
        best = {symbol: max(self.credits_for(symbol)) for symbol in self.pays}
        credits = best.pop(self.scatter or "", Fraction(0))
        if self.pays_by == "lines":
            best_line = max(
                (
                    pay * (1 if each == self.wild else self.wild_multiplier)
                    for each, pay in best.items()
                ),
                default=0,
            )
            return credits + len(self.lines) * best_line
        for symbol, pay in best.items():
            counts = (self._most_shown(strip, symbol, self.wild) for strip in reels)
            credits += pay * prod(max(count, 1) for count in counts)
        return credits

    def describe(self) -> tuple[str, ...]:
        return tuple(self._sentences())

    def _sentences(self) -> Iterator[str]:
        reels = len(self.base)
        yield (
            f"{counted(reels, 'reel')} of {_stops(self.base)}, in a window of "
            f"{counted(self.rows, 'row')}. A spin costs {counted(self.bet, 'credit')}."
        )
        if self.lines:
            yield (
                f"{counted(len(self.lines), 'line')}. Each line pays only its best win, which is a "
                "run of one symbol starting on the leftmost reel."
            )
        else:
            yield (
                f"{counted(self.rows**reels, 'way')}. Each symbol pays for its longest run on "
                "adjacent reels from the left, once for every way of making that run."
            )
        if self.wild:
            but = " except the scatter" if self.scatter else ""
            times = f" A win in which it substitutes is multiplied by {self.wild_multiplier}."
            yield f"{self.wild} is wild, and substitutes for any symbol{but}." + (
                times if self.wild_multiplier > 1 else ""
            )
        if self.scatter:
            yield f"{self.scatter} is the scatter, which counts anywhere in the window."
        if feature := self.free_spins:
            awards = series(
                f"{spins} for {counted(scatters, 'scatter')}"
                for scatters, spins in enumerate(feature.award, 1)
                if spins
            )
            more = (
                "can award more free spins" if feature.retrigger else "cannot award more free spins"
            )
            yield (
                f"Free spins are awarded as follows: {awards}. A free spin {more}, and a round "
                f"plays at most {feature.most} of them."
            )
            if feature.multiplier > 1:
                yield f"Every pay in a free spin is multiplied by {feature.multiplier}."
            if self.free != self.base:
                yield f"Free spins use their own reel strips, of {_stops(self.free)}."

    def warnings(self) -> tuple[str, ...]:
        shown = dict.fromkeys(symbol for strip in self.base + self.free for symbol in strip)
        doubts = [*self._layout_doubts(), *map(self._doubt_about, shown), self._feature_doubt()]
        return tuple(filter(None, doubts))

    def _layout_doubts(self) -> Iterator[str]:
        for number, line in enumerate(self.lines, 1):
            if (first := self.lines.index(line) + 1) < number:
                yield f"Line {number} repeats line {first}, so each of its wins is paid again."
        for draw in self.draws:
            if draw.values < self.rows:
                yield (
                    f"{draw.name.capitalize()} has fewer stops than the window has rows, so it "
                    "shows the same stop more than once."
                )

    def _doubt_about(self, symbol: str) -> str | None:
        if symbol not in self.pays:
            is_of_use = self.free_spins if symbol == self.scatter else symbol == self.wild
            if is_of_use or is_blank(symbol):
                return None
            return (
                f"{symbol} is on the reels but not in [pays], so it never pays. If that is meant, "
                "list it with pays of 0."
            )
        pays = self.pays[symbol]
        most = max(self._most_of(symbol, reels) for reels in (self.base, self.free))
        if any(pays) and not any(pays[:most]):
            return f"{symbol} can never pay, since the reels cannot show a win of it."
        if any(pays[most:]):
            return (
                f"No win can have more than {most} of {symbol}, so the pay that is listed for more "
                "is never won."
            )
        for count in range(1, most):
            if pays[count] < pays[count - 1]:
                return f"{count + 1} of {symbol} pay less than {count} of them."
        return None

    def _most_of(self, symbol: str, reels: Reels) -> int:
        """The longest run of the symbol, or the most scatters, that these reels can show."""
        if symbol == self.scatter:
            return min(len(reels), sum(self._most_shown(strip, symbol) for strip in reels))
        return len(list(takewhile(lambda strip: symbol in strip or self.wild in strip, reels)))

    def _most_shown(self, strip: Strip, *symbols: str | None) -> int:
        """The most of these symbols that one reel's part of the window can hold."""
        hits = [strip[stop % len(strip)] in symbols for stop in range(len(strip) + self.rows)]
        return max(sum(hits[stop : stop + self.rows]) for stop in range(len(strip)))

    def _feature_doubt(self) -> str | None:
        if not (self.free_spins and self.scatter):
            return None
        award, cap = self.free_spins.award, self.free_spins.cap
        if not any(award[: self._most_of(self.scatter, self.base)]):
            return "The base reels cannot show enough scatters to award any free spins."
        if cap < max(award):
            return (
                f"Scatters can award {max(award)} free spins, but a round is capped at only {cap}."
            )
        return None


def _draws(name: str, reels: Reels) -> tuple[Draw, ...]:
    return tuple(
        Draw(f"{name} {number}", len(strip), each_round=1) for number, strip in enumerate(reels, 1)
    )


def _lists(rows: Iterable[Iterable[object]]) -> list[list[object]]:
    return [list(row) for row in rows]


def _stops(reels: Reels) -> str:
    lengths = [len(strip) for strip in reels]
    if len(set(lengths)) == 1:
        return counted(lengths[0], "stop")
    return f"{series(map(str, lengths))} stops"
