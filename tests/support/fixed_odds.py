"""Games of fixed odds: with chosen rules, with random ones, and random bets on them."""

from engine.catalog.files import read_game

PAYS = (0, 1, 2, 9, 36, 1000, "1/2", "39/20", "10/4", "100/3")


def table_game(family, **sections):
    return read_game({"id": family, "name": family.title(), "family": family, **sections})


def wheel(weights, pays):
    return table_game("wheel", prizes={"weights": weights, "pays": pays})


def _pays(random, count):
    """So many pays, of which at least one is not 0."""
    return random.sample([*random.choices(PAYS, k=count - 1), random.choice(PAYS[1:])], count)


def _wheel_sections(random):
    count, heaviest = random.randint(1, 12), random.choice([3, 50_000, 2**52, 2**64])
    weights = [random.randint(1, heaviest) for _ in range(count)]
    return {"prizes": {"weights": weights, "pays": _pays(random, count)}}


_SECTIONS = {"wheel": _wheel_sections}
FIXED_ODDS = tuple(_SECTIONS)


def random_sections(family, random):
    return _SECTIONS[family](random)


def random_bet(game, random):
    return game.level_bet(game.bet_unit() * random.randint(1, 100))
