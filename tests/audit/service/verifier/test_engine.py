"""The page's engine and the dealer's, over the same rounds. Neither was written from the other.

Half of the rounds are dealt from seeds. The rest come from shoes of only a few kinds of card, where
resplits, Charlies and the rarest poker hands are common.
"""

import json
import random
from collections import Counter
from contextlib import suppress

import msgspec
import pytest

from engine.cards import CARD_NAMES
from engine.catalog.files import load_game, read_game, shipped_ids
from engine.catalog.game import game_from_document
from engine.errors import InputError
from engine.games.events import Settled, Split
from rng.seeds import round_chance
from tests.audit.service.verifier.comparing import DISAGREEMENTS, is_accepted
from tests.support.cards import unshuffled_cards
from tests.support.games import game_with, poker_game
from tests.support.random_rules import BLACKJACK_CHOICES

ROUNDS_OF_A_SHIPPED_GAME = 2_000
RANDOM_GAMES, ROUNDS_OF_A_RANDOM_GAME = 150, 40
RANKS = "23456789TJQKA"
POKER_LINES = (
    *("royal_flush", "wild_royal_flush", "five_of_a_kind", "straight_flush", "four_of_a_kind"),
    *("full_house", "flush", "straight", "three_of_a_kind", "two_pair", "four_deuces"),
    *("four_aces", "four_kings", "four_2_to_4", "four_5_to_k", "four_a_to_3", "four_10s"),
    *("four_aces_with_2_to_4", "four_2_to_4_with_a_to_4", "four_deuces_with_ace"),
    *("four_j_to_k_with_j_to_a", "four_aces_with_3", "tens_or_better", "kings_or_better"),
    *("2s_or_better", "five_wilds", "five_aces", "five_3_to_5", "five_6_to_k", "four_sevens"),
)
SIDE_BETS = load_game("blackjack-side-bets").document["side_bets"]
WILD_CARDS = (
    *({"wild": word} for word in ("none", "deuces", "joker")),
    *({"wild_ranks": [*ranks], "jokers": 2} for ranks in ("", "2")),
    *({"wild_ranks": [*ranks], "jokers": 1} for ranks in ("2", "7")),
    *({"wild_ranks": [*ranks], "jokers": 0} for ranks in ("2", "27", "A")),
)


class FewKinds:
    """A shoe in which the cards of a few ranks, or of one suit, come first."""

    def __init__(self, cards, drawn, chance):
        self.cards, self.drawn, self.chance = cards, drawn, chance

    @classmethod
    def of(cls, game, chance):
        low = chance.randrange(-1, 9)
        run = [RANKS[at] for at in range(low, low + 5)]
        wanted = chance.choice(
            [
                {rank + suit for rank in chance.sample(RANKS, 2) for suit in "cdhs"},
                {rank + suit for rank in chance.sample("A234TK", 2) for suit in "cdhs"},
                {rank + "s" for rank in run} | {"2c"},
                {rank + "s" for rank in "TJQKA"},
                {"Qh", "Ah", "9h"},
                {"2" + suit for suit in "cdhs"} | {"As"},
            ]
        )
        cards = chance.sample(
            [CARD_NAMES[card] for card in unshuffled_cards(game)], len(unshuffled_cards(game))
        )
        cards.sort(key=lambda name: name not in wanted and name != "Jk")
        return cls(cards, [], chance)

    def shoe(self, _items):
        return self

    def draw(self):
        self.drawn.append(self.cards.pop(self.chance.choice([0, 0, 0, 0, 0, 1, 1, 2])))
        return CARD_NAMES.index(self.drawn[-1])

    def below(self, _n):
        """As from an infinite deck: the card goes back."""
        card = self.draw()
        self.cards.insert(self.chance.randrange(8), CARD_NAMES[card])
        return card

    def fork(self):
        return FewKinds([*self.cards], self.drawn, self.chance)


def random_bet(game, chance):
    rules = game.rules

    def amount():
        return game.bet_unit() * chance.randint(1, 1000)

    if game.family.name == "video-poker":
        coins, hands = chance.randint(1, rules.max_coins), chance.choice(rules.draw.hands)
        return {"coin": amount(), "coins": coins, "hands": hands}
    taken = chance.sample(range(3), chance.randint(1, rules.max_hands))
    bet = {"seats": [amount() if seat in taken else 0 for seat in range(3)]}
    side_bets = {
        each.name: [each.unit * chance.choice([0, 100, 137]) * bool(on) for on in bet["seats"]]
        for each in rules.side_bets
        if chance.random() < 0.8
    }
    return bet | ({"side_bets": side_bets} if side_bets else {})


