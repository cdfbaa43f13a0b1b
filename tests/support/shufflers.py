"""Fair and faulty generators, each making all its rows at once from a NumPy generator.

The benchmarks of false alarms and of power use them too.
"""

import numpy as np

from audit.stats.battery import Battery
from audit.stats.shape import Shape
from engine.cards import CARD_NAMES
from tests.support.cards import CARDS_BY_NAME

DECK = Shape(symbols=52, copies=1, length=52, is_cards=True)
SHOE = Shape(symbols=52, copies=5, length=260, is_cards=True)
LOTTERY = Shape(symbols=39, copies=1, length=5, is_sorted=True)
ROULETTE = Shape(symbols=37, copies=None, length=1)
WORDS = Shape(symbols=2**32, copies=None, length=1)
ROYAL_FLUSH = ("As", "Ks", "Qs", "Js", "Ts")


def battery_for(shape):
    return Battery.for_shape("data", shape, CARD_NAMES if shape.is_cards else range(shape.symbols))


def fair(random, shape, count):
    if shape.copies is None or shape.length == 1:
        rows = random.integers(shape.symbols, size=(count, shape.length))
    elif shape.length**2 < shape.pool:
        rows = _draw_until_distinct(random, shape, count) % shape.symbols
    else:
        rows = random.permuted(_unshuffled(shape, count), axis=1)[:, : shape.length]
    return np.sort(rows, axis=1) if shape.is_sorted else rows


def sattolo(random, shape, count):
    last = shape.pool - 1
    return _swap(shape, count, lambda top: random.integers(min(top + 1, last), last + 1, count))


def swap_with_any(random, shape, count):
    return _swap(shape, count, lambda top: random.integers(shape.pool, size=count))


def modulo(random, shape, count, bits=8):
    return _from_words(shape, random.integers(2**bits, size=(count, shape.length)))


def never_the_last(random, shape, count):
    """Fisher-Yates with its upper bound one short."""
    last = shape.pool - 1
    return _swap(shape, count, lambda top: random.integers(top, max(last, top + 1), count))


def stops_early(random, shape, count):
    """Fisher-Yates without its last swap."""
    end = shape.pool - 2
    return _swap(
        shape, count, lambda top: random.integers(top, shape.pool, count) if top < end else top
    )


def random_comparator(random, shape, count):
    """A binary insertion sort, as libraries use on short lists, that tosses a coin to compare."""
    places = np.zeros((count, shape.pool), np.int16)
    for card in range(1, shape.pool):
        low, high = np.zeros(count, np.int16), np.full(count, card, np.int16)
        while (is_open := low < high).any():
            middle, is_less = (low + high) // 2, random.integers(2, size=count, dtype=bool)
            high = np.where(is_open & is_less, middle, high)
            low = np.where(is_open & ~is_less, middle + 1, low)
        places[:, :card] += places[:, :card] >= low[:, None]
        places[:, card] = low
    return np.argsort(places, axis=1) % shape.symbols


def only_cut(random, shape, count):
    order = fair(random, shape, 1)[0]
    return order[
        (np.arange(shape.pool) + random.integers(shape.pool, size=(count, 1))) % shape.pool
    ]


def riffled(random, shape, count, times=7):
    """Gilbert-Shannon-Reeds riffles, from an order that the tests cannot know."""
    return fair(random, shape, 1)[0][riffles(random, shape, count, times)]


def riffled_from_the_last(random, shape, count, times=7):
    rows = riffles(random, shape, count, times)
    for index in range(1, count):
        rows[index] = rows[index - 1][rows[index]]
    return rows % shape.symbols


def short_seed(random, shape, count, bits=24):
    """A perfect shuffle for each seed."""
    return _one_row_a_seed(random, shape, random.integers(2**bits, size=count))


def seeded_by_the_second(random, shape, count):
    """A perfect shuffle for each second, and a deal every minute on average."""
    return _one_row_a_seed(random, shape, random.exponential(60, count).cumsum().astype(int))


