"""Frequency and position: is every value equally likely, overall and in every place?

Each gives Pearson's chi-square, corrected as `methods.cells` explains, and an exact test of the
worst cell. The range is the declared one, so a value that is never drawn counts against the data.
A wide range is tested by its leading digits, by its lower ones, and value by value if that fits.
"""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property

from audit.stats.base import Measurement, OutcomeTest, PlaceScores, Several
from audit.stats.methods.cells import CellTable
from audit.stats.methods.groups import Groups, bands_of, digits, even_bands, finest_bands
from audit.stats.sensitivity import WatchedCount
from audit.stats.shape import MAX_UNGROUPED, Rows

_MAX_CELLS = 2**17
_NOT_WIDE = (
    f"The range has at most {MAX_UNGROUPED} values, so another test checks each of them separately."
)
_BITS_A_DIGIT = 6
# Remainders by this show faults in the last decimal digit, and in multiples of 3.
_DECIMAL_BASE = 60


class _CellTest(OutcomeTest[Several]):
    by_place = False

    @abstractmethod
    def groupings(self) -> Iterator[tuple[str, str, Groups]]:
        """Yield each grouping of values, after the names of its two measurements."""

    def why_not_applicable(self) -> str | None:
        if self.shape.is_whole_pool:
            return (
                "A whole deck always holds each card equally often. The test by position is the "
                "chi-square test for whole decks."
            )
        return None

    def rows_needed(self) -> int:
        return max(table.rows_needed() for table in self._tables.values())

    def tally(self, rows: Rows) -> Several:
        return Several(tuple(table.count(rows) for table in self._tables.values()))

    def measure(self, tally: Several, sample: int) -> tuple[Measurement, ...]:
        measurements: list[Measurement] = []
        for ((overall, worst), table), counts in zip(
            self._tables.items(), tally.parts, strict=True
        ):
            measurements += (
                table.overall(overall, counts, sample),
                table.worst(worst, counts, sample),
            )
        return tuple(measurements)

    def watched(self, sample: int) -> WatchedCount | None:
        return next(iter(self._tables.values())).watched(sample)

    @cached_property
    def _tables(self) -> dict[tuple[str, str], CellTable]:
        return {
            (overall, worst): CellTable(self.shape, groups, self.symbol_names, self.by_place)
            for overall, worst, groups in self.groupings()
        }


class Frequency(_CellTest):
    """Tests whether each value, or each band of a wide range, comes equally often."""

    name = "frequency chi-square"
    essential = True

    def groupings(self) -> Iterator[tuple[str, str, Groups]]:
        worst = "worst band" if self.shape.is_wide else "worst value"
        yield "overall", worst, finest_bands(self.shape)


class DigitFrequency(_CellTest):
    """The frequency test on the lower bits and remainders of a wide range."""

    name = "frequency of lower digits"
    essential = True

    def why_not_applicable(self) -> str | None:
        return super().why_not_applicable() if self.shape.is_wide else _NOT_WIDE

    def groupings(self) -> Iterator[tuple[str, str, Groups]]:
        symbols = self.shape.symbols
        by_name = {f"remainder by {_DECIMAL_BASE}": digits(symbols, _DECIMAL_BASE)}
        # The top bits, which the range may cut short, are left to the bands.
        whole_bits = symbols.bit_length() - 2
        for low in range(0, whole_bits, _BITS_A_DIGIT):
            bits = min(_BITS_A_DIGIT, whole_bits - low)
            by_name[f"bits {low} to {low + bits - 1}"] = digits(symbols, 2**bits, 2**low)
        for name, groups in by_name.items():
            yield name, f"{name}, worst", groups

    def watched(self, sample: int) -> None:
        return None


class ValueFrequency(_CellTest):
    """The frequency test on each separate value of a wide range."""

    name = "frequency of each value"

    def why_not_applicable(self) -> str | None:
        if self.shape.symbols > _MAX_CELLS:
            return f"The test can count at most {_MAX_CELLS:,} different values."
        return super().why_not_applicable() if self.shape.is_wide else _NOT_WIDE

    def groupings(self) -> Iterator[tuple[str, str, Groups]]:
        yield "overall", "worst value", even_bands(self.shape.symbols, self.shape.symbols)


class Position(_CellTest):
    """Tests whether each value comes equally often in each place of the row."""

    by_place = True
    allows_weights = True

    @property
    def name(self) -> str:
        return f"{self.shape.noun} by position"

    @property
    def essential(self) -> bool:
        return self.shape.is_dealt_in_order

    def why_not_applicable(self) -> str | None:
        if self.shape.length == 1:
            return "Each row holds only one value, so there are no positions to compare."
        return (
            "The rows are sorted, so the order of drawing is lost."
            if self.shape.is_sorted
            else None
        )

    def groupings(self) -> Iterator[tuple[str, str, Groups]]:
        bands = min(len(finest_bands(self.shape)), _MAX_CELLS // self.shape.length)
        yield "overall", "worst cell", bands_of(self.shape, bands)

    def place_scores(self, tally: Several, sample: int) -> PlaceScores | None:
        (table,), (counts,) = self._tables.values(), tally.parts
        if not self.shape.is_cards or len(table.groups) < self.shape.symbols:
            return None
        # One card in one place is a binomial count, however the rest of the row depends on it.
        chances = table.groups.chances
        excess = counts.reshape(table.lines, -1) - sample * chances
        scores = excess / (sample * chances * (1 - chances)) ** 0.5
        names = tuple(map(str, self.symbol_names[: self.shape.symbols]))
        return PlaceScores(names, tuple(map(tuple, scores.T.tolist())))
