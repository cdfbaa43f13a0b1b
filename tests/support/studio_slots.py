"""Slots for the tests of their math."""

import random

from audit.rtp.families import game_math
from engine.catalog.files import read_game


def slot(**tables):
    return read_game({"id": "slot", "name": "Slot", "family": "slot", **tables})


def math_of(tables):
    return game_math("slot", slot(**tables).rules)


def studio_slot(stops, lines, rows=3, seed=0, stacked_wilds=1, **free_spins):
    """Five reels in the style of a studio's, from a seed. With no lines it pays by ways."""
    chance = random.Random(seed)
    symbols = ["H1", "H2", "H3", "H4", "A", "K", "Q", "J", "T"]
    strips = []
    for reel in range(5):
        blocks = [["W"] * stacked_wilds] * max(1, stops // 30) if lines or reel else []
        blocks += [["S"]] * max(1, stops // 25)
        blocks += [[symbols[n % 9]] for n in range(stops - sum(map(len, blocks)))]
        chance.shuffle(blocks)
        strips.append([symbol for block in blocks for symbol in block])
    paths = {(row,) * 5 for row in range(min(rows, lines))}
    while len(paths) < lines:
        paths.add(tuple(chance.randrange(rows) for _ in range(5)))
    pays = {
        symbol: [0, 2 * (rank < 2), 41 - 4 * rank, 163 - 17 * rank, 811 - 93 * rank]
        for rank, symbol in enumerate(symbols)
    }
    wild_pays = {"W": [0, 5, 50, 500, 5000]} if lines else {}
    rules = {"rows": rows, "pays": "ways", "bet": 100, "wild": "W", "scatter": "S"}
    if lines:
        rules |= {"pays": "lines", "bet": lines, "lines": sorted(map(list, paths))}
    feature = {"award": [0, 0, 8, 12, 20], "multiplier": 3, "retrigger": True, **free_spins}
    return {
        "rules": rules,
        "reels": {"base": strips},
        "pays": {**wild_pays, **pays, "S": [0, 0, 5, 25, 100]},
        "free_spins": feature,
    }
