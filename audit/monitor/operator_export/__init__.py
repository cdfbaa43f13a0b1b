"""Another operator's export of stakes and wins, with a row for each round or for each day.

`reader` takes a file through these steps:

    grid         a path to rows of text
    layout       which column holds what, by `headings` and their `units`
    table        rows to compact columns (`coding`) of `amounts` and `dates`, less any `remarks`
    figures      the amounts to exact numbers, once the decimal mark is known
    selection    the settled, real-money rows of the game
    totals       the rows that add up others
    wins         each win, derived if need be, and held against columns such as GGR
    corrections  negative rows, netted on request
    granularity  whether a row is one round
    checks       what else would make the rest mean something else
    currencies   the rows that are left, split by currency

`questions` gathers the options that would settle a refusal.
"""
