"""A round of a slot: the paid spin, and every free spin that comes of it."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct

from engine.games.chance import Chance
from engine.games.contract import Board, Family, Win
from engine.games.events import Drew, Settled, Staked
from engine.games.instant import InstantRound
from engine.games.slot.game_file import SlotSections, make_rules, reconcile, refuse_unmodelled
from engine.games.slot.rules import PAID_SPIN, SlotBet, SlotRules
from engine.games.slot.wins import SlotWin, Window, run_wins, scatters_in, window_at


class Spin(Struct, frozen=True):
    """One spin of the reels."""

    number: int  # 0 for the paid spin, and from 1 for free spins
    stops: tuple[int, ...]
    window: Window
    wins: tuple[SlotWin, ...]  # the scatters come last, if they pay or award anything
    multiplier: int
    award: int  # the free spins that its scatters award, before the cap

    @property
    def place(self) -> str:
        return f"free spin {self.number}" if self.number else PAID_SPIN

    def paid_for(self, win: SlotWin, bet: SlotBet) -> int:
        """The win in minor units. It is whole, because every bet is a multiple of the bet unit."""
        return int(win.credits * (self.multiplier * bet.credit))


def deal(rules: SlotRules, bet: SlotBet, chance: Chance) -> InstantRound:
    """The whole round, since a slot asks for no decisions."""
    spins = [spin_reels(rules, 0, chance)]
    cap = rules.free_spins.cap if rules.free_spins else 0
    awarded = spins[0].award
    while len(spins) <= min(awarded, cap):
        spins.append(spin_reels(rules, len(spins), chance))
        awarded += spins[-1].award
    return InstantRound(
        events=(
            Staked(PAID_SPIN, bet.total),
            *[Drew.of(f"stops of {spin.place}", spin.stops) for spin in spins],
        ),
        settlements=(tuple([settle_spin(spin, bet) for spin in spins]),),
        drawn=tuple([stop for spin in spins for stop in spin.stops]),
        boards=partial(_boards, bet, spins),
    )


def spin_reels(rules: SlotRules, number: int, chance: Chance) -> Spin:
    """The paid spin if `number` is 0, or else a free one."""
    feature, is_free = rules.free_spins, number > 0
    draws = rules.free_draws if is_free else rules.base_draws
    stops = tuple([reel.source(chance).draw() for reel in draws])
    window = window_at(rules.free if is_free else rules.base, stops, rules.rows)
    wins, award = run_wins(rules, window), 0
    if scatters := scatters_in(rules, window):
        if feature and (feature.retrigger or not is_free):
            award = feature.award[scatters.count - 1]
        if scatters.credits or award:
            wins.append(scatters)
    multiplier = feature.multiplier if feature and is_free else 1
    return Spin(number, stops, window, tuple(wins), multiplier, award)


def settle_spin(spin: Spin, bet: SlotBet) -> Settled:
    """What one spin staked and paid."""
    paid = sum([spin.paid_for(win, bet) for win in spin.wins])
    outcome = ("win" if paid else "no win") + (f", {_free_spins(spin.award)}" if spin.award else "")
    return Settled(spin.place, outcome, 0 if spin.number else bet.total, paid)


def _free_spins(count: int) -> str:
    return "1 free spin" if count == 1 else f"{count} free spins"


def _boards(bet: SlotBet, spins: Sequence[Spin]) -> tuple[Board, ...]:
    played, awarded = len(spins) - 1, sum(spin.award for spin in spins)
    boards = []
    for spin in spins:
        title = spin.place + (f" of {played}" if spin.number else "")
        if spin.number == played < awarded:
            title += f", the last that the cap allows of {awarded} awarded"
        wins = (Win(_words(spin, win), win.tiles, spin.paid_for(win, bet)) for win in spin.wins)
        boards.append(Board(title, tuple(zip(*spin.window, strict=True)), tuple(wins)))
    return tuple(boards)


def _words(spin: Spin, win: SlotWin) -> str:
    what = f"{win.count} of {win.symbol}"
    if win.line:
        words = [f"line {win.line}", what]
    elif win.ways:
        words = ["1 way" if win.ways == 1 else f"{win.ways:,} ways", what]
    else:
        words = ["scatters", f"{len(win.tiles)} of {win.symbol}"]
        words += [f"{_free_spins(spin.award)} awarded"] if spin.award else []
    if win.wild_multiplier > 1:
        words.append(f"wild x{win.wild_multiplier}")
    if spin.multiplier > 1 and win.credits:
        words.append(f"free spin x{spin.multiplier}")
    return ", ".join(words)


FAMILY = Family(
    "slot",
    1,
    SlotSections,
    make_rules,
    deal,
    reconcile,
    refuse_unmodelled,
    has_own_words=True,
    staked_on="credit",
)
