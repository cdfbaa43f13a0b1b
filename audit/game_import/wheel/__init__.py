"""A wheel, from a prize table or a lookup table to a game file.

`importer` opens the file and tells the two apart. `lookup` streams the one; `prize_table` reads
the other, with `columns` to find its headings and `chances` to make its weights exact.
"""
