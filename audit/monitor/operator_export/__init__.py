"""Another operator's export of stakes and wins, with a row for each round or for each day.

`reader` takes a file through these steps:

    grid         a path to rows of text
    layout       which column holds what, by `headings` and their `units`
    table        rows to compact columns (`coding`) of `amounts` and `dates`, less any `remarks`
    figures      the amounts to exact numbers, once the decimal mark is known
    selection    the settled, real-money rows of the game
    totals       the rows that add up others
    checks       what would make the rest mean something else
    currencies   the rows that are left, split by currency
"""
