"""Video poker played by a list, against a plain reading of the same words."""

import json
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from audit import api
from audit.rtp.video_poker.draws import DrawTables
from audit.rtp.video_poker.game_math import Math
from audit.rtp.video_poker.simple import vocabulary
from audit.rtp.video_poker.simple.hold_list import HoldList, Line, digest_of
from audit.rtp.video_poker.simple.list_file import read_list
from audit.rtp.video_poker.simple.phrases import Held, read_phrase
from engine.cards import CARD_NAMES, RANK_LETTERS
from engine.catalog.files import load_game
from engine.errors import InputError
from engine.text import Decoder
from tests.support.games import game_with

RUNS = ["A23456789TJQKA"[start : start + 5] for start in range(10)]


def run(ranks):
    return len(set(ranks)) == len(ranks) and any(set(ranks) <= set(each) for each in RUNS)


def gaps(ranks):
    places = [[each.index(rank) for rank in ranks] for each in RUNS if set(ranks) <= set(each)]
    return max(places[0]) - min(places[0]) + 1 - len(ranks)


def highs(ranks):
    return sum(rank in "JQKA" for rank in ranks)


def groups(ranks):
    return sorted(Counter(ranks).values())


def royal(ranks, suited):
    return suited and set(ranks) <= set("TJQKA")


# Each line's number of cards, and a test of the ranks (as "9TJ") and of being one suit.
JACKS = {
    "straight flush": (5, lambda r, s: s and run(r)),
    "four aces with a 2 to 4 kicker": (5, lambda r, s: r in ("2AAAA", "3AAAA", "4AAAA")),
    "four of a kind": (4, lambda r, s: groups(r) == [4]),
    "4 to a royal": (4, royal),
    "full house": (5, lambda r, s: groups(r) == [2, 3]),
    "flush": (5, lambda r, s: s),
    "three of a kind": (3, lambda r, s: groups(r) == [3]),
    "straight": (5, lambda r, s: run(r)),
    "two pair with an ace": (4, lambda r, s: groups(r) == [2, 2] and "A" in r),
    "4 to an inside straight flush": (4, lambda r, s: s and run(r) and (gaps(r) or "A" in r)),
    "high pair": (2, lambda r, s: r in ("JJ", "QQ", "KK", "AA")),
    "3 to a royal without an ace": (3, lambda r, s: royal(r, s) and "A" not in r),
    "4 to a flush": (4, lambda r, s: s),
    "4 to an open straight": (4, lambda r, s: r in "23456789TJQK"),
    "3 to a straight flush with at most 1 more gap than high cards": (
        3,
        lambda r, s: s and run(r) and gaps(r) <= highs(r) + 1,
    ),
    "2 suited high cards": (2, lambda r, s: s and highs(r) == 2),
    "4 to a straight with 3 or more high cards": (4, lambda r, s: run(r) and highs(r) >= 3),
    "JT suited": (2, lambda r, s: s and r == "TJ"),
    "2 unsuited high cards": (2, lambda r, s: not s and highs(set(r)) == 2),
    "2 to a flush using only 7s to 9s": (2, lambda r, s: s and set(r) <= set("789")),
    "low pair": (2, lambda r, s: r[0] == r[1] and not highs(r)),
    "1 high card": (1, lambda r, s: highs(r)),
    "discard everything": (0, lambda r, s: True),
}
# For deuces and a joker: each line's natural cards, its test of them, and the wild cards kept.
WILD = {
    0: {"pair": (2, lambda r, s: r[0] == r[1], 0), "any 1 card": (1, lambda r, s: True, 0)},
    1: {
        "full house": (4, lambda r, s: groups(r) in ([2, 2], [1, 3]), 1),
        "3 to a royal (discarding 1 wild card)": (3, royal, 0),
        "three 3s to 5s with 1 kicker": (
            3,
            lambda r, s: groups(r) == [1, 2] and r[1] in "345",
            1,
        ),
        "3 to a straight flush with no gaps": (2, lambda r, s: s and run(r) and not gaps(r), 1),
        "one 6 to 9": (1, lambda r, s: r in "6789", 1),
        "wild cards only": (0, lambda r, s: True, 1),
    },
    2: {
        "straight": (3, lambda r, s: run(r), 2),
        "wild cards only (discarding 1 wild card)": (0, lambda r, s: True, 1),
    },
    3: {"wild royal flush": (2, royal, 3), "four of a kind": (1, lambda r, s: True, 3)},
    4: {"wild cards only": (0, lambda r, s: True, 4)},
    5: {"wild cards only": (0, lambda r, s: True, 5)},
}


def order(cards):
    return sorted((RANK_LETTERS.index(card[0]) for card in cards), reverse=True)


