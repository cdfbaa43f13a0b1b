"""Fractions, weighted outcomes, unequal columns and altered decks, from file to verdict."""

import numpy as np
import pytest

from engine.cards import CARD_NAMES
from tests.support.draws import suggested

WHEEL = {"Blank": 10, "Free Spin": 5, "2x": 3, "Jackpot": 1}


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture
def judge(audit, saved):
    def run(lines, *options):
        return audit("rng", "test", saved("\n".join(map(str, lines))), *options, "--json")

    return run


@pytest.mark.parametrize(
    "write",
    [
        repr,
        "{:.6e}".format,
        "{:.3g}".format,
        lambda value: str(round(value, 2)),  # with 1.0, and without final zeros
        lambda value: f"{value:.4f}".replace(".", ","),
        lambda value: f"01.02.2026;{value:.4f}".replace(";0.", ";0,").replace(";1.", ";1,"),
    ],
)
def test_fair_fractions_pass_however_they_are_written(judge, random, write):
    result = judge(["value", *map(write, random.random(4_000).tolist())], "--kind", "floats").json
    assert (result["verdict"], result["data"][:15]) == ("pass", "4,000 fractions")


def test_skewed_fractions_fail(judge, random):
    assert judge(random.random(4_000) ** 1.3, "--kind", "floats").code == 1


@pytest.mark.parametrize("value", ["1.5", "-1e-30", "1.00000000000000000001", "NaN"])
def test_an_impossible_fraction_is_named(judge, random, value):
    run = judge([*random.random(50), value], "--kind", "floats")
    assert (run.code, "line 51: " in run.err) == (2, True)


def test_fractions_are_suggested_and_their_row_numbers_left_out(audit, judge, random):
    run = judge(random.random(50), "--kind", "numbers", "--range", "0-1")
    assert audit(*suggested(run)).json["data"].startswith("50 fractions from 0 to 1")
    lines = [f"{at},{value}" for at, value in enumerate(random.random(50))]
    assert suggested(judge(lines, "--kind", "floats"))[-2:] == ["--column", "2"]


@pytest.mark.parametrize("by", ["list", "label", "number"])
def test_weighted_outcomes(judge, saved, random, by):
    table = "Segment;Weight\n" + "".join(f"{label};{weight}\n" for label, weight in WHEEL.items())
    weights = "10,5,3,1" if by == "list" else saved(table, "wheel.csv")
    options = ["--kind", "numbers", "--weights", weights] + ["--range", "1-4"] * (by != "label")
    names = list(WHEEL) if by == "label" else [1, 2, 3, 4]

    def spins(*shares):
        return random.choice(names, 4_000, p=np.divide(shares, sum(shares))).tolist()

    fair = judge(spins(10, 5, 3, 1), *options).json
    assert (fair["verdict"], fair["data"]) == (
        "pass",
        "4,000 outcomes from a list of 4 with their own weights",
    )
    assert judge(spins(10, 5, 3, 0.5), *options).code == 1
    impossible = judge([*spins(10, 5, 3, 1), "Purple" if by == "label" else 5], *options)
    assert (impossible.code, "line 4001: " in impossible.err) == (2, True)


def test_labels_tell_0_from_00(judge, saved, random):
    pockets = ["00", *map(str, range(37))]
    spins = random.choice(pockets, 4_000)
    assert "--weights FILE" in judge(spins, "--kind", "numbers", "--range", "0-37").err
    wheel = saved("".join(f"{pocket},1/38\n" for pocket in pockets), "wheel.csv")
    assert judge(spins, "--kind", "numbers", "--weights", wheel).code == 0


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("a,1\nA,2\n", "listed twice"),
        ("a,1\nb,-2\n", '"-2" is not a weight'),
        ("a;1,500\nb;2\n", "decimals or thousands"),
        ("a,1,2\n", "one label, and then its weight"),
        ("a,1\nb,0\n", "at least two must be above 0"),
    ],
)
def test_unclear_weights(judge, saved, table, message):
    assert message in judge("abab", "--kind", "numbers", "--weights", saved(table, "w.csv")).err


def test_one_range_a_column(judge, random):
    options = ("--kind", "numbers", "--range", "0-39,0-44,0-9")
    stops = random.integers(0, [40, 45, 10], (4_000, 3))

    def lines():
        return ["spin,a,b,c", *(f"{at},{a},{b},{c}" for at, (a, b, c) in enumerate(stops))]

    assert judge(lines(), *options).code == 0
    assert "gives 3 ranges" in judge(lines(), *options, "--column", "2-3").err
    stops[:, 2] = stops[:, 0] % 10  # each column alone is still fair
    assert judge(lines(), *options).code == 1
    stops[7, 0] = 40
    assert "line 9: 40 is outside 0 to 39" in judge(lines(), *options).err


@pytest.mark.parametrize(
    ("options", "deck", "stranger"),
    [
        (["--jokers", 2], [*CARD_NAMES[:52], "Jk", "JOKER"], "Jk"),
        (["--without", "T"], [name for name in CARD_NAMES[:52] if name[0] != "T"], "Th"),
        (["--without", "2-8", "--jokers", 1], list(CARD_NAMES[28:]), "8s"),
        (["--jokers", 1, "--range", "1-53"], list(map(str, range(1, 54))), "54"),
    ],
)
def test_altered_decks(judge, random, options, deck, stranger):
    rows = random.permuted(np.tile(deck, (1_500, 1)), axis=1).tolist()
    options = ["--kind", "decks", *options]
    assert judge(map(" ".join, rows), *options).code == 0
    for row in rows[::10]:
        row.sort(key=deck[-1].__eq__)  # to the bottom
    assert judge(map(" ".join, rows), *options).code == 1
    rows[6][rows[6].index(deck[0])] = stranger
    run = judge(map(" ".join, rows), *options)
    assert (run.code, "line 7: " in run.err) == (2, True)


def test_an_undeclared_joker_is_named(judge):
    assert "line 2: it holds a joker" in judge(["As Kd", "2c Jk"], "--kind", "decks").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--kind numbers --range 1-4 --weights 1,2,3", "there are 3 weights"),
        ("--kind numbers --weights 1,2,3", "needs --range"),
        ("--kind numbers --range 1-3 --weights 1,2,3 --no-replacement", "drawn independently"),
        ("--kind decks --range 1-52,1-52", "only with --kind numbers"),
        ("--kind decks --without X", "must list ranks"),
        ("--kind floats --range 1-3", "not for --kind floats"),
    ],
)
def test_declarations_that_do_not_fit(judge, options, message):
    assert message in judge([1, 2], *options.split()).err
