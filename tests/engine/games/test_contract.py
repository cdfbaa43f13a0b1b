"""What every family promises, on random rules, bets, cards and choices."""

import json
from copy import deepcopy
from dataclasses import dataclass
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import canonical
from engine.cards import CARD_NAMES
from engine.catalog.game import Game, game_from_document
from engine.errors import IllegalActionError
from engine.games.events import Dealt, Drew, Revealed, Settled, Staked
from engine.games.families import newest_families
from rng.chance import StreamChance
from tests.support.cards import StackedCards, cards, unshuffled_cards
from tests.support.fixed_odds import FIXED_ODDS
from tests.support.games import Played
from tests.support.random_rules import (
    bets,
    blackjack_games,
    fixed_odds_games,
    poker_games,
    slot_games,
)

pytestmark = pytest.mark.slow

GAMES = {"blackjack": blackjack_games(), "slot": slot_games(), "video-poker": poker_games()}
GAMES |= {family: fixed_odds_games(family) for family in FIXED_ODDS}
ACTIONS = (
    *("hit", "stand", "double", "split", "surrender", "insure", "decline", "even-money", "HIT", ""),
    *("hold:none", "hold:1", "hold:135", "hold:12345", "hold:", "hold:6", "hold:11", "hold:21"),
)
# Short packs make blackjacks, resplits, long hands and the top poker hands common.
PACKS = (None, cards("Ac Kc Ad Td 8c 8d"), cards("Ac 2c 2d 3c"), cards("Ah Kh Qh Jh Th 2h"))
ROUNDS_A_TABLE = 8

every_family = pytest.mark.parametrize("family", newest_families())
quick = settings(max_examples=50)


@dataclass
class Case:
    game: Game
    bet: object
    stack: list
    states: list
    actions: list

    def replay(self, stack, steps):
        source = StackedCards(stack)
        state = self.game.deal(self.bet, source)
        for action in self.actions[:steps]:
            state = state.act(action, source)
        return state


def random_stack(game, bet, random):
    draw = game.rules.draws[0]
    if draw.is_cards:
        return random.choices(random.choice(PACKS) or unshuffled_cards(game), k=300)
    # Only the game knows the range of each number, so it is asked to draw them.
    return [each - draw.first for each in game.deal(bet, chance_of(random)).drawn]


def chance_of(random):
    return StreamChance(iter(lambda: random.getrandbits(16), None))


def random_rounds(family, data):
    game = data.draw(GAMES[family])
    bet = game.read_bet(data.draw(bets(game)))
    random = Random(data.draw(st.integers(0, 2**32)))
    for _ in range(ROUNDS_A_TABLE):
        stack = random_stack(game, bet, random)
        source = StackedCards(stack)
        states, actions = [game.deal(bet, source)], []
        while turn := states[-1].turn:
            is_keen = "split" in turn.actions and random.random() < 0.7
            actions.append("split" if is_keen else random.choice(turn.actions))
            states.append(states[-1].act(actions[-1], source))
        first = game.rules.draws[0].first
        assert [each - first for each in states[-1].drawn] + source.left == stack
        yield Case(game, bet, stack, states, actions)


def of_type(kind, events):
    return [event for event in events if isinstance(event, kind)]


def what_the_player_sees(state):
    return (
        *(state.turn, state.view(), state.boards()),
        *(state.events, state.showdown, state.staked, state.paid),
    )


@every_family
@quick
@given(data=st.data())
def test_money_is_conserved_and_max_payout_bounds_it(family, data):
    for case in random_rounds(family, data):
        staked = 0
        for state in case.states:
            staked += sum(stake.amount for stake in of_type(Staked, state.events))
            assert state.staked == staked
            assert sum(hand.stake for hand in state.view()) == staked or not state.turn
            assert state.turn is None or (state.paid, state.showdown) == (0, ())
        last = case.states[-1]
        settled = of_type(Settled, last.showdown)
        assert case.states[0].staked == case.bet.total
        assert len(last.settlements) == len(case.bet.stakes)
        assert sorted(sum(last.settlements, ()), key=repr) == sorted(settled, key=repr)
        assert len({result.on for result in settled}) == len(settled)
        assert sum(result.staked for result in settled) == staked
        assert all(type(result.paid) is int and result.paid >= 0 for result in settled)
        assert sum(result.paid for result in settled) == last.paid
        assert last.paid <= case.game.rules.max_payout(case.bet)


