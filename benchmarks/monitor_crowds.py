"""Ways of playing, reduced to classes of rounds so that millions can be sampled at once."""

import random
from collections import defaultdict
from dataclasses import dataclass
from math import log2, sqrt

import numpy as np

from audit.luck.bands.spread import Spread
from audit.luck.tally import Counted, spread_of
from audit.monitor.theory import Theory
from audit.rtp.appraisal import Played
from audit.rtp.variant import Variant
from audit.rtp.video_poker.deals import shapes
from audit.rtp.video_poker.deck import Deck
from audit.simulate.seeds import round_seeds
from engine.games.video_poker.wilds import Wilds
from rng.seeds import round_chance
from tests.support.cards import StackedCards

BATCH, SEED = 2_000, bytes(32)


@dataclass
class Crowd:
    """A class fixes the cost of a round. A group of classes shares its steps and its draws."""

    hands: int
    bet: int
    deviation: float  # of one hand under best play
    chances: np.ndarray  # by class, as are the next two
    costs: np.ndarray
    luck: np.ndarray  # before any draws that are sampled
    starts: np.ndarray  # each group's first class
    steps: list[Spread]  # by group, for one round
    draws: np.ndarray | None = None  # by group and line of the paytable
    pays: np.ndarray | None = None

    def __post_init__(self):
        whole = sum(self.steps, Spread())
        self._sizes, self._rates = whole.sizes, np.zeros((len(self.steps), len(whole.places)))
        for row, each in zip(self._rates, self.steps, strict=True):
            row[np.searchsorted(whole.places, each.places)] = each.rates

    def sample(self, generator, rounds, stakes, count):
        """Each of `count` logs' luck and cost, and its rounds by stake and group."""
        sizes, shares = np.array([*stakes.items()]).T
        by_stake = generator.multinomial(rounds, shares, count)
        by_class = generator.multinomial(by_stake, self.chances)
        by_group, luck = np.add.reduceat(by_class, self.starts, axis=2), by_class @ self.luck
        if self.draws is not None:
            luck += generator.multinomial(self.hands * by_group, self.draws).sum(axis=2) @ self.pays
        return luck @ sizes, by_class @ self.costs @ sizes, by_group

    def spread(self, stakes, by_group):
        bets = np.array([*stakes], float)
        steps = Spread.of(np.outer(bets, self._sizes).ravel(), (by_group @ self._rates).ravel())
        return steps.from_bets(bets, by_group.sum(axis=1))


def play(game, bet, shoe, choose):
    state, decisions = game.deal(bet, shoe), []
    while state.turn:
        decisions.append((state.turn, choose(state.turn)))
        state = state.act(decisions[-1][1], shoe)
    return Played(bet, decisions, state)


def seeds_of(label, number):
    seeds = round_seeds(SEED, label, number)
    return seeds.server_seed, seeds.round_id, seeds.client_seed


def counted(appraiser, rounds):
    for start in range(0, len(rounds), BATCH):
        batch = rounds[start : start + BATCH]
        for each, appraisal in zip(batch, appraiser.appraise(batch), strict=True):
            yield Counted(each.bet.total, each.final.staked, each.final.paid, appraisal)


def pool_of(game, math, choose, hands, size, label):
    """Rounds from the real shuffle and engine."""
    bet, appraiser = game.read_bet(game.level_bet(100, hands, None)), math.appraiser()
    pool = []
    for start in range(0, size, BATCH):
        shoes = (round_chance(*seeds_of(label, start + n)) for n in range(BATCH))
        pool += counted(appraiser, [play(game, bet, shoe, choose) for shoe in shoes])
    return pool


def cost_of(appraisal):
    return sum(float(cost) for _name, cost in appraisal.mistakes)


def variance_of(appraisal):
    return sum(
        times**2 * chance * size**2
        for step, times in appraisal.steps
        for size, chance in zip(step.sizes, step.chances, strict=True)
    )


