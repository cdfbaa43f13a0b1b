"""A wheel's analysis, as `audit.rtp.contract` asks for it."""

from collections.abc import Mapping

from audit.render.figures import exact
from audit.render.model import Section
from audit.rtp.fixed_odds import FixedOddsMath
from audit.rtp.pay_table_workings import pay_table_sheet
from audit.rtp.workings import Workings
from engine.games.wheel.rules import WheelRules


class Math(FixedOddsMath[WheelRules]):
    """The analysis of a wheel, whose weights are its combinations."""

    method = (
        "The RTP is the sum of each prize's pay times its share of the total weight, calculated in "
        "exact fractions."
    )

    def combinations(self, wager: str) -> Mapping[str, int]:
        return dict(zip(self.rules.pays[wager], self.rules.weights, strict=True))

    def basis_of(self, wager: str) -> str:
        return "of the bet"

    def outcome_space(self) -> tuple[str, int]:
        return "tickets of the wheel", self.wagers[0].total

    def sections(self) -> list[Section]:
        return [self.wagers[0].section("Prizes")]

    def workings(self) -> Workings:
        (table,) = self.wagers
        sheet, cells = pay_table_sheet(table, "Prizes", "Prizes", has_weights=True)
        return Workings([sheet], {table.name: cells})

    def json(self) -> dict[str, object]:
        (table,) = self.wagers
        return {"variance": exact(table.variance), "hit_frequency": exact(table.hit_frequency)}
