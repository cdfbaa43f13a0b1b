"""Draws and decks, one a line, as arrays.

`layout` works out from the first lines where the `headings` end and which `columns` hold the data.
`lines` reads a line at a time and words every refusal. `blocks` reads many regular lines at once,
and hands anything irregular back to `lines`. `reader` joins them.
"""
