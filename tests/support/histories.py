"""Histories written from our own engine's rounds, in the ways that other engines write theirs.

Nothing here comes from `audit.history`.
"""

import csv
import json
from random import Random

from engine.cards import CARD_NAMES
from engine.catalog.files import load_game, with_changes


class RandomChance:
    """A round's chance from a seeded generator, which is far quicker than the real one."""

    def __init__(self, random, cards=None):
        self._random, self._cards = random, cards

    def below(self, n):
        return self._random.randrange(n)

    def shoe(self, items):
        self._cards = list(items) if self._cards is None else self._cards
        return self

    def draw(self):
        return self._cards.pop(self.below(len(self._cards)))

    def fork(self):
        return RandomChance(self._random, list(self._cards))


class Dealt:
    """A finished round: its bet, its decisions, its last state and the cards left."""

    def __init__(self, number, game, bet, random, choose):
        self.id, self.bet, self.decisions = f"R{number}", game.rules.read_bet(bet), []
        self.chance = RandomChance(random)
        state = game.deal(self.bet, self.chance)
        while state.turn:
            self.decisions.append((state.turn, choose(state.turn, random)))
            state = state.act(self.decisions[-1][1], self.chance)
        self.final = state

    @property
    def actions(self):
        return [action for _turn, action in self.decisions]


def any_action(turn, random):
    """Splits nearly always, and does everything else that is legal now and then."""
    if "split" in turn.actions and random.random() < 0.9:
        return "split"
    return random.choice(turn.actions)


def game_of(name, **changes):
    return with_changes(load_game(name), changes) if changes else load_game(name)


def deal_rounds(game, count, bet, seed=1, choose=any_action):
    """Yields rounds. `bet` gives a bet's document from a generator."""
    random = Random(seed)
    return (Dealt(number, game, bet(random), random, choose) for number in range(count))


def spelt(cards, between=" "):
    return between.join(CARD_NAMES[card] for card in cards)


def euros(cents):
    return f"{'-' * (cents < 0)}{abs(cents) // 100}.{abs(cents) % 100:02}"


def poker_row(dealt):
    turn, _action = dealt.decisions[0]
    return {
        "round_id": dealt.id,
        "dealt": spelt(turn.cards),
        "held": spelt(turn.cards[at] for at in held_places(dealt)),
        "final": " | ".join(map(spelt, dealt.final.hands)),
        "stake": euros(dealt.final.staked),
        "win": euros(dealt.final.paid),
    }


def held_places(dealt):
    return [at for at in range(5) if str(at + 1) in dealt.actions[0]]


def blackjack_row(dealt):
    return {
        "round_id": dealt.id,
        "player_cards": " | ".join(spelt(hand.cards) for hand in dealt.final.hands),
        "dealer_cards": spelt(dealt.final.dealer),
        "actions": " ".join(dealt.actions),
        "stake": euros(dealt.final.staked),
        "win": euros(dealt.final.paid),
    }


def write_csv(path, rows, delimiter=","):
    """Rounds start on line 2."""
    rows = iter(rows)
    first = next(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(first), delimiter=delimiter, lineterminator="\n")
        writer.writeheader()
        writer.writerow(first)
        writer.writerows(rows)
    return path


def write_json_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    return path


def assert_all_right(result, rounds):
    assert [(each.line, each.detail) for each in result.findings] == []
    assert (result.tally.right, result.unread_money) == (rounds, [])


def changed(row, without=(), **cells):
    return {key: cell for key, cell in row.items() if key not in without} | cells
