"""Every row that a tiny shape can give, against which formulas are checked."""

from collections import Counter
from itertools import permutations, product

import numpy as np


def every_row(shape):
    """Each possible row, and its chance."""
    if shape.copies is None:
        rows = product(range(shape.symbols), repeat=shape.length)
    else:
        rows = permutations(list(range(shape.symbols)) * shape.copies, shape.length)
    ways = Counter(tuple(sorted(row)) if shape.is_sorted else row for row in rows)
    rows = np.array(list(ways))
    if shape.weights:
        return rows, np.array(shape.weights)[rows].prod(axis=1)
    return rows, np.array(list(ways.values())) / ways.total()
