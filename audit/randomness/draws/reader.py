"""A table of draws or decks as a stream of equally long rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from audit.files.question import UnclearFileError
from audit.randomness.draws.blocks import read_block
from audit.randomness.draws.cells import Picked, Picker
from audit.randomness.draws.forms import is_failed_value
from audit.randomness.draws.layout import find_layout
from audit.randomness.draws.notation import card_of_pair
from audit.randomness.draws.request import Declared, Selection, written
from audit.randomness.draws.sample import not_an_outcome
from audit.randomness.draws.table import Table
from engine.errors import InputError
from engine.schema import quoted

_WORDS_KEPT = 5_000


@dataclass(frozen=True)
class Chunk:
    """Consecutive rows of a file, all of one length."""

    values: NDArray[np.int64]
    lines: NDArray[np.intp]  # each row's line in the file


class Reader:
    """Reads the selected outcomes of a table, and says afterwards what it passed over."""

    def __init__(self, table: Table, declared: Declared, selection: Selection) -> None:
        self.table, self.layout = table, find_layout(table, declared, selection)
        self._selection, self._expects_cards = selection, declared.decks is not None
        self._has_labels = bool(declared.labels)
        self._picker = Picker(table, self.layout, selection, self._expects_cards)
        self._length: int | None = None
        self.first_words: list[str] = []  # of fractions, which show the precision written

    def chunks(self) -> Iterator[Chunk]:
        """Every row, in order. There is at least one."""
        for picked in self._picker.pick(chain([self.table.head], self.table.rest)):
            chunk = self._all_at_once(picked) or self._word_by_word(picked)
            if len(chunk.values):
                self._length = chunk.values.shape[1]
                yield chunk
        if self._length is None:
            raise InputError(
                f"In {self.table.source}, the columns to be tested are blank in every row. Check "
                "--column."
            )

    @property
    def notes(self) -> list[str]:
        """What was tested and what was not. Ask once every chunk has been read."""
        selection, unit = self._selection, self.table.unit
        notes = [*self.table.notes, *self.layout.notes]
        if selection.skip_lines:
            notes.append(
                f"The option --skip-lines left out {unit} {written(selection.skip_lines)}."
            )
        if blank := self._picker.blank_rows:
            notes.append(
                f"The option --skip-blank left out {blank:,} of the {unit}s, which held no draw."
            )
        if selection.group_by:
            column = quoted(selection.group_by)
            notes.append(
                f"Successive {unit}s with the same value in column {column} were joined into one "
                "row."
            )
        elif (selection.group or 1) > 1:
            notes.append(f"Every {selection.group} {unit}s were joined into one row.")
        if selection.card_pairs:
            notes.append(
                f"Cards were read as {selection.card_pairs} pairs. Suits 1 to 4 are shown as c, d, "
                "h and s, and rank 1 is the ace."
            )
        if selection.take:
            notes.append(
                "Only the values that the option --take names were tested. The others were not "
                "checked."
            )
        return notes

    def _all_at_once(self, picked: Picked) -> Chunk | None:
        if not (regular := read_block(picked.text, self.layout.notation)):
            return None
        values, lines = regular[0], picked.lines[regular[1]]
        if take := self._selection.take:
            if max(take) >= values.shape[1]:
                return None
            values = values[:, take]
        if self._selection.flatten:
            values, lines = values.reshape(-1, 1), lines.repeat(values.shape[1])
        return Chunk(values, lines) if self._length in (None, values.shape[1]) else None

    def _word_by_word(self, picked: Picked) -> Chunk:
        rows: list[list[int]] = []
        lines: list[int] = []
        for line, text in zip(picked.lines.tolist(), picked.text.split("\n"), strict=False):
            values = self._values(line, text)
            for row in [[each] for each in values] if self._selection.flatten else [values]:
                if row:
                    rows.append(row)
                    lines.append(line)
        self._refuse_unequal_rows(rows, lines)
        return Chunk(np.array(rows, dtype=np.int64), np.array(lines))

    def _values(self, line: int, text: str) -> list[int]:
        notation, take = self.layout.notation, self._selection.take
        cells = text.split("\t") if "\t" in text else self.table.cells(text)
        words = [word for cell in cells for word in notation.words_of(cell)]
        values = list(map(notation.value_of, words))
        unread = [word for word, value in zip(words, values, strict=True) if value is None]
        if unread and 4 * len(unread) >= 3 * len(words) and self._is_remark(unread, len(words)):
            raise self._picker.not_a_draw(line, f"{quoted(' '.join(words))} cannot be read")
        if self._selection.card_pairs:
            words, values = self._cards_of_pairs(line, words)
        if take and words:
            if max(take) >= len(words):
                raise InputError(
                    f"{self.table.place(line)}: This row has {len(words)} values, but --take needs "
                    f"{max(take) + 1}. Check --take. If it is right, report this row to the "
                    "supplier."
                )
            words, values = [words[at] for at in take], [values[at] for at in take]
        if None in values:
            raise not_an_outcome(self.table.place(line), words[values.index(None)], notation)
        if len(self.first_words) < _WORDS_KEPT:
            self.first_words += words
        return [value for value in values if value is not None]

    def _is_remark(self, unread: Sequence[str], words: int) -> bool:
        """Whether a line is a footer or a repeated heading, and not a damaged draw."""
        is_prose = any(word[0].isalpha() and not is_failed_value(word) for word in unread)
        if words == 1:
            return unread[0] in self.layout.columns.names
        return (
            is_prose and not self._has_labels and (len(unread) == words or not self._selection.take)
        )

    def _cards_of_pairs(self, line: int, words: list[str]) -> tuple[list[str], list[int | None]]:
        pairs = [[*words[at : at + 2], ""][:2] for at in range(0, len(words), 2)]
        step = 1 if self._selection.card_pairs == "suit-rank" else -1
        cards = [card_of_pair(*pair[::step]) for pair in pairs]
        for at in self._selection.take or range(len(pairs)):
            if at < len(cards) and cards[at] is None:
                raise InputError(
                    f"{self.table.place(line)}: {quoted(' '.join(pairs[at]).strip())} is not a "
                    f"{self._selection.card_pairs} pair, with suits from 1 to 4 and ranks from 1 "
                    "to 13. Check --card-pairs and --column. If they are right, report this row to "
                    "the supplier."
                )
        return [" ".join(pair) for pair in pairs], cards

    def _refuse_unequal_rows(self, rows: Sequence[Sequence[int]], lines: Sequence[int]) -> None:
        lengths = Counter(map(len, rows))
        usual = self._length or max(lengths, key=lengths.__getitem__, default=0)
        if lengths[usual] == len(rows):
            return
        at = next(at for at, row in enumerate(rows) if len(row) != usual)
        where = self.table.place(lines[at])
        problem = f"{where}: This row has {len(rows[at])} values, but the other rows have {usual}"
        if self._expects_cards and len(rows) - lengths[usual] > max(1, len(rows) // 10):
            raise UnclearFileError(
                f"{problem}. If deals differ in length, test their first N cards with --take 1-N, "
                "where N is the number of cards that every deal is sure to have.",
                {"--take": (written([range(1, min(usual, *lengths) + 1)]),)},
            )
        raise InputError(
            f"{problem}. If it is a draw, report it to the supplier. If it is not, add "
            f"--skip-lines {lines[at]}. If rows are meant to differ in length, see --take and "
            "--flatten."
        )
