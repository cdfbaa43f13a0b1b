"""The tests of a game's own draws pass the production generator, and catch a planted bias."""

import pytest

from audit.randomness.own_draws import draw_sample, measure_draws
from audit.stats.judgement import Judgement
from audit.workers import local_workers
from engine.games.chance import Draw
from rng.chance import StreamChance

POCKET = (Draw("the pocket", 37, each_round=1),)
TICKET = (Draw("the ticket", 3 * 2**62, each_round=1),)
REELS = tuple(Draw(f"reel {n}", stops, each_round=1) for n, stops in enumerate((20, 1, 33, 24)))
ONE_LIVE_REEL = REELS[:2]


def verdict(draws):
    with local_workers(1) as workers:
        readings = measure_draws(b"own draws", draws, 6_000, workers, lambda _done: None)
    return Judgement(tuple(readings)).verdict


@pytest.mark.slow
@pytest.mark.parametrize("draws", [POCKET, TICKET, REELS, ONE_LIVE_REEL])
def test_a_range_that_lacks_its_top_is_caught(draws, monkeypatch):
    assert verdict(draws) == "pass"
    below = StreamChance.below
    monkeypatch.setattr(StreamChance, "below", lambda self, n: below(self, n - n // 16))
    assert verdict(draws) == "fail"


@pytest.mark.slow
def test_reels_that_stop_together_are_caught(monkeypatch):
    below = StreamChance.below

    def from_one_number(self, n):
        self.shared = getattr(self, "shared", None) or 1 + below(self, 20 * 33 * 24)
        return (self.shared - 1) % n

    monkeypatch.setattr(StreamChance, "below", from_one_number)
    assert verdict(REELS) == "fail"


def test_a_row_is_what_the_game_draws_first():
    words = [45, 7, 40, 25]
    assert draw_sample(REELS).row(StreamChance(iter(words))) == [5, 0, 7, 1]
    assert draw_sample(POCKET, cards=10).row(StreamChance(iter(words))) == [8]


def test_a_draw_with_one_value_cannot_pass():
    assert verdict((Draw("the ticket", 1, each_round=1),)) != "pass"
