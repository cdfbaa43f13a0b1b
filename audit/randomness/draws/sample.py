"""A table's first rows, by column, and checks that their meaning is clear."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import NoReturn

from audit.files.question import UnclearFileError
from audit.files.rows import Row
from audit.randomness.draws.columns import Columns
from audit.randomness.draws.doubts import Candidate, mostly_counts, only_counts
from audit.randomness.draws.forms import Form, has_key, usual_form, without_label
from audit.randomness.draws.notation import (
    HALF_CARDS,
    NUMBERS,
    PAIR_RANKS,
    PAIR_SUITS,
    Notation,
    plain_words,
)
from audit.randomness.draws.request import Selection, runs_of, written
from audit.randomness.draws.table import Table
from engine.errors import InputError
from engine.schema import quoted

_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+")
_FEWEST_CARDS_TO_SEE_PAIRS = 20
_NAMES_A_DEAL = re.compile(r"draw|shoe|deck|shuffle|hand|round|game|deal(?!er)", re.IGNORECASE)


class Sample:
    """The first rows of data."""

    def __init__(
        self, rows: Sequence[Row], columns: Columns, notation: Notation, expects_cards: bool
    ) -> None:
        self.rows, self.columns = rows, columns
        self.notation, self.expects_cards = notation, expects_cards
        self._cells = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
        self._forms: dict[int, Form] = {}

    def cells(self, column: int) -> Sequence[str]:
        return self._cells[column] if column < len(self._cells) else ()

    def form(self, column: int) -> Form:
        """The column's usual form."""
        if column not in self._forms:
            form = usual_form(self.cells(column), self.notation, self.expects_cards)
            is_mixed = form == Form.OUTCOMES and self._starts_with_row_number(column)
            self._forms[column] = Form.MIXED if is_mixed else form
        return self._forms[column]

    def example(self, column: int) -> str:
        """The column's first cell that holds anything, in quotes."""
        return quoted(next(filter(None, self.cells(column)), ""))

    def is_labelled(self, column: int) -> bool:
        """Whether any of the column's outcomes come after a label."""
        values_in = self.notation.values_in
        return self.form(column) == Form.OUTCOMES and any(
            values_in(cell) is None and values_in(without_label(cell))
            for cell in set(self.cells(column))
        )

    def candidate(self, column: int) -> Candidate:
        """The column's values, to be compared with its neighbours'."""
        values_in, cells = self.notation.values_in, self.cells(column)
        values = {cell: values_in(cell) or values_in(without_label(cell)) for cell in set(cells)}
        return Candidate(self._heading(column), [values[cell] or [] for cell in cells])

    def outcomes_among_words(self, column: int) -> Candidate | None:
        """The values among the words of a mixed column, as in "Evening 17" or "17 Black"."""
        places = self._outcome_places(column)
        if self.form(column) != Form.MIXED or not places:
            return None
        words = map(self.notation.words_of, self.cells(column))
        texts = (" ".join(each[at] for at in places if at < len(each)) for each in words)
        cells = [self.notation.values_in(text) or [] for text in texts]
        return Candidate(self._heading(column), cells)

    def under_other_keys(self, columns: Sequence[int]) -> list[int]:
        """In rows such as "id=7 balls=3 17 22", the columns outside the longest run of values."""
        runs: list[list[int]] = [[]]
        for column in columns:
            if self.is_labelled(column) and has_key(self.rows[-1].cell(column)):
                runs.append([])
            runs[-1].append(column)
        longest = max(runs, key=len)
        return [column for column in columns if column not in longest]

    def refuse_unread(self, table: Table, column: int) -> NoReturn:
        """Refuse a column that is the only place where the outcomes could be."""
        row = next(row for row in self.rows if row.cell(column))
        raise not_an_outcome(table.place(row.number), row.cell(column), self.notation)

    def refuse_if_ending_in_an_outcome(self, column: int, allowed: range | None) -> None:
        """Refuse cells such as "a7/23" before a draw, rather than suggest that they be left out."""
        endings = [re.split(r"[\W_]", cell)[-1] for cell in self.cells(column) if cell]
        values = self.notation.values_in(" ".join(endings)) or []
        is_possible = self.expects_cards or all(value in (allowed or ()) for value in values)
        is_drawn = not (only_counts(values, 0) or mostly_counts(values))
        is_text = self.form(column) == Form.MIXED and not self.columns.name(column)
        if is_text and is_possible and is_drawn:
            raise InputError(
                f"{self.columns.source}: {self.columns.describe([column])} holds text such as "
                f"{self.example(column)}. The end of that text may be an outcome, but it cannot be "
                "separated from the rest. If it is not an outcome, name the columns of the draws "
                "with --column. If it is, ask the supplier for a file with the outcomes in columns "
                "of their own."
            )

    def refuse_ambiguous_numbers(self, tested: Sequence[int], allowed: range | None) -> None:
        """Refuse numbers that would be read as other numbers than were meant."""
        if self.notation is not NUMBERS:
            return
        source, cells = self.columns.source, {cell for at in tested for cell in self.cells(at)}
        if {"0", "00"} <= {word for cell in cells for word in NUMBERS.words_of(cell)}:
            raise InputError(
                f"{source} has both 0 and 00, which would be read as the same number. To test them "
                "as two outcomes, list every outcome with its weight in a file, and give --weights "
                "FILE."
            )
        if allowed and allowed[-1] >= 1000 and any(map(_THOUSANDS.fullmatch, cells)):
            raise InputError(
                f"The commas within the cells of {source} may be thousands separators, or may "
                "separate numbers. Ask the supplier for the sample in plain digits."
            )

    def ask_about_mixed_cells(self, tested: Sequence[int]) -> None:
        """Ask for --take if the tested cells hold the outcomes among other words."""
        if not (mixed := [at for at in tested if self.outcomes_among_words(at)]):
            return
        take, before = [], 0
        for column in tested:
            size = (
                self._usual_word_count(column) if column in mixed else self.candidate(column).size
            )
            places = self._outcome_places(column) if column in mixed else range(size)
            take += [before + place + 1 for place in places]
            before += size
        raise UnclearFileError(
            f"{self.columns.describe(mixed[:1])} mixes outcomes with other words, as in "
            f"{self.example(mixed[0])}. Give the positions of the outcomes with --take.",
            {"--take": (written(runs_of(take)),)},
        )

    def ask_about_pairs(self, among: Sequence[int], selection: Selection) -> None:
        """Ask for --card-pairs and its columns, if columns of suits and of ranks alternate."""
        kinds = "".join(map(self._half_card_kind, among))
        found = max(re.finditer("(sr)+|(rs)+", kinds), key=lambda run: len(run[0]), default=None)
        if not found or len(found[0]) * len(self.rows) < 2 * _FEWEST_CARDS_TO_SEE_PAIRS:
            return
        paired = among[found.start() : found.end()]
        order = "suit-rank" if found[0][0] == "s" else "rank-suit"
        options: dict[str, tuple[str, ...]] = {}
        if not selection.card_pairs:
            options["--card-pairs"] = (order,)
        others = [at for at in among if at not in paired and any(self.cells(at))]
        if others and not (selection.card_pairs and (selection.columns or selection.take)):
            options["--column"] = self.columns.option_values(paired)
        if options:
            raise UnclearFileError(
                f"{self.columns.source}: {self.columns.describe(paired)} hold a suit and a rank "
                f"for each card. Add {' and '.join(options)}.",
                options,
            )

    def ask_about_groups(self, tested: Sequence[int]) -> None:
        """Ask for --group-by if each line holds one outcome, and a column says of which draw."""
        if sum(self.candidate(at).size for at in tested) != 1 + (self.notation is HALF_CARDS):
            return

        def may_name_draws(column: int) -> bool:
            if self.form(column) == Form.DATE:
                return not self.expects_cards
            return not self.columns.names or bool(_NAMES_A_DEAL.search(self.columns.name(column)))

        others = (at for at in range(self.columns.width) if at not in tested)
        runs = {at: len(list(groupby(self.cells(at)))) for at in filter(may_name_draws, others)}
        # A draw's ID holds for several lines, and then never comes back.
        found = [at for at, count in runs.items() if 1 < count == len(set(self.cells(at)))]
        column = min(found, key=runs.__getitem__, default=None)
        if column is not None and 2 * runs[column] <= len(self.rows):
            raise UnclearFileError(
                f"{self.columns.source} has one outcome on each line. "
                f"{self.columns.describe([column])} seems to say which draw or shuffle each line "
                "belongs to. If so, name that column with --group-by. If each line is a separate "
                "draw or shuffle, add --group 1.",
                {"--group-by": self.columns.option_values([column])},
            )

    def _heading(self, column: int) -> str:
        """The column's name, unless that only gives its place in a JSON list."""
        name = self.columns.name(column)
        return "" if self.columns.are_keys and re.search(r"\.#[0-9]+$", name) else name

    def _starts_with_row_number(self, column: int) -> bool:
        rows = [self.notation.values_in(cell) or [] for cell in self.cells(column)]
        return self.notation is NUMBERS and only_counts([row[0] for row in rows if row[1:]])

    def _half_card_kind(self, column: int) -> str:
        """The letter s for a column of suits, r for one of ranks, and a dash for any other."""
        cells = [cell.lower() for cell in self.cells(column) if cell]
        for kind, names in (("s", PAIR_SUITS), ("r", PAIR_RANKS)):
            if len(set(cells)) > 1 and sum(cell in names for cell in cells) > 0.95 * len(cells):
                return kind
        return "-"

    def _usual_word_count(self, column: int) -> int:
        counts = Counter(len(self.notation.words_of(cell)) for cell in self.cells(column) if cell)
        return counts.most_common(1)[0][0] if counts else 0

    def _outcome_places(self, column: int) -> list[int]:
        """The places in a cell where every row has an outcome, and not a row number."""
        if self.form(column) != Form.MIXED or len(self.rows) == 1:
            return []
        rows = [self.notation.words_of(cell) for cell in self.cells(column) if cell]
        places = []
        for place, words in enumerate(zip(*rows, strict=False)):
            values = self.notation.values_in(" ".join(words))
            if values and not mostly_counts(values):
                places.append(place)
        return places


def not_an_outcome(place: str, word: str, notation: Notation) -> InputError:
    """The refusal of a word that stands where an outcome should."""
    problem = f"{place}: {quoted(word)} is not {notation.what}"
    if notation is NUMBERS and re.fullmatch(
        r"0?[.,][0-9]+|[0-9.]+e-[0-9]+", plain_words(word)[0], re.I
    ):
        return UnclearFileError(
            f"{problem}. For fractions from 0 to 1, use --kind floats.",
            {"--kind": ("floats",), "--range": None},
        )
    return InputError(
        f"{problem}. Check --kind and --column. If they are right, report this to the supplier."
    )
