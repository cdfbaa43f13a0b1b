"""Scaling and shuffling, shown to be unbiased by giving them every possible input."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, product, repeat
from math import factorial

from audit.simulate.seeds import round_seeds
from audit.workers import Workers
from engine.games.chance import Draw
from rng.draws import WORD_VALUES, below
from rng.errors import GeneratorError
from rng.seeds import SERVER_SEED_BYTES, round_shoe
from rng.shoe import DECK_SIZE, Shoe, unshuffled

SMALL_DECK = 7


def ranges_of(draws: Sequence[Draw]) -> list[int]:
    """Return every size of range that these draws can ask for. A shoe's shrinks as it is dealt."""
    return sorted({n for draw in draws for n in _ranges(draw)})


def biased_ranges(draws: Sequence[Draw], workers: Workers) -> list[int]:
    """Return the ranges on which scaled words fall unevenly, of those that one word can serve."""
    sizes = [n for n in ranges_of(draws) if n <= WORD_VALUES]
    is_even = partial(_is_even, in_shoe=any(draw.copies for draw in draws))
    return [n for n, even in zip(sizes, workers.map(is_even, sizes), strict=True) if not even]


def _ranges(draw: Draw) -> Sequence[int]:
    return range(1, draw.widest_range + 1) if draw.copies else [draw.values]


def small_deck_is_uniform() -> bool:
    """Whether each sequence of draws gives an order of its own."""
    draws = product(*map(range, range(SMALL_DECK, 0, -1)))
    try:
        orders = {tuple(Shoe(range(SMALL_DECK), iter(each)).deal(SMALL_DECK)) for each in draws}
    except GeneratorError:
        return False
    are_whole = all(sorted(order) == [*range(SMALL_DECK)] for order in orders)
    return are_whole and len(orders) == factorial(SMALL_DECK)


def idle_seed_bits() -> int:
    """How many bits of a server seed can be flipped without changing the shuffle."""
    seeds = round_seeds(b"", "seed bits", 0)

    def order(flipped: int) -> list[int]:
        seed = (int.from_bytes(seeds.server_seed) ^ flipped).to_bytes(SERVER_SEED_BYTES)
        return round_shoe(unshuffled(1), seed, seeds.round_id, seeds.client_seed).deal(DECK_SIZE)

    return [order(1 << bit) for bit in range(8 * SERVER_SEED_BYTES)].count(order(0))


def _is_even(n: int, in_shoe: bool) -> bool:
    words, drawn = iter(range(WORD_VALUES)), Counter[int]()
    with suppress(GeneratorError):
        drawn.update(islice(map(below, repeat(n), repeat(words)), WORD_VALUES + 1))
    is_even = dict(drawn) == dict.fromkeys(range(n), WORD_VALUES // n)
    return is_even and (not in_shoe or _shoe_draws_so(n))


def _shoe_draws_so(n: int) -> bool:
    """Whether the shoe scales as `below` does. The top words reach every place and rejection."""
    cards = bytes(place % 251 for place in range(n))
    streams = product(range(WORD_VALUES - 2 * n, WORD_VALUES), (0, 1))
    return all(Shoe(cards, iter(each)).draw() == cards[below(n, iter(each))] for each in streams)