def blackjack_crowd(name, choose, seats, size):
    """Resamples a pool, with its luck recentred on zero. That it was near zero is printed."""
    variant = Variant.load(name)
    math = variant.analyse()
    pool = pool_of(variant.game, math, choose or math.player().choose, seats, size, name)
    bet, luck = pool[0].bet, np.array([each.luck for each in pool])
    variances = np.array([variance_of(each.appraisal) for each in pool])
    gaps = luck**2 - variances
    print(
        f"  pool of {size:,}: mean luck {luck.mean() / bet:+.4f}"
        f" ± {luck.std() / sqrt(size) / bet:.4f} bets;"
        f" its variance is {1 + gaps.mean() / variances.mean():.3f}"
        f" ± {gaps.std() / sqrt(size) / variances.mean():.3f} of the steps'"
    )
    groups = defaultdict(lambda: defaultdict(list))
    for each, own, variance in zip(pool, luck - luck.mean(), variances, strict=True):
        cost = cost_of(each.appraisal)
        kind = each.paid - each.staked, round(10 * cost / bet)
        group = round((kind[0] + kind[1] * bet / 10) / bet), round(log2(variance))
        groups[group][kind].append((own, cost, each.appraisal))
    classes = [members for group in groups.values() for members in group.values()]
    steps = []
    for group in groups.values():
        appraisals = [each[2] for members in group.values() for each in members]
        total = spread_of(appraisals)
        steps.append(Spread(total.places, total.rates / len(appraisals)))
    return Crowd(
        hands=seats,
        bet=bet,
        deviation=Theory.of(variant.game, math).deviation,
        chances=np.array([*map(len, classes)]) / size,
        costs=np.array([np.mean([each[1] for each in members]) for members in classes]),
        luck=np.array([np.mean([each[0] for each in members]) for members in classes]),
        starts=np.cumsum([0, *map(len, groups.values())])[:-1],
        steps=steps,
    )


def every_deal(game, choose):
    """One played round for each class of deals, and the number of deals in the class."""
    bet, generator = game.read_bet({"coin": 1, "coins": 5, "hands": 1}), random.Random(1)
    for shape in shapes(Deck(Wilds())):
        for pattern in shape.patterns:
            for deal in (4 * shape.ranks + pattern.suits).tolist():
                # The draws are sampled later, so these cards only finish the round.
                rest = [card for card in generator.sample(range(52), 10) if card not in deal]
                yield play(game, bet, StackedCards(deal + rest), choose), pattern.deals


def poker_crowds(choose, hand_counts):
    """From every deal at its true weight, so that royal flushes come at their true rate."""
    variant = Variant.load("mega-jack")
    game, math = variant.game, variant.analyse()
    rounds, weights = zip(*every_deal(game, choose or math.player().choose), strict=True)
    pays, deviation = np.array([*game.rules.pays_at(5), 0]), Theory.of(game, math).deviation
    for hands in hand_counts:
        bet = game.read_bet({"coin": 1, "coins": 5, "hands": hands})
        appraised = counted(math.appraiser(), [each._replace(bet=bet) for each in rounds])
        groups = defaultdict(lambda: defaultdict(list))
        for each, weight in zip(appraised, weights, strict=True):
            draw, cost = each.appraisal.trials[0].chances, cost_of(each.appraisal)
            # Deals whose values differ by under a twentieth of a bet are taken together.
            group = round(4 * float(pays @ draw)), draw[0]
            groups[group][round(4 * cost / hands)].append((weight, cost, each.appraisal))
        yield _poker_crowd(groups, hands, deviation, pays, float(math.rtp))


def _poker_crowd(groups, hands, deviation, pays, rtp):
    classes = [members for group in groups.values() for members in group.values()]
    deals = np.array([sum(each[0] for each in members) for members in classes])
    costs = np.array([sum(each[0] * each[1] for each in members) for members in classes]) / deals
    steps, draws = [], []
    for group in groups.values():
        by_weight = defaultdict(list)
        for weight, _cost, appraisal in (each for members in group.values() for each in members):
            by_weight[weight].append(appraisal)
        total = sum(weight * len(alike) for weight, alike in by_weight.items())
        steps.append(Spread())
        draws.append(np.zeros(len(pays)))
        for weight, alike in by_weight.items():
            spread = spread_of(alike)
            steps[-1] += Spread(spread.places, spread.rates * weight / total)
            draws[-1] += np.sum([each.trials[0].chances for each in alike], axis=0) * weight / total
    starts = np.cumsum([0, *map(len, groups.values())])[:-1]
    luck, bet = costs - rtp * 5 * hands, 5 * hands
    chances = deals / deals.sum()
    return Crowd(hands, bet, deviation, chances, costs, luck, starts, steps, np.array(draws), pays)
