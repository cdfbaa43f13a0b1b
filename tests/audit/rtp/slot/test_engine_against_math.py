"""Every outcome of small slots goes through the real engine, and gives the analyser's fractions.

With retriggers a game has endless outcomes. So the engine deals every round up to a low cap, and
each spin that the cap cut off counts as an independent free spin, with the engine's own moments.
"""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings

from audit.rtp.appraisal import Played
from audit.rtp.families import game_math
from audit.rtp.slot.outcomes import award_of
from engine.catalog.files import with_changes
from engine.games.slot import play, wins
from tests.support.random_rules import slot_games
from tests.support.slots import every_round, slot_game

PAYS = {"W": [0, 4, 50], "A": [0, 3, 20], "K": [1, 2, 6], "S": [0, 1, 5]}
PLAIN = {"strips": "A K S W - | W A S K | K S A W", "pays": PAYS}
LINES = PLAIN | {"rows": 2, "lines": [[0, 0, 0], [0, 1, 0]]}
WAYS = {"strips": "A K S A - | W A S K | K S A W", "pays": PAYS, "rows": 2, "ways": True}
FEATURE = {"award": [0, 2], "retrigger": False}
FREE = {"strips": "A S - | W S A", "pays": {"A": [0, 7], "S": [0, 2]}, "free_spins": FEATURE}
RETRIGGER = FREE | {"free_spins": FEATURE | {"retrigger": True}}

# For each key: a game, and a change of that key which moves its RTP or its variance.
KEYS = {
    "rows": (LINES, {"rows": 3}),
    "bet": (LINES, {"bet": 3}),
    "wild": (LINES, {"wild": "K"}),
    "wild_multiplier": (LINES, {"wild_multiplier": 3}),
    "scatter": (LINES, {"scatter": "-"}),
    "lines": (LINES, {"lines": [[0, 0, 0], [1, 0, 1]]}),
    "pays, in [rules]": (WAYS, {"rules.pays": "lines", "lines": [[0, 1, 0]]}),
    "rows, with ways": (WAYS, {"rows": 3}),
    "base, with stacks": (WAYS, {"base": [list("SSSAA"), list("WWSK"), list("ASSK")]}),
    "pays, as fractions": (LINES, {"A": [0, "5/2", "61/3"], "S": [0, "1/4", 5]}),
    "award": (FREE, {"award": [1, 2]}),
    "multiplier": (FREE, {"multiplier": 3}),
    "retrigger": (FREE, {"retrigger": True}),
    "free": (RETRIGGER, {"reels.free": [list("AS"), list("WS-A")]}),
    "award, with retriggers": (RETRIGGER, {"award": [1, 2], "multiplier": 2}),
}


def dealt(game, cap):
    """The game with a low cap, and its every round. Its analysis does not depend on the cap."""
    if feature := game.rules.free_spins:
        game = with_changes(game, {"cap": min(cap, feature.cap)})
    bet = game.read_bet({"credit": game.bet_unit()})
    return game, bet, list(every_round(game, bet))


def mean(weighted):
    pairs = list(weighted)
    return sum(value * chance for value, chance in pairs) / sum(chance for _, chance in pairs)


def engines_figures(bet, rounds):
    first_free = [
        (Fraction(last.showdown[1].paid, bet.total), award_of(last.showdown[1]), chance)
        for last, chance in rounds
        if last.showdown[1:]
    ]
    worth = square = 0  # of one free spin with all that descend from it
    if first_free:
        ending = 1 - mean((award, p) for _, award, p in first_free)
        worth = mean((win, p) for win, _, p in first_free) / ending
        square = mean(((win + a * worth) ** 2 - a * worth**2, p) for win, a, p in first_free)
        square /= ending
    totals = Counter()
    for last, chance in rounds:
        paid_spin, *free = last.showdown
        win = Fraction(last.paid, bet.total)
        cut = sum(map(award_of, last.showdown)) - len(free)
        totals["rtp"] += chance * (win + cut * worth)
        totals["variance"] += chance * ((win + cut * worth) ** 2 + cut * (square - worth**2))
        totals["hit_frequency"] += chance * (paid_spin.paid > 0)
        totals["trigger"] += chance * bool(free)
    totals["variance"] -= totals["rtp"] ** 2
    return dict(totals)


