"""Games with chosen rules, and rounds of them played on stacked cards."""

from dataclasses import dataclass

from engine.catalog.files import load_game, read_game, with_changes
from engine.games.events import Settled
from engine.games.families import read_rules
from tests.support.cards import StackedCards


def game_with(game_id, **changes):
    """A shipped game with some rules or pays changed."""
    return with_changes(load_game(game_id), changes)


def with_side_bets(game=None, **tables):
    """A blackjack game with these tables of pays as its side bets."""
    changes = {f"side_bets.{name}": pays for name, pays in tables.items()}
    return with_changes(game or load_game("blackjack-classic"), changes)


def poker_game(pays, **rules):
    """A video poker game with a paytable of its own."""
    wild = {} if rules.keys() & {"wild_ranks", "jokers"} else {"wild": "none"}
    rules = {**wild, "min_hold": 0, "max_hold": 5, **rules}
    heading = {"id": "poker", "name": "Poker", "family": "video-poker"}
    return read_game({**heading, "rules": rules, "pays": pays})


@dataclass
class Played:
    states: list  # after the deal, and after each action

    @property
    def last(self):
        return self.states[-1]

    @property
    def offered(self):
        return set(self.last.turn.actions)

    @property
    def asked(self):
        """The place whose turn it was, at each decision."""
        return [state.turn.place for state in self.states if state.turn]

    @property
    def shown(self):
        return [event for state in self.states for event in (*state.events, *state.showdown)]

    @property
    def settled(self):
        assert self.last.turn is None, f"the round still waits for {self.last.turn}"
        return [event for event in self.last.showdown if isinstance(event, Settled)]

    @property
    def outcomes(self):
        return [result.outcome for result in self.settled]

    @property
    def money(self):
        """What each place staked and was paid."""
        return {result.on: (result.staked, result.paid) for result in self.settled}

    def cards_at(self, place):
        return next(" ".join(hand.cards) for hand in self.last.view() if hand.place == place)


def play_stacked(game, bet, stack, actions=""):
    """Deal, then take the actions. The game must draw every stacked card and no more."""
    source = StackedCards(stack)
    states = [game.deal(game.read_bet(bet), source)]
    for action in actions.split():
        states.append(states[-1].act(action, source))
    assert not source.left, f"{len(source.left)} stacked cards were never drawn"
    return Played(states)


def rules_in(family, reference):
    """The rules of an entry in a file of reference values, which holds its figures too."""
    sections = {key: reference[key] for key in ("rules", "pays") if key in reference}
    return read_rules(family, sections)[1]
