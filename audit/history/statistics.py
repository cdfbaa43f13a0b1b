"""What is gathered from the rounds that were played by the rules, for tests of their fairness."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from audit.history.contract import Replayed, RoundReader
from audit.history.money import Ticks


class SoundRound(NamedTuple):
    """A round whose cards and play are possible. Its pay may still be wrong.

    Leaving out wrongly paid rounds would bias the deals that remain.
    """

    line: int
    currency: str
    replayed: Replayed
    paid: Ticks  # as the file states it, stakes included
    is_further_part: bool  # a round's second or later row, which shares the first one's deal


@dataclass
class Statistics:
    """What some sound rounds come to. A worker makes one for each batch."""

    rounds: int = 0

    @classmethod
    def of(cls, reader: RoundReader, rounds: Sequence[SoundRound]) -> "Statistics":
        """Return the statistics of one batch's rounds, which are in the file's order."""
        return cls(len(rounds))

    def add(self, later: "Statistics") -> None:
        """Take in the next batch's. Batches come in the file's order."""
        self.rounds += later.rounds
