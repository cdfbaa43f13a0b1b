"""Whole shoes from the production shuffle, one fresh generator each, fed to the test battery."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from audit.simulate.seeds import round_seeds
from audit.stats.battery import Battery, Reading, Tallies
from audit.stats.shape import Shape
from audit.workers import Workers, batches
from engine.cards import CARD_NAMES
from rng.seeds import round_shoe
from rng.shoe import DECK_SIZE, unshuffled

# A fraction of a second's work, so that progress is smooth and Ctrl-C is prompt.
_CARDS_A_JOB = 200_000


def shuffles(run_seed: bytes, decks: int, indexes: range, jokers: int = 0) -> NDArray[np.uint8]:
    """These shuffles of the run, one a row."""
    cards, label = unshuffled(decks, jokers), f"shuffles/{decks}"
    dealt = bytearray()
    for index in indexes:
        seeds = round_seeds(run_seed, label, index)
        shoe = round_shoe(cards, seeds.server_seed, seeds.round_id, seeds.client_seed)
        dealt.extend(shoe.deal(len(cards)))
    return np.frombuffer(dealt, np.uint8).reshape(len(indexes), len(cards))


@cache
def shoe_battery(decks: int, jokers: int = 0) -> Battery:
    symbols = DECK_SIZE + jokers
    shape = Shape(symbols, copies=decks, length=symbols * decks, is_cards=not jokers)
    name = ("1 deck" if decks == 1 else f"{decks} decks") + " and a joker" * jokers
    return Battery.for_shape(name, shape, CARD_NAMES)


def measure_shuffles(
    run_seed: bytes,
    decks: int,
    count: int,
    workers: Workers,
    advance: Callable[[int], None],
    jokers: int = 0,
) -> list[Reading]:
    """Run the battery on the run's first `count` shuffles, telling `advance` of those done."""
    battery = shoe_battery(decks, jokers)
    jobs = batches(count, _CARDS_A_JOB // battery.shape.length)

    def tallies() -> Iterator[Tallies]:
        for tally in workers.map(partial(_tally, run_seed, decks, jokers), jobs):
            advance(tally.sample)
            yield tally

    return battery.measure(tallies())


def _tally(run_seed: bytes, decks: int, jokers: int, indexes: range) -> Tallies:
    return shoe_battery(decks, jokers).tally(shuffles(run_seed, decks, indexes, jokers))
