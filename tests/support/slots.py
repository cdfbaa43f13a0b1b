"""Small slots, written briefly, and spins of them on chosen stops."""

from fractions import Fraction

from engine.catalog.files import read_game
from tests.support.games import play_stacked


def slot_file(strips, pays, free=None, free_spins=None, **rules):
    """A parsed game file. Strips are written "A W K | K A S"; W is wild, and S the scatter."""
    reels = {
        key: [strip.split() for strip in text.split("|")]
        for key, text in (("base", strips), ("free", free))
        if text
    }
    shown = f"{strips} {free}".split()
    usual = {key: each for key, each in (("wild", "W"), ("scatter", "S")) if each in shown}
    if rules.pop("ways", False):
        usual |= {"pays": "ways"}
    else:
        usual |= {"pays": "lines", "lines": [[0] * len(reels["base"])]}
    file = {"id": "slot", "name": "Slot", "family": "slot", "reels": reels, "pays": pays}
    file["rules"] = {"rows": 1, "bet": 1, **usual, **rules}
    return file | ({"free_spins": free_spins} if free_spins else {})


def slot_game(*arguments, **keys):
    return read_game(slot_file(*arguments, **keys))


def spun(game, stops=None, credit=1):
    """The round with these stops, or else with every reel at its first."""
    stops = [0] * len(game.rules.base) if stops is None else stops
    return play_stacked(game, {"credit": credit}, stops).last


class _OutOfStopsError(Exception):
    pass


class _Stops:
    def __init__(self, stops):
        self._stops = iter(stops)

    def below(self, n):
        if (stop := next(self._stops, None)) is None:
            raise _OutOfStopsError(n)
        return stop


def every_round(game, bet):
    """Each way in which the real engine can deal a round, with its chance."""
    pending = [((), Fraction(1))]
    while pending:
        stops, chance = pending.pop()
        try:
            yield game.deal(bet, _Stops(stops)), chance
        except _OutOfStopsError as asked:
            (n,) = asked.args
            pending += [((*stops, stop), chance / n) for stop in range(n)]
