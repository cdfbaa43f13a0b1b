"""LibreOffice calculates each family's workbook, and must arrive at the exact figures."""

from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import pytest

from audit.par_sheet.full_part import FullPart
from audit.par_sheet.sheet import ParSheet
from audit.par_sheet.workbook import par_workbook
from audit.rtp.variant import Variant
from audit.simulate.cross_check import cross_check
from audit.workers import local_workers
from engine.catalog.files import load_game, with_changes
from engine.games.families import newest_families
from tests.support.fixed_odds import baccarat, wheel
from tests.support.games import game_with
from tests.support.slots import slot_game
from tests.support.workbooks import Book, recalculated, require_libreoffice

pytestmark = pytest.mark.slow


class Case(NamedTuple):
    """A game, some cells to type into, and the same change as `--set` would make it."""

    game: object
    cells: tuple = ()
    changes: dict | None = None
    wager: str | None = None


WAYS = slot_game(
    "A K S Q A | A W K S Q | K A S Q Q",
    {"A": [0, 1, 8], "K": [0, 0, "7/2"], "S": [0, 1, 5]},
    free="A A S K Q Q Q | W K S A Q Q Q | K A S Q Q",
    free_spins={"award": [0, 1, 2], "multiplier": 2, "retrigger": True},
    ways=True,
    rows=2,
    bet=40,
)
CASES = {
    "poker": Case(load_game("mega-jack")),
    "poker with no draw": Case(
        game_with("mega-jack", min_hold=5),
        [("Pays", "flush", 5, 45), ("Pays", "two pair", 2, 0)],
        {"pays.flush": [6, 12, 18, 24, 45], "pays.two_pair": [2, 0, 6, 8, 10]},
    ),
    "blackjack": Case(
        game_with("blackjack-side-bets", max_split_hands=1, blackjack_pays="2:1", peek="ace"),
        [("Main bet", "blackjack that wins", 1, 1.2), ("Perfect Pairs", "mixed pair", 1, 6)],
        {"blackjack_pays": "6:5", "side_bets.perfect_pairs.mixed_pair": 6},
    ),
    "blackjack with resplits": Case(load_game("blackjack-6-deck")),
    "lines": Case(
        load_game("lighthouse"),
        [
            ("Pays", "SHIP", 5, 260),
            ("Pays", "BEACON (scatter)", 3, 4),
            ("Free spins", "3", 1, 12),
            ("Free spins", "Multiplier", 1, 2),
        ],
        {
            "pays.SHIP": [0, 1, 10, 50, 260],
            "pays.BEACON": [0, 0, 4, 15, 100],
            "free_spins.award": [0, 0, 12, 15, 25],
            "free_spins.multiplier": 2,
        },
    ),
    "ways": Case(
        WAYS,
        [("Pays", "A", 2, 30), ("Pays", "Bet, in credits", 1, 50), ("Free spins", "1", 1, 1)],
        {"pays.A": [0, 30, 8], "bet": 50, "free_spins.award": [1, 1, 2]},
    ),
    "no retrigger": Case(with_changes(WAYS, {"free_spins.retrigger": False})),
    "baccarat": Case(
        load_game("baccarat"), [("tie", "tie", 1, 10)], {"bets.tie.tie": 10}, wager="tie"
    ),
    "awkward names": Case(
        baccarat(**{name: {"tie": 9} for name in ("summary", "History", "A1", "x" * 39, "x" * 40)})
    ),
    "keno": Case(
        load_game("keno"), [("pick_2", "catch 0", 1, 0.5)], {"pays.pick_2": ["1/2", 1, 9]}
    ),
    "roulette": Case(
        game_with("roulette", la_partage=True), [("straight", "win", 1, 35)], {"pays.straight": 35}
    ),
    "wheel": Case(
        wheel([str(10**22 + 1), str(3 * 10**21), 7], [0, "7/2", 10**9]),
        [("Prizes", "prize 2", 1, 4), ("Prizes", "prize 3", 2, 10**12)],
        {
            "prizes.pays": [0, 4, 10**9],
            "prizes.weights": [str(10**22 + 1), str(3 * 10**21), 10**12],
        },
    ),
}
CHANGED = [name for name, case in CASES.items() if case.changes]


def par_of(case, changes=None):
    variant = Variant(with_changes(case.game, changes) if changes else case.game).about(case.wager)
    return ParSheet(variant, variant.analyse())


