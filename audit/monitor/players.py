"""Players who win more than chance explains.

Each player's luck is tested with a betting martingale (Ville's inequality). A notional wealth
stakes a fixed share of itself on the player's luck in every round. Fair luck has a mean of zero, so
whatever the player does, the chance that this wealth ever grows W-fold is at most 1/W. One jackpot
raises it little, and steady good luck raises it fast.

The wealth is divided among several shares, and between all of a player's rounds and those at each
size of bet, so that small honest bets cannot hide large dishonest ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import log
from typing import NamedTuple, Self

import numpy as np

from audit.luck.bands.spread import sum_by_key
from audit.luck.tally import Counted
from audit.stats.shape import Counts, Reals

_SHARES = 0.9 / 3.0 ** np.arange(5)
_BET_SIZES = 32  # each four times the last
_ROUNDS, _BETS, _LUCK, _WEALTH = 0, 1, 2, slice(3, None)
_ROWS_BETWEEN_MERGES = 100_000


class PlayerLuck(NamedTuple):
    """One player's total luck, and the p-value of having so much."""

    player: str
    rounds: int
    bets: float
    luck: float
    p_value: float  # allowing for the number of players
    raw_p_value: float  # before it is multiplied by that number


@dataclass
class Players:
    """Each player's luck and betting martingales, with a row for each size of bet."""

    numbers: dict[str, int] = field(default_factory=dict)
    _parts: list[tuple[Counts, Reals]] = field(default_factory=list)

    @classmethod
    def of(cls, players: Sequence[str], rounds: Sequence[Counted]) -> Self:
        """Return the totals of these rounds. `players` names the player of each."""
        numbers: dict[str, int] = {}
        keys = [
            _BET_SIZES * numbers.setdefault(player, len(numbers)) + each.bet.bit_length() // 2
            for player, each in zip(players, rounds, strict=True)
        ]
        rows = np.array([(1, each.bet, each.luck) for each in rounds]).reshape(-1, 3)
        worst = np.array([each.appraisal.worst_luck for each in rounds])
        # Only a round that was paid less than nothing could pass the bound.
        backed = np.maximum(rows[:, _LUCK] / np.maximum(worst, 1), -1)
        rows = np.hstack([rows, np.log1p(np.outer(backed, _SHARES))])
        return cls(numbers, [sum_by_key(np.array(keys, np.int64), rows)])

    def add(self, other: "Players") -> None:
        here = [self.numbers.setdefault(player, len(self.numbers)) for player in other.numbers]
        for keys, rows in other._parts:
            there, size = np.divmod(keys, _BET_SIZES)
            self._parts.append((_BET_SIZES * np.array(here, np.int64)[there] + size, rows))
        sizes = [len(keys) for keys, _rows in self._parts]
        if sum(sizes[1:]) > max(_ROWS_BETWEEN_MERGES, sum(sizes[:1])):
            self._merge()

    def luckiest(self) -> Sequence[PlayerLuck]:
        """Return the players worth naming, the lowest p-value first.

        They are the one with the lowest p-value, any others whose p-value is under 1, and the one
        with the most luck in money. These can differ: a p-value weighs small and large bets alike.
        """
        if not self.numbers:
            return []
        keys, rows = self._merge()
        starts = np.flatnonzero(np.diff(keys // _BET_SIZES, prepend=-1))
        sizes = np.diff(starts, append=len(keys))
        by_size = np.logaddexp.reduceat(_log_mean(rows[:, _WEALTH]), starts) - np.log(sizes)
        overall = _log_mean(np.add.reduceat(rows[:, _WEALTH], starts))
        wealth = np.logaddexp(overall, by_size) - log(2)
        p_values = np.exp(np.minimum(log(len(starts)) - wealth, 0))
        raw = np.exp(np.minimum(-wealth, 0))
        names, order = [*self.numbers], np.argsort(-wealth, kind="stable")
        suspects = order[: max(1, np.count_nonzero(p_values < 1))].tolist()
        most_luck = int(np.argmax(np.add.reduceat(rows[:, _LUCK], starts)))
        return [
            PlayerLuck(
                names[at],
                int(total[_ROUNDS]),
                total[_BETS],
                total[_LUCK],
                float(p_values[at]),
                float(raw[at]),
            )
            for at in dict.fromkeys([*suspects, most_luck])
            for total in [rows[starts[at] :][: sizes[at]].sum(axis=0).tolist()]
        ]

    def _merge(self) -> tuple[Counts, Reals]:
        """Join the parts into one, and return its keys and rows.

        Part by part, since copies of a million players' rows are what fills memory.
        """
        keys = np.sort(np.concatenate([keys for keys, _rows in self._parts]))
        keys = keys[np.diff(keys, prepend=-1) > 0]
        totals = np.zeros((len(keys), self._parts[0][1].shape[1]))
        while self._parts:
            own_keys, rows = self._parts.pop()
            np.add.at(totals, np.searchsorted(keys, own_keys), rows)
        self._parts.append((keys, totals))
        return keys, totals


def _log_mean(logarithms: Reals) -> Reals:
    return np.asarray(np.logaddexp.reduce(logarithms, axis=1) - log(logarithms.shape[1]))
