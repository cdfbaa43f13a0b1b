"""Blackjack's analysis, as `audit.rtp.contract` asks for it."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from math import factorial

from audit.render.figures import exact
from audit.render.model import Section
from audit.rtp.blackjack import sheet
from audit.rtp.blackjack.analysis import BlackjackAnalysis
from audit.rtp.blackjack.appraiser import BlackjackAppraiser
from audit.rtp.blackjack.chart import StrategyChart
from audit.rtp.blackjack.distribution import net_win_chances
from audit.rtp.blackjack.hands import ACE, TEN
from audit.rtp.blackjack.shoe import depletion, full_shoe
from audit.rtp.blackjack.side_bets import pay_table
from audit.rtp.blackjack.ways_to_play import BASIC, COMPOSITION, WayToPlay
from audit.rtp.blackjack.workings import CAVEAT, MainBet
from audit.rtp.contract import Distribution, GameMath, Outcome, TopAward
from audit.rtp.pay_table_workings import pay_table_sheet
from audit.rtp.workings import Workings
from engine.errors import InputError
from engine.games.blackjack.rules import INSURANCE_ODDS, SPLIT, BlackjackRules
from engine.games.contract import MAIN_WAGER
from engine.games.events import Settled
from engine.text import Decoder

_BASIS = "of the initial bet"
_ANY_SPLIT = Outcome("a split", None)
STRATEGIES = (COMPOSITION, BASIC)


def read_strategy(file: str, sheet: str | None, decoder: Decoder) -> StrategyChart:
    """Return the strategy chart in a user's file."""
    from audit.rtp.blackjack.chart_file import read_chart

    return read_chart(file, sheet, decoder)


class Math(GameMath):
    """The analysis of blackjack, under one way to play."""

    method = (
        "Every possible hand of the player and of the dealer is counted exactly, for one seat and "
        "a freshly shuffled shoe. Playing more seats does not change the figures for each seat."
    )

    def __init__(
        self, rules: BlackjackRules, coins: int | None, strategy: StrategyChart | str | None
    ) -> None:
        if coins is not None:
            raise InputError("Blackjack has no coin levels; leave out --coins.")
        self._rules, self._play = rules, WayToPlay(rules, strategy)
        self.strategy, self._analysis = self._play, self._play.analysis
        self._side_bets = {each.title: pay_table(rules, each) for each in rules.side_bets}
        self.wagers = [_MainWager(rules, self._analysis), *self._side_bets.values()]
        if rules.side_bets:
            self.method += (
                " Each side bet is counted over every possible deal, and does not depend on the "
                "strategy."
            )
        # For a stake of 1, with only the dealer's ace out of the shoe.
        under_an_ace = self._analysis.up_cards[ACE].odds.left
        ten_in_the_hole = Fraction(under_an_ace[TEN], sum(under_an_ace.values()))
        self._insurance_net = (1 + INSURANCE_ODDS) * ten_in_the_hole - 1

    @property
    def rtp_total_staked(self) -> Fraction:
        return self._analysis.rtp_total_staked

    def warnings(self) -> list[str]:
        return [
            f"In {title}, {line.outcome} is never paid, since one deck holds each card only once."
            for title, table in self._side_bets.items()
            for line in table.lines
            if not line.combinations
        ]

    def other_rtps(self) -> dict[str, Fraction]:
        return {"of the total staked": self.rtp_total_staked}

    def other_strategies(self) -> dict[str, Fraction]:
        return self._play.others()

    def every_rtp(self) -> dict[str, Fraction]:
        return super().every_rtp() | {"of an insurance bet": 1 + self._insurance_net}

    def top_awards(self) -> list[TopAward]:
        *_, aces = by_rank = full_shoe(self._rules)
        cards, tens = sum(by_rank), sum(by_rank[-5:-1])
        gone = depletion(self._rules)
        players = Fraction(2 * aces * tens, cards * (cards - gone))
        dealers = Fraction(
            2 * (aces - gone) * (tens - gone), (cards - 2 * gone) * (cards - 3 * gone)
        )
        chance, name = (
            players * (1 - dealers),
            f"the {self._rules.blackjack_pays} pay for a blackjack",
        )
        side_bets = [table.top_award() for table in self._side_bets.values()]
        return [TopAward("On the main wager", name, chance, chance), *side_bets]

    def outcome_space(self) -> tuple[str, int]:
        decks = self._rules.decks
        if decks == "infinite":
            cards = self._most_cards()
            return f"sequences of {cards} cards, a length that no round exceeds,", 52**cards
        return "orders of the shoe", factorial(52 * decks) // factorial(decks) ** 52

    def _most_cards(self) -> int:
        """A bound on the cards in a round. A hand can hold 21 aces, and then bust."""
        rules, up_cards = self._rules, self._analysis.up_cards.values()
        dealers = 1 + max(each.odds.dealer.most_cards for each in up_cards)
        return rules.max_hands * rules.max_split_hands * (rules.charlie or 22) + dealers

    def net_wins(self) -> tuple[dict[Fraction, Fraction], str | None]:
        left_out = (
            "The spread of results under best play is calculated as if a pair could be split only "
            "once, so it is slightly too narrow."
        )
        chances = net_win_chances(self._analysis, with_splits=True, exactly=False)
        return chances, left_out if self._rules.max_split_hands > 2 else None

    def appraiser(self) -> BlackjackAppraiser:
        return BlackjackAppraiser(self._rules, self._analysis)

    def sections(self) -> list[Section]:
        sections = [sheet.stakes(self._analysis, self._insurance_net), sheet.starts(self._analysis)]
        sections += self._play.chart_sections()
        return sections + [table.section(title) for title, table in self._side_bets.items()]

    def workings(self) -> Workings:
        main_bet = MainBet(self._analysis, self._rules.blackjack_odds)
        by_net_win, main_cells = main_bet.by_net_win(self.wagers[0].distribution())
        sheets = [by_net_win, main_bet.by_start(1 + self._insurance_net)]
        cells = {MAIN_WAGER: main_cells}
        for title, table in self._side_bets.items():
            side_bet, cells[table.name] = pay_table_sheet(table, title, f"The side bet {title}")
            sheets.append(side_bet)
        return Workings(sheets, cells, [CAVEAT], self._play.chart_sections())

    def json(self) -> dict[str, object]:
        return {
            "chart_digest": self._play.chart.digest() if self._play.chart else None,
            "mean_total_stake": exact(self._analysis.staked),
            "insurance_rtp": exact(1 + self._insurance_net),
            "starts": [
                {"name": name, "probability": exact(start.chance), "net": exact(start.net)}
                for name, start in self._analysis.starts.items()
            ],
        }


