"""The account that an import gives of itself: what it assumed, passed over and doubted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from audit.files.question import Options, UnclearFileError
from audit.files.rows import Row
from audit.game_import.notes import unapplied
from engine.catalog.game import OMISSION
from engine.schema import quoted

INCOMPLETE = "The game will then be marked as incomplete, and no claim about its RTP can pass."
_ROWS_QUOTED = 5


@dataclass
class Account:
    """It grows as the tables are read. Omissions and assumptions go into the game file."""

    omissions: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def pass_over(self, row: Row) -> None:
        self.skipped.append(f"{row.source}, {row.place}: {quoted(row.text)}")

    def omit(self, what: str) -> None:
        """Mark the game as incomplete, for lack of something that may change its return."""
        self.omissions.append(
            f"{OMISSION} {what}. The figures are for a game without it, not for the game as "
            "submitted."
        )

    def omit_rows(self, table: str, rows: Sequence[Row]) -> None:
        for row in rows[:_ROWS_QUOTED]:
            self.omit(f"{row.place} of {table}, {quoted(row.text)}")
        if more := rows[_ROWS_QUOTED:]:
            self.omit(f"a further part of {table}, from {more[0].place} to {more[-1].place}")

    def doubt(self, sentence: str) -> None:
        """Record an assumption that also deserves a warning."""
        self.assumptions.append(sentence)
        self.warnings.append(sentence)

    def keep_notes(self, texts: Iterable[str]) -> None:
        """Record those texts around a table that may change a pay."""
        for sentence in unapplied(texts):
            self.doubt(sentence)


class Questions:
    """Open points that do not depend on each other, so that all can be asked at once."""

    def __init__(self, source: object) -> None:
        self._source = source
        self._sentences: list[str] = []
        self._options: dict[str, tuple[str, ...] | None] = {}

    def add(self, sentence: str, likeliest: Options | None = None) -> None:
        self._sentences.append(sentence)
        self._options |= likeliest or {}

    def mention(self, option: str) -> bool:
        """Whether a question already asks for this option."""
        return any(f"{option} " in sentence for sentence in self._sentences)

    def ask(self) -> None:
        """Raise the questions, if there are any."""
        if self._sentences:
            first, *further = self._sentences
            raise UnclearFileError(f"{self._source}: {first}", self._options, further=further)


def question(row: Row, sentence: str, likeliest: Options | None = None) -> UnclearFileError:
    """A question about one row."""
    return UnclearFileError(str(row.refusal(sentence)), likeliest)
