"""A video poker paytable, from a user's table to a game file.

`importer` takes the steps in order: `layout` finds the hands and the columns of pays, `amounts`
reads their numbers, `coin_levels` and `wild` settle what they mean, and `game_file` writes it down.
"""
