"""A slot, from a studio's reel strips, paytable and lines to a game file.

`importer` takes the steps in order: `sources` finds the tables; `pays`, `strips` and `lines` read
them; `symbols` and `features` settle what they leave open; and `view` shows the result.
"""