class _MainWager:
    name, basis = MAIN_WAGER, _BASIS
    variance = None  # it needs the whole distribution, which takes many times as long as the RTP

    def __init__(self, rules: BlackjackRules, analysis: BlackjackAnalysis) -> None:
        self._analysis, self._resplits = analysis, rules.max_split_hands > 2
        self.rtp = analysis.rtp

    def distribution(self) -> Distribution:
        return self._distribution

    @cached_property
    def _distribution(self) -> Distribution:
        by_net = net_win_chances(self._analysis, with_splits=not self._resplits)
        chances = {_outcome(net): chance for net, chance in by_net.items()}
        if self._resplits and SPLIT in self._analysis.starts:
            chances[_ANY_SPLIT] = self._analysis.starts[SPLIT].chance
        return Distribution(chances, why_inexact="Because pairs may be resplit,")

    def outcome_of(self, results: Sequence[Settled], bet: int) -> Outcome:
        net = Fraction(sum(each.paid - each.staked for each in results), bet)
        if len(results) == 1:
            return _outcome(net)
        if not all((each.staked, each.paid) in _split_hand_results(bet) for each in results):
            return Outcome("a split hand with an impossible stake or pay", net)
        return _ANY_SPLIT if self._resplits else _outcome(net)

    def json(self) -> dict[str, object]:
        return {}


def _split_hand_results(bet: int) -> set[tuple[int, int]]:
    """Each stake with a loss, a push or a win; or a double, half of which is refunded."""
    stakes = (bet, 2 * bet)
    return {(stake, times * stake) for stake in stakes for times in range(3)} | {(2 * bet, bet)}


def _outcome(net: Fraction) -> Outcome:
    return Outcome(f"net {float(net):+g}" if net else "net 0", net)