def analysers_figures(game):
    analysis = game_math("slot", game.rules).analysis
    names = ("rtp", "variance", "hit_frequency")
    return {name: getattr(analysis, name) for name in names} | {
        "trigger": analysis.paid.chance_of_award
    }


def agreed_figures(game, cap=2):
    game, bet, rounds = dealt(game, cap)
    assert sum(chance for _, chance in rounds) == 1
    assert engines_figures(bet, rounds) == analysers_figures(game)
    return analysers_figures(game)


@pytest.mark.parametrize("key", KEYS)
def test_every_key_gives_the_analysers_fractions(key):
    keys, change = KEYS[key]
    game = slot_game(**keys)
    assert agreed_figures(game) != agreed_figures(with_changes(game, change))


@pytest.mark.parametrize("cap", [1, 3, 4])
def test_retriggers_agree_wherever_the_cap_cuts_them(cap):
    agreed_figures(slot_game(**RETRIGGER), cap)


@pytest.mark.slow
@settings(max_examples=60)
@given(slot_games(most_reels=3, most_stops=3))
def test_random_slots_give_the_analysers_fractions(game):
    agreed_figures(game, cap=1)


@pytest.mark.parametrize(
    ("module", "name", "fault"),
    [
        (wins, "_run_length", lambda honest: lambda shown, kinds: honest(shown, (*kinds, "S"))),
        (
            play,
            "window_at",
            lambda honest: lambda reels, stops, rows: honest(reels, stops[::-1], rows),
        ),
    ],
)
def test_a_fault_in_the_engine_shows(monkeypatch, module, name, fault):
    monkeypatch.setattr(module, name, fault(getattr(module, name)))
    with pytest.raises(AssertionError):
        agreed_figures(slot_game(**LINES))


@pytest.mark.parametrize(
    ("keys", "cap"), [(LINES, 1), (FREE, 1), (FREE, 2), (RETRIGGER, 1), (RETRIGGER, 3)]
)
def test_monitorings_theory_and_steps_are_those_of_the_capped_game(keys, cap):
    game, bet, rounds = dealt(slot_game(**keys), cap)
    math = game_math("slot", game.rules)
    appraisals = math.appraiser().appraise([Played(bet, [], last) for last, _ in rounds])
    net = mean((last.paid - last.staked, chance) for last, chance in rounds)
    variance = mean(((last.paid - last.staked - net) ** 2, chance) for last, chance in rounds)
    in_steps, surplus = 0, Counter()
    for appraisal, (last, chance) in zip(appraisals, rounds, strict=True):
        assert appraisal.theory == pytest.approx(net, abs=1e-11)
        assert last.paid - last.staked - appraisal.theory >= -appraisal.worst_luck - 1e-9
        assert len(appraisal.steps) == len(last.showdown)
        for step, times in appraisal.steps:
            squares = zip(step.sizes, step.chances, strict=True)
            in_steps += chance * sum(p * (size * times) ** 2 for size, p in squares)
        for trial in appraisal.trials:
            for place, (name, p) in enumerate(zip(trial.names, trial.chances, strict=True)):
                surplus[name] += chance * (trial.seen.count(place) - p * trial.draws)
    assert in_steps == pytest.approx(variance, rel=2e-3)
    assert max(map(abs, surplus.values())) < 1e-12
    if feature := math.analysis.free_spins:
        assert 0 <= math.rtp - 1 - net / bet.total <= feature.most_lost_to_cap


def test_the_distribution_of_whole_rounds_is_the_engines():
    game, bet, rounds = dealt(slot_game(**FREE), cap=2)
    computed, _note = game_math("slot", game.rules).net_wins()
    for most in range(17):
        dealt_share = sum(chance for last, chance in rounds if last.paid <= most * bet.total)
        share = sum(chance for net, chance in computed.items() if net + 1 < most + 0.5)
        assert float(share) == pytest.approx(dealt_share, abs=1e-9)
