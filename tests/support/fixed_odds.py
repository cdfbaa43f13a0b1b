"""Games of fixed odds: with chosen rules, with random ones, and random bets on them."""

from contextlib import suppress

from engine.catalog.files import read_game
from engine.errors import InputError
from engine.games.roulette.layout import WAGERS, placements

PAYS = (0, 1, 2, 9, 36, 1000, "1/2", "39/20", "10/4", "100/3")
_NATURALS = ("", "natural_", "non_natural_")
_TOTALS = ["", *(f"_{word}_{total}" for word in ("with", "not") for total in range(10))]
_HANDS = [
    f"_{cards}_card{total}" for cards in "23" for total in ("", *map("_{}".format, range(10)))
]
_WINS = [*_HANDS, *(f"_by_{margin}" for margin in range(1, 10))]
OF_THE_CARDS = (
    *("player_pair", "banker_pair", "either_pair", "both_pairs", "4_cards", "5_cards", "6_cards"),
    *("player_perfect_pair", "banker_perfect_pair", "one_perfect_pair", "two_perfect_pairs"),
)
BACCARAT_OUTCOMES = (
    *OF_THE_CARDS,
    *(f"{natural}tie{total}" for natural in _NATURALS for total in _TOTALS),
    *(
        f"{side}_{natural}win{detail}"
        for side in ("player", "banker")
        for natural in _NATURALS
        for detail in (*_TOTALS, *_WINS, *(f"_not{each}" for each in _WINS))
    ),
)


def table_game(family, **sections):
    return read_game({"id": family, "name": family.title(), "family": family, **sections})


def wheel(weights, pays):
    return table_game("wheel", prizes={"weights": weights, "pays": pays})


def keno(balls, drawn, **pays):
    return table_game("keno", rules={"balls": balls, "drawn": drawn}, pays=pays)


def baccarat(decks=8, **bets):
    return table_game("baccarat", rules={"decks": decks}, bets=bets)


def bet_of(*stakes):
    """A bet of stakes, each a wager, what it is on, and an amount."""
    return {"stakes": [{"wager": name, "on": on, "amount": amount} for name, on, amount in stakes]}


def _pays(random, count):
    """So many pays, of which at least one is not 0."""
    return random.sample([*random.choices(PAYS, k=count - 1), random.choice(PAYS[1:])], count)


def _wheel_sections(random):
    count, heaviest = random.randint(1, 12), random.choice([3, 50_000, 2**52, 2**64])
    weights = [random.randint(1, heaviest) for _ in range(count)]
    return {"prizes": {"weights": weights, "pays": _pays(random, count)}}


def _roulette_sections(random):
    rules = {"zeros": random.randint(1, 2), "la_partage": random.random() < 0.5}
    offered = [wager for wager in WAGERS if placements(wager, rules["zeros"])]
    wagers = random.sample(offered, random.randint(1, len(offered)))
    return {"rules": rules, "pays": {wager: random.choice(PAYS[1:]) for wager in wagers}}


def _keno_sections(random):
    balls = random.choice([2, 9, 40, 80, 100])
    picks = random.sample(range(1, min(balls, 40) + 1), 2)
    pays = {f"pick_{count}": _pays(random, count + 1) for count in picks}
    return {"rules": {"balls": balls, "drawn": random.randrange(1, balls)}, "pays": pays}


def _baccarat_sections(random):
    decks = random.choice([1, 2, 6, 8, "infinite"])
    bets = {}
    for name in random.sample(["player", "constructor", "Side-7", "9"], random.randint(1, 4)):
        bets[name] = {}
        for outcome in random.choices(random.choice([OF_THE_CARDS, BACCARAT_OUTCOMES]), k=4):
            with suppress(InputError):
                more = bets[name] | {outcome: random.choice(PAYS[1:])}
                baccarat(decks, bet=more)
                bets[name] = more
    return {"rules": {"decks": decks}, "bets": bets}


_SECTIONS = {
    "baccarat": _baccarat_sections,
    "keno": _keno_sections,
    "roulette": _roulette_sections,
    "wheel": _wheel_sections,
}
FIXED_ODDS = tuple(_SECTIONS)


def random_sections(family, random):
    return _SECTIONS[family](random)


def random_bet(game, random):
    """Up to six stakes, with their numbers in any order."""
    rules, stakes = game.rules, {}
    for wager in random.choices([*rules.wagers], k=random.randint(1, 6)):
        words = []
        if game.family.name == "roulette":
            words = random.choice(placements(wager, rules.zeros)).name.split()
        if game.family.name == "keno":
            words = [*map(str, random.sample(range(1, rules.balls + 1), rules.picks(wager)))]
        on = " ".join(random.sample(words, len(words)))
        stakes[wager, frozenset(words)] = wager, on, game.bet_unit(wager) * random.randint(1, 100)
    return bet_of(*stakes.values())