def seeded_by_the_millisecond(random, shape, count):
    """The C standard's sample `rand`, seeded afresh for a deal every second or so."""
    states, words = random.integers(900, 1100, count).cumsum(), []
    for _ in range(shape.length):
        states = (1103515245 * states + 12345) % 2**31
        words.append(states >> 16)
    return _from_words(shape, np.column_stack(words))


def congruential(random, count, multiplier, increment, modulus):
    """Successive states of a linear congruential generator whose modulus is at most 2^32."""
    states = np.array([random.integers(modulus - 1) | 1], np.uint64)
    while len(states) < count:
        states = np.append(states, (states * multiplier + increment) % modulus)
        multiplier, increment = multiplier**2 % modulus, (multiplier + 1) * increment % modulus
    return states[:count].astype(np.int64)


def lcg_remainders(random, shape, count):
    states = congruential(random, count * shape.length, 1664525, 1013904223, 2**32)
    return _from_words(shape, states.reshape(count, -1))


def lcg_scaled(random, shape, count, multiplier=65539, modulus=2**31):
    """RANDU, unless told otherwise."""
    states = congruential(random, count * shape.length, multiplier, 0, modulus).reshape(count, -1)
    return _swap(shape, count, lambda top: top + states[:, top] * (shape.pool - top) // modulus)


def kept_from_the_top(random, shape, count):
    rows = fair(random, shape, count)
    on_top = np.flatnonzero(rows[:, 0] == CARDS_BY_NAME["As"])
    rows[on_top] = move(rows[on_top], "As", random.integers(1, shape.length, len(on_top)))
    return rows


def planted_royal(random, shape, count, one_in=10_000):
    rows = fair(random, shape, count)
    for index in np.flatnonzero(random.random(count) < 1 / one_in):
        for place, card in enumerate(random.permutation(ROYAL_FLUSH)):
            move(rows[index : index + 1], card, place)
    return rows


def top_card_stays(random, shape, count, chance=0.005):
    rows = fair(random, shape, count)
    for index in np.flatnonzero(random.random(count - 1) < chance):
        move(rows[index + 1 : index + 2], CARD_NAMES[rows[index, 0]], 0)
    return rows


def biased_for_a_while(random, shape, count, start, length, fault=modulo):
    rows = fair(random, shape, count)
    rows[start : start + length] = fault(random, shape, length)
    return rows


def move(rows, card, places):
    """Swap the card into the given place of each row."""
    every, was = np.arange(len(rows)), (rows == CARDS_BY_NAME[card]).argmax(axis=1)
    rows[every, was], rows[every, places] = rows[every, places], rows[every, was]
    return rows


def _unshuffled(shape, count):
    return np.tile(np.arange(shape.symbols, dtype=np.int32), (count, shape.copies))


def _draw_until_distinct(random, shape, count):
    cards, again = np.empty((count, shape.length), np.int64), np.arange(count)
    while len(again):
        cards[again] = random.integers(shape.pool, size=(len(again), shape.length))
        again = again[(np.diff(np.sort(cards[again], axis=1), axis=1) == 0).any(axis=1)]
    return cards


def _swap(shape, count, choose):
    rows, every = _unshuffled(shape, count), np.arange(count)
    for top in range(shape.length):
        chosen = choose(top)
        rows[every, top], rows[every, chosen] = rows[every, chosen], rows[every, top]
    return rows[:, : shape.length]


def _from_words(shape, words):
    return _swap(shape, len(words), lambda top: top + words[:, top] % (shape.pool - top))


def riffles(random, shape, count, times):
    """Undoing riffles sorts the cards by one random bit for each."""
    bits = random.integers(2**times, size=(count, shape.pool), dtype=np.uint16)
    return np.argsort(np.argsort(bits, axis=1, kind="stable"), axis=1)


def _one_row_a_seed(random, shape, seeds):
    distinct, row_of = np.unique(seeds, return_inverse=True)
    return fair(random, shape, len(distinct))[row_of]