def random_action(actions, chance):
    weights = {"split": 8, "hit": 3, "hold:12345": 15}
    return chance.choices(actions, [weights.get(each, 1) for each in actions])[0]


def dealers_round(game, chance, seen):
    """What the dealer's engine would log of one round. `seen` counts what happened in it."""
    server_seed, round_id, client_seed = seeds = [*map(chance.randbytes, (64, 16, 32))]
    is_seeded = chance.random() < 0.5
    shoe = round_chance(*seeds) if is_seeded else FewKinds.of(game, chance)
    bet = random_bet(game, chance)
    state, by = game.deal(game.read_bet(bet), shoe), "player"
    opened = {"round": round_id.hex(), "bet": bet, "staked": state.staked, "currency": "EUR"}
    steps = [
        {"type": "open", **opened},
        {"type": "deal", "client_seed": client_seed.hex(), "shown": state.events},
    ]
    while turn := state.turn:
        by = "timeout" if chance.random() < 0.04 else by
        action = state.stand_pat() if by == "timeout" else random_action(turn.actions, chance)
        before, state = state, state.act(action, shoe)
        step = {"type": "action", "action": action, "by": by, "shown": state.events}
        offered = [turn.place, *sorted(turn.actions)]
        steps.append({**step, "staked": state.staked - before.staked, "offered": offered})
        seen.update([action, by, *(f"to {e.into[-1]}" for e in state.events if type(e) is Split)])
    seen.update(event.outcome for event in state.showdown if isinstance(event, Settled))
    ending = {"shown": state.showdown, "staked": state.staked, "paid": state.paid}
    steps.append({"type": "close", "server_seed": server_seed.hex(), **ending})
    numbered = [{**step, "seq": seq} for seq, step in enumerate(steps)]
    return {"steps": numbered, "stack": None if is_seeded else shoe.drawn}


def disagreements(tab, game, count, chance, seen, pages_game=None):
    rounds = [dealers_round(game, chance, seen) for _ in range(count)]
    given = {"game": (pages_game or game).document, "rounds": rounds}
    return tab.evaluate(DISAGREEMENTS, msgspec.json.encode(given).decode())


def blackjack_sections(chance):
    rules = {key: chance.choice(values) for key, values in BLACKJACK_CHOICES.items()}
    side_bets = {
        name: {
            line: chance.choice([0, 1, 7, "5/2", "100/3"]) for line in chance.sample([*lines], 3)
        }
        for name, lines in chance.sample([*SIDE_BETS.items()], chance.choice([0, 0, 1, 3]))
    }
    return {"family": "blackjack", "rules": rules} | ({"side_bets": side_bets} if side_bets else {})


def poker_sections(chance):
    levels, names = chance.randint(1, 6), chance.sample(POKER_LINES, chance.randint(1, 16))
    rules = {
        **chance.choice(WILD_CARDS),
        "min_hold": chance.choice([0, 0, 1, 3, 5]),
        "max_hold": chance.choice([0, 2, 4, 5, 5, 5]),
        "hands": [1, chance.randint(2, 12)],
    }
    pays = {name: [chance.randint(0, 1000) for _ in range(levels)] for name in names}
    return {"family": "video-poker", "rules": rules, "pays": pays}


def game_or_none(sections):
    with suppress(InputError):
        return read_game({"id": "random", "name": "Random", **sections})


def blackjack_happenings(rules):
    """All that these rules allow, but a Charlie of more than five cards."""
    return {
        *("hit", "stand", "double", "insure", "decline", "timeout"),
        *("win", "lose", "push", "bust", "blackjack", "dealer_blackjack"),
        *(f"to {letter}" for letter in "abcd"[1 : rules["max_split_hands"]]),
        *["surrender"] * (rules["surrender"] != "none"),
        *["charlie"] * (0 < rules["charlie"] <= 5),
    }


@pytest.mark.parametrize(
    "game_id", [each for each in shipped_ids() if load_game(each).family.has_decisions]
)
def test_the_engines_agree_on_a_shipped_game(tab, game_id):
    game, seen = load_game(game_id), Counter()
    assert disagreements(tab, game, ROUNDS_OF_A_SHIPPED_GAME, random.Random(1), seen)[:1] == []
    if pays := game.document.get("pays"):
        assert set(seen) >= {*pays, "nothing", "timeout", *game.rules.holds}
    else:
        assert set(seen) >= blackjack_happenings(game.document["rules"])
        assert set(seen) >= {line for each in game.rules.side_bets for line, _pay in each.pays}