def plain_hold(cards, lines, count_highs):
    """The cards of the first line that matches, by the printed rule for ties."""

    def preference(held):
        suits = {card[1] for card in held}
        lost = [card for card in cards if card not in held and {card[1]} == suits]
        ranks = [card[0] for card in held]
        return -count_highs(ranks), order(held), len(suits) > 1, len(lost), order(lost)

    cards = sorted(cards, key=lambda card: RANK_LETTERS.index(card[0]))
    for size, fits, *more in lines.values():
        ways = [
            held
            for held in combinations(cards, size)
            if fits("".join(card[0] for card in held), len({card[1] for card in held}) < 2)
        ]
        if ways:
            return min(ways, key=preference), more
    raise AssertionError(f"no line matches {cards}")


def odds(tables, deal, hold):
    ranks, suits = zip(*map(tables.deck.rank_and_suit, deal), strict=True)
    return tables.outcomes(ranks, suits)[hold].tolist()


def listed(lines):
    return HoldList(tuple(Line(None, words, "here") for words in lines), "list")


@pytest.mark.slow
def test_the_rtp_is_that_of_a_plain_reading_of_every_deal():
    rules = load_game("mega-jack").rules
    math, tables = Math(rules, None, listed(JACKS)), DrawTables(rules)
    places = [[at for at in range(5) if hold >> at & 1] for hold in range(32)]

    @cache
    def first_line(ranks, suited):
        ranks = "".join(sorted(ranks, key=RANK_LETTERS.index))
        fitting = (size == len(ranks) and fits(ranks, suited) for size, fits in JACKS.values())
        return next((at for at, fits in enumerate(fitting) if fits), len(JACKS))

    made = np.zeros(tables.lines, dtype=np.int64)
    for shape in tables.shapes:
        rows = [[RANK_LETTERS[rank] for rank in row] for row in shape.ranks.tolist()]
        subsets = [["".join(row[at] for at in held) for held in places] for row in rows]
        for pattern in shape.patterns:
            suited = [len({pattern.suits[at] for at in held}) < 2 for held in places]
            holds = []
            for row, ranks in zip(rows, subsets, strict=True):
                lines = list(map(first_line, ranks, suited))
                hold = lines.index(first := min(lines))
                if lines.count(first) > 1:
                    cards = [f"{rank}{suit}" for rank, suit in zip(row, pattern.suits, strict=True)]
                    held, _ = plain_hold(cards, {"": list(JACKS.values())[first]}, highs)
                    hold = sum(1 << cards.index(card) for card in held)
                holds.append(hold)
            draws = tables.outcomes_of_each(shape.ranks, np.array([pattern.suits]))
            weights = pattern.deals * tables.combinations_per_deal // tables.draws[holds]
            made += weights @ draws[holds, np.arange(len(holds))]

    assert [each["combinations"] for each in math.json()["outcomes"]] == made.tolist()
    paid = sum(n * pay for n, pay in zip(made.tolist(), rules.pays_at(5), strict=False))
    assert math.rtp == Fraction(paid, 5 * int(made.sum()))


@pytest.mark.slow
def test_with_wild_cards_the_player_has_the_odds_of_a_plain_reading_in_any_order_and_suits():
    rules = game_with("deuces-wild", jokers=1).rules
    lines = tuple(Line(wilds, words, "here") for wilds in WILD for words in WILD[wilds])
    math, tables = Math(rules, None, HoldList(lines)), DrawTables(rules)
    player, chance = math.player(), random.Random(1)
    assert math.warnings() == ["Under best play, the game returns 100% or more at 5 coins."]
    for _ in range(2000):
        wilds = chance.choice([0, 1, 1, 1, 2, 2, 3, 4, 5])
        deal = chance.sample([0, 1, 2, 3, 52], wilds) + chance.sample(range(4, 52), 5 - wilds)
        names = [CARD_NAMES[card] for card in deal]
        held, (kept,) = plain_hold(names[wilds:], WILD[wilds], lambda _ranks: 0)
        held = [*held, *sorted(names[:wilds])[:kept]]  # the joker goes first, as four deuces pay
        chance.shuffle(deal)
        hold = sum(1 << at for at, card in enumerate(deal) if CARD_NAMES[card] in held)
        assert odds(tables, deal, player.best_hold(deal)) == odds(tables, deal, hold), names


