"""Users' files in. What is merely untidy is read; what is ambiguous is refused by name.

The reader has layers, each of which knows only the one below:

    source       a file's bytes, within a limit
    text         bytes to lines, in any common encoding
    delimited    lines to rows; `workbook` does the same for a spreadsheet
    tables       a path to rows, whichever of the two it holds

Each feature gives the rows its own meaning. For files too large for rows, `bulk` takes the place of
`source`.
"""
