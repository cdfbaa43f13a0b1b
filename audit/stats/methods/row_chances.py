"""Exact chances for the values of one fair row, with or without replacement."""

from bisect import bisect_left
from functools import cache, lru_cache

import numpy as np
from scipy.special import gammaln

from audit.stats.methods.groups import LEAST_SHARE, Bands
from audit.stats.shape import Reals, Shape


def marked_chances(shape: Shape, marked: int) -> Reals:
    """The chances that 0, 1, 2... of a row's values are among `marked` given symbols.

    Binomial with replacement, and hypergeometric without. Of weighted symbols, the lowest are
    the ones marked.
    """
    inside: float = marked
    outside: float = shape.symbols - marked
    if shape.weights:
        inside, outside = sum(shape.weights[:marked]), sum(shape.weights[marked:])
    hits = np.arange(shape.length + 1)
    arrangements = gammaln(shape.length + 1) - gammaln(hits + 1) - gammaln(hits[::-1] + 1)
    ways = arrangements + _log_ways(shape, inside) + _log_ways(shape, outside)[::-1]
    return np.asarray(np.exp(ways - _log_ways(shape, inside + outside)[-1]))


@lru_cache(maxsize=64)
def order_statistic_bands(shape: Shape, rank: int, at_most: int) -> Bands:
    """Bands in which a row's value of this rank, 0 for its lowest, is about equally likely."""

    @cache
    def chance_below(edge: int) -> float:
        return float(marked_chances(shape, edge)[rank + 1 :].sum())

    def nearest_edge(chance: float) -> int:
        above = bisect_left(range(shape.symbols), chance, key=chance_below)
        return min(above - 1, above, key=lambda edge: abs(chance_below(edge) - chance))

    edges, least = [0], LEAST_SHARE / at_most
    for band in range(1, at_most):
        edge = nearest_edge(band / at_most)
        if chance_below(edges[-1]) + least <= chance_below(edge) <= 1 - least:
            edges.append(edge)
    chances = np.diff([*map(chance_below, edges), 1])
    return Bands(shape.symbols, chances, np.array([*edges, shape.symbols]))


def _log_ways(shape: Shape, symbols: float) -> Reals:
    """Logarithms of the ways to draw 0, 1, 2... in order, from so many symbols or such weight."""
    if shape.copies is None:
        choices = np.full(shape.length, symbols)
    else:
        choices = np.maximum(symbols * shape.copies - np.arange(shape.length), 0)
    with np.errstate(divide="ignore"):
        return np.concatenate([[0], np.cumsum(np.log(choices))])
