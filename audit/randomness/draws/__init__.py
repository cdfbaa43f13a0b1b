"""Draws and decks in a supplier's file, as arrays.

One rule governs the reading. Every word in the file is tested, or was excluded by the user, or
stands in a heading or a column that holds no outcome, which is checked on every row. Anything else
is a question, which comes with the options that would most likely settle it.

    request      what the user declared and selected
    table        text, workbooks and JSON, all as numbered lines of cells
    notation     how outcomes are written; `forms` says what else a cell may hold
    layout       where the `headings` end, and which `columns` are tested, judged from a `sample`
    choice       the columns to test if the user named none, unless there are `doubts`
    reader       picks the `cells` of every row; `blocks` parses regular rows many at a time
    pool         what the rows are drawn from; `undeclared` notices what the user forgot to say
    examine      joins them, and gathers every question into one
"""
