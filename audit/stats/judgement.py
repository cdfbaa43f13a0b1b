"""One verdict from many p-values.

The chance of a false alarm is shared equally among them (Bonferroni), which holds however the
tests depend on one another. A failure stands even if other tests lacked data; a pass needs
every essential test that applies.
"""

from dataclasses import dataclass

from audit.stats.base import Measurement
from audit.stats.battery import Reading
from audit.verdict import Verdict, worst_of


@dataclass(frozen=True)
class Judgement:
    """The verdict on a set of readings, at one confidence for them all."""

    readings: tuple[Reading, ...]
    confidence: float = 0.99

    @property
    def p_value_count(self) -> int:
        return sum(len(reading.measurements) for reading in self.readings)

    @property
    def level(self) -> float:
        """The p-value at or below which a measurement fails."""
        return (1 - self.confidence) / max(self.p_value_count, 1)

    @property
    def verdict(self) -> Verdict:
        judged = [
            reading
            for reading in self.readings
            if reading.measurements or (reading.essential and not reading.not_applicable)
        ]
        return worst_of(map(self.verdict_on_test, judged))

    def verdict_on_test(self, reading: Reading) -> Verdict:
        return worst_of(map(self.verdict_on, reading.measurements))

    def verdict_on(self, measurement: Measurement) -> Verdict:
        # Written this way round, a p-value that is not a number can never pass.
        return Verdict.PASS if measurement.p_value > self.level else Verdict.FAIL

    def findings(self, reading: Reading) -> list[str]:
        """Return what is wrong, in words, for each measurement of the reading that fails."""
        return [
            measurement.finding
            for measurement in reading.measurements
            if self.verdict_on(measurement) is Verdict.FAIL
        ]

    def sensitivities(self) -> list[str]:
        """Sentences on the smallest bias that the data would have shown, at the level used."""
        is_mixed = len({reading.data for reading in self.readings}) > 1
        sentences = []
        for reading in self.readings:
            watched = reading.watched
            if sentence := watched.sentence(self.level) if watched else reading.sensitivity:
                sentences.append(f"{reading.data}: {sentence}" if is_mixed else sentence)
        return list(dict.fromkeys(sentences))
