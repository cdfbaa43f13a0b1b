from fractions import Fraction

import numpy as np
import pytest

from audit.stats.shape import JOKER
from audit.stats.sources.columns import Columns
from audit.stats.sources.decks import AlteredDecks
from audit.stats.sources.fractions import Fractions
from audit.stats.sources.weighted import Weighted
from audit.verdict import Verdict
from tests.support import sources
from tests.support.sources import FAIR, FAULTS, RARE, REELS, SPANISH, judge


@pytest.mark.parametrize("name", FAIR)
def test_fair_rows_pass_however_they_are_chunked(name):
    source, rows = FAIR[name](np.random.default_rng(0), 17_000)
    judgement = judge(source, rows)
    assert judgement.verdict is Verdict.PASS
    assert judgement.sensitivities()
    assert tuple(source.measure(np.split(rows, [1, 1, 301, 9_000]))) == judgement.readings
    assert judge(source, rows[:40]).verdict is Verdict.INSUFFICIENT


@pytest.mark.parametrize(
    ("fault", "count", "test", "words"),
    [
        ("Fractions raised to the power 1.03", 100_000, "Kolmogorov-Smirnov", "or lower"),
        ("Fractions of 15 bits", 2_000, "duplicates", "too often"),
        (
            "Fractions clamped to 1, 1 in 1,000",
            20_000,
            "values of exactly 1",
            "the value 1 is seen",
        ),
        ("Wheel: top prize 20% too rare", 100_000, "each outcome against its weight", "Joker is"),
        ("Wheel: a repeat is spun again, 1 in 10", 50_000, "successive outcomes", "a change of"),
        ("Wheel: no top prize straight after another", 200_000, "successive outcomes", "Joker"),
        ("Reel 2 never shows its last stop", 2_000, "frequency chi-square", "44 is drawn 0.00x"),
        ("Reel 3 follows reel 1, 1 in 20", 30_000, "interplay of columns", "in column 3"),
        ("Reel 3 follows the previous reel 1, 1 in 20", 30_000, "columns of the next row", "next"),
        ("Three reels with an even sum", 2_000, "interplay of three columns", "column 2"),
        ("Three reels from one 16-bit seed", 10_000, "duplicates", "too often"),
        ("A hand with a joker is dealt again, 1 in 5", 10_000, "jokers", "jokers in its first 13"),
        ("Two jokers stick together, 1 in 20", 10_000, "adjacency", "followed by joker"),
        (
            "Short deck, swap with any card",
            5_000,
            "card by position",
            "not spread over the positions evenly",
        ),
    ],
)
def test_a_planted_fault_is_caught_by_the_test_meant_for_it(fault, count, test, words):
    judgement = judge(*FAULTS[fault](np.random.default_rng(0), count))
    found = [judgement.findings(each) for each in judgement.readings if each.test == test]
    assert words in " ".join(finding for findings in found for finding in findings)


@pytest.mark.parametrize("count", [1, 5_000])
def test_one_outcome_of_weight_0_fails_any_sample(count):
    _, rows = sources.weighted(np.random.default_rng(0), count, RARE)
    rows[-1] = RARE.labels.index("Never")
    judgement = judge(RARE, rows)
    assert judgement.verdict is Verdict.FAIL
    assert (
        "Never has a weight of 0, yet is drawn 1 time"
        in judgement.findings(judgement.readings[0])[0]
    )


@pytest.mark.parametrize("length", [1, 3])
@pytest.mark.parametrize("power", range(6, 15))
@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0)])
def test_one_outcome_may_be_all_but_certain(order, power, length):
    source = Weighted(range(len(order)), [10 ** (power * each) for each in order], length)
    rows = np.full((3_000, length), order.index(1))
    assert judge(source, rows).verdict is Verdict.INSUFFICIENT
    rows[:5] = order.index(0)
    assert judge(source, rows).verdict is Verdict.FAIL


def test_a_pass_says_how_little_it_shows_of_a_rare_outcome():
    judgement = judge(*sources.weighted(np.random.default_rng(0), 5_000, RARE))
    assert "as rare as Jackpot" in judgement.sensitivities()[0]
    assert "a value that never comes up, could be missed" in judgement.sensitivities()[0]


def test_tests_that_need_equal_chances_say_so():
    reasons = {each.test: each.not_applicable for each in RARE.measure([])}
    assert (
        reasons["adjacency"]
        == reasons["overlaps"]
        == "The test needs values that are equally likely."
    )


@pytest.mark.parametrize(
    ("write", "decimals", "is_significant"),
    [
        ("{:.3f}".format, 3, False),
        (lambda value: str(round(value, 3)), 3, False),
        (lambda value: str(int(value * 100) * 0.01), 2, False),  # some as 0.35000000000000003
        ("{:.4g}".format, 4, True),
        ("{:.2e}".format, 3, True),
        (lambda value: f"{round(value, 1):.6f}", 6, False),
    ],
)
def test_precision_is_read_from_the_text(write, decimals, is_significant):
    source, _ = sources.fractions(np.random.default_rng(0), 1_000, write)
    assert source == Fractions(decimals, 1, is_significant)


@pytest.mark.parametrize(
    ("source", "rows", "reason"),
    [
        (Fractions(3), [[1.0], [1.001]], "1.001 is outside 0 to 1"),
        (Fractions(3), [[0.0], [np.nan]], "nan is outside"),
        (RARE, [[1], [5]], "no weight"),
        (REELS, [[39, 44, 37], [0, 0, 38]], "38 is outside 0 to 37, the range of column 3"),
        (AlteredDecks(1, 3, 2), [[JOKER, 0, JOKER], [JOKER] * 3], "Jk comes 3 times"),
        (AlteredDecks(1, 3, 2), [[0, 1, 2], [5, JOKER, 5]], "3d comes 2 times"),
        (AlteredDecks(2, 1, 0, SPANISH.missing_ranks), [[31], [32]], "Tc comes once"),
        (AlteredDecks(2, 1, 0, SPANISH.missing_ranks), [[0], [JOKER]], "Jk comes once"),
    ],
)
def test_an_impossible_row_is_found_and_never_tested(source, rows, reason):
    found = source.first_impossible(np.array(rows))
    assert found.row == 1
    assert reason in found.reason
    with pytest.raises(ValueError, match="impossible"):
        source.measure([np.array(rows)])


@pytest.mark.parametrize(
    ("kind", "arguments", "words"),
    [
        (Weighted, ("abc", [1, 2]), "3 outcomes but 2 weights"),
        (Weighted, ("ab", [1, 0]), "at least two"),
        (Weighted, ("abc", [1, 1, -1]), "negative"),
        (Weighted, ("ab", [1, Fraction(1, 10**20)]), "10\\^15"),
        (Weighted, (range(10_001), [1] * 10_001), "10,000"),
        (Columns, ([range(2)] * 33,), "32 columns"),
        (Columns, ([range(2), range(10**19)],), "4,294,967,296"),
        (Columns, ([range(2), range(1)],), "2 to"),
        (AlteredDecks, (1, 55, 2), "55 cards cannot be dealt from 1 deck of 54 cards"),
        (AlteredDecks, (1, 5, 9), "0 to 8 jokers"),
        (AlteredDecks, (1, 2, 2, tuple(range(13))), "one rank must be left"),
        (Fractions, (0,), "one decimal"),
    ],
)
def test_a_senseless_declaration_is_refused(kind, arguments, words):
    with pytest.raises(ValueError, match=words):
        kind(*arguments)
