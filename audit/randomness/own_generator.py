"""The production generator's output: exported for other suites, or fed to NIST's tests."""

import os
from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import count, islice
from operator import add

import numpy as np

from audit.simulate.seeds import RoundSeeds, round_seeds
from audit.stats.battery import Reading
from audit.stats.nist.battery import BitTallies, SequenceBatch, read, tally_batch
from audit.workers import Workers, batches
from engine.cards import names_of
from rng.commitments import ROUND_ID_BYTES
from rng.draws import below, words_of
from rng.drbg import BLOCK_BYTES
from rng.seeds import CLIENT_SEED_BYTES, new_server_seed, round_shoe, round_stream
from rng.shoe import unshuffled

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
