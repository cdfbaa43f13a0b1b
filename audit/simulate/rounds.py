"""Rounds played by the real engine, on the production generator, under the analyser's strategy.

Hands and seats of one round depend on each other, so only one of them is tallied for the tests:
a different one in each round. That keeps the sample independent.
"""

import pickle
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from audit.rtp.contract import Player
from audit.simulate.seeds import round_seeds
from audit.workers import Workers, batches
from engine.catalog.game import Game, game_from_document
from engine.games.contract import Document, Round
from engine.games.events import Settled, position_of
from rng.seeds import round_shoe

_ROUNDS_A_JOB = 5_000

# How one hand or seat was settled: the outcome, stake and pay of each hand that it became.
Settlement = tuple[tuple[str, int, int], ...]


@dataclass
class OutcomeTally:
    """The totals of simulated rounds, and how often each settlement came."""

    rounds: int = 0
    staked: int = 0
    paid: int = 0
    unbalanced: int = 0  # rounds whose totals are not the sums of their settlements
    settlements: Counter[Settlement] = field(default_factory=Counter)
    untested: Counter[Settlement] = field(default_factory=Counter)  # of the other hands

    def add_round(self, state: Round, hands: int, tested: int) -> None:
        """Count a finished round's money and settlements. `tested` is the hand for the tests."""
        by_hand: list[Settlement] = [()] * hands
        staked = paid = 0
        for event in state.showdown:
            if type(event) is Settled:
                by_hand[position_of(event.on) - 1] += ((event.outcome, event.staked, event.paid),)
                staked += event.staked
                paid += event.paid
        self.staked += state.staked
        self.paid += state.paid
        self.unbalanced += staked != state.staked or paid != state.paid
        self.settlements[by_hand.pop(tested)] += 1
        for settlement in by_hand:
            self.untested[settlement] += 1

    def add(self, other: "OutcomeTally") -> None:
        self.rounds += other.rounds
        self.staked += other.staked
        self.paid += other.paid
        self.unbalanced += other.unbalanced
        self.settlements += other.settlements
        self.untested += other.untested


@dataclass(frozen=True)
class _Job:
    rules_document: Document
    bet: Document
    hands: int
    player: bytes  # pickled once, since a poker strategy is large
    run_seed: bytes
    rounds: range


def play_rounds(
    game: Game,
    player: Player,
    bet: Document,
    hands: int,
    rounds: int,
    run_seed: bytes,
    workers: Workers,
    advance: Callable[[int], None],
) -> OutcomeTally:
    """Play so many rounds on the workers, and return their tally."""
    pickled = pickle.dumps(player)
    jobs = (
        _Job(game.document, bet, hands, pickled, run_seed, numbers)
        for numbers in batches(rounds, _ROUNDS_A_JOB)
    )
    total = OutcomeTally()
    for tally in workers.map(_play, jobs):
        total.add(tally)
        advance(tally.rounds)
    return total


def _play(job: _Job) -> OutcomeTally:
    game, choose = game_from_document(job.rules_document), _unpickled(job.player).choose
    bet, tally = game.rules.read_bet(job.bet), OutcomeTally(rounds=len(job.rounds))
    for number in job.rounds:
        seeds = round_seeds(job.run_seed, "rounds", number)
        shoe = round_shoe(game.unshuffled, seeds.server_seed, seeds.round_id, seeds.client_seed)
        state = game.deal(bet, shoe)
        while state.turn:
            state = state.act(choose(state.turn), shoe)
        tally.add_round(state, job.hands, tested=number % job.hands)
    return tally


@lru_cache(maxsize=1)
def _unpickled(player: bytes) -> Player:
    loaded: Player = pickle.loads(player)
    return loaded
