"""Fair and faulty rows of fractions, weighted outcomes, unequal columns and altered decks.

Each maker takes a NumPy generator and a number of rows, and returns a source and its rows. The
benchmarks of false alarms and of power use them too.
"""

from functools import partial

import numpy as np

from audit.stats.judgement import Judgement
from audit.stats.shape import JOKER, Shape
from audit.stats.sources.columns import Columns
from audit.stats.sources.decks import AlteredDecks
from audit.stats.sources.fractions import Fractions
from audit.stats.sources.weighted import Weighted
from tests.support import shufflers

WHEEL = Weighted(["1", "2", "5", "10", "20", "40", "Joker"], [24, 15, 7, 4, 2, 1, 1])
RARE = Weighted(["Blank", "Never", "Bar", "Seven", "Jackpot"], [900_000, 0, 90_000, 9_999, 1])
LOPSIDED = Weighted(["Low", "Middle", "High"], [1, 98, 1])
REEL = Weighted(range(22), [1 + stop % 5 for stop in range(22)], length=3)
REELS = Columns([range(40), range(45), range(38)])
MIXED = Columns([range(2), range(1, 7), range(-500, 500), range(2**32)])
TWO_JOKERS = AlteredDecks(1, 54, jokers=2)
SPANISH = AlteredDecks(6, 20, missing_ranks=(8,))
SHORT_DECK = AlteredDecks(1, 36, missing_ranks=(0, 1, 2, 3))
JOKER_SHOE = AlteredDecks(2, 13, jokers=2)


def judge(source, rows):
    return Judgement(tuple(source.measure([rows])))


def written(values, write):
    """Fractions as the tests meet them once `write` has put each into a file."""
    words = [write(value) for value in values]
    return Fractions.as_written(words[:5_000]), np.array(words, float)[:, None]


def fractions(random, count, write=str):
    return written(random.random(count).tolist(), write)


def fractions_of_bits(random, count, bits, write=str):
    return written((random.integers(2**bits, size=count) / 2**bits).tolist(), write)


def weighted(random, count, source, weights=None):
    chances = np.array(weights or source.weights, float)
    return source, random.choice(len(chances), (count, source.length), p=chances / chances.sum())


def columns(random, count, source):
    each = [random.integers(values.start, values.stop, count) for values in source.ranges]
    return source, np.column_stack(each)


def decks(random, count, source, shuffle=shufflers.fair):
    cards = source.shape.standard_cards
    return source, cards[shuffle(random, Shape(len(cards), source.decks, source.length), count)]


FAIR = {
    "2-decimals-rounded": partial(fractions, write="{:.2f}".format),
    "4-decimals-cut": partial(fractions, write=lambda value: f"{value:.12f}"[:6]),
    "3-digits-rounded": partial(fractions, write="{:.3g}".format),
    "float32": partial(fractions_of_bits, bits=24, write=lambda value: str(np.float32(value))),
    "float64": fractions,
    "32-bit-fractions": partial(fractions_of_bits, bits=32),
    "wheel": partial(weighted, source=WHEEL),
    "rare-jackpot": partial(weighted, source=RARE),
    "1-98-1": partial(weighted, source=LOPSIDED),
    "3-weighted-reels": partial(weighted, source=REEL),
    "3-unequal-reels": partial(columns, source=REELS),
    "4-mixed-columns": partial(columns, source=MIXED),
    "2-jokers": partial(decks, source=TWO_JOKERS),
    "13-of-2-joker-decks": partial(decks, source=JOKER_SHOE),
    "20-of-6-spanish": partial(decks, source=SPANISH),
    "short-deck": partial(decks, source=SHORT_DECK),
}


def fractions_leaning_low(random, count):
    return written((random.random(count) ** 1.03).tolist(), "{:.6f}".format)


def fractions_from_randu(random, count):
    return written((shufflers.congruential(random, count, 65539, 0, 2**31) / 2**31).tolist(), str)


def fractions_clamped_to_one(random, count):
    return written(np.minimum(random.random(count) * 1.001, 1).tolist(), "{:.6f}".format)


