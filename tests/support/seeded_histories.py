"""Histories of every family, dealt by our engine from a seeded source that may be crooked."""

from functools import cache

from audit.history.examine import examine_history
from audit.history.request import HistoryRequest
from audit.workers import Workers
from engine.cards import names_of, rank_of
from engine.catalog.files import load_game
from engine.games.roulette.layout import pocket_name
from engine.games.video_poker.rules import HOLD_ACTIONS
from tests.support.fixed_odds import bet_of
from tests.support.histories import euros, write_csv, write_json_lines
from tests.support.poor_players import always

game_named = cache(load_game)
_BLACKJACK_PLAYER = always()


class Luck:
    """One round's `Chance` and shoe. `dislikes(drawn, next)` asks for one more try at a draw."""

    def __init__(self, random, dislikes=None, cards=None, drawn=None):
        self._random, self._dislikes, self._cards = random, dislikes, cards
        self._drawn = drawn or []

    def below(self, n):
        return self._choose(range(n))

    def shoe(self, items):
        self._cards = self._cards or list(items)
        return self

    def draw(self):
        card = self._choose(self._cards)
        self._cards.remove(card)
        return card

    def fork(self):
        return Luck(self._random, self._dislikes, self._cards[:], self._drawn[:])

    def _choose(self, values):
        size = values.stop if type(values) is range else len(values)  # len() overflows
        value = values[self._random.randrange(size)]
        if self._dislikes and self._dislikes(self._drawn, value):
            value = values[self._random.randrange(size)]
        self._drawn.append(value)
        return value


def dealt(game, bet, random, dislikes=None, choose=None):
    """A finished round, and the actions taken in it."""
    luck, actions = Luck(random, dislikes), []
    state = game.deal(game.read_bet(bet), luck)
    while state.turn:
        actions.append(choose(state.turn))
        state = state.act(actions[-1], luck)
    return state, actions


def spaced(values):
    return " ".join(map(str, values))


def _money(state):
    return {"stake": euros(state.staked), "win": euros(state.paid)}


def _hold_pairs(turn):
    ranks = [rank_of(card) for card in turn.cards]
    return HOLD_ACTIONS[sum(1 << at for at, rank in enumerate(ranks) if ranks.count(rank) > 1)]


def poker_row(game, random, dislikes):
    state, (action,) = dealt(game, game.level_bet(20), random, dislikes, _hold_pairs)
    cards, hold = names_of(state.drawn[:5]), HOLD_ACTIONS.index(action)
    held = [card for at, card in enumerate(cards) if hold >> at & 1]
    final = names_of(state.hands[0])
    return {"dealt": spaced(cards), "held": spaced(held), "final": spaced(final), **_money(state)}


def blackjack_row(game, random, dislikes):
    state, actions = dealt(game, game.level_bet(1000), random, dislikes, _BLACKJACK_PLAYER)
    return {
        "player_cards": spaced(names_of(state.hands[0].cards)),
        "dealer_cards": spaced(names_of(state.dealer)),
        "actions": spaced(actions),
        **_money(state),
    }


def baccarat_row(game, random, dislikes):
    wager = random.choice(["player", "banker", "banker", "tie"])
    state, _ = dealt(game, bet_of((wager, "", 500)), random, dislikes)
    player, banker = (spaced(hand.cards) for hand in state.view())
    return {"player_cards": player, "banker_cards": banker, "bet_on": wager, **_money(state)}


def roulette_row(game, random, dislikes):
    wager, on = random.choice([("even_money", "red"), ("straight", "17"), ("split", "17 20")])
    state, _ = dealt(game, bet_of((wager, on, 100)), random, dislikes)
    return {"bet": on.replace(" ", "/"), "number": pocket_name(*state.drawn), **_money(state)}


def keno_row(game, random, dislikes):
    picks = spaced(random.sample(range(1, 81), random.choice([2, 4, 6])))
    state, _ = dealt(game, bet_of((f"pick_{len(picks.split())}", picks, 100)), random, dislikes)
    return {"picks": picks, "drawn": spaced(state.drawn), **_money(state)}


def wheel_row(game, random, dislikes):
    state, _ = dealt(game, game.level_bet(100), random, dislikes)
    return {"ticket": str(*state.drawn), **_money(state)}


def slot_row(game, random, dislikes):
    state, _ = dealt(game, {"credit": 10}, random, dislikes)
    return {"stops": spaced(state.drawn), **_money(state)}


_ROWS = {
    "video-poker": poker_row,
    "blackjack": blackjack_row,
    "baccarat": baccarat_row,
    "roulette": roulette_row,
    "keno": keno_row,
    "wheel": wheel_row,
    "slot": slot_row,
}


def rows_of(game, count, random, dislikes=None):
    """Rows in a plain layout, each paid by the rules. The first has the ID R2, like its line."""
    row = _ROWS[game.family.name]
    return ({"round_id": f"R{at + 2}", **row(game, random, dislikes)} for at in range(count))


def history(*arguments, **options):
    return list(rows_of(*arguments, **options))


def write(path, rows):
    """Save the rows as CSV, or as JSON Lines if the name says so."""
    return (write_json_lines if path.suffix == ".jsonl" else write_csv)(path, rows)


def examined(game, path, rows, **options):
    request = HistoryRequest.read(options)
    return examine_history(game, str(write(path, rows)), request, Workers(None, 1), lambda _: None)


def named(result):
    """The cause of each line that is named, with a question mark if it is only unchecked."""
    return {it.line: it.cause + "?" * (it.verdict != "fail") for it in result.findings}


def assert_passes(result):
    assert (result.verdict, result.findings, result.unread_money) == ("pass", [], [])


def renamed(rows, **headings):
    """The rows with other headings for some columns, and without those given as None."""
    return [
        {headings.get(key, key): cell for key, cell in row.items() if headings.get(key, key)}
        for row in rows
    ]
