"""False alarms of `audit monitor`, for each tail of the band, for daily checks and for players.

    python benchmarks/monitor_calibration.py [poker] [blackjack] [players]

Every log gets the band of its own rounds. That is the dear part, so it is computed for the most
extreme logs on each side, and for one in 25 of the rest, which then counts 25 times.
"""

import random
import sys
from math import sqrt

import numpy as np
from monitor_crowds import blackjack_crowd, counted, play, poker_crowds, pool_of, seeds_of
from scipy import stats

from audit.luck.bands.law import Law
from audit.monitor.players import Players
from audit.rtp.variant import Variant
from tests.support.monitored_logs import Foresight
from tests.support.poor_players import always, chase_royals

LEVELS = np.array([0.05, 0.01, 0.001])
STAKES = {"equal": {1: 1}, "mixed": {1: 0.89, 10: 0.1, 100: 0.01}}
LOGS, POOL, YEARS = 10_000, 60_000, 500
TAILS = 384  # that are tested in all
EXTREME, ONE_IN = 0.06, 25
ROUNDS_A_DAY, WINDOW, DAYS = 3_000, 30, 365
POOR_BLACKJACK = always("split", "insure")


def tails(crowd, stakes, by_group, luck):
    law = Law(crowd.spread(stakes, by_group))
    return law.below(luck), law.above(luck)


def band_alarms(name, crowd, generator):
    for mix, stakes in STAKES.items():
        for rounds in (10**3, 10**4, 10**5, 10**6):
            samples = [crowd.sample(generator, rounds, stakes, 500) for _ in range(LOGS // 500)]
            luck, cost, by_group = map(np.concatenate, zip(*samples, strict=True))
            by_stake, sizes = by_group.sum(axis=2), np.array([*stakes])
            ranks = stats.rankdata(luck / np.sqrt(by_stake @ sizes**2)) / LOGS
            is_extreme = abs(ranks - 0.5) > 0.5 - EXTREME
            weights = np.where(is_extreme, 1, ONE_IN * (np.arange(LOGS) % ONE_IN == 0))
            judged = np.flatnonzero(weights)
            chances = np.array([tails(crowd, stakes, by_group[at], luck[at]) for at in judged])
            alarms = chances[:, None, :] <= LEVELS[:, None] / 2
            counts = np.tensordot(weights[judged], alarms, 1)
            # A log that counts many times makes its count less certain.
            clumps = np.tensordot(weights[judged] ** 2, alarms, 1).clip(1) / counts.clip(1)
            p_values = stats.poisson.sf(counts / clumps - 1, LOGS * LEVELS[:, None] / 2 / clumps)
            error = crowd.deviation * crowd.bet * (by_stake @ sizes) / sqrt(rounds * crowd.hands)
            z, limits = (luck - cost) / error, stats.norm.isf(LEVELS / 2)
            normal = [((z < -limit).mean(), (z > limit).mean()) for limit in limits]
            print(
                f"{name:28} {mix} {rounds:>9,} |",
                " | ".join(f"{low:6.3%} {high:6.3%}" for low, high in counts / LOGS),
                "| normal",
                " | ".join(f"{low:7.2%} {high:6.2%}" for low, high in normal),
                f"| least p {p_values.min():.2g}" + " OVER" * bool(p_values.min() < 0.01 / TAILS),
                flush=True,
            )


def daily_alarms(name, crowd, generator):
    """The share of years in which a 99% band on a rolling window is ever left."""
    stakes, levels, years = STAKES["equal"], np.array([0.01, 0.01 / DAYS]), np.zeros(2)
    typical = crowd.sample(generator, 1000 * ROUNDS_A_DAY * WINDOW, stakes, 1)[2][0] / 1000
    # A window's own band is within a few percent of the typical one.
    near = [Law(crowd.spread(stakes, typical)).band(5 * level) for level in levels]
    for _ in range(YEARS):
        luck, _cost, by_group = crowd.sample(generator, ROUNDS_A_DAY, stakes, DAYS + WINDOW)
        luck, by_group = (
            total[WINDOW:] - total[:-WINDOW] for total in (luck.cumsum(), by_group.cumsum(axis=0))
        )
        for at, (level, (low, high)) in enumerate(zip(levels, near, strict=True)):
            days = sorted(np.flatnonzero((luck < low) | (luck > high)), key=lambda d: -abs(luck[d]))
            years[at] += any(
                2 * min(tails(crowd, stakes, by_group[day], luck[day])) <= level for day in days
            )
    print(f"{name}: of {YEARS} years {years[0]:.0f} had an alarm, {years[1]:.0f} with --checks 365")


def poker():
    generator = np.random.default_rng(1)
    for player, choose in (("best", None), ("royal-chaser", chase_royals)):
        for crowd in poker_crowds(choose, (1, 10)):
            band_alarms(f"poker, {player}, {crowd.hands}", crowd, generator)
            if crowd.hands == 1:
                daily_alarms(f"poker, {player}", crowd, generator)


def blackjack():
    generator = np.random.default_rng(2)
    ways = [("best", "blackjack-classic", None), ("poor", "blackjack-6-deck", POOR_BLACKJACK)]
    for player, game, choose in ways:
        for seats in (1, 3):
            crowd = blackjack_crowd(game, choose, seats, POOL)
            band_alarms(f"blackjack, {player}, {seats}", crowd, generator)
            if seats == 1:
                daily_alarms(f"blackjack, {player}", crowd, generator)


def p_value_of(names, rounds):
    return Players.of(names, rounds).luckiest()[0].p_value


def reader_pool(game, math, size):
    terms, rounds = game.level_bet(100, 1, None), []
    for number in range(size):
        future = Foresight(game, terms, seeds_of("reader", number))
        plan = iter(future.best()[1])
        rounds.append(play(game, future.bet, future.chance(), lambda _turn, plan=plan: next(plan)))
    return [*counted(math.appraiser(), rounds)]


def players():
    generator, logs = random.Random(3), 1_000
    for name, choose in (("mega-jack", chase_royals), ("blackjack-6-deck", POOR_BLACKJACK)):
        variant = Variant.load(name)
        game, math = variant.game, variant.analyse()
        pool = pool_of(game, math, choose, 1, 20_000, "players")
        for count in (1, 10):
            names = [str(number % count) for number in range(1_000)]
            p_values = [p_value_of(names, generator.choices(pool, k=1_000)) for _ in range(logs)]
            alarms = [int(sum(each <= level for each in p_values)) for level in LEVELS]
            print(f"{name}, {count} honest players: {alarms} alarms in {logs} logs at {LEVELS}")
        pool, needed = reader_pool(game, math, 2_000), []
        for _ in range(200):
            reader, played = Players(), 0
            # Among 1,000 players, at this test's share of 99%.
            while not played or 1_000 * reader.luckiest()[0].p_value > 0.01 / 6:
                reader.add(Players.of(["reader"] * 5, generator.choices(pool, k=5)))
                played += 5
            needed.append(played)
        rtp = sum(each.paid for each in pool) / sum(each.staked for each in pool)
        print(f"{name}, a seed-reader (RTP {rtp:.0%}): flagged after", end=" ")
        print(np.percentile(needed, [50, 95]), "rounds, at the median and 95th percentile")


if __name__ == "__main__":
    print(f"The share of {LOGS:,} logs below and above the band, at levels {LEVELS}")
    for part in (poker, blackjack, players):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
