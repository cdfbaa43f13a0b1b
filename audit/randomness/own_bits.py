"""Raw output of the production generator, a little from each round, fed to SP 800-22."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from operator import add

import numpy as np

from audit.randomness.own_output import round_bytes
from audit.simulate.seeds import round_seeds
from audit.stats.battery import Reading
from audit.stats.nist.battery import Batch, Tallies, read, tally_batch
from audit.workers import Workers, batches

SEQUENCE_BITS = 10**6
BYTES_A_ROUND = 1_000  # about what the largest shoe uses
_ROUNDS_A_SEQUENCE = SEQUENCE_BITS // 8 // BYTES_A_ROUND
_SEQUENCES_A_JOB = 5


def measure_bits(
    run_seed: bytes, sequences: int, workers: Workers, advance: Callable[[int], None]
) -> list[Reading]:
    def tallies() -> Iterator[Tallies]:
        for tally in workers.map(partial(_tally, run_seed), batches(sequences, _SEQUENCES_A_JOB)):
            advance(tally.sequences)
            yield tally

    return read(reduce(add, tallies()))


def _tally(run_seed: bytes, sequences: range) -> Tallies:
    rounds = range(sequences.start * _ROUNDS_A_SEQUENCE, sequences.stop * _ROUNDS_A_SEQUENCE)
    output = b"".join(
        round_bytes(round_seeds(run_seed, "bits", at), BYTES_A_ROUND) for at in rounds
    )
    packed = np.frombuffer(output, np.uint8).reshape(len(sequences), -1)
    return tally_batch(Batch(packed, SEQUENCE_BITS, sequences.start, nist_compatible=False))
