"""The slower parts of the PAR sheet, which `--full` adds."""

from collections.abc import Callable
from fractions import Fraction
from importlib.metadata import version
from typing import Self

from audit.par_sheet.risk import Risk
from audit.render.figures import exact, number, percent
from audit.render.model import Cell, Facts, Section, Table
from audit.rtp.contract import GameMath
from audit.rtp.variant import Variant
from audit.simulate.cross_check import CrossCheck, cross_check
from audit.simulate.view import simulation_json, simulation_section
from audit.workers import Workers

SIMULATED_ROUNDS = 100_000
# A game's seed is fixed, so at 99% one sound game in 100 would fail on every sheet.
_CONFIDENCE = 0.9999


class FullPart:
    """The risk figures, other readings, strategy and simulation of a full PAR sheet."""

    def __init__(self, variant: Variant, math: GameMath, check: CrossCheck) -> None:
        self._variant, self._game, self._math, self.check = variant, variant.game, math, check
        self.risk = Risk(variant.game, math, check.wagers[0])

    @classmethod
    def simulated(
        cls, variant: Variant, math: GameMath, workers: Workers, advance: Callable[[int], None]
    ) -> Self:
        """Play the engine against the math, and build the part from the result.

        The seed comes from the rules, so a sheet is the same each time it is made.
        """
        check = cross_check(
            variant.game,
            math,
            wagers=[each.name for each in math.wagers],
            coins=variant.coins,
            hands=1,
            rounds=SIMULATED_ROUNDS,
            seed=variant.game.math_digest,
            workers=workers,
            advance=advance,
            confidence=_CONFIDENCE,
        )
        return cls(variant, math, check)

    def other_readings_sections(self) -> list[Section]:
        """Return a section on the RTP under each assumption's other reading, if any has one."""
        rows: list[list[Cell]] = [
            [
                each.other_reading or each.text,
                percent(rtp),
                number(100 * (rtp - self._math.rtp), signed=True),
            ]
            for each, rtp in self._variant.other_readings
        ]
        table = Table(["Other reading", "RTP", "Difference, in points"], rows)
        return [Section("How the RTP depends on the assumptions", [table])] if rows else []

    def _by_strategy(self) -> dict[str, Fraction]:
        math = self._math
        return {math.strategy.name: math.rtp, **math.other_strategies()} if math.strategy else {}

    def strategy_sections(self) -> list[Section]:
        """Return the RTP under each usual strategy, and the description of the one played."""
        rows: list[list[Cell]] = [
            [name, percent(rtp), number(100 * (rtp - self._math.rtp), signed=True)]
            for name, rtp in self._by_strategy().items()
        ]
        table = Table(["Strategy", "RTP", "Difference, in points"], rows)
        summary = self._math.strategy.summary() if self._math.strategy else []
        return [Section("RTP by strategy", [table]), *summary] if len(rows) > 1 else summary

    def sections(self) -> list[Section]:
        made_by = Facts(
            [
                ("Made by", f"cutcard {version('cutcard')}"),
                (
                    "Rules version (semantics)",
                    f"{self._game.family.name} {self._game.family.semantics}",
                ),
                ("Math digest", self._game.math_digest.hex()),
            ]
        )
        return [
            *self.risk.sections(),
            *self.other_readings_sections(),
            *self.strategy_sections(),
            simulation_section(self.check),
            Section("Method", [self._math.method, made_by]),
        ]

    def json(self) -> dict[str, object]:
        return {
            "method": self._math.method,
            "version": version("cutcard"),
            **self.risk.json(),
            "other_readings": other_readings_json(self._variant, self._math),
            "strategies": [
                {"name": name, "rtp": exact(rtp)} for name, rtp in self._by_strategy().items()
            ],
            "simulation": simulation_json(self.check),
        }


def other_readings_json(variant: Variant, math: GameMath) -> list[dict[str, object]]:
    """Return the RTP under each assumption's other reading, and its difference."""
    return [
        {
            "reading": each.other_reading or each.text,
            "rules": each.other_rules,
            "rtp": exact(rtp),
            "difference": exact(rtp - math.rtp),
        }
        for each, rtp in variant.other_readings
    ]
