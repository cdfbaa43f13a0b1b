"""Samples of the production generator: exported for other suites, or fed to our own tests."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import count, islice
from operator import add

import numpy as np
from numpy.typing import NDArray

from audit.simulate.seeds import RoundSeeds, round_seeds
from audit.stats.battery import Battery, Reading, Tallies
from audit.stats.nist.battery import BitTallies, SequenceBatch, read, tally_batch
from audit.stats.shape import Shape
from audit.workers import Workers, batches
from engine.cards import CARD_NAMES, names_of
from engine.games.chance import Chance, Draw
from rng.commitments import ROUND_ID_BYTES
from rng.draws import below, words_of
from rng.drbg import BLOCK_BYTES
from rng.seeds import CLIENT_SEED_BYTES, new_server_seed, round_chance, round_shoe, round_stream
from rng.shoe import DECK_SIZE, unshuffled

# A fraction of a second's work, so that progress is smooth and Ctrl-C is prompt.
_CARDS_A_JOB = 200_000

SEQUENCE_BITS = 10**6
BYTES_A_ROUND = 1_000  # about what the largest shoe uses
_ROUNDS_A_SEQUENCE = SEQUENCE_BITS // 8 // BYTES_A_ROUND
_SEQUENCES_A_JOB = 5


def each_rounds_seeds(run_seed: bytes | None) -> Iterator[RoundSeeds]:
    """Seeds for round after round: from the run seed, or without one, as in live play."""
    for index in count():
        if run_seed is None:
            yield RoundSeeds(
                new_server_seed(), os.urandom(ROUND_ID_BYTES), os.urandom(CLIENT_SEED_BYTES)
            )
        else:
            yield round_seeds(run_seed, "export", index)


def round_bytes(seeds: RoundSeeds, size: int) -> bytes:
    """The first bytes of a round's random stream."""
    blocks = round_stream(seeds.server_seed, seeds.round_id, seeds.client_seed)
    return b"".join(islice(blocks, -(-size // BLOCK_BYTES)))[:size]


def round_numbers(seeds: RoundSeeds, values: range, length: int, replaced: bool) -> bytes:
    """A round's draw of numbers, as a line of text."""
    inputs = (seeds.server_seed, seeds.round_id, seeds.client_seed)
    if replaced:
        words = words_of(round_stream(*inputs))
        drawn = [below(len(values), words) for _ in range(length)]
    else:
        drawn = round_shoe(range(len(values)), *inputs).deal(length)
    return " ".join([str(values[index]) for index in drawn]).encode() + b"\n"


def round_cards(seeds: RoundSeeds, decks: int, length: int) -> bytes:
    """The first cards of a round's shoe, as a line of text."""
    shoe = round_shoe(unshuffled(decks), seeds.server_seed, seeds.round_id, seeds.client_seed)
    return " ".join(names_of(shoe.deal(length))).encode() + b"\n"


def sample_length(draw: Draw) -> int:
    """How many values one round gives the tests: a whole shoe, or a deck's worth of draws."""
    return len(draw.items) if draw.copies else DECK_SIZE


def describe_sample(draw: Draw) -> str:
    """Say what one row of the draw's sample is, to start a sentence."""
    length = sample_length(draw)
    return f"Whole shoes of {length} cards" if draw.copies else f"Runs of {length} draws"


def first_values(draw: Draw, chance: Chance, length: int) -> list[int]:
    """Return a round's first draws. Jokers get a number each, so that tests can tell them apart."""
    source = _numbered(draw).source(chance)
    return [source.draw() for _ in range(length)]


@cache
def _numbered(draw: Draw) -> Draw:
    return replace(draw, is_cards=False)


@cache
def draw_battery(draw: Draw, length: int | None = None) -> Battery:
    """Return the tests for rows of a round's first `length` draws, or else of `sample_length`."""
    is_plain_deck = draw.is_cards and draw.values == DECK_SIZE
    shape = Shape(draw.values, draw.copies, length or sample_length(draw), is_cards=is_plain_deck)
    names = (*CARD_NAMES, "the second Jk") if draw.is_cards else range(draw.values)
    return Battery.for_shape("" if length else draw.name, shape, names[: draw.values])


def shuffles(run_seed: bytes, draw: Draw, indexes: range) -> NDArray[np.uint8]:
    """These samples of the run, one a row."""
    label, length = f"shuffles/{draw.copies or 'replaced'}", sample_length(draw)
    dealt = bytearray()
    for index in indexes:
        seeds = round_seeds(run_seed, label, index)
        chance = round_chance(seeds.server_seed, seeds.round_id, seeds.client_seed)
        dealt.extend(first_values(draw, chance, length))
    return np.frombuffer(dealt, np.uint8).reshape(len(indexes), length)


def measure_shuffles(
    run_seed: bytes, draw: Draw, count: int, workers: Workers, advance: Callable[[int], None]
) -> list[Reading]:
    """Run the battery on the run's first `count` samples, telling `advance` of those done."""
    battery = draw_battery(draw)
    jobs = batches(count, _CARDS_A_JOB // battery.shape.length)

    def tallies() -> Iterator[Tallies]:
        for tally in workers.map(partial(_tally_shuffles, run_seed, draw), jobs):
            advance(tally.sample)
            yield tally

    return battery.measure(tallies())


def _tally_shuffles(run_seed: bytes, draw: Draw, indexes: range) -> Tallies:
    return draw_battery(draw).tally(shuffles(run_seed, draw, indexes))


def measure_bits(
    run_seed: bytes, sequences: int, workers: Workers, advance: Callable[[int], None]
) -> list[Reading]:
    """The readings of NIST's tests on that many sequences of the generator's bits."""

    def tallies() -> Iterator[BitTallies]:
        for tally in workers.map(
            partial(_tally_bits, run_seed), batches(sequences, _SEQUENCES_A_JOB)
        ):
            advance(tally.sequences)
            yield tally

    return read(reduce(add, tallies()))


def _tally_bits(run_seed: bytes, sequences: range) -> BitTallies:
    rounds = range(sequences.start * _ROUNDS_A_SEQUENCE, sequences.stop * _ROUNDS_A_SEQUENCE)
    output = b"".join(
        round_bytes(round_seeds(run_seed, "bits", at), BYTES_A_ROUND) for at in rounds
    )
    packed = np.frombuffer(output, np.uint8).reshape(len(sequences), -1)
    return tally_batch(SequenceBatch(packed, SEQUENCE_BITS, sequences.start, nist_compatible=False))
