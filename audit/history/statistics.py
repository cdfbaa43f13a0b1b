"""Which of a history's rounds enter the tests of fairness, and with which cards or numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from audit.history.contract import Replayed, RoundReader
from audit.history.fairness.result import Fairness, judge
from audit.history.fairness.sample import Sample, Sampled, sample_of
from audit.history.openings import opening_of, start_of
from audit.luck.tally import Tally
from audit.stats.shape import SUITS

_SCATTERED = (
    "The rows of one round are not all next to each other. Ask the supplier for an export sorted "
    "by round."
)


class RoundParts(NamedTuple):
    """The neighbouring rows of one round. A row that could not be played by the rules is None."""

    round_id: str
    parts: list[Replayed | None]


@dataclass
class Statistics:
    """What some rounds show of the draws. A worker makes one for each batch."""

    sample: Sample = field(default_factory=Sample)
    has_suits: bool = True
    is_scattered: bool = False  # whether some round has rows in several places

    @classmethod
    def of(
        cls, reader: RoundReader, rounds: Sequence[RoundParts], is_scattered: bool
    ) -> "Statistics":
        """Return the statistics of one batch's rounds, which are in the file's order."""
        sample = sample_of(reader.game, [_sampled(reader, each) for each in rounds])
        has_suits = all(part.has_suits for each in rounds for part in each.parts if part)
        return cls(sample, has_suits, is_scattered)

    def add(self, later: "Statistics") -> None:
        """Take in the next batch's. Batches come in the file's order."""
        self.sample.add(later.sample)
        self.has_suits &= later.has_suits
        self.is_scattered |= later.is_scattered

    def fairness(self, reader: RoundReader) -> Fairness:
        """Run the tests on all the rounds, at the confidence that the user asked for."""
        sample, opening = self.sample, opening_of(reader, self.has_suits)
        if self.is_scattered:  # which of a round's bets comes first may depend on what it won
            sample = replace(sample, tally=Tally(), mistakes={}, obstacle=_SCATTERED)
        if not self.has_suits:
            sample = replace(sample, openings=[each // SUITS for each in sample.openings])
            if _writes_tens_alike(sample):
                opening = (
                    "The file does not tell tens, jacks, queens and kings apart, so the deal was "
                    "not tested for bias."
                )
        if sample.rounds and not sample.openings:
            opening = (
                "No round shows the cards or numbers that it started with, so the deal was not "
                "tested for bias."
            )
        return judge(sample, opening, 1 - reader.setup.request.confidence)


def _sampled(reader: RoundReader, rows: RoundParts) -> Sampled:
    first, parts = rows.parts[0], [each for each in rows.parts if each and each.is_in_order]
    played = reader.together([each.played for each in parts]) if parts == rows.parts else None
    return Sampled(rows.round_id, first and start_of(reader, first), played)


def _writes_tens_alike(sample: Sample) -> bool:
    """Whether just one of the ten, jack, queen and king ever comes."""
    ranks = {rank for each in sample.openings for rank in np.unique(each).tolist()}
    return len(ranks) == 10 and len(ranks & {8, 9, 10, 11}) == 1
