"""The spread of a game's results: rates, variance, bands and the top award.

Each is exact where the analysis gives it, and otherwise simulated and labelled so.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt

from scipy.special import betaincinv

from audit.par_sheet.limits import amount_at, states_max_bet
from audit.par_sheet.normal import Z_90, Z_95
from audit.render.figures import exact, number, one_in, percent
from audit.render.model import Band, Cell, Chart, Facts, Figure, Section, Series, Table
from audit.render.workbook.formulas import COUNT, Entry, constant, fixed, formula, square_root
from audit.render.workbook.model import Grid, Sheet
from audit.rtp.contract import GameMath
from audit.rtp.pay_bands import MOST_LISTED, in_bands
from audit.simulate.view import Z_99
from audit.simulate.wager_check import WagerCheck, moment
from engine.catalog.game import Game
from engine.games.fixed_odds.rules import FixedOddsRules

_PLAYS = [10**power for power in range(3, 9)]
_BAND_COLUMNS = ("Plays", "95% low", "95% high", "99% low", "99% high")
_BANDS = "Bands for the observed RTP"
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
    """The PAR sheet's figures on how widely the results of the first wager spread."""

    def __init__(self, game: Game, math: GameMath, check: WagerCheck) -> None:
        self._game, self._math, self._check = game, math, check
        distribution = math.wagers[0].distribution()
        self._exact, self._why_inexact = distribution.by_net, distribution.why_inexact
        self._nets = sorted(self._exact or check.counts_by_net)
        self._rounds = check.counts_by_net.total()
        self.variance = self._variance()
        self._deviation = sqrt(self.variance.value)

    def sections(self) -> list[Section]:
        return [*self.spread_sections(), self.bands_section()]

    def spread_sections(self) -> list[Section]:
        """Return the distribution of the net win, and the figures that describe it."""
        top = self._chance([self._nets[-1]])
        facts: list[tuple[str, Cell]] = [
            *(
                (f"{name.capitalize()} rate", self._rate(test).cell(True))
                for name, test in _RATES.items()
            ),
            ("Hit rate (win or push)", self._rate(lambda net: net >= 0).cell(True)),
            ("Variance", self.variance.cell(False)),
            ("Standard deviation", number(self._deviation, 4)),
            ("Volatility index (90%)", number(Z_90 * self._deviation, 4)),
        ]
        if isinstance(top.value, Fraction):
            odds = one_in(top.value)
            assert not isinstance(odds, str)
            facts.append(("Top award", f"net {_amount(self._nets[-1])} bets, 1 in {odds.text}"))
        if self._has_stated_limits:
            facts.append(("Largest liability", amount_at(self._game.table, self._liability())))
        title = f"Net win of one {self._math.one_play}, in initial bets"
        if len(self._math.wagers) > 1:
            title += f" on {self._check.name}"
        return [
            Section(title, [self._distribution_table()]),
            Section("Spread", [Facts(facts), *self._about_small_pays(), self._note()]),
        ]

    def json(self) -> dict[str, object]:
        return {
            "variance": self.variance.json(),
            "standard_deviation": self._deviation,
            "volatility_index": Z_90 * self._deviation,
            "rates": {name: self._rate(test).json() for name, test in _RATES.items()},
            "net_win_distribution": [
                {"net": exact(net), "probability": self._chance([net]).json()} for net in self._nets
            ],
            "largest_liability": self._liability(),
            "liability_is_at_default_limit": not self._has_stated_limits,
            "normal_bands": [
                {"plays": plays, "confidence": confidence, "low": low, "high": high}
                for plays in _PLAYS
                for confidence, z in ((0.95, Z_95), (0.99, Z_99))
                for low, high in [self._band(plays, z)]
            ],
        }

    def _about_small_pays(self) -> list[str]:
        if not any(-1 < net < 0 for net in self._nets):
            return []
        return [
            (
                "These rates compare a round's whole pay with its bet, so a pay of less than the "
                "bet counts as a loss. The hit frequency, by contrast, counts any pay as a hit."
            )
        ]

    def _note(self) -> str:
        note = (
            "The largest liability is the most that one round can pay at the table's maximum bet."
        )
        if not self._math.reaches_max_payout:
            note = (
                "The largest liability is an upper bound on what one round can pay at the table's "
                "maximum bet. It assumes the best case for every win, so it may be far above any "
                "real round."
            )
        if self._is_one_of_many_stakes:
            note = (
                f"The largest liability is the most that one stake on {self._check.name} can be "
                "paid at the table's maximum bet. A round may carry other stakes too."
            )
        if not self._has_stated_limits:
            note = "No largest liability is given, since the game file states no maximum bet."
        if self.variance.interval:
            simulated = (
                "these rates and the variance are simulated, and so are the bands that follow"
            )
            return f"{note} {self._why_inexact} {simulated}."
        if not self._exact:
            return f"{note} {self._why_inexact} the rates are simulated, but the variance is exact."
        return note

    def _distribution_table(self) -> Table:
        heading = "Net win"
        groups: list[tuple[Cell, list[Fraction]]] = [
            (Figure(_amount(net), net) if self._exact else _amount(net), [net])
            for net in self._nets
        ]
        if len(groups) > MOST_LISTED:
            heading = "Amount paid (net win + 1)"
            bands = in_bands(self._nets, lambda net: net + 1)
            groups = [(name.removeprefix("pays "), nets) for name, nets in bands.items()]
        if (chances := self._exact) is None:
            rows: list[list[Cell]] = [
                [name, self._chance(nets).cell(True)] for name, nets in groups
            ]
            return Table([heading, "Probability"], rows)

        def part_of_mean(nets: list[Fraction]) -> Figure:
            return number(sum(net * chances[net] for net in nets), 8, signed=True)

        return Table(
            [heading, "Probability", "1 in", "Part of the mean"],
            [
                [name, percent(chance), one_in(chance), part_of_mean(nets)]
                for name, nets in groups
                for chance in [Fraction(self._chance(nets).value)]
            ],
            total=["Total", percent(sum(chances.values())), "", part_of_mean(self._nets)],
        )

    def bands_section(self) -> Section:
        table = Table(
            _BAND_COLUMNS,
            [
                [plays, *(percent(end, 2) for z in (Z_95, Z_99) for end in self._band(plays, z))]
                for plays in _PLAYS
            ],
        )
        return Section(_BANDS, [table, self._bands_note(), self._bands_chart()])

    def live_bands(self, rtp: Entry, variance: Entry) -> Sheet:
        """Return the bands as a sheet whose formulas follow these cells."""
        rows = []
        for plays in (fixed(each, COUNT) for each in _PLAYS):
            margins = [constant(z) * square_root(variance / plays) for z in (Z_95, Z_99)]
            ends = [end for margin in margins for end in (rtp - margin, rtp + margin)]
            rows.append([plays, *(formula(end, "0.00%") for end in ends)])
        title = f"{_BANDS}, as a share {self._math.basis}"
        return Sheet("Bands", title, self._bands_note(), [Grid(_BAND_COLUMNS, rows)])

    def _bands_note(self) -> str:
        return (
            "After each number of plays, a correct game's observed RTP should fall within these "
            "bands 95% or 99% of the time. They use the conventional normal approximation, for "
            f"equal bets on one {self._math.one_play}. Where a rare award carries much of the "
            "variance, short runs fall above these bands more often than stated, and below them "
            "less often."
        )

    def _bands_chart(self) -> Chart:
        steps = range(_POINTS_A_DECADE * (len(_PLAYS) - 1) + 1)
        plays = [round(_PLAYS[0] * 10 ** (step / _POINTS_A_DECADE)) for step in steps]

        def band(name: str, z: float, is_filled: bool) -> Band:
            lows, highs = zip(*(self._band(count, z) for count in plays), strict=True)
            return Band(name, lows, highs, "blue", is_filled)

        return Chart(
            "Where the observed RTP should fall, by number of plays",
            "Plays (logarithmic scale)",
            "RTP",
            plays,
            [Series("Exact RTP", [float(self._check.exact_rtp)] * len(plays), tone="strong")],
            [band("95% band", Z_95, is_filled=True), band("99% band", Z_99, is_filled=False)],
            x_is_logarithmic=True,
            y_is_share=True,
        )

    def _band(self, plays: int, z: float) -> tuple[float, float]:
        rtp, margin = float(self._check.exact_rtp), z * self._deviation / sqrt(plays)
        return rtp - margin, rtp + margin

    def _rate(self, test: Callable[[Fraction], bool]) -> Estimate:
        return self._chance(filter(test, self._nets))

    def _chance(self, nets: Iterable[Fraction]) -> Estimate:
        if self._exact:
            return Estimate(sum((self._exact[net] for net in nets), Fraction(0)))
        counts = self._check.counts_by_net
        seen, rounds = sum(counts[net] for net in nets), self._rounds
        # Clopper and Pearson's interval, which holds for rare outcomes too.
        low = betaincinv(seen, rounds - seen + 1, 0.005) if seen else 0
        high = betaincinv(seen + 1, rounds - seen, 0.995) if seen < rounds else 1
        return Estimate(seen / rounds, (float(low), float(high)))

    def _variance(self) -> Estimate:
        if (variance := self._math.wagers[0].variance) is not None:
            return Estimate(variance)
        mean = self._check.exact_rtp - 1
        if self._exact:
            squares = (chance * (net - mean) ** 2 for net, chance in self._exact.items())
            return Estimate(sum(squares, Fraction(0)))
        counts = self._check.counts_by_net
        second, fourth = (moment(counts, power, about=float(mean)) for power in (2, 4))
        margin = Z_99 * sqrt((fourth - second**2) / counts.total())
        return Estimate(second, (max(second - margin, 0), second + margin))

    @property
    def _is_one_of_many_stakes(self) -> bool:
        """Whether a player may add stakes, so that no one bet is the table's largest."""
        rules, name = self._game.rules, self._check.name
        return isinstance(rules, FixedOddsRules) and (
            len(rules.wagers) > 1 or bool(rules.usual_choice(name))
        )

    @property
    def _has_stated_limits(self) -> bool:
        """Whether the liability follows from the game file, and not from the dealer's defaults."""
        wagers = [self._check.name] if self._is_one_of_many_stakes else self._game.rules.wagers
        return all(states_max_bet(self._game.table, wager) for wager in wagers)

    def _liability(self) -> int:
        game = self._game
        most = {
            wager: max(unit, game.table.limits_of(wager).max_bet // unit * unit)
            for wager, unit in game.rules.wagers.items()
        }
        amount, name = most[game.usual_wager], self._check.name
        wagers = {name: most[name]} if self._is_one_of_many_stakes else most
        bet = game.level_bet(amount, game.rules.max_hands, None, wagers)
        return game.rules.max_payout(game.rules.read_bet(bet))


def _amount(net: Fraction) -> str:
    return f"{float(net):+,.10g}" if net else "0"
