"""Rounds played by the real engine, on the production generator, under the analyser's strategy.

Hands and seats of one round depend on each other, so only one stake on each wager is tallied for
the tests: a different one in each round. That keeps each wager's sample independent.
"""

import pickle
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from audit.rtp.contract import Player
from audit.simulate.seeds import round_seeds
from audit.workers import Workers, batches
from engine.catalog.game import Game, game_from_document
from engine.games.contract import Document, Round
from engine.games.events import Settled
from rng.seeds import round_chance

_ROUNDS_A_JOB = 5_000

# How one stake was settled: the outcome, stake and pay of each hand or spin that it became.
Settlement = tuple[tuple[str, int, int], ...]


@dataclass
class OutcomeTally:
    """The totals of simulated rounds, and how often each settlement came."""

    rounds: int = 0
    staked: int = 0
    paid: int = 0
    unbalanced: int = 0  # rounds whose totals are not the sums of their settlements
    # Both by wager. The untested settlements are those of the other hands or seats.
    settlements: Counter[tuple[str, Settlement]] = field(default_factory=Counter)
    untested: Counter[tuple[str, Settlement]] = field(default_factory=Counter)

    def add_round(self, state: Round, stakes_of: Mapping[str, Sequence[int]], number: int) -> None:
        """Count a finished round. `stakes_of` gives each wager's places among the bet's stakes."""
        results = [event for event in state.showdown if type(event) is Settled]
        sums = sum([each.staked for each in results]), sum([each.paid for each in results])
        self.staked += state.staked
        self.paid += state.paid
        self.unbalanced += sums != (state.staked, state.paid)
        by_stake = state.settlements
        for wager, places in stakes_of.items():
            for place in places:
                settlement = tuple([(it.outcome, it.staked, it.paid) for it in by_stake[place]])
                is_tested = place == places[number % len(places)]
                (self.settlements if is_tested else self.untested)[wager, settlement] += 1

    def add(self, other: "OutcomeTally") -> None:
        """Add another's totals. Its settlements are left, since a long run has no end of them."""
        self.rounds += other.rounds
        self.staked += other.staked
        self.paid += other.paid
        self.unbalanced += other.unbalanced


@dataclass(frozen=True)
class _Job:
    # The rules document and the player. They are pickled once, and each worker reads them once,
    # since a poker strategy or a wheel's prizes can be large.
    game_and_player: bytes
    bet: Document
    run_seed: bytes
    rounds: range


def play_rounds(
    game: Game, player: Player, bet: Document, rounds: int, run_seed: bytes, workers: Workers
) -> Iterable[OutcomeTally]:
    """Play so many rounds on the workers, and give each job's tally."""
    pickled = pickle.dumps((game.document, player))
    jobs = (_Job(pickled, bet, run_seed, numbers) for numbers in batches(rounds, _ROUNDS_A_JOB))
    return workers.map(_play, jobs)


def _play(job: _Job) -> OutcomeTally:
    game, player = _unpickled(job.game_and_player)
    bet, tally = game.rules.read_bet(job.bet), OutcomeTally(rounds=len(job.rounds))
    stakes_of = defaultdict(list)
    for place, stake in enumerate(bet.stakes):
        stakes_of[stake.wager].append(place)
    for number in job.rounds:
        seeds = round_seeds(job.run_seed, "rounds", number)
        chance = round_chance(seeds.server_seed, seeds.round_id, seeds.client_seed)
        state = game.deal(bet, chance)
        while state.turn:
            state = state.act(player.choose(state.turn), chance)
        tally.add_round(state, stakes_of, number)
    return tally


@lru_cache(maxsize=1)
def _unpickled(game_and_player: bytes) -> tuple[Game, Player]:
    document, player = pickle.loads(game_and_player)
    return game_from_document(document), player