@every_family
@quick
@given(data=st.data())
def test_all_that_is_drawn_is_shown_once_by_the_end(family, data):
    for case in random_rounds(family, data):
        events, drawn = Played(case.states).shown, case.states[-1].drawn
        if case.game.rules.draws[0].is_cards:
            shown = [name for it in of_type(Dealt | Revealed, events) for name in it.cards.split()]
            assert sorted(shown) == sorted(CARD_NAMES[card] for card in drawn)
        else:
            shown = [int(text) for it in of_type(Drew, events) for text in it.numbers.split()]
            assert tuple(shown) == drawn


@every_family
@quick
@given(data=st.data())
def test_a_round_starts_with_the_draws_that_its_rules_declare(family, data):
    game, seed = data.draw(GAMES[family]), data.draw(st.integers(0, 2**32))
    dealt = game.deal(game.read_bet(data.draw(bets(game))), chance_of(Random(seed)))
    chance, declared = chance_of(Random(seed)), []
    for draw in game.rules.draws:
        source = draw.source(chance)
        declared += [draw.first + source.draw() for _ in range(draw.each_round or 3)]
    shorter = min(len(declared), len(dealt.drawn))
    assert list(dealt.drawn[:shorter]) == declared[:shorter]
    assert game.family.has_decisions or dealt.turn is None


@every_family
@quick
@given(data=st.data())
def test_a_boards_wins_lie_on_its_tiles(family, data):
    for case in random_rounds(family, data):
        last = case.states[-1]
        assert last.view() or last.boards()
        for board in last.boards():
            assert all(column < len(board.rows[row]) for row, column in board.marked)
        assert sum(win.paid for board in last.boards() for win in board.wins) <= last.paid


@every_family
@quick
@given(data=st.data())
def test_the_cards_still_to_come_change_nothing_that_the_player_sees(family, data):
    for case in random_rounds(family, data):
        for steps, state in enumerate(case.states):
            # With nothing left in the stack, even a look at a later card would fail.
            other = case.replay(case.stack[: len(state.drawn)], steps)
            assert what_the_player_sees(other) == what_the_player_sees(state)


def possible_hole_cards(peek, turn):
    """A hole card of each sort, but for one that a peek has by now ruled out."""
    up_rank = CARD_NAMES[turn.dealer_card][0]
    if up_rank == "A" and "ace" in peek and "insure" not in turn.actions:
        return cards("2d 9d Ad")
    if up_rank in "TJQK" and "ten" in peek:
        return cards("2d 9d Kd")
    return cards("2d 9d Kd Ad")


@quick
@given(data=st.data())
def test_the_hole_card_changes_nothing_that_the_player_sees(data):
    for case in random_rounds("blackjack", data):
        if case.game.rules.peek == "none":
            continue
        hole = 2 * len(case.bet.taken_seats) + 1
        for steps, state in enumerate(case.states[:-1]):
            for stand_in in possible_hole_cards(case.game.rules.peek, state.turn):
                stack = [*case.stack[:hole], stand_in, *case.stack[hole + 1 :]]
                other = case.replay(stack, steps)
                assert what_the_player_sees(other) == what_the_player_sees(state)


@every_family
@quick
@given(data=st.data())
def test_an_illegal_action_is_refused_and_changes_nothing(family, data):
    for case in random_rounds(family, data):
        for state in case.states:
            before, source = deepcopy(what_the_player_sees(state)), StackedCards("2 3 4 5 6")
            for action in ACTIONS:
                if state.turn is None or action not in state.turn.actions:
                    with pytest.raises(IllegalActionError):
                        state.act(action, source)
            assert (len(source.left), source.forks) == (5, 0)
            assert what_the_player_sees(state) == before


@every_family
@quick
@given(data=st.data())
def test_standing_pat_ends_a_round_from_any_point_and_risks_no_more(family, data):
    most_decisions = 3 + 3 * 4  # insurance at three seats, then four hands at each
    for case in random_rounds(family, data):
        for start in case.states:
            state, source = start, StackedCards(case.stack[len(start.drawn) :])
            for _ in range(most_decisions):
                if state.turn:
                    state = state.act(state.stand_pat(), source)
            assert (state.turn, state.staked) == (None, start.staked)


@every_family
@quick
@given(data=st.data())
def test_a_game_is_rebuilt_from_its_rules_document(family, data):
    game = data.draw(GAMES[family])
    rebuilt = game_from_document(json.loads(canonical.encode(game.document)))
    assert (rebuilt.rules, rebuilt.table, rebuilt.digest) == (game.rules, game.table, game.digest)
