"""The parts of a report's pages that need no evidence."""

from fractions import Fraction

import pytest

from audit.cert.clauses.status import Answer, ClauseRow, Status
from audit.cert.pages.headline import headline
from audit.cert.pages.paytables import MOST_PRIZES_PRINTED, paytable_sections
from audit.par_sheet.limits import limits_in_words
from audit.render.model import Table, text_of
from audit.verdict import Verdict
from engine.catalog.files import game_from_text, game_text, load_game, shipped_ids
from tests.audit.cert.reports import clause
from tests.support.fixed_odds import wheel
from tests.support.games import poker_game

PASS, FAIL, UNTESTED = Status.PASS, Status.FAIL, Status.NOT_TESTED


@pytest.mark.parametrize(
    ("verdict", "runs", "line"),
    [
        ("pass", [[PASS], [PASS]], "PASS: No requirement failed. 2 passed."),
        ("pass", [[PASS], [UNTESTED]], "No requirement failed, but 1 of the 2 was not tested."),
        ("pass", [[FAIL, PASS]], "No requirement failed. 1 passed (1 of them only on a retest)."),
        ("fail", [[FAIL], [UNTESTED]], "FAIL: 1 of 2 requirements failed: Malta, Engine. 1 of"),
    ],
)
def test_the_headline_is_a_bare_pass_only_if_everything_passed_at_once(verdict, runs, line):
    rows = [
        ClauseRow("malta", "Malta", clause("engine"), [Answer(status, "") for status in each])
        for each in runs
    ]
    assert headline(Verdict(verdict), rows).text.startswith(line)


def cells_of(game):
    blocks = [block for section in paytable_sections(game.rules) for block in section.blocks]
    return [cell for it in blocks if isinstance(it, Table) for row in it.rows for cell in row]


def values_in(document):
    if isinstance(document, dict | list):
        items = document.values() if isinstance(document, dict) else document
        return [value for each in items for value in values_in(each)]
    return [document]


@pytest.mark.parametrize(
    "game",
    [*map(load_game, shipped_ids()), poker_game({"flush": [*range(101, 126)]})],
    ids=lambda game: game.id,
)
def test_every_pay_of_the_game_file_is_printed(game):
    sections, cells = game.rules.sections(), cells_of(game)
    pays = {key: sections.get(key, {}) for key in ("pays", "bets", "side_bets", "prizes")}
    pays["pays"] = {name: it for name, it in pays["pays"].items() if name != "BEACON"}  # in bets
    assert set(map(Fraction, values_in(pays))) <= {getattr(cell, "value", cell) for cell in cells}
    assert cells


def test_a_slots_strips_are_printed_stop_by_stop():
    rules = load_game("lighthouse").rules
    *_, strips = paytable_sections(rules)
    _stops, *reels = zip(*strips.blocks[1].rows, strict=True)
    assert tuple(tuple(filter(None, each)) for each in reels) == rules.base


def test_a_very_long_prize_table_is_summarised_and_says_so():
    count = MOST_PRIZES_PRINTED + 1
    ((note, table),) = (
        it.blocks for it in paytable_sections(wheel([2] * count, [*range(count)]).rules)
    )
    assert "summary" in note
    assert [sum(row[at] for row in table.rows) for at in (1, 2)] == [count, 2 * count]
    assert text_of(table.rows[-1][-1]) == str(count - 1)


@pytest.mark.parametrize(
    ("table", "words", "liability"),
    [
        ("", "The game file states no minimum bet, maximum bet or currency for the table.", None),
        ('currency = "USD"', "The game file states no minimum bet or maximum bet for", None),
        (
            "max_bet = 200",
            "The table's maximum is 200 minor units (such as cents) for each bet. The",
            "minor units (such as cents)",
        ),
        ('currency = "USD"\nmin_bet = 10\nmax_bet = 200', "The table's limits are 0.10 USD", "USD"),
    ],
)
def test_only_stated_limits_are_printed(audit, tmp_path, monkeypatch, table, words, liability):
    monkeypatch.setattr("audit.par_sheet.full_part.SIMULATED_ROUNDS", 1_000)
    text = f"{game_text('plinko')}\n[table]\n{table}\n"
    assert " ".join(limits_in_words(game_from_text(text, ""))).startswith(words)
    (game := tmp_path / "game.toml").write_text(text)
    printed = audit("rtp", game, "--full").out.splitlines()
    lines = [line.strip() for line in printed if line.startswith("Largest liability")]
    assert [line.endswith(liability) for line in lines] == [True] * bool(liability)
    assert "EUR" not in "".join(printed)