@pytest.mark.parametrize(
    ("sections", "happenings"),
    [
        (
            blackjack_sections,
            blackjack_happenings({"max_split_hands": 4, "surrender": "late", "charlie": 5}),
        ),
        (poker_sections, {*POKER_LINES, "nothing", "timeout"}),
    ],
)
def test_the_engines_agree_on_random_rules(tab, sections, happenings):
    chance, seen, games = random.Random(1), Counter(), 0
    while games < RANDOM_GAMES:
        if game := game_or_none(sections(chance)):
            assert disagreements(tab, game, ROUNDS_OF_A_RANDOM_GAME, chance, seen)[:1] == []
            games += 1
    assert happenings - set(seen) == set()


def test_the_engines_agree_on_limits_and_on_which_side_bets_are_allowed(tab):
    def limited(game, **limits):
        own = {name: {"min_bet": least, "max_bet": most} for name, (least, most) in limits.items()}
        return game.document | {"table": game.document["table"] | {"limits": own}}

    game, plain = game_with("blackjack-side-bets", mixed_pair="13/2"), load_game("blackjack-6-deck")
    documents = [game.document, limited(game, main=(4, 100)), limited(game)]
    documents += [limited(game, lucky_ladies=(9, 8)), limited(game, buster=(1, 200))]
    documents += [plain.document, limited(plain, main=(2, 200))]
    side_bets = [{}, {"buster": [2, 0]}, {"lucky_ladies": [2]}, {"lucky_ladies": [0, 2]}]
    side_bets += [{name: [n, 0]} for name in SIDE_BETS for n in (-2, 0, 1, 2, 2500, 2502, 50_002)]
    bets = [{"seats": [seat, 0]} for seat in (2, 100, 102)]
    bets += [{"seats": [100, 0], "side_bets": each} for each in side_bets]
    script = """([games, bets]) => games.map((game) => bets.map((bet) => {
        try { return gameForm(game, "document") ?? familyOf(game).stakeOf(bet, game) > 0; }
        catch (error) { return error instanceof Malformed ? false : String(error); }
    }))"""
    allowed = [
        [is_accepted(lambda a, b: game_from_document(a).read_bet(b), each, bet) for bet in bets]
        for each in documents
    ]
    assert tab.evaluate(script, [documents, bets]) == allowed
    assert [*map(sum, allowed)] == [17, 14, 0, 0, 0, 3, 0]


def test_the_engines_agree_on_which_rules_make_a_game(tab):
    chance, heading = random.Random(1), load_game("blackjack-classic").document
    candidates = [make(chance) for make in (blackjack_sections, poker_sections) * 300]
    odd_names = ("four_k_to_5", "four_aces_with_ace", "ones_or_better", "constructor", "four_")
    odd_names += ("five_2_to_a", "five_", "five_aces_with_2")
    plain = poker_game({"flush": 1}).document
    candidates += [{**plain, "pays": {name: [1]}} for name in odd_names]
    script = """(text) => JSON.parse(text).map((game) => {
        try { return gameForm(game, "document") ?? true; }
        catch (error) { return error instanceof Malformed ? false : String(error); }
    })"""
    documents, are_games = [], []
    for each in candidates:
        game = game_or_none(
            {key: each[key] for key in ("family", "rules", "pays", "side_bets") if key in each}
        )
        has_new_keys = each["rules"].keys() & {"jokers", "dealer_22_pushes"}
        documents.append(heading | each | {"semantics": 2 if has_new_keys else 1})
        # A logged game is written in the keys of the lowest version that can hold it.
        are_games.append(bool(game) and game.family.semantics == documents[-1]["semantics"])
    assert tab.evaluate(script, json.dumps(documents)) == are_games
    assert 100 < sum(are_games) < 500


@pytest.mark.parametrize(
    ("game_id", "change"),
    [
        ("blackjack-6-deck", {"blackjack_pays": "1:1"}),
        ("blackjack-classic", {"dealer_hits_soft_17": True}),
        ("blackjack-classic", {"resplit_aces": True, "max_split_hands": 3}),
        ("blackjack-european", {"blackjack_takes": "original-bet"}),
        ("blackjack-6-deck", {"dealer_22_pushes": True}),
        ("blackjack-6-deck", {"surrender": "early"}),
        ("blackjack-6-deck", {"decks": "infinite"}),
        ("blackjack-side-bets", {"mixed_pair": 6}),
        ("mega-jack", {"flush": 5}),
    ],
)
def test_a_difference_in_one_rule_shows(tab, game_id, change):
    game, other = load_game(game_id), game_with(game_id, **change)
    assert disagreements(tab, game, 300, random.Random(1), Counter(), pages_game=other)
