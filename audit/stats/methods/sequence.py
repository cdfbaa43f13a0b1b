"""The sequence: independent values with known chances, which the classical tests require.

    drawn with replacement, or one a row    every value, in the order written
    dealt from a pool, in order             the first of each row
    sorted                                  the middle one of each row

Values of one deal are never mixed in it, since they depend on one another.
"""

from dataclasses import dataclass

from audit.stats.base import OutcomeTest, Tally
from audit.stats.methods.groups import Bands, bands_of
from audit.stats.methods.row_chances import order_statistic_bands
from audit.stats.shape import Rows, Shape

NEARLY_CONSTANT = "One value is so likely that the sequence varies too little to be tested."


@dataclass(frozen=True)
class ValueSequence:
    """The independent values that rows of one shape give."""

    shape: Shape

    @property
    def per_row(self) -> int:
        return self.shape.length if self.shape.is_independent else 1

    @property
    def description(self) -> str:
        if self.shape.is_independent:
            return f"the sequence of {self.shape.noun}s"
        which = "middle" if self.shape.is_sorted else "first"
        return f"the sequence of each row's {which} {self.shape.noun}"

    @property
    def place(self) -> int:
        """Where to look in a row that gives only one value."""
        return self.shape.length // 2 if self.shape.is_sorted else 0

    def values(self, rows: Rows) -> Rows:
        return rows.ravel() if self.shape.is_independent else rows[:, self.place]

    def tuples(self, rows: Rows, size: int) -> Rows:
        """The values in lots of `size`, which do not overlap and so are independent."""
        values = self.values(rows)
        return values[: len(values) - len(values) % size].reshape(-1, size)

    def bands(self, at_most: int) -> Bands:
        """Bands in which a value is about equally likely to fall."""
        if self.shape.has_lost_order:
            return order_statistic_bands(self.shape, self.place, at_most)
        return bands_of(self.shape, at_most)

    def why_unusable(self) -> str | None:
        """Return the reason, if these values vary too little to be tested."""
        if len(self.bands(2)) < 2:
            return "Rows of this kind nearly always have the same middle value."
        return None


class SequenceTest(OutcomeTest[Tally]):
    """A test of the sequence of independent values."""

    reads_across_rows = True
    allows_weights = True

    @property
    def sequence(self) -> ValueSequence:
        return ValueSequence(self.shape)

    def why_not_applicable(self) -> str | None:
        return self.sequence.why_unusable()
