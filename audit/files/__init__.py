"""Users' files in. What is merely untidy is read; what is ambiguous is refused by name.

    bulk         a large file or a pipe as a stream of bytes, unpacked and hashed
    text         bytes to lines, decoded by `engine.text`
    delimited    lines to `rows`; `workbook` does the same for a spreadsheet
    sheet_loader the process in which a workbook is opened, and its `formulas` checked
    tables       a small file to rows, whichever of the two it holds
    json_records JSON and JSON Lines to records of named cells
    numbers      `cards` and `weights`, as people write them
    grid         a large table, text or workbook, as numbered rows
    amounts      of money, with their `units` and the usual `headings` of their columns
    question     a refusal that names the options which would settle it

Each feature gives the rows its own meaning.
"""
