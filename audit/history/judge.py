"""One row, played by our engine and judged."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from audit.files.headings import FLAGS, bare, is_part_of_play, name_of
from audit.history.contract import Replayed, RoundReader
from audit.history.pays import Payment, check_pay
from audit.history.problems import ILLEGAL_STAKE, UncheckedRowError, WrongRoundError
from audit.history.row import HistoryRow
from audit.history.unread import may_be_money
from engine.games.contract import Bet
from engine.money import decimals_of
from engine.schema import quoted

ANOTHER_GAME = "another game's round"
_VOID = "void(ed)?|cancell?ed|refund(ed)?|rollback|rolledback|reversed|unsettled"
_NOT_SETTLED = "cancel|rejected|failed|aborted|error|open|pending|unfinished|incomplete|inprogress"
_VOID_IN_ANY_COLUMN, _VOID_STATUS = re.compile(_VOID), re.compile(f"{_VOID}|{_NOT_SETTLED}")
_YES, _NO = re.compile("true|yes|y|t|1"), re.compile("false|no|n|f|0")
_FLAGS_OF_REAL_PLAY = re.compile("real|demo|fun|test|free")  # such rounds obey the same rules


class Judged(NamedTuple):
    """A round that was played by the rules, and how its pay compares with theirs."""

    replayed: Replayed
    payment: Payment


@dataclass(frozen=True)
class Judge:
    """Judges the rows of one file."""

    reader: RoundReader
    game_names: frozenset[str]  # what the file may call the game, as `bare` gives it
    signs_of_void: Sequence[tuple[int, re.Pattern[str]]]  # by column
    other_parts: Sequence[int]  # unread columns such as "Side Bet Win"

    @classmethod
    def of(cls, reader: RoundReader, game_names: frozenset[str]) -> "Judge":
        columns = reader.setup.columns
        signs = [(at, _VOID_STATUS) for at in columns.by_role.get("status", ())]
        for at in columns.unread:
            name = name_of(columns.headings[at])
            if name in FLAGS and not _FLAGS_OF_REAL_PLAY.match(name):
                signs.append((at, _NO if FLAGS[name] else _YES))
            else:
                signs.append((at, _VOID_IN_ANY_COLUMN))
        parts = [at for at in columns.unread if is_part_of_play(columns.headings[at])]
        return cls(reader, game_names, signs, parts)

    def judge(self, row: HistoryRow) -> Judged:
        """Return the row's round. Any fault but a wrong pay raises a RowError."""
        self._check_is_a_round(row)
        row.check_one_currency()
        replayed = self.reader.replay(row)
        self._check_limits(row, replayed.played.bet)
        staked = replayed.played.final.staked
        if row.text("total_stake") and (total := row.stake("total_stake")) != staked:
            detail = (
                f"The total stake is stated as {row.shown(total)}, but the bets and actions add up "
                f"to {row.shown(staked)}."
            )
            if replayed.doubt:
                raise UncheckedRowError("the stake is in doubt", f"{detail} {replayed.doubt}")
            raise WrongRoundError("a total stake that does not fit the play", detail)
        for at in self.other_parts:
            if may_be_money(heading := row.columns.headings[at], row.cell(at)):
                doubt = f"The amount under {quoted(heading)} was not read, and may explain this."
                replayed = replayed._replace(doubt=doubt)
        return Judged(replayed, check_pay(self.reader, row, replayed))

    def _check_is_a_round(self, row: HistoryRow) -> None:
        if (game := row.text("game")) and bare(game) not in self.game_names:
            raise UncheckedRowError(
                ANOTHER_GAME, f"This round belongs to another game, {quoted(game)}."
            )
        for at, sign in self.signs_of_void:
            if (cell := row.cell(at)) and sign.fullmatch(bare(cell)):
                heading = quoted(row.columns.headings[at])
                raise UncheckedRowError(
                    "a void or unfinished round",
                    f"This row has {quoted(cell)} under {heading}, so it is void or unfinished.",
                )

    def _check_limits(self, row: HistoryRow, bet: Bet) -> None:
        """Check the stakes against any limits that the game file states, in its currency only."""
        if not bet.total:
            raise WrongRoundError(ILLEGAL_STAKE, "Nothing was staked.")
        table = self.reader.game.table
        if not table.model_fields_set or row.currency not in ("", table.currency):
            return
        ticks, in_major_unit = row.money.ticks, 10 ** decimals_of(table.currency)
        for stake in bet.stakes:
            limits = table.limits.get(stake.wager, table)
            stated = limits.model_fields_set
            at_most = stake.amount if self.reader.knows_coins else stake.total
            if "min_bet" in stated and at_most * in_major_unit < limits.min_bet * ticks:
                side, limit = "below the table's minimum", limits.min_bet
            elif "max_bet" in stated and stake.amount * in_major_unit > limits.max_bet * ticks:
                side, limit = "above the table's maximum", limits.max_bet
            else:
                continue
            what = "A coin" if stake.coins > 1 else "A stake"
            raise WrongRoundError(
                ILLEGAL_STAKE,
                f"{what} of {row.shown(stake.amount)} on {stake.place} is {side} of "
                f"{row.shown(Fraction(limit * ticks, in_major_unit))}.",
            )