def with_full_part(par):
    game, names = par.variant.game, [each.name for each in par.math.wagers]
    with local_workers(1) as workers:
        check = cross_check(
            game,
            par.math,
            wagers=names,
            coins=None,
            hands=1,
            rounds=200,
            seed=game.math_digest,
            workers=workers,
            advance=lambda _done: None,
            confidence=0.9999,
        )
    return replace(par, full=FullPart(par.variant, par.math, check))


def close_to(value):
    return pytest.approx(float(value), rel=1e-11, abs=1e-14)


def differences(book, other):
    return [
        (sheet, mine, theirs)
        for sheet, rows in book.sheets.items()
        for row, other_row in zip(rows, other.sheets[sheet], strict=True)
        for mine, theirs in zip(row, other_row, strict=False)
        if theirs != (close_to(mine) if isinstance(mine, float) else mine)
    ]


def assert_has_the_figures_of(book, par, is_changed=False):
    math = par.math
    assert book.row("Summary", "RTP")[1] == close_to(math.rtp)
    for wager in math.wagers:
        by_net = wager.distribution().by_net
        if len(math.wagers) > 1:
            _, rtp, _, hits, variance, _ = book.row("Wagers", wager.name)
            assert rtp == close_to(wager.rtp)
        elif "Reels (fixed)" in book.sheets:
            if not is_changed:
                assert book.row("Summary", "Variance (fixed)")[1] == close_to(wager.variance)
            continue
        else:
            hits, variance = (book.row("Summary", it)[1] for it in ("Hit frequency", "Variance"))
        if by_net is None:
            assert hits == variance == "not known exactly"
            continue
        mean = wager.rtp - 1
        assert variance == close_to(sum(p * (net - mean) ** 2 for net, p in by_net.items()))
        least = 0 if wager.variance is None else Fraction(-99, 100)
        assert hits == close_to(sum(p for net, p in by_net.items() if net >= least))
    for level in par.json().get("coin_levels", []):
        row = book.row("Coin levels", f"{level['coins']} coin{'s' * (level['coins'] > 1)}")
        assert row[1] == close_to(Fraction(level["rtp"]["fraction"]))
        assert row[3] == close_to(Fraction(level["variance"]["fraction"]))


def test_every_family_has_a_case_with_a_change():
    assert {CASES[name].game.family.name for name in CHANGED} == set(newest_families())


def test_libreoffice_arrives_at_the_exact_figures(tmp_path):
    """One test, since separate ones would start LibreOffice in each test process."""
    require_libreoffice()
    pars = {name: par_of(case) for name, case in CASES.items()}
    pars["baccarat"] = with_full_part(pars["baccarat"])
    stored = {name: Book(par_workbook(par)) for name, par in pars.items()}

    # If LibreOffice kept even one stored value, it would show.
    given = {name: book.with_wrong_results() for name, book in stored.items()}
    assert given["poker"].row("Summary", "RTP")[1] == -777
    given["wrong formula"] = stored["poker"].with_cell("5 coins", "flush", 5, "1/100")
    given["endless"] = stored["lines"].with_cell("Free spins", "3", 1, 200)
    for name in CHANGED:
        given[name, "changed"] = stored[name]
        for cell in CASES[name].cells:
            given[name, "changed"] = given[name, "changed"].with_cell(*cell)
    found = recalculated(given, tmp_path)

    for name, par in pars.items():
        assert differences(stored[name], found[name]) == [], name
        assert_has_the_figures_of(found[name], par)
    assert "Summary" in {each[0] for each in differences(stored["poker"], found["wrong formula"])}
    assert not isinstance(found["endless"].row("Summary", "RTP")[1], float)

    changed = {name: par_of(CASES[name], CASES[name].changes) for name in CHANGED}
    for name, par in changed.items():
        book, moved = found[name, "changed"], par.math.rtp - pars[name].math.rtp
        assert_has_the_figures_of(book, par, is_changed=True)
        points = book.row("Summary", "Effect of your changes, in percentage points")[1]
        assert moved
        assert points == pytest.approx(100 * moved, abs=1e-9)

    band = with_full_part(changed["baccarat"]).json()["normal_bands"][0]
    row = found["baccarat", "changed"].row("Bands", [1000])
    assert row[1:3] == [close_to(band["low"]), close_to(band["high"])]
    total_staked = found["blackjack", "changed"].row("First two cards", "RTP of the total staked")
    assert total_staked[1] == close_to(changed["blackjack"].math.rtp_total_staked)
