"""Rounds of a slot, from the stops of each spin.

Free spins may follow the paid spin's stops in its row, or stand in the rows under it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, chain, pairwise

from audit.files.headings import bare, names
from audit.history.columns import Role
from audit.history.contents import Contents
from audit.history.contract import GivenChance, Replayed, RoundReader, Setup, play
from audit.history.numbers import read_numbers
from audit.history.problems import (
    REPEATED_ID,
    RowError,
    UncheckedRowError,
    WrongRoundError,
)
from audit.history.request import HistoryRequest
from audit.history.row import HistoryRow
from audit.history.stops import Stops
from audit.history.unread import is_remark
from audit.rtp.appraisal import Played
from engine.catalog.game import Game
from engine.errors import InputError
from engine.games.events import Settled
from engine.games.instant import InstantRound
from engine.games.slot.play import Spin, settle_spin, spin_reels
from engine.games.slot.rules import SlotBet, SlotRules

NOT_AWARDED = "a free spin that was not awarded"
_FREE = re.compile("(?:free|bonus|feature).*|f[sg]?[0-9]*|true|yes")
_PAID = re.compile("(?:base|paid|main|normal|regular).*|false|no")


class SlotReader(RoundReader):
    """Reads a slot."""

    roles = (
        Role(
            "stops",
            names(
                """stops, stop, reel stops, reel stop, stop positions, stop position, base stops,
                reel positions, reel position, reel pos, stop index, paid stops, base game stops"""
            ),
            names("positions, position, pos, draws, reels, reel, r"),
            is_numbered=True,
        ),
        Role(
            "free_stops",
            names("free stops, free spin stops, free spins stops, fs stops, bonus stops"),
            is_numbered=True,
        ),
        Role("window", names("window, symbols, grid, screen, reel window, symbol grid, board")),
        Role(
            "spin_type",
            names("spin type, spin kind, free spin, free"),
            names("type, kind, phase, stage, mode, game mode"),
        ),
    )
    options = ("numbered_from", "stop_row")
    part_roles = ()
    several = "several wins"

    def __init__(self, setup: Setup, sample: Sequence[HistoryRow]) -> None:
        super().__init__(setup, sample)
        assert isinstance(self.game.rules, SlotRules)
        self._rules = self.game.rules
        for role, meaning in (("stops", "the reels' stops"), ("stake", "the stake")):
            if role not in setup.columns:
                raise setup.columns.missing(meaning, role)
        self._stops = Stops(self._rules, setup, sample)
        self.readings += self._stops.readings
        self._latest: dict[HistoryRow, Replayed | RowError] = {}

        free = [pair for pair in pairwise(sample) if self.may_continue(pair[1])]
        moved = [row for above, row in free if row.text("id") not in ("", above.text("id"))]
        self._has_own_ids = 2 * len(moved) > len(free)
        _refuse_interleaving(moved, sample)
        self.link(sample)
        sequels = [row for row in sample if row.is_sequel]
        self._repeats_stake = 2 * sum(map(_is_staked, sequels)) > len(sequels)
        self._shows_free_spins = (
            bool(sequels) or "free_stops" in setup.columns or self._stops.lists_free_spins
        )
        if sequels:
            self.readings.append(
                "Each free spin is taken to have a row of its own, below the paid spin that "
                "awarded it."
                + " The row repeats that spin's stake, which is not charged again."
                * self._repeats_stake
            )

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_latest": {}}

    @classmethod
    def divisor(cls, game: Game, request: HistoryRequest) -> int:
        assert isinstance(game.rules, SlotRules)
        return game.rules.bet * game.rules.bet_unit

    @classmethod
    def columns_by_content(cls, game: Game, contents: Contents) -> Mapping[str, Sequence[int]]:
        found = contents.ids()
        symbols = contents.headed("reels?[0-9]*", lambda cell: read_numbers(cell) is None)
        lists = contents.headed("freespins?|freegames", lambda it: len(read_numbers(it) or ()) > 1)
        for role, places in (("window", symbols), ("free_stops", lists)):
            found |= {role: places} if any(map(contents.cells, places)) else {}
        return found

    def other_readings(self) -> Iterator[Mapping[str, object]]:
        yield {"numbered_from": 1 - self._stops.first}
        yield from ({"stop_row": row} for row in range(2, self._rules.rows + 1))

    def may_continue(self, row: HistoryRow) -> bool:
        """Return whether the row is marked as a free spin, or else has stops and no stake."""
        kind = bare(row.text("spin_type"))
        if _FREE.fullmatch(kind) or _PAID.fullmatch(kind):
            return bool(_FREE.fullmatch(kind))
        return not _is_staked(row) and bool(row.text("stops")) and not is_remark(row, self.roles)

    def link(self, rows: Sequence[HistoryRow]) -> None:
        latest: list[HistoryRow] = []
        for row in rows:
            if latest and self._goes_on(latest[0], row):
                latest.append(row)
            elif read_numbers(row.text("stops")) or not is_remark(row, self.roles):
                latest = [row]
            else:
                continue
            row.round = latest

    def _goes_on(self, first: HistoryRow, row: HistoryRow) -> bool:
        round_id = row.text("id")
        if self.may_continue(row):
            return self._has_own_ids or round_id in ("", first.text("id"))
        if (
            not round_id
            or round_id != first.text("id")
            or _PAID.fullmatch(bare(row.text("spin_type")))
        ):
            return False
        try:
            return bool(self._spin(0, self._stops.of(first, 0)[0]).award)
        except RowError:
            return True

    def replay(self, row: HistoryRow) -> Replayed:
        if row not in self._latest:
            self._latest = self._replay_round(row.round or [row])
        if isinstance(result := self._latest[row], RowError):
            raise result
        return result

    def together(self, parts: Sequence[Played]) -> Played:
        if len(parts) == 1:
            return parts[0]
        drawn = chain.from_iterable(part.final.drawn for part in parts)
        return play(self.game, parts[0].bet, GivenChance(drawn))

    def outcomes(self, replayed: Replayed) -> list[str]:
        final, reels = replayed.played.final, len(self._rules.base)
        is_free = not final.settlements[0] or not final.settlements[0][0].staked
        spins = [
            self._spin(is_free + at // reels, final.drawn[at : at + reels])
            for at in range(0, len(final.drawn), reels)
        ]
        if len(spins) > 1:
            return ["a round with free spins"]
        wins = sorted(spins[0].wins, key=lambda win: -win.credits)
        words = [f"{win.count} of {win.symbol}" for win in wins if win.credits] or ["no win"]
        return [each + " in a free spin" * is_free for each in dict.fromkeys(words)]

    def _spin(self, number: int, stops: Sequence[int]) -> Spin:
        return spin_reels(self._rules, number, GivenChance(stops))

    def _replay_round(self, rows: Sequence[HistoryRow]) -> dict[HistoryRow, Replayed | RowError]:
        """Return what comes of each row. One that is wrong leaves the others to be checked."""
        if self.may_continue(rows[0]):
            error = UncheckedRowError(
                "a spin with no stake",
                "This row is a free spin, but no paid spin of its round comes before it.",
            )
            return dict.fromkeys(rows, error)
        try:
            bet = SlotBet(rows[0].stake() // self._rules.bet, self._rules.bet)
        except RowError as error:
            return dict.fromkeys(rows, _after(rows[0])) | {rows[0]: error}
        spins, errors = self._spins(rows, bet)
        results = {row: [settle_spin(spin, bet) for spin in its] for row, its in spins.items()}
        doubt = _share_out_wins(results) if len(rows) > 1 and not errors else ""
        replayed: dict[HistoryRow, Replayed | RowError] = dict(errors)
        for row, its in spins.items():
            drawn = tuple(stop for spin in its for stop in spin.stops)
            played = Played(bet, (), InstantRound((), (tuple(results[row]),), drawn))
            try:
                misstated = self._stops.wrong_window(row, its) or self._charged(row, bet)
                replayed[row] = Replayed(played, doubt=doubt, misstated=misstated)
            except RowError as error:
                replayed[row] = error
        return replayed

    def _spins(
        self, rows: Sequence[HistoryRow], bet: SlotBet
    ) -> tuple[dict[HistoryRow, list[Spin]], dict[HistoryRow, RowError]]:
        """Return each row's spins, or else what is wrong with it."""
        cap = self._rules.free_spins.cap if self._rules.free_spins else 0
        spins: dict[HistoryRow, list[Spin]] = {}
        errors: dict[HistoryRow, RowError] = {}
        number, due, unknown = 0, 0, None  # `unknown` is a row whose award cannot be told
        for row in rows:
            try:
                every_stops = self._stops.of(row, number)
            except RowError as error:
                errors[row], unknown, number = error, unknown or row, number + 1
                continue
            for stops in every_stops:
                if number > due:
                    errors[row] = _after(unknown) if unknown else self._not_awarded(row, due)
                    break
                spin = self._spin(number, stops)
                spins.setdefault(row, []).append(spin)
                number, due = number + 1, min(due + spin.award, cap)
        if number <= due and not errors:
            detail = f"The round's spins award {due} free spins, but the file shows {number - 1}."
            is_wrong = self._shows_free_spins or number > 1
            error_type = WrongRoundError if is_wrong else UncheckedRowError
            errors[rows[-1]] = error_type("free spins are missing", detail)
        return {row: its for row, its in spins.items() if row not in errors}, errors

    def _not_awarded(self, row: HistoryRow, due: int) -> WrongRoundError:
        if row.is_sequel and not (self.may_continue(row) or self._repeats_stake):
            return WrongRoundError(REPEATED_ID, "This row has the ID of the round above it.")
        detail = f"The round's spins award {due} free spins, but the file shows more."
        return WrongRoundError(NOT_AWARDED, detail)

    def _charged(self, row: HistoryRow, bet: SlotBet) -> WrongRoundError | None:
        stake = sum(row.stakes()) if row.is_sequel else 0
        if not stake or (self._repeats_stake and stake == bet.total):
            return None
        return WrongRoundError(
            "a free spin with a stake of its own",
            f"This free spin staked {row.shown(stake)}, in a round with a bet of "
            f"{row.shown(bet.total)}.",
        )


