"""Deals every sequence of cards from a small shoe or infinite deck through the real engine."""

from collections import Counter
from fractions import Fraction

from audit.rtp.appraisal import Played
from engine.cards import CARD_NAMES, JOKER, RANK_LETTERS


class _OutOfChosenCardsError(Exception):
    pass


class _ChosenCards:
    def __init__(self, cards):
        self._cards = iter(cards)

    def shoe(self, _items):
        return self

    def below(self, _n):
        return self.draw()

    def draw(self):
        card = next(self._cards, None)
        if card is None:
            raise _OutOfChosenCardsError
        return card


def shoe_of(**counts):
    """Counts by rank, from keys such as A=2 or _8=4."""
    return [counts.get(letter, counts.get(f"_{letter}", 0)) for letter in RANK_LETTERS]


def copies_of(**counts):
    """Counts by card, from keys such as Qh=2 or _9h=1."""
    return [counts.get(name, counts.get(f"_{name}", 0)) for name in CARD_NAMES[:JOKER]]


def by_rank(copies):
    return [sum(copies[card : card + 4]) for card in range(0, JOKER, 4)]


def taken_by_a_card(game):
    return 0 if game.rules.decks == "infinite" else 1


def every_round(game, seats, choose, shoe):
    """For each seat, the exact chance of each (net win, total stake), in original bets."""
    unit = game.bet_unit()
    bet = game.rules.read_bet({"seats": [unit] * seats})
    left, total = list(shoe), sum(shoe)
    tally, taken = Counter(), taken_by_a_card(game)

    def explore(state, chosen, ways, sequences, gone):
        action = choose(state.turn) if state else None
        try:
            cards = _ChosenCards(chosen)
            after = state.act(action, cards) if state else game.deal(bet, cards)
        except _OutOfChosenCardsError:
            assert gone < total, "the shoe is too small for this round"
            for rank, count in enumerate(left):
                if count:
                    left[rank] -= taken
                    explore(
                        state,
                        (*chosen, 4 * rank),
                        ways * count,
                        sequences * (total - gone),
                        gone + taken,
                    )
                    left[rank] += taken
            return
        if after.turn:
            explore(after, (), ways, sequences, gone)
        else:
            tally[after.settlements, sequences] += ways

    explore(None, (), 1, 1, 0)
    by_seat = [Counter() for _ in range(seats)]
    for (settled, sequences), ways in tally.items():
        for own, chances in zip(settled, by_seat, strict=True):
            staked, paid = sum(each.staked for each in own), sum(each.paid for each in own)
            chances[Fraction(paid - staked, unit), Fraction(staked, unit)] += Fraction(
                ways, sequences
            )
    return by_seat


def every_play(game, bet, choose, shoe):
    """Each way in which the round can go, with its chance. `shoe` counts ranks, or cards."""
    left, taken, cards_a_kind = list(shoe), taken_by_a_card(game), JOKER // len(shoe)

    def explore(state, decisions, chosen, chance):
        action = choose(state.turn) if state else None
        try:
            cards = _ChosenCards(chosen)
            after = state.act(action, cards) if state else game.deal(bet, cards)
        except _OutOfChosenCardsError:
            remaining = sum(left)
            assert remaining, "the shoe is too small for this round"
            for kind, count in enumerate(left):
                if count:
                    left[kind] -= taken
                    share = chance * Fraction(count, remaining)
                    yield from explore(state, decisions, (*chosen, kind * cards_a_kind), share)
                    left[kind] += taken
            return
        decisions = [*decisions, (state.turn, action)] if state else []
        if after.turn:
            yield from explore(after, decisions, (), chance)
        else:
            yield Played(bet, decisions, after), chance

    return explore(None, [], (), Fraction(1))
