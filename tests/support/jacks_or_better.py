"""The pays of 9/6 Jacks or Better for one coin, and their chances under best play."""

import numpy as np

PAYS = np.array([0, 1, 2, 3, 4, 6, 9, 25, 50, 800])
CHANCES = np.array(
    [
        545434669,
        214585031,
        129278902,
        74448699,
        11229367,
        11014511,
        11512207,
        2362546,
        109310,
        24758,
    ]
)
CHANCES = CHANCES / CHANCES.sum()
