"""A wager with fixed pays, as a sheet of the PAR workbook."""

from audit.render.workbook.formulas import COUNT, DECIMAL, PERCENT, changeable, fixed
from audit.render.workbook.model import Sheet, facts
from audit.rtp.pay_table import PayTable, in_words
from audit.rtp.workings import CountedOutcome, WagerCells, outcome_grids

MOST_ROWS = 10_000  # each has four formulas
_PAYS = "A pay is for a bet of 1, and includes the stake."


def pay_table_sheet(
    table: PayTable, name: str, title: str, has_weights: bool = False
) -> tuple[Sheet, WagerCells]:
    """Return a wager's sheet. Weights, unlike counts, are a designer's choice, so are inputs."""
    if len(table.lines) > MOST_ROWS:
        return _in_bands(table, name, title)
    count = changeable if has_weights else fixed
    grids, cells = outcome_grids(
        [
            CountedOutcome(in_words(outcome), changeable(pay), count(combinations, COUNT))
            for outcome, pay, combinations in table.lines
        ]
    )
    return Sheet(name, title, _PAYS, grids), cells


def _in_bands(table: PayTable, name: str, title: str) -> tuple[Sheet, WagerCells]:
    bands = [
        CountedOutcome(band.name, fixed(table.mean_pay(band)), fixed(band.combinations, COUNT))
        for band in table.groups
    ]
    (grid, _), cells = outcome_grids(bands, heading="Band")
    assert grid.total
    # The last column is left out, since mean pays would give too small a variance.
    grid = grid._replace(
        columns=["Band", "Mean pay", *grid.columns[2:-1]],
        rows=[row[:-1] for row in grid.rows],
        total=grid.total[:-1],
    )
    hits, variance = fixed(table.hit_frequency, PERCENT), fixed(table.variance, DECIMAL)
    note = (
        f"{_PAYS} A workbook lists up to {MOST_ROWS:,} outcomes. This game has "
        f"{len(table.lines):,}, so they are grouped in bands of similar pays, and no pay can be "
        "changed. Every outcome is still counted in the RTP."
    )
    figures = facts([("Variance", variance), ("Hit frequency", hits)])
    return Sheet(name, title, note, [grid, figures]), WagerCells(cells.rtp, hits, variance)
