"""Proofs by exhaustion: no statistics here."""

from collections import Counter
from itertools import permutations, product
from math import factorial

import pytest

from rng.draws import WORD_VALUES, below
from rng.errors import GeneratorError
from rng.shoe import Shoe, unshuffled


def results_of_every_word(draw, n):
    """Offer each 16-bit word once, and count what comes out."""
    words, results = iter(range(WORD_VALUES)), []
    with pytest.raises(GeneratorError, match="run out"):  # noqa: PT012
        while True:
            results.append(draw(n, words))
    return Counter(results)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(1, 417, 52))
def test_below_gives_every_result_for_equally_many_words(first):
    for n in range(first, first + 52):
        assert results_of_every_word(below, n) == dict.fromkeys(range(n), WORD_VALUES // n)


def test_the_exhaustion_would_catch_a_plain_modulo():
    def modulo(n, words):
        return below(WORD_VALUES, words) % n

    assert len(set(results_of_every_word(modulo, 52).values())) == 2


def test_a_rejected_word_is_replaced_by_the_next():
    assert below(52, iter([65520, 65535, 65519])) == 65519 % 52


def test_a_draw_from_one_uses_a_word():
    words = iter([7, 8])
    assert (below(1, words), next(words)) == (0, 8)


@pytest.mark.parametrize(
    ("n", "words", "drawn"),
    [
        (2**16, [5], 5),
        (2**16 + 1, [1, 0], 2**16),
        (2**16 + 1, [65535, 65535, 0, 9], 9),  # the one pair that is rejected
        (2**32, [0x1234, 0x5678], 0x12345678),
        (2**32 + 1, [0, 1, 2], 2**16 + 2),
        (3 * 2**62, [0xC000, 0, 0, 0, 0xBFFF, 0xFFFF, 0xFFFF, 0xFFFF], 3 * 2**62 - 1),
    ],
)
def test_a_wide_range_joins_the_fewest_words_and_rejects_them_together(n, words, drawn):
    stream = iter([*words, 77])
    assert (below(n, stream), next(stream)) == (drawn, 77)


def test_half_a_joined_word_is_not_used():
    with pytest.raises(GeneratorError, match="run out"):
        below(2**20, iter([3]))


@pytest.mark.parametrize("n", [0, -1])
def test_below_refuses_an_impossible_range(n):
    with pytest.raises(ValueError, match="at least 1"):
        below(n, iter([0]))


def every_shuffle(cards):
    """Each sequence of draws is equally likely, as proved above; try them all."""
    choices = product(*(range(left) for left in range(len(cards), 0, -1)))
    return Counter(tuple(Shoe(cards, iter(words)).deal(len(cards))) for words in choices)


@pytest.mark.parametrize("size", range(1, 9))
def test_every_order_of_a_small_deck_comes_exactly_once(size):
    assert every_shuffle(range(size)) == dict.fromkeys(permutations(range(size)), 1)


def test_every_order_of_a_shoe_with_twin_cards_is_equally_likely():
    orders = every_shuffle([0, 1, 2] * 2)
    assert len(orders) == factorial(6) // 8
    assert set(orders.values()) == {8}


def test_forks_draw_independently_from_the_cards_left():
    pairs = Counter()
    for words in product([2], range(3), range(3)):
        shoe = Shoe(range(4), iter(words))
        assert shoe.draw() == 2
        pairs[shoe.fork().draw(), shoe.fork().draw()] += 1
    assert pairs == dict.fromkeys(product([0, 1, 3], repeat=2), 1)


def test_an_empty_shoe_is_an_error():
    with pytest.raises(GeneratorError, match="run out of cards"):
        Shoe([0], iter([0, 0])).deal(2)


def test_the_joker_is_placed_last():
    assert list(unshuffled(1, jokers=1)) == list(range(53))
