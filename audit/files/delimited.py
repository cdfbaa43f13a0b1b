"""Lines of text as rows, with cells parted by tabs, semicolons, bars or commas."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice

from audit.files.rows import Row, tidy_cells
from engine.errors import InputError

# A tie goes to the earliest, since commas also occur inside numbers and names.
DELIMITERS = "\t;|,"
_SAMPLE_LINES = 200
# Excel's, on the first line.
DELIMITER_HINT = re.compile(r'"?sep=([^"\w])"?[\t;, ]*', re.IGNORECASE)
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*[\[{])')
_QUOTED = re.compile(r'"[^"]*"')


def delimited_rows(lines: Iterator[str], name: str) -> Iterator[Row]:
    """The rows that hold anything, split at the likeliest delimiter."""
    for number, cells in delimited_cells(lines, name):
        yield Row(name, "line", number, tidy_cells(cells))


def delimited_cells(
    lines: Iterator[str], name: str, merit: Callable[[list[str]], int] = lambda _cells: 0
) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and untidied cells. `merit` scores a split as headings."""
    sample = list(islice(lines, _SAMPLE_LINES))
    if _JSON.match("".join(sample)):
        raise InputError(f"{name} is JSON, which this command does not read; ask for CSV or XLSX.")
    if hint := sample and DELIMITER_HINT.fullmatch(sample[0]):
        delimiter, sample[0] = hint[1], ""
    else:
        delimiter = _likeliest_delimiter(sample, merit)

    # Strict, or a quote left open would swallow the rest of the table without a word.
    reader = csv.reader(
        (line.rstrip(" ") + "\n" for line in chain(sample, lines)),  # no space may follow a quote
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
    )
    number = 1
    try:
        for cells in reader:
            if any(cells):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {number}: A quotation mark opens a cell here, but is not closed at the "
            "cell's end; ask for the table as XLSX, or with that mark closed."
        ) from None


def _likeliest_delimiter(sample: list[str], merit: Callable[[list[str]], int]) -> str:
    unquoted = [_QUOTED.sub("_", line).strip() for line in sample]

    def likelihood(delimiter: str) -> tuple[int, int]:
        best = max((merit(line.split(delimiter)) for line in sample), default=0)
        return best, sum(delimiter in line for line in unquoted)

    return max(DELIMITERS, key=likelihood)