def wheel_that_spins_again(random, count, chance=0.1):
    """After a repeat, some of the time."""
    rows, again = (weighted(random, count, WHEEL)[1] for _ in range(2))
    is_spun_again = (rows == np.roll(rows, 1)) & (random.random(rows.shape) < chance)
    return WHEEL, np.where(is_spun_again, again, rows)


def wheel_that_holds_back(random, count):
    """No top prize straight after another. Each is put off, so every count is as it should be."""
    _, rows = weighted(random, count, WHEEL)
    for at in np.flatnonzero((rows[:-3, 0] >= 5) & (rows[1:-2, 0] >= 5)):
        rows[[at + 1, at + 3]] = rows[[at + 3, at + 1]]
    return WHEEL, rows


def reel_that_follows(random, count, later=0, chance=0.05):
    """Reel 3 is now and then drawn beside reel 1, of the same row or of the row before."""
    _, rows = columns(random, count, REELS)
    beside = ((np.roll(rows[:, 0], later) + random.random(count)) * 38 / 40).astype(int)
    rows[:, 2] = np.where(random.random(count) < chance, beside, rows[:, 2])
    return REELS, rows


def reels_with_an_even_sum(random, count):
    """Any two of the reels are independent."""
    _, rows = columns(random, count, REELS)
    rows[:, 2] ^= rows.sum(axis=1) % 2
    return REELS, rows


def reels_from_one_word(random, count, bits=16):
    words = random.integers(2**bits, size=count)
    return REELS, columns(random, 2**bits, REELS)[1][words]


def reel_one_stop_short(random, count):
    return REELS, columns(random, count, Columns([range(40), range(44), range(38)]))[1]


def jokers_kept_back(random, count, source=JOKER_SHOE, chance=0.2):
    """A row that holds a joker is now and then dealt again."""
    rows, again = (decks(random, count, source)[1] for _ in range(2))
    is_dealt_again = (rows == JOKER).any(axis=1) & (random.random(count) < chance)
    return source, np.where(is_dealt_again[:, None], again, rows)


def jokers_stuck_together(random, count, chance=0.05):
    _, rows = decks(random, count, TWO_JOKERS)
    for row in np.flatnonzero(random.random(count) < chance):
        others = rows[row][rows[row] != JOKER]
        rows[row] = np.insert(others, random.integers(len(others) + 1), [JOKER, JOKER])
    return TWO_JOKERS, rows


FAULTS = {
    "Fractions raised to the power 1.03": fractions_leaning_low,
    "Fractions of 15 bits": partial(fractions_of_bits, bits=15),
    "Fractions of 20 bits": partial(fractions_of_bits, bits=20),
    "Fractions from RANDU": fractions_from_randu,
    "Fractions clamped to 1, 1 in 1,000": fractions_clamped_to_one,
    "Wheel: top prize 20% too rare": partial(
        weighted, source=WHEEL, weights=[24, 15, 7, 4, 2, 1, 0.8]
    ),
    "Wheel: a repeat is spun again, 1 in 10": wheel_that_spins_again,
    "Wheel: no top prize straight after another": wheel_that_holds_back,
    "Weight 0 drawn, 1 in 10,000": partial(
        weighted, source=RARE, weights=[900_000, 100, 90_000, 9_999, 1]
    ),
    "A 1-in-a-million jackpot never drawn": partial(
        weighted, source=RARE, weights=[900_000, 0, 90_000, 9_999, 0]
    ),
    "Reel 2 never shows its last stop": reel_one_stop_short,
    "Reel 3 follows reel 1, 1 in 20": reel_that_follows,
    "Reel 3 follows the previous reel 1, 1 in 20": partial(reel_that_follows, later=1),
    "Three reels with an even sum": reels_with_an_even_sum,
    "Three reels from one 16-bit seed": reels_from_one_word,
    "A hand with a joker is dealt again, 1 in 5": jokers_kept_back,
    "Two jokers stick together, 1 in 20": jokers_stuck_together,
    "Two jokers, Sattolo's shuffle": partial(decks, source=TWO_JOKERS, shuffle=shufflers.sattolo),
    "Spanish shoe, 10-bit modulo": partial(
        decks, source=SPANISH, shuffle=partial(shufflers.modulo, bits=10)
    ),
    "Short deck, swap with any card": partial(
        decks, source=SHORT_DECK, shuffle=shufflers.swap_with_any
    ),
}
