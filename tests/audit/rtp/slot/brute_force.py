"""A slot's figures from every combination of stops in turn, read from its file's tables."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod


def spin_chances(tables, strips):
    """The chance of each (credits won, scatters)."""
    rules = tables["rules"]
    chances = Counter()
    for stops in product(*(range(len(strip)) for strip in strips)):
        window = [
            [strip[(stop + row) % len(strip)] for row in range(rules["rows"])]
            for strip, stop in zip(strips, stops, strict=True)
        ]
        chances[_read(tables, window)] += Fraction(1, prod(map(len, strips)))
    return chances


def _read(tables, window):
    rules = tables["rules"]
    wild, scatter = rules.get("wild"), rules.get("scatter")
    pays = {symbol: [0, *map(Fraction, each)] for symbol, each in tables["pays"].items()}
    scatters = min(sum(reel.count(scatter) for reel in window), len(window))
    win = pays.pop(scatter)[scatters] * rules["bet"] if scatter in pays else 0
    if rules["pays"] == "ways":
        for symbol in pays:
            counts = [sum(each in (symbol, wild) for each in reel) for reel in window] + [0]
            length = counts.index(0)
            win += pays[symbol][length] * prod(counts[:length])
    for line in rules.get("lines", []):
        shown = [reel[row] for reel, row in zip(window, line, strict=True)]
        readings = [0]
        for symbol in pays:
            length = [*(each in (symbol, wild) for each in shown), False].index(False)
            stands_in = symbol != wild and wild in shown[:length]
            readings.append(pays[symbol][length] * rules.get("wild_multiplier", 1) ** stands_in)
        win += max(readings)
    return win, scatters


def round_moments(tables, cap):
    """The mean and mean square of a round's win in bets, by a Markov chain on the spins left."""
    reels, bet = tables["reels"], tables["rules"]["bet"]
    feature = tables.get("free_spins", {"award": [0] * len(reels["base"]), "retrigger": False})
    awards = [0, *feature["award"]]
    paid = [
        (Fraction(win) / bet, awards[scatters], chance)
        for (win, scatters), chance in spin_chances(tables, reels["base"]).items()
    ]
    times = Fraction(feature.get("multiplier", 1), bet)
    free = [
        (win * times, awards[scatters] * feature["retrigger"], chance)
        for (win, scatters), chance in spin_chances(
            tables, reels.get("free", reels["base"])
        ).items()
    ]

    def after(spin, left, later):
        mean = square = 0
        for win, award, chance in spin:
            rest, rest_squared = later[min(left + award, len(later) - 1)]
            mean += chance * (win + rest)
            square += chance * (win**2 + 2 * win * rest + rest_squared)
        return mean, square

    later = [(0, 0)]  # by the spins left, when the cap allows no more than the last of those
    for allowed in range(1, cap + 1):
        later = [(0, 0), *(after(free, left, later) for left in range(allowed))]
    return after(paid, 0, later)
