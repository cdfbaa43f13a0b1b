"""How a result of monitoring is laid out: a row for each game first, and who is called lucky."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest

from audit.luck.tally import Counted, Tally
from audit.monitor.players import Players
from audit.monitor.result import Group, Play
from audit.monitor.view.page import _players
from audit.render.model import Table
from audit.rtp.appraisal import Appraisal
from engine.catalog.files import load_game


@pytest.fixture
def three_games(casino):
    """Keno, and two versions of roulette."""
    roulette = load_game("roulette")
    raised = replace(roulette, table=roulette.table.model_copy(update={"max_bet": 70_000}))
    for count, casino.game in enumerate([load_game("keno"), roulette, raised], 3):
        casino.dealer.offer(casino.game)
        for _ in range(count):
            casino.play()
    versions = (f"roulette in EUR, rules {each.digest.hex()[:8]}" for each in (roulette, raised))
    return dict(zip(["keno in EUR", *versions], (3, 4, 5), strict=True))


def test_the_terminal_and_html_start_with_a_row_for_each_game(audit, three_games, tmp_path):
    file = tmp_path / "month.html"
    out = audit("monitor", "--workers", 1, "--by", "day", "-o", file).out
    heading, _rule, *rows = out.split("\n\n")[1].splitlines()
    assert heading.split()[:2] == ["Game", "Verdict"]
    assert {tuple(re.split(" {2,}", row.strip())[:3]) for row in rows} == {
        (title, "insufficient", str(count)) for title, count in three_games.items()
    }
    assert all("too few rounds" in row for row in rows)
    assert out.split("\n\n")[-1].startswith("INSUFFICIENT: There are too few rounds to judge ")

    html = file.read_text()
    first_section = re.search("<section.*?</section>", html, re.DOTALL)[0]
    assert all(f">{title}<" in first_section for title in three_games)
    charts = set(re.findall(r'alt="([^:"]+): RTP (so far|by day)', html))
    assert charts == {(title, kind) for title in three_games for kind in ("so far", "by day")}


def players_section(**plays):
    """Each player's rounds of a fair game are given as pairs of a bet and its pay."""
    names = [name for name, rounds in plays.items() for _ in rounds]
    rounds = [
        Counted(bet, bet, paid, Appraisal(1, Fraction(0), bet))
        for rounds in plays.values()
        for bet, paid in rounds
    ]
    play = Play({}, 0, len(plays), Players.of(names, rounds).luckiest(), {}, ())
    group = Group("game", None, "EUR", 2, 0.01, 1, Tally(), {}, (), (), play)
    blocks = _players(group, play).blocks
    named = [(it.columns[0], row[0]) for it in blocks if isinstance(it, Table) for row in it.rows]
    return named, blocks[0]


def test_the_luckiest_player_is_the_one_who_won_most_by_luck():
    # Small wins give this player the lowest p-value, though nobody lost more.
    loser = [(1, 2)] * 6 + [(10_000, 0)]
    assert players_section(loser=loser, winner=[(100, 200)])[0] == [("Luckiest", "winner")]
    assert players_section(winner=[(100, 200)])[0] == [("Only player", "winner")]
    named, sentence = players_section(loser=loser, other=[(100, 0)])
    assert (named, "No player had good luck" in sentence) == ([], True)


def test_a_cheat_is_named_though_another_player_won_more():
    named, _ = players_section(cheat=[(1, 2)] * 40, whale=[(10_000, 20_000)])
    assert named == [("Too lucky", "cheat")]