def _is_staked(row: HistoryRow) -> bool:
    try:
        return any(row.amounts("stake"))
    except RowError:
        return True


def _after(row: HistoryRow) -> UncheckedRowError:
    return UncheckedRowError(
        "an earlier spin of its round could not be checked",
        f"This spin depends on line {row.line}, which could not be checked.",
    )


def _refuse_interleaving(moved: Sequence[HistoryRow], sample: Sequence[HistoryRow]) -> None:
    """Refuse a file in which other rounds often stand between a round's spins."""
    first_lines = {row.text("id"): row.line for row in reversed(sample)}
    apart = [row for row in moved if first_lines[row.text("id")] < row.line]
    if len(apart) > 2:
        raise InputError(
            f"The free spin on line {apart[0].line} is separated from the other spins of its "
            "round. Ask the supplier for an export that lists each round's rows together, in the "
            "order of play."
        )


def _share_out_wins(results: dict[HistoryRow, list[Settled]]) -> str:
    """Let one row carry its whole round's win, if it does. Return any doubt about the wins."""
    try:
        stated = [sum(row.amounts("win")) for row in results]
    except RowError:
        return ""
    due = [sum(result.paid for result in each) for each in results.values()]
    if stated != due and sum(stated) == sum(due) == max(stated):
        for (row, each), win in zip(results.items(), stated, strict=True):
            results[row] = [Settled(each[0].on, each[0].outcome, each[0].staked, int(win))]
    elif stated in ([*accumulate(due)], [sum(due), *due[1:]]):
        return (
            "The round's wins would be right if they were running totals, or if its first row held "
            "their sum."
        )
    return ""
