"""The real engine, dealt chosen cards or numbers in place of random ones."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Self

from audit.rtp.appraisal import Played
from engine.cards import Card
from engine.catalog.game import Game
from engine.games.contract import Bet, Round, Turn


class OutOfCardsError(Exception):
    """The engine drew more than was stacked for it."""


class Stacked:
    """A `Chance`, and its shoe, that give these cards or numbers in order."""

    def __init__(self, values: Iterable[int]) -> None:
        self._values = iter(values)

    def draw(self) -> int:
        for value in self._values:
            return value
        raise OutOfCardsError

    def below(self, n: int) -> int:
        return self.draw()

    def shoe(self, items: Sequence[int]) -> Self:
        return self

    def fork(self) -> Self:
        return self


def every_play(
    game: Game,
    bet: Bet,
    choose: Callable[[Turn], str],
    shoe: Mapping[Card, int],
    first: tuple[Card, ...] = (),
) -> Iterator[tuple[Played, Fraction]]:
    """Yield each way in which a round can go, with its chance.

    The round is dealt the `first` cards, and then draws from a shoe with so many copies of each
    card. They go back as they are drawn if the game has an infinite deck.
    """
    left, taken = dict(shoe), 1 if game.rules.draws[0].copies else 0

    def explore(
        state: Round | None,
        decisions: list[tuple[Turn, str]],
        cards: tuple[Card, ...],
        ways: int,
        out_of: int,
    ) -> Iterator[tuple[Played, Fraction]]:
        """Take the next step with these cards, or if they are too few, with each one more."""
        try:
            chance = Stacked(cards)
            after = state.act(decisions[-1][1], chance) if state else game.deal(bet, chance)
        except OutOfCardsError:
            if not (remaining := sum(left.values())):
                raise
            for card, count in left.items():
                if count:
                    left[card] -= taken
                    more = (*cards, card)
                    yield from explore(state, decisions, more, ways * count, out_of * remaining)
                    left[card] += taken
            return
        if turn := after.turn:
            yield from explore(after, [*decisions, (turn, choose(turn))], (), ways, out_of)
        else:
            yield Played(bet, decisions, after), Fraction(ways, out_of)

    return explore(None, [], first, 1, 1)
