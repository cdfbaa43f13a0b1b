"""Picks the cells that hold outcomes, and checks that each line's other cells hold none."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from audit.files.question import UnclearFileError
from audit.files.rows import tidy_cells
from audit.randomness.draws.choice import LeftOut, row_number
from audit.randomness.draws.doubts import only_counts
from audit.randomness.draws.forms import Form, form_of, may_be_date, without_label
from audit.randomness.draws.layout import Layout
from audit.randomness.draws.notation import SEPARATORS
from audit.randomness.draws.request import Selection, runs_of, written
from audit.randomness.draws.table import Block, Table, without_lines
from audit.stats.shape import MAX_LENGTH
from engine.schema import quoted

_TOTALS = re.compile(r"\W*((grand |sub)?totals?|sum|average)\b", re.IGNORECASE)
_MOST_DIGITS = 30
_NOTHING = SEPARATORS + " \t\xa0"


class Picked(NamedTuple):
    """Outcomes as text, one row a line."""

    text: str
    lines: NDArray[np.intp]  # where each line of the text starts in the file


class Picker:
    """Picks the tested cells from a table's blocks, which must come in order."""

    def __init__(
        self, table: Table, layout: Layout, selection: Selection, expects_cards: bool
    ) -> None:
        self._table, self._layout, self._selection = table, layout, selection
        self._expects_cards = expects_cards
        self._counted: dict[int, list[int]] = {}  # each counter's first and latest number
        self._group_column = (
            layout.columns.find(selection.group_by)[0] if selection.group_by else None
        )
        self.blank_rows = 0
        # Neighbouring columns of plain outcomes stay together as one cell, which is far quicker.
        plain = [at for at in layout.tested if at not in {*layout.labelled, self._group_column}]
        is_one_run = len(runs_of(plain)) == 1 and list(layout.tested) == sorted(layout.tested)
        self._run = (
            runs_of(plain)[0] if is_one_run and plain[-1] < layout.columns.width else range(1)
        )

    def pick(self, blocks: Iterator[Block]) -> Iterator[Picked]:
        """The rows of outcomes, with lines joined if the user asked for groups."""
        layout, selection = self._layout, self._selection
        skipped = [range(1, layout.first_line), *selection.skip_lines]
        blocks = (without_lines(block, skipped) for block in blocks)
        if selection.group or selection.group_by:
            yield from self._grouped(blocks)
            return
        is_all_outcomes = layout.is_open_ended and not (layout.left_out or layout.labelled)
        is_all_outcomes &= list(layout.tested) == list(range(len(layout.tested)))
        for block in blocks:
            if is_all_outcomes:
                yield Picked(block.text, block.first + np.arange(block.text.count("\n") + 1))
            else:
                lines, texts, _keys = self._rows(block)
                yield Picked("\n".join(texts), np.array(lines, np.intp))

    def not_a_draw(self, line: int, problem: str) -> UnclearFileError:
        """The question about a line that holds no draw, such as a footer."""
        skipped = written([*self._selection.skip_lines, range(line, line + 1)])
        return UnclearFileError(
            f"{self._table.place(line)}: {problem}. If this line holds no draw, leave it out with "
            "--skip-lines.",
            {"--skip-lines": (skipped,)},
        )

    def _grouped(self, blocks: Iterator[Block]) -> Iterator[Picked]:
        size, start, last_key = self._selection.group, 0, ""
        group: list[str] = []
        for block in blocks:
            starts, joined = [], []
            for line, text, key in zip(*self._rows(block), strict=True):
                if group and (len(group) == size or key != last_key):
                    starts.append(start)
                    joined.append("\t".join(group))
                    group = []
                start, last_key = start if group else line, key
                group.append(text)
            if len(group) > MAX_LENGTH:
                raise UnclearFileError(
                    f"{self._table.place(start)}: The draw or shoe that starts here has more than "
                    f"the limit of {MAX_LENGTH:,} lines. Check that --group-by names the right "
                    "column."
                )
            yield Picked("\n".join(joined), np.array(starts, np.intp))
        yield Picked("\t".join(group), np.array([start]))

    def _rows(self, block: Block) -> tuple[list[int], list[str], list[str]]:
        """For each line with outcomes: its number, its outcomes, and its cell for --group-by."""
        layout, width = self._layout, self._layout.columns.width
        numbered = enumerate(block.text.split("\n"), block.first)
        filled = {number: line for number, line in numbered if line.strip(_NOTHING)}
        if not filled:
            return [], [], []
        lines, run = list(filled), self._run
        places = [*range(run.start + 1), *range(run.stop, width + 1)]
        cells = zip(*map(self._split, filled.values()), strict=True)
        columns = dict(zip(places, cells, strict=True))

        if 0 not in layout.tested:
            self._refuse_totals(lines, columns[0])
        for column, why in layout.left_out.items():
            self._check(column, why, lines, columns[column])
        if not (layout.is_open_ended or self._selection.columns):
            self._check(width, LeftOut.WORDS, lines, columns[width])
        later = range(max(layout.tested, default=-1) + 1, width + 1) if layout.is_open_ended else ()
        tested = [
            map(without_label, tidy_cells(columns[at])) if at in layout.labelled else columns[at]
            for at in [*layout.tested, *(at for at in later if at not in layout.left_out)]
            if at in columns
        ]
        texts = list(map("\t".join, zip(*tested, strict=True)))
        keys = [""] * len(lines) if self._group_column is None else columns[self._group_column]

        kept = [at for at, text in enumerate(texts) if text.strip(_NOTHING)]
        if len(kept) < len(texts) and not self._selection.skip_blank:
            line = next(lines[at] for at, text in enumerate(texts) if not text.strip(_NOTHING))
            raise UnclearFileError(
                f"{self._table.place(line)}: The columns being tested are blank on this line. If "
                "no draw was made, add --skip-blank.",
                {"--skip-blank": ()},
            )
        self.blank_rows += len(texts) - len(kept)
        return [lines[at] for at in kept], [texts[at] for at in kept], [keys[at] for at in kept]

    def _split(self, line: str) -> list[str]:
        """The line's cells, with the run as one, and then whatever lies past the last column."""
        run, width, delimiter = self._run, self._layout.columns.width, self._table.delimiter
        if delimiter and line.count(delimiter) == width - 1 and '"' not in line:
            *before, rest = line.split(delimiter, run.start)
            together, *after = rest.rsplit(delimiter, width - run.stop)
            return [*before, together.replace(delimiter, "\t"), *after, ""]
        cells = self._table.cells(line)
        cells += [""] * (width - len(cells))
        together, past = "\t".join(cells[run.start : run.stop]), "\t".join(cells[width:])
        return [*cells[: run.start], together, *cells[run.stop : width], past]

    def _refuse_totals(self, lines: Sequence[int], cells: Sequence[str]) -> None:
        if totals := set(filter(_TOTALS.match, set(cells))):
            line = next(line for line, cell in zip(lines, cells, strict=True) if cell in totals)
            raise self.not_a_draw(line, "This line holds totals")

    def _check(self, column: int, why: LeftOut, lines: Sequence[int], cells: Sequence[str]) -> None:
        """Raise at the first cell that does not fit the reason for leaving its column out."""
        if why == LeftOut.ROW_NUMBERS and self._all_count_on(column, cells):
            return
        distinct = cells if why == LeftOut.ROW_NUMBERS else list(dict.fromkeys(cells))
        for at, cell in enumerate(tidy_cells(distinct)):
            if cell and not self._holds_no_outcome(column, why, cell):
                line = lines[at if why == LeftOut.ROW_NUMBERS else cells.index(distinct[at])]
                raise self._changed_column(line, column, why, cell)

    def _changed_column(self, line: int, column: int, why: LeftOut, cell: str) -> UnclearFileError:
        columns = self._layout.columns
        found = (
            f"{self._table.place(line)}: {columns.describe([column])} holds {quoted(cell)}. That "
            f"column was being left out of the tests, because earlier rows have {why.value} in it"
        )
        form = form_of(cell, self._layout.notation, self._expects_cards)
        if form in (Form.OUTCOMES, Form.NOT_READ):  # a command that left it out could hide a fault
            return UnclearFileError(
                f"{found}. This value may be an outcome, or the record of a failed draw, so ask "
                "the supplier what the column is. Only if it is not part of the draw, name the "
                "other columns with --column."
            )
        return UnclearFileError(
            f"{found}. Name the columns that hold the draws with --column.",
            {"--column": columns.option_values(self._layout.tested)},
        )

    def _all_count_on(self, column: int, cells: Sequence[str]) -> bool:
        """A quick check of plain row numbers. If it fails, they are looked at one by one."""
        if not all(map(str.isdecimal, cells)) or max(map(len, cells)) > _MOST_DIGITS:
            return False
        numbers = [*self._counted.get(column, ()), *map(int, cells)]
        if is_in_order := only_counts(numbers, 0):
            self._counted[column] = [numbers[0], numbers[-1]]
        return is_in_order

    def _holds_no_outcome(self, column: int, why: LeftOut, cell: str) -> bool:
        if why == LeftOut.DATES and may_be_date(cell):
            return True
        if why == LeftOut.ROW_NUMBERS and (number := row_number(cell)) is not None:
            first, latest = self._counted.get(column, (number, number))
            self._counted[column] = [first, number]
            return (latest - first) * (number - latest) >= 0
        form = form_of(cell, self._layout.notation, self._expects_cards)
        return form in (Form.BLANK, Form.WORDS, Form.DATE)