@pytest.mark.slow
def test_jacks_or_better_gets_a_short_list_near_best_play_which_reads_back(audit, tmp_path):
    file = tmp_path / "list.csv"
    derived = audit("strategy", "mega-jack", "--strategy", "simple", "-o", file, "--json").json
    best = Fraction(1653526326983, 1661102543100)
    assert len(derived["rows"]) <= 40
    assert 0 < best - Fraction(derived["rtp"]["fraction"]) < Fraction(3, 10_000)
    costs = [Fraction(line["gives_up"]["fraction"]) for line in derived["list"]]
    assert sum(costs) == best - Fraction(derived["rtp"]["fraction"])

    sheet = audit("rtp", "mega-jack", "--strategy", file, "--claimed", "99.544", "--json").json
    assert (sheet["strategy"], sheet["warnings"]) == ("list", [])
    assert (sheet["rtp"], sheet["list_digest"]) == (derived["rtp"], derived["list_digest"])
    assert sheet["claim"]["also_matches"] == ["under the optimal strategy"]


@pytest.mark.slow
@pytest.mark.parametrize("ending", [".xlsx", ".txt", ".json"])
def test_a_list_for_wild_cards_keeps_to_the_limits_on_holding(audit, tmp_path, ending):
    file, game = tmp_path / f"list{ending}", tmp_path / "game.toml"
    game.write_text(
        'id = "wild"\nname = "Wild"\nfamily = "video-poker"\n'
        '[rules]\nwild_ranks = ["2", "3", "4", "5", "6"]\njokers = 1\nmin_hold = 2\nmax_hold = 3\n'
        "[pays]\nroyal_flush = 800\nfive_of_a_kind = 2\nstraight_flush = 1\n"
    )
    derived = audit("strategy", game, "--strategy", "simple", "-o", file, "--json").json
    assert {line["wild_cards"] for line in derived["list"]} == set(range(6))
    options = ("--rounds", 3000, "--seed", "01", "--workers", 1, "--json")
    played = audit("simulate", game, "--strategy", file, *options).json
    assert (played["verdict"], played["warnings"]) == ("pass", [])
    assert derived["list_digest"] in played["strategy_in_words"]


@pytest.mark.slow
def test_a_failed_claim_is_told_if_it_fits_the_simple_strategy():
    game = {
        "family": "video-poker",
        "rules": {"wild_ranks": list("23456"), "min_hold": 0, "max_hold": 5},
        "pays": {"royal_flush": 100, "five_of_a_kind": 2, "straight_flush": 1},
    }
    simple = api.rtp(game, strategy="simple")
    assert simple < api.rtp(game)
    claim = api.par_sheet(game, claimed=f"{float(100 * simple):.8f}")["claim"]
    assert (claim["verdict"], claim["also_matches"]) == ("fail", ["under the simple strategy"])


@pytest.mark.slow
def test_a_list_need_not_suit_the_game_before_its_changes(audit, saved):
    file = saved("No jokers\ndiscard everything\n1 joker\nwild cards only")
    result = audit("rtp", "mega-jack", "--set", "jokers=1", "--strategy", file, "--json")
    assert (result.code, result.json["strategy"]) == (0, "list")
    assert "base_rtp" not in result.json


@pytest.mark.slow
def test_nothing_in_a_list_is_passed_over_in_silence(audit, saved):
    file = saved("My list\nhold\nflush\npair\nhigh pair\n3 to a royal discarding 1 wild card\n")
    result = audit("strategy", "mega-jack", "--set", "max_hold=4", "--strategy", file, "--json")
    no_pair = 1_317_888  # 13 choose 5 ranks, in any suits
    assert [each.removeprefix(str(file)) for each in result.json["warnings"]] == [
        ', line 1: "My list" is above the header, so it was read as a title.',
        ', line 3: "flush" is never reached, because a player must hold 0 to 4 cards.',
        ', line 5: "high pair" is never reached, because every deal that it matches goes to an '
        'earlier line ("pair").',
        ', line 6: "3 to a royal discarding 1 wild card" is never reached, because no deal has '
        "such cards.",
        f': No line matches {no_pair:,} of the deals, so "discard everything" was added as their '
        "last line.",
    ]


@pytest.mark.parametrize(
    ("game", "text", "message"),
    [
        ("deuces-wild", "pair", "each line must say how many"),
        ("deuces-wild", "With 1 deuce:\npair", "no line for deals with no wild cards"),
        ("mega-jack", "1 joker\npair", "No deal of this game has 1 wild card"),
        ("deuces-wild", "No wilds\nlow pair", "has no high or low cards"),
    ],
)
def test_a_list_for_another_game_is_refused(audit, saved, game, text, message):
    result = audit("rtp", game, "--strategy", saved(text))
    assert result.code == 2
    assert message in result.err


