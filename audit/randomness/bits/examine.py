"""A stream of raw bits, cut into sequences and put through NIST SP 800-22."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import add

import numpy as np

from audit.randomness.bits.reader import read_bits
from audit.randomness.examination import Examination
from audit.stats.battery import Reading
from audit.stats.nist.battery import LEFTOVER, BitTallies, SequenceBatch, read, tally_batch
from audit.stats.nist.measurements import FAILURE_ALLOWANCE, UNIFORMITY_BITS, UNIFORMITY_SEQUENCES
from audit.stats.nist.sequences import Bits
from audit.workers import Workers
from engine.errors import InputError
from engine.text import Decoder

DEFAULT_SEQUENCE_BITS = 10**6
MIN_SEQUENCE_BITS = 10**3
MAX_SEQUENCE_BITS = 10**7  # a sequence and its Fourier transform must fit in memory

_BATCH_BITS = 2**23


def examine_bits(
    stream: io.BufferedReader,
    name: str,
    *,
    form: str | None,
    word_bits: int | None,
    sequence_bits: int | None,
    nist_compatible: bool,
    workers: Workers,
    encoding: str | None = None,
) -> Examination:
    """The results of NIST's tests on a file of bits."""
    length = DEFAULT_SEQUENCE_BITS if sequence_bits is None else sequence_bits
    if not MIN_SEQUENCE_BITS <= length <= MAX_SEQUENCE_BITS:
        raise InputError(
            f"--sequence-bits must be from {MIN_SEQUENCE_BITS:,} to {MAX_SEQUENCE_BITS:,}."
        )
    cutter = _Cutter(length, nist_compatible)
    with Decoder(encoding) as decoder:
        source = read_bits(stream, name, form, word_bits, decoder)
        tallies = reduce(add, workers.map(tally_batch, cutter.batches(source.chunks)))
    if tallies.length == 0:
        raise InputError(
            f"{name} holds no digits. To test the file's raw bytes, give --format binary."
        )
    leftover = (
        tally_batch(SequenceBatch.of(cutter.leftover[None])) if cutter.leftover.size else None
    )
    readings = read(tallies, leftover)

    notes = [*decoder.notes, *source.notes, *_method_notes(tallies, nist_compatible)]
    if tallies.length == length and any(length < reading.rows_needed for reading in readings):
        notes.append(
            "Some tests did not run because they need longer sequences of bits. The option "
            "--sequence-bits sets the length of a sequence."
        )
    if leftover:
        notes.append(_leftover_note(leftover, readings))
    sequences = "1 sequence" if tallies.sequences == 1 else f"{tallies.sequences:,} sequences"
    description = f"{sequences} of {tallies.length:,} bits, read as {source.form}"
    return Examination(description, "bits", readings, notes)


@dataclass
class _Cutter:
    """Cuts a stream into batches of whole sequences, and keeps what is left over."""

    length: int
    nist_compatible: bool
    sequences: int = 0
    leftover: Bits = field(default_factory=lambda: np.empty(0, np.uint8))

    def batches(self, chunks: Iterator[Bits]) -> Iterator[SequenceBatch]:
        batch_bits = max(_BATCH_BITS // self.length, 1) * self.length
        held, held_bits = [self.leftover], 0
        for chunk in chunks:
            held.append(chunk)
            held_bits += len(chunk)
            while held_bits >= batch_bits:
                batch, rest = np.split(np.concatenate(held), [batch_bits])
                yield self._batch(batch.reshape(-1, self.length))
                held, held_bits = [rest], len(rest)

        bits = np.concatenate(held)
        if not self.sequences and held_bits < self.length:
            yield self._batch(bits[None])  # a short file is one short sequence
            return
        whole, self.leftover = np.split(bits, [held_bits - held_bits % self.length])
        if whole.size:
            yield self._batch(whole.reshape(-1, self.length))

    def _batch(self, rows: Bits) -> SequenceBatch:
        batch = SequenceBatch.of(rows, self.sequences, self.nist_compatible)
        self.sequences += len(rows)
        return batch


def _method_notes(tallies: BitTallies, nist_compatible: bool) -> Iterator[str]:
    if nist_compatible:
        yield (
            "Each sequence's p-values were computed as NIST's own program computes them, with its "
            "known errors. A fair generator may therefore fail more often than the stated "
            "confidence suggests."
        )
    if tallies.sequences == 1:
        return
    yield (
        "NIST's p-value for one sequence is only approximate. So the proportion tests, which count "
        f"the sequences that fail at the 1% level, allow {FAILURE_ALLOWANCE:.1%} of them to fail. "
        "The uniformity tests, which check that the p-values are evenly spread, allow slight "
        "unevenness."
    )
    fewest_scored = min(each.scored for each in tallies.by_test.values())
    if fewest_scored < UNIFORMITY_SEQUENCES or tallies.length < UNIFORMITY_BITS:
        yield (
            "The uniformity of a test's p-values was not checked if the test had fewer than "
            f"{UNIFORMITY_SEQUENCES} sequences of at least {UNIFORMITY_BITS:,} bits."
        )


def _leftover_note(leftover: BitTallies, readings: Sequence[Reading]) -> str:
    opening = f"The last {leftover.length:,} bits do not fill a whole sequence"
    if not leftover.by_test:
        return f"{opening}, and are too few to test."
    if any(each.name == LEFTOVER for reading in readings for each in reading.measurements):
        return (
            f"{opening}. They were tested separately and look faulty, which counts towards the "
            "verdict."
        )
    return f"{opening}. They were tested separately, for gross faults only, and none was found."
