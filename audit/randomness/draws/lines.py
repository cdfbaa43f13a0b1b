"""One line at a time: slow, tolerant, and exact about what is wrong."""

from audit.randomness.draws.layout import Layout, split_line
from audit.randomness.draws.words import TOTALS, words_of
from engine.schema import quoted


def read_line(layout: Layout, number: int, line: str, take: tuple[int, ...] | None) -> list[int]:
    """The line's values, or those at the positions in `take`. Empty only for a blank line."""
    row = split_line(layout.source, number, line, layout.delimiter)
    if not any(row.cells):
        return []
    if any(row.cell(column).lower().startswith(TOTALS) for column in layout.ignored):
        raise row.refusal("This line holds totals, not a draw; remove it.")
    for column in layout.worded:
        if layout.value_of(row.cell(column)) is not None:
            raise row.refusal(
                f"Column {column + 1} began as text but now holds values; "
                "mend it, or name the columns that hold the draws with --column."
            )
    columns = layout.data_columns(len(row.cells))
    words = [word for column in columns for word in words_of(row.cell(column))]
    needed = max(take) + 1 if take else 1
    if not words and row.text.strip(",") in "[]":
        raise row.refusal("This line holds only a bracket; put each draw on one line, alone.")
    if len(words) < needed:
        raise row.refusal(
            f"{quoted(row.text)} has {len(words)} values where at least {needed} must be; "
            "mend the line, or remove it."
        )
    values = []
    for word in [words[position] for position in take] if take else words:
        if (value := layout.value_of(word)) is None:
            what = "a card such as As or 10h" if layout.has_card_names else "a whole number"
            raise row.refusal(f"{quoted(word)} is not {what}; mend the line, or remove it.")
        values.append(value)
    return values
