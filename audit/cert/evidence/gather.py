"""The work behind a report: what is exact, and the two experiments that are statistical."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

from audit.cert.evidence.drill import Drill, run_drill, table_bet
from audit.cert.evidence.exhaustion import biased_ranges, idle_seed_bits, small_deck_is_uniform
from audit.cert.evidence.proofs.families import prove
from audit.cert.evidence.proofs.proof import Proof, Subject
from audit.cert.terms import RETEST_FACTOR, Terms
from audit.randomness.own_draws import measure_draws
from audit.randomness.own_generator import measure_bits
from audit.render.model import Section
from audit.rtp.contract import Distribution
from audit.rtp.variant import Variant
from audit.simulate.cross_check import CrossCheck, cross_check
from audit.stats.battery import Reading
from audit.workers import Workers
from engine.catalog.game import Game
from engine.errors import CutcardError, InputError, UnavailableError
from rng.errors import GeneratorError
from rng.selftest import self_test

Result = TypeVar("Result")
Progress: TypeAlias = Callable[[str, int | None], AbstractContextManager[Callable[[int], None]]]

_MOST_HANDS_SIMULATED = 5


@dataclass(frozen=True)
class Run(Generic[Result]):
    """One run of an experiment, with its seed, its sample sizes and its result."""

    name: str
    seed: bytes
    sizes: dict[str, int]
    result: Result


class Evidence:
    """The figures and experiments behind one report. Each figure is computed once, on demand."""

    def __init__(
        self,
        game: Game,
        terms: Terms,
        workers: Workers,
        progress: Progress,
        labs_clauses: str | None = None,
    ) -> None:
        self.game, self.terms, self.variant = game, terms, Variant(game)
        self.labs_clauses = labs_clauses  # the text of the lab's own file, if it gave one
        self._workers, self._progress = workers, progress
        # Both are refused now, and not after minutes of work.
        game.require_dealable()
        table_bet(game, self.hands)
        self.math = self.variant.analyse()
        self.rng_runs: list[Run[list[Reading]]] = []
        self.engine_runs: list[Run[CrossCheck]] = []

    @property
    def runs(self) -> list[Run[Any]]:
        return [*self.rng_runs, *self.engine_runs]

    @cached_property
    def distribution(self) -> Distribution:
        with self._progress("Counting every outcome", None):
            return self.math.wagers[0].distribution()

    @cached_property
    def strategy_summary(self) -> list[Section]:
        return self.math.strategy.summary() if self.math.strategy else []

    @cached_property
    def proofs(self) -> list[Proof]:
        with _examining("The engine"), self._progress("Proving the pays by exhaustion", None):
            return prove(Subject(self.game, self.math, self._workers, self.terms.is_quick))

    @cached_property
    def biased_ranges(self) -> list[int]:
        with self._progress("Checking the scaling for bias", None):
            return biased_ranges(self.game.rules.draws, self._workers)

    @cached_property
    def small_deck_is_uniform(self) -> bool:
        return small_deck_is_uniform()

    @cached_property
    def idle_seed_bits(self) -> int:
        return idle_seed_bits()

    @cached_property
    def self_test_failure(self) -> str | None:
        """The error of the generator's self-test, or None if it passes."""
        try:
            self_test()
        except GeneratorError as error:
            return str(error)
        return None

    @cached_property
    def drill(self) -> Drill | str:
        """The drill's result, or the error that stopped the dealer."""
        try:
            return run_drill(self.game, self.hands, self.math)
        except UnavailableError:
            raise  # the disk's fault, not the dealer's
        except (CutcardError, GeneratorError) as error:
            return str(error)

    @cached_property
    def hands(self) -> int:
        """The hands to play in a round: several if allowed, so that what they share is tested."""
        rules, allowed = self.game.rules, []
        for hands in range(1, rules.max_hands + 1):
            with suppress(InputError):
                rules.read_bet(self.game.level_bet(self.game.bet_unit(), hands))
                allowed.append(hands)
        return max((each for each in allowed if each <= _MOST_HANDS_SIMULATED), default=allowed[0])

    def run_rng(self) -> None:
        """Test the shuffle and the raw bits, and add the run to `rng_runs`.

        A second call is the retest, on a larger and fresh sample.
        """
        name, factor = _next("rng", len(self.rng_runs))
        seed, samples, rules = self.terms.seed_of(name), self.terms.samples, self.game.rules
        shuffles, sequences = factor * samples.shuffles, factor * samples.bit_sequences
        with _examining("The shuffle"), self._progress(f"Shuffling ({name})", shuffles) as advance:
            readings = measure_draws(seed, rules.draws, shuffles, self._workers, advance)
        with (
            _examining("The generator"),
            self._progress(f"Testing raw bits ({name})", sequences) as advance,
        ):
            readings += measure_bits(seed, sequences, self._workers, advance)
        sizes = {"shuffles": shuffles, "bit_sequences": sequences}
        self.rng_runs.append(Run(name, seed, sizes, readings))

    def run_engine(self) -> None:
        """Play the engine against the math, and add the run to `engine_runs`.

        A second call is the retest, on a larger and fresh sample.
        """
        name, factor = _next("engine", len(self.engine_runs))
        seed = self.terms.seed_of(name)
        # A game that deals only very many hands gets fewer rounds, in about the same time.
        rounds = factor * self.terms.samples.rounds // max(1, self.hands // _MOST_HANDS_SIMULATED)
        with _examining("The engine"), self._progress(f"Playing ({name})", rounds) as advance:
            check = cross_check(
                self.game,
                self.math,
                coins=None,
                hands=self.hands,
                rounds=rounds,
                seed=seed,
                workers=self._workers,
                advance=advance,
            )
        self.engine_runs.append(Run(name, seed, {"rounds": rounds, "hands": self.hands}, check))


@contextmanager
def _examining(part: str) -> Iterator[None]:
    """Report a fault in the examined part as such, so that it cannot read as bad input."""
    try:
        yield
    except (UnavailableError, OSError):
        raise
    except Exception as error:
        raise UnavailableError(
            f"{part} raised an error while it was being tested, so no report was written: {error!r}"
        ) from error


def _next(experiment: str, runs_so_far: int) -> tuple[str, int]:
    return ((experiment, 1), (f"{experiment} retest", RETEST_FACTOR))[runs_so_far]
