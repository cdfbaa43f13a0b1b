"""Cards in an order that a test chooses."""

from engine.cards import CARD_NAMES

CARDS_BY_NAME = {name: card for card, name in enumerate(CARD_NAMES)}


def cards(text):
    """Cards from their names, as in "As Td". A rank alone is a spade."""
    names = [name if len(name) == 2 else name + "s" for name in text.split()]
    return tuple(CARDS_BY_NAME[name] for name in names)


def unshuffled_cards(game):
    """The game's cards, in the order in which its shoe starts."""
    return game.rules.draws[0].items


class StackedCards:
    """A Chance that deals the given cards or numbers in order. A fork shares the stack."""

    def __init__(self, stack):
        self.left = list(cards(stack) if isinstance(stack, str) else stack)
        self.forks = 0

    def draw(self):
        assert self.left, "the game drew more cards than were stacked"
        return self.left.pop(0)

    def shoe(self, _items):
        return self

    def below(self, n):
        assert 0 <= self.left[0] < n, f"{self.left[0]} was stacked for a draw below {n}"
        return self.draw()

    def fork(self):
        self.forks += 1
        return self
