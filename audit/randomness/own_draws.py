"""A game's own draws from the production generator, as rows for the statistical tests.

Each round gives one row of a fixed length. How many cards a round goes on to use depends on what
they are, so the cards that it used would not be a fair sample.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial

import numpy as np

from audit.simulate.seeds import round_seeds
from audit.stats.battery import Battery, Reading, RunningTally, Tallies
from audit.stats.shape import MAX_SYMBOLS, Shape
from audit.stats.sources.base import Auxiliary
from audit.stats.sources.columns import Columns
from audit.workers import Workers, batches
from engine.cards import CARD_NAMES
from engine.games.chance import Chance, Draw
from rng.seeds import round_chance
from rng.shoe import DECK_SIZE

# A fraction of a second's work, so that progress is smooth and Ctrl-C is prompt.
_VALUES_A_JOB, _MOST_ROWS_A_JOB = 200_000, 10_000
# For a range too wide to test as it is. Their sizes then differ by less than one part in 65,536.
BANDS = 2**16


@dataclass(frozen=True)
class DrawSample:
    """The first values that each round draws, and the tests of them."""

    draws: tuple[Draw, ...]  # several, such as reels, give one value each
    length: int

    @cached_property
    def batteries(self) -> Sequence[Battery]:
        if self._columns:
            return self._columns.batteries()
        return [self._battery_of(draw) for draw in self._uncertain.values()]

    @property
    def description(self) -> str:
        """What one round's row holds. It completes "RNG tests on ..."."""
        draw = self.draws[0]
        if len(self.draws) > 1:
            return f"one stop for each of the {len(self.draws)} reel strips"
        if draw.is_cards and self.length == draw.widest_range and draw.copies:
            return f"a whole shoe of {self.length} cards"
        if draw.is_cards:
            return f"the first {self.length} cards of {draw.name}"
        bands = f", put into {BANDS:,} equal bands" if draw.values > MAX_SYMBOLS else ""
        if self.length == 1:
            return f"one of {draw.values:,} numbers{bands}"
        return f"{self.length} of {draw.values:,} numbers"

    def row(self, chance: Chance) -> list[int]:
        """Return a round's row, drawn as the game draws it."""
        if len(self.draws) > 1:
            return [draw.source(chance).draw() for draw in self.draws]
        draw = self._numbered
        source = draw.source(chance)
        row = [source.draw() for _ in range(self.length)]
        return [each * BANDS // draw.values for each in row] if draw.values > MAX_SYMBOLS else row

    def tally(self, rows: Sequence[Sequence[int]]) -> list[Tallies]:
        """Return each battery's tallies of these rows. It may run in any process."""
        table = np.array(rows, np.int64).reshape(-1, self.length)
        if len(self.draws) > 1:
            table = table[:, list(self._uncertain)]
        parts = self._columns.symbols(table, Auxiliary()) if self._columns else [table]
        return [battery.tally(part) for battery, part in zip(self.batteries, parts, strict=False)]

    def measure(self, chunks: Iterable[Sequence[Tallies]]) -> list[Reading]:
        """Return a reading for every test, from what `tally` gave for each chunk in order."""
        running = list(map(RunningTally, self.batteries))
        for chunk in chunks:
            for total, tallies in zip(running, chunk, strict=True):
                total.add(tallies)
        return [reading for total in running for reading in total.readings()]

    @cached_property
    def _uncertain(self) -> dict[int, Draw]:
        """The draws that have more than one possible value, by their places."""
        return {place: draw for place, draw in enumerate(self.draws) if draw.values > 1}

    @cached_property
    def _columns(self) -> Columns | None:
        ranges = [range(draw.values) for draw in self._uncertain.values()]
        names = [draw.name for draw in self._uncertain.values()]
        return Columns(ranges, names, "reels") if len(ranges) > 1 else None

    @cached_property
    def _numbered(self) -> Draw:
        """The draw with a number for each joker, so that tests can tell them apart."""
        return replace(self.draws[0], is_cards=False)

    def _battery_of(self, draw: Draw) -> Battery:
        values = BANDS if draw.values > MAX_SYMBOLS else draw.values
        length = 1 if len(self.draws) > 1 else self.length
        shape = Shape(values, draw.copies, length, is_cards=draw.is_cards and values == DECK_SIZE)
        numbers = range(draw.first, draw.first + values)
        names = (*CARD_NAMES, "the second Jk")[:values] if draw.is_cards else numbers
        return Battery.for_shape(draw.name, shape, names)


@cache
def draw_sample(draws: tuple[Draw, ...], cards: int | None = None) -> DrawSample:
    """Return the sample of a game with these draws.

    If the game's rounds differ in how much they draw, it holds so many `cards`, or else a whole
    shoe, or a deck's worth from an infinite deck.
    """
    if len(draws) > 1:
        return DrawSample(draws, len(draws))
    (draw,) = draws
    return DrawSample(draws, draw.each_round or cards or draw.widest_range)


def seeded_rows(run_seed: bytes, sample: DrawSample, indexes: range) -> list[list[int]]:
    """Return these rows of a seeded run, each from a generator of its own."""
    label = f"shuffles/{sample.draws[0].copies or 'replaced'}"
    every_seeds = (round_seeds(run_seed, label, index) for index in indexes)
    return [
        sample.row(round_chance(seeds.server_seed, seeds.round_id, seeds.client_seed))
        for seeds in every_seeds
    ]


def measure_draws(
    run_seed: bytes,
    draws: tuple[Draw, ...],
    count: int,
    workers: Workers,
    advance: Callable[[int], None],
) -> list[Reading]:
    """Run the tests on the first `count` rows of a seeded run, telling `advance` of those done."""
    sample = draw_sample(draws)
    jobs = list(batches(count, min(_VALUES_A_JOB // sample.length, _MOST_ROWS_A_JOB)))

    def chunks() -> Iterator[list[Tallies]]:
        results = workers.map(partial(_tally, run_seed, draws), jobs)
        for job, tallies in zip(jobs, results, strict=True):
            advance(len(job))
            yield tallies

    return sample.measure(chunks())


def _tally(run_seed: bytes, draws: tuple[Draw, ...], indexes: range) -> list[Tallies]:
    sample = draw_sample(draws)
    return sample.tally(seeded_rows(run_seed, sample, indexes))
