"""One request to test a supplier's file, from `audit rng test` or from a submission."""

from dataclasses import dataclass

from audit.files.bulk import BulkFile
from audit.randomness.draws.request import Declared, Selection
from audit.randomness.examination import Examination
from audit.workers import local_workers
from engine.errors import InputError

_WORTH_SEVERAL_PROCESSES = 4 * 2**20


@dataclass(frozen=True)
class BitsRequest:
    """How a file of raw bits is written, and how it is to be tested."""

    form: str | None
    word_bits: int | None
    sequence_bits: int | None
    nist_compatible: bool
    encoding: str | None
    workers: int | None

    def examine(self, data: BulkFile, size: int | None) -> Examination:
        """Return the results of NIST's tests. `size` is in bytes, or None for a pipe."""
        from audit.randomness.bits.examine import examine_bits

        if data.is_workbook:
            raise InputError(
                "Raw bits cannot be read from a workbook. If its cells hold numbers, use --kind "
                "numbers."
            )
        is_small = size is not None and size < _WORTH_SEVERAL_PROCESSES
        with local_workers(self.workers, is_small=is_small) as pool:
            return examine_bits(
                data.stream,
                data.name,
                form=self.form,
                word_bits=self.word_bits,
                sequence_bits=self.sequence_bits,
                nist_compatible=self.nist_compatible,
                encoding=self.encoding,
                workers=pool,
            )


@dataclass(frozen=True)
class DrawsRequest:
    """What a file of numbers, fractions or decks should hold, and which of its values to test."""

    declared: Declared
    selection: Selection
    encoding: str | None

    def examine(self, data: BulkFile, _size: int | None) -> Examination:
        """Return the results of every test that applies."""
        from audit.randomness.draws.examine import examine_outcomes

        return examine_outcomes(
            data.stream, data.name, self.declared, self.selection, self.encoding
        )


SampleRequest = BitsRequest | DrawsRequest
