"""How often each outcome came, against the chances that it had after the choices really made."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import exp, log1p

import numpy as np

from audit.rtp.appraisal import Trial
from audit.stats.tails import binomial_tails

_ROUNDING = 1e-12


@dataclass(frozen=True)
class ObservedOutcome:
    """How often one outcome came, with the mean and variance of that count."""

    draws: int = 0
    seen: int = 0
    expected: float = 0
    variance: float = 0

    def __add__(self, other: "ObservedOutcome") -> "ObservedOutcome":
        return ObservedOutcome(
            self.draws + other.draws,
            self.seen + other.seen,
            self.expected + other.expected,
            self.variance + other.variance,
        )

    @property
    def p_value(self) -> float:
        """The better of two bounds that hold although the chance differs from draw to draw.

        Equal chances spread a count the most (Hoeffding), which suits rare outcomes. Bennett's
        bound uses the true variance, which is far smaller where many outcomes were certain.
        """
        gap = abs(self.seen - self.expected)
        if self.variance < _ROUNDING:
            return float(gap < 0.5)
        bennett = 2 * exp(gap - (self.variance + gap) * log1p(gap / self.variance))
        return min(
            bennett, binomial_tails(self.seen, self.draws, min(self.expected / self.draws, 1))
        )


def frequencies_of(trials: Iterable[Trial]) -> dict[str, ObservedOutcome]:
    """Return each outcome's observed and expected count over these trials, by its name."""
    by_kind: defaultdict[tuple[str, ...], list[Trial]] = defaultdict(list)
    for trial in trials:
        by_kind[trial.names].append(trial)
    found = {}
    for names, alike in by_kind.items():
        chances = np.array([each.chances for each in alike])
        draws = np.array([each.draws for each in alike])
        seen = np.bincount([at for each in alike for at in each.seen], minlength=len(names))
        columns = (seen, draws @ chances, draws @ (chances * (1 - chances)))
        for name, *figures in zip(names, *(column.tolist() for column in columns), strict=True):
            found[name] = ObservedOutcome(int(draws.sum()), *figures)
    return found


def add_frequencies(
    total: dict[str, ObservedOutcome], later: Mapping[str, ObservedOutcome]
) -> None:
    for name, frequency in later.items():
        total[name] = total.get(name, ObservedOutcome()) + frequency
