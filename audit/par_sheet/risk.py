"""The spread of a game's results: rates, variance, bands and the top award.

They are exact where the distribution of the net win is, and otherwise simulated and labelled so.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from scipy.special import betaincinv

from audit.render.figures import exact, money, number, one_in, percent
from audit.render.model import Band, Cell, Chart, Facts, Figure, Section, Series, Table
from audit.rtp.contract import Distribution
from audit.simulate.cross_check import WagerCheck, moment
from audit.simulate.view import Z_99
from engine.catalog.game import Game

_Z_90, _Z_95 = 1.6448536269515, 1.9599639845401
_PLAYS = [10**power for power in range(3, 9)]
_POINTS_A_DECADE = 10
_RATES: dict[str, Callable[[Fraction], bool]] = {
    "win": lambda net: net > 0,
    "push": lambda net: net == 0,
    "loss": lambda net: net < 0,
}


@dataclass(frozen=True)
class Estimate:
    """A figure that is either exact, or simulated with an interval."""

    value: Fraction | float
    interval: tuple[float, float] | None = None  # at 99%; None if the value is exact

    def json(self) -> object:
        if isinstance(self.value, Fraction):
            return exact(self.value)
        return {"simulated": self.value, "interval": self.interval}

    def cell(self, as_percent: bool) -> Cell:
        """Return the figure for a table, labelled if it is simulated."""
        figure = percent if as_percent else number
        if self.interval is None:
            return figure(self.value)
        value, low, high = (figure(each, 4).text for each in (self.value, *self.interval))
        return f"{value} (simulated; 99% interval {low} to {high})"


class Risk:
    """The PAR sheet's figures on how widely the results of one hand or seat spread."""

    def __init__(self, game: Game, distribution: Distribution, check: WagerCheck) -> None:
        self._game, self._check = game, check
        self._exact = distribution.by_net
        self._nets = sorted(self._exact or check.counts_by_net)
        self.variance = self._variance()
        self._deviation = sqrt(self.variance.value)

    def sections(self) -> list[Section]:
        top = self._chance(lambda net: net == self._nets[-1])
        facts: list[tuple[str, Cell]] = [
            *(
                (f"{name.capitalize()} rate", self._chance(test).cell(True))
                for name, test in _RATES.items()
            ),
            ("Hit rate (win or push)", self._chance(lambda net: net >= 0).cell(True)),
            ("Variance", self.variance.cell(False)),
            ("Standard deviation", number(self._deviation, 4)),
            ("Volatility index (90%)", number(_Z_90 * self._deviation, 4)),
        ]
        if isinstance(top.value, Fraction):
            odds = one_in(top.value)
            assert not isinstance(odds, str)
            facts.append(("Top award", f"net {_amount(self._nets[-1])} bets, 1 in {odds.text}"))
        facts.append(("Largest liability", money(self._liability(), self._game.table.currency)))
        note = "The liability is the most that one round can pay at the table's limit."
        if not self._exact:
            note += " With resplits the spread is simulated, and so are the bands that follow."
        return [
            Section("Net win of one hand or seat, in initial bets", [self._distribution_table()]),
            Section("Spread", [Facts(facts), note]),
            self._bands_section(),
        ]

    def json(self) -> dict[str, object]:
        return {
            "variance": self.variance.json(),
            "standard_deviation": self._deviation,
            "volatility_index": _Z_90 * self._deviation,
            "rates": {name: self._chance(test).json() for name, test in _RATES.items()},
            "net_win_distribution": [
                {"net": exact(net), "probability": self._chance(net.__eq__).json()}
                for net in self._nets
            ],
            "largest_liability": self._liability(),
            "normal_bands": [
                {"plays": plays, "confidence": confidence, "low": low, "high": high}
                for plays in _PLAYS
                for confidence, z in ((0.95, _Z_95), (0.99, Z_99))
                for low, high in [self._band(plays, z)]
            ],
        }

    def _distribution_table(self) -> Table:
        if self._exact is None:
            rows: list[list[Cell]] = [
                [_amount(net), self._chance(net.__eq__).cell(True)] for net in self._nets
            ]
            return Table(["Net win", "Probability"], rows)
        chances = self._exact
        mean = sum((net * chance for net, chance in chances.items()), Fraction(0))
        return Table(
            ["Net win", "Probability", "1 in", "Part of the mean"],
            [
                [
                    Figure(_amount(net), net),
                    percent(chances[net]),
                    one_in(chances[net]),
                    number(net * chances[net], 8, signed=True),
                ]
                for net in self._nets
            ],
            total=["Total", percent(sum(chances.values())), "", number(mean, 8, signed=True)],
        )

    def _bands_section(self) -> Section:
        table = Table(
            ["Plays", "95% low", "95% high", "99% low", "99% high"],
            [
                [plays, *(percent(end, 2) for z in (_Z_95, Z_99) for end in self._band(plays, z))]
                for plays in _PLAYS
            ],
        )
        note = (
            "The conventional normal approximation, for equal bets on one hand or seat. Where a "
            "rare award carries much of the variance, short runs fall above these bands more "
            "often than stated, and below them less often."
        )
        return Section("Bands for the RTP seen", [table, note, self._bands_chart()])

    def _bands_chart(self) -> Chart:
        steps = range(_POINTS_A_DECADE * (len(_PLAYS) - 1) + 1)
        plays = [round(_PLAYS[0] * 10 ** (step / _POINTS_A_DECADE)) for step in steps]

        def band(name: str, z: float, is_filled: bool) -> Band:
            lows, highs = zip(*(self._band(count, z) for count in plays), strict=True)
            return Band(name, lows, highs, "blue", is_filled)

        return Chart(
            "Where the RTP seen should fall, by number of plays",
            "Plays (logarithmic scale)",
            "RTP",
            plays,
            [Series("Exact RTP", [float(self._check.exact_rtp)] * len(plays), tone="strong")],
            [band("95% band", _Z_95, is_filled=True), band("99% band", Z_99, is_filled=False)],
            x_is_logarithmic=True,
            y_is_share=True,
        )

    def _band(self, plays: int, z: float) -> tuple[float, float]:
        rtp, margin = float(self._check.exact_rtp), z * self._deviation / sqrt(plays)
        return rtp - margin, rtp + margin

    def _chance(self, test: Callable[[Fraction], bool]) -> Estimate:
        if self._exact:
            return Estimate(sum((p for net, p in self._exact.items() if test(net)), Fraction(0)))
        counts = self._check.counts_by_net
        seen, rounds = sum(count for net, count in counts.items() if test(net)), counts.total()
        # Clopper and Pearson's interval, which holds for rare outcomes too.
        low = betaincinv(seen, rounds - seen + 1, 0.005) if seen else 0
        high = betaincinv(seen + 1, rounds - seen, 0.995) if seen < rounds else 1
        return Estimate(seen / rounds, (float(low), float(high)))

    def _variance(self) -> Estimate:
        mean = self._check.exact_rtp - 1
        if self._exact:
            squares = (chance * (net - mean) ** 2 for net, chance in self._exact.items())
            return Estimate(sum(squares, Fraction(0)))
        counts = self._check.counts_by_net
        second, fourth = (moment(counts, power, about=float(mean)) for power in (2, 4))
        margin = Z_99 * sqrt((fourth - second**2) / counts.total())
        return Estimate(second, (second - margin, second + margin))

    def _liability(self) -> int:
        game = self._game
        most = {
            wager: max(unit, game.table.limits_of(wager).max_bet // unit * unit)
            for wager, unit in game.rules.wagers.items()
        }
        bet = game.level_bet(most[game.usual_wager], game.rules.max_hands, None, most)
        return game.rules.max_payout(game.rules.read_bet(bet))


def _amount(net: Fraction) -> str:
    return f"{float(net):+,.10g}" if net else "0"