@pytest.mark.parametrize(
    "text",
    [
        "wild_cards,hold,example\n0,4 to a Royal,x\n,Pair,\n1,wild cards only,\n",
        "Line;Wild cards;Hold\n1;none;4 to a Royal\n2;0.0;Pair\n1;1 deuce;wild cards only\n",
        "# mine\nNo deuces\n1. 4 to a Royal\n5) Pair\n\nWith 1 wild card:\nwild cards only\n",
        "0 wilds\nhold\n4 to a Royal\nPair\n1 joker\nhold\nwild cards only\n",
    ],
)
def test_a_list_may_be_a_table_or_plain_text(saved, text):
    found = read_list(saved(text), None, Decoder())
    expected = [(0, "4 to a Royal"), (0, "Pair"), (1, "wild cards only")]
    assert ([line[:2] for line in found.lines], found.notes) == (expected, ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pair\n4 to a flsh", 'line 2: Unknown hold "4 to a flsh"; the nearest .* "4 to a flush"'),
        ("pair, unless it is raining", "Unknown hold"),
        ("4 to a flush with 1 kicker", "Unknown hold"),
        ("2. pair\n1. flush", "line 2: The number 1 follows 2"),
        ("flush\nhold\npair", "line 1: This hold stands above the header"),
        ("hold,example\n,Ah Ad", "line 2: The column headed hold is blank"),
        ("wild_cards,hold\nsome,pair", 'line 2: The number of wild cards is "some"'),
        ("hold,example\n4 to a flush, with 2 high cards", "line 2: .* is in the cell after"),
        ("wild_cards,hold\n#REF!,pair", 'line 2: The number of wild cards is "#REF!"'),
        ("pair\nStraight, flush", "line 2: .* names several holds"),
        ("hold\n4 to a straight; flush", "line 2: .* names several holds"),
        ("four of a kind, straight flush, royal flush", "line 1: .* names several holds"),
        ("line,hold,example\n1,straight, flush", "line 2: .* If it is another hold"),
        ("AK QJ suited", "Unknown hold"),
        ("hold\n# nothing yet", "holds no list"),
    ],
)
def test_a_doubtful_line_is_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_list(saved(text), None, Decoder())


def test_every_phrase_that_may_be_derived_can_be_read():
    categories = load_game("double-double-bonus").rules.categories
    for wilds in range(6):
        assert all(map(read_phrase, vocabulary.phrases(wilds, categories, min_hold=5)))


def exported_json(saved, rows, lines):
    document = {
        "list_digest": digest_of([Line(0, "flush"), Line(0, "pair")]),
        "list": [{"wild_cards": 0, "hold": words} for words in lines],
        "columns": ["hold", "example"],
        "rows": [[words, ""] for words in rows],
    }
    return saved(json.dumps(document), "list.json")


def test_of_the_two_copies_in_json_the_edited_one_is_read(saved):
    exported, edited = ["flush", "pair"], ["pair", "straight"]
    for rows, lines in ((edited, exported), (exported, edited), (edited, edited)):
        found = read_list(exported_json(saved, rows, lines), None, Decoder())
        assert [line.words for line in found.lines] == edited
    with pytest.raises(InputError, match='under "rows" and a different one under "list"'):
        read_list(exported_json(saved, edited, ["pair"]), None, Decoder())
    with pytest.raises(InputError, match='"rows" item 2: Unknown hold "flsh"'):
        read_list(exported_json(saved, ["pair", "flsh"], exported), None, Decoder())


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "line 1: This is not JSON"), ('{"list": [1]}', "not laid out"), ("{}", "holds no list")],
)
def test_other_json_is_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_list(saved(text, "list.json"), None, Decoder())


@pytest.mark.parametrize(
    ("words", "ranks"),
    [("aces to jacks", "JQKA"), ("jacks to aces", "JQKA"), ("aces to 4s", "234A")],
)
def test_a_range_takes_the_ace_at_its_nearer_end(words, ranks):
    phrase = read_phrase(f"pair of {words}")
    pairs = [Held((rank, rank), False, 0, 0, frozenset()) for rank in range(13)]
    assert "".join(RANK_LETTERS[pair.ranks[0]] for pair in pairs if phrase.fits(pair)) == ranks


def test_the_well_known_simple_strategy_for_jacks_or_better_has_its_published_return(saved):
    holds = (
        *("straight flush", "four of a kind", "4 to a royal flush", "full house", "flush"),
        *("straight", "three of a kind", "4 to a straight flush", "two pair", "high pair"),
        *("3 to a royal flush", "4 to a flush", "low pair", "4 to an outside straight"),
        *("2 suited high cards", "3 to a straight flush", "2 unsuited high cards"),
        *("JT, QT or KT suited", "one high card", "discard everything"),
    )
    rtp = api.rtp("mega-jack", strategy=saved("\n".join(holds)))
    # Published as 99.46%. The further digits are from a count over all 2,598,960 deals.
    assert round(rtp, 11) == Fraction("0.99459238599")
