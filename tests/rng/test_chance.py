from engine.cards import JOKER
from engine.games.chance import card_draw
from rng.chance import StreamChance


def test_numbers_and_the_one_shoe_take_turns_on_one_stream():
    chance = StreamChance(iter([7, 2, 9, 1]))
    first = chance.below(5), chance.shoe([10, 11, 12]).draw()
    assert (*first, chance.below(5), chance.shoe([10, 11, 12]).draw()) == (2, 12, 4, 10)


def test_an_infinite_deck_can_give_one_card_twice():
    cards = card_draw(None).source(StreamChance(iter([51, 51 + 52])))
    assert (cards.draw(), cards.draw()) == (51, 51)


def test_both_jokers_come_last_in_the_unshuffled_deck():
    assert list(card_draw(1, jokers=2).items) == [*range(52), JOKER, JOKER]
