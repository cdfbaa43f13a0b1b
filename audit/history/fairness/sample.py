"""What the statistics keep of a history's rounds. Workers make samples, which are then added.

A round enters with the pay that the rules give, whatever the file says was paid. So these tests
are of the cards alone, and a wrong pay keeps no round out of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from audit.history.fairness.order import number_in
from audit.luck.frequencies import ObservedOutcome, add_frequencies, frequencies_of
from audit.luck.mistakes import Mistake, add_mistakes, mistakes_of
from audit.luck.tally import Counted, Tally
from audit.rtp.appraisal import Appraiser, Played
from audit.rtp.families import game_math
from audit.stats.battery import Chunk
from audit.stats.shape import Counts
from engine.catalog.game import Game
from engine.errors import InputError

_appraisers: dict[bytes, Appraiser | str] = {}


class Sampled(NamedTuple):
    """What one round of the file shows."""

    round_id: str
    opening: Sequence[int] | None  # None if it cannot be read, or is impossible
    played: Played | None  # None unless every decision and every card that mattered is known


@dataclass
class Sample:
    """Some rounds, in the order of the file."""

    rounds: int = 0
    # These have a row for each round with an opening, and a piece for each batch.
    openings: list[Chunk] = field(default_factory=list)
    id_numbers: list[Counts] = field(default_factory=list)
    money: list[NDArray[np.float64]] = field(default_factory=list)  # staked and paid
    # These are of the rounds that were played to the end.
    tally: Tally = field(default_factory=Tally)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    inexact_rounds: int = 0
    frequencies: dict[str, ObservedOutcome] = field(default_factory=dict)
    method: str = ""  # how their luck was measured
    obstacle: str = ""  # or why it could not be

    def add(self, later: "Sample") -> None:
        self.rounds += later.rounds
        self.openings += later.openings
        self.id_numbers += later.id_numbers
        self.money += later.money
        self.tally += later.tally
        add_mistakes(self.mistakes, later.mistakes)
        self.inexact_rounds += later.inexact_rounds
        add_frequencies(self.frequencies, later.frequencies)
        self.method, self.obstacle = self.method or later.method, self.obstacle or later.obstacle


def sample_of(game: Game, rounds: Sequence[Sampled]) -> Sample:
    """Return the sample of a batch of rounds. It may run in any process."""
    sample = Sample(len(rounds))
    if opened := [each for each in rounds if each.opening is not None]:
        rows = np.array([each.opening for each in opened])
        sample.openings = [rows.astype(np.min_scalar_type(rows.max()))]
        sample.id_numbers = [np.array([number_in(each.round_id) for each in opened])]
        finals = (each.played and each.played.final for each in opened)
        sample.money = [np.array([(it.staked, it.paid) if it else (0, 0) for it in finals], float)]
    if played := [each.played for each in rounds if each.played]:
        _appraise(game, played, sample)
    return sample


def _appraise(game: Game, played: Sequence[Played], sample: Sample) -> None:
    appraiser = _appraiser_of(game)
    if isinstance(appraiser, str):
        sample.obstacle = appraiser
        return
    appraisals = appraiser.appraise(played)
    sample.tally = Tally.of(
        [
            Counted(each.bet.total, each.final.staked, each.final.paid, appraisal)
            for each, appraisal in zip(played, appraisals, strict=True)
        ]
    )
    sample.mistakes = mistakes_of(appraisals)
    sample.inexact_rounds = sum(not each.is_exact for each in appraisals)
    sample.frequencies = frequencies_of(trial for each in appraisals for trial in each.trials)
    sample.method = appraiser.method


def _appraiser_of(game: Game) -> Appraiser | str:
    """The game's appraiser, or why it has none. Each process analyses a game only once."""
    if game.math_digest not in _appraisers:
        _appraisers.clear()
        try:
            _appraisers[game.math_digest] = game_math(game.family.name, game.rules).appraiser()
        except InputError as error:
            _appraisers[game.math_digest] = str(error)
    return _appraisers[game.math_digest]
