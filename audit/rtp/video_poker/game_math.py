"""Video poker's analysis, as `audit.rtp.contract` asks for it."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from math import perm
from typing import TYPE_CHECKING

from audit.files.cards import SeenCard
from audit.render.figures import exact, percent
from audit.render.model import Section
from audit.rtp.break_even import BreakEven
from audit.rtp.contract import Advice, Distribution, GameMath, Outcome, StrategySheet, TopAward
from audit.rtp.video_poker import sheet
from audit.rtp.video_poker.advice import advise
from audit.rtp.video_poker.analysis import Analyser, PokerAnalysis, analyse
from audit.rtp.video_poker.appraiser import PokerAppraiser
from audit.rtp.video_poker.break_even import break_even
from audit.rtp.video_poker.draws import DrawTables
from audit.rtp.video_poker.hold_kinds import holds_by_kind
from audit.rtp.video_poker.strategy import PokerStrategy
from audit.rtp.video_poker.workings import workings
from audit.rtp.workings import Workings
from engine.games.contract import MAIN_WAGER
from engine.games.events import Settled
from engine.games.video_poker.categories import NOTHING
from engine.games.video_poker.rules import HAND_SIZE, PokerRules
from engine.text import Decoder

if TYPE_CHECKING:
    from audit.rtp.video_poker.simple.hold_list import HoldList

STRATEGIES = ("optimal", "simple")
_NEAR_BEST_PLAY = Fraction(1, 1000)  # no shipped game's simple list gives up so much


def read_strategy(file: str, sheet: str | None, decoder: Decoder) -> "HoldList":
    """Read a user's list of holds."""
    from audit.rtp.video_poker.simple.list_file import read_list

    return read_list(file, sheet, decoder)


class Math(GameMath):
    """Video poker's analysis under best play or a list, at the given coins or else the most."""

    method = (
        "Every possible draw, for every way of holding cards from every deal, is counted exactly. "
        "If two holds have the same mean pay, the one that keeps more cards is chosen, and then "
        "the one with the lower variance."
    )

    def __init__(
        self, rules: PokerRules, coins: int | None, strategy: "str | HoldList | None"
    ) -> None:
        self._rules = rules
        self._tables = DrawTables(rules)
        self._by_pay_a_coin: dict[tuple[object, ...], PokerAnalysis] = {}
        self._names = [*(category.name for category in rules.categories), NOTHING]
        best = self._best_at(rules.max_coins if coins is None else coins)
        self._list = None
        self._analyse: Analyser = analyse
        if strategy in (None, "optimal"):
            self.strategy = _BestPlay(rules, self._tables, best)
        else:
            from audit.rtp.video_poker.simple.strategy import ListStrategy

            given = None if isinstance(strategy, str) else strategy
            self.strategy = self._list = ListStrategy(rules, self._tables, best, given)
            self.method, self._analyse = self._list.method, self._list.played.analyse
        self._chosen = self._at(best.coins, self._analyse)
        self.wagers = [_MainWager(self._names, self._chosen)]

    def _at(self, coins: int, analyser: Analyser) -> PokerAnalysis:
        """Levels that pay alike for each coin share one analysis."""
        pays = self._rules.pays_at(coins)
        key = (analyser, *(Fraction(pay, coins) for pay in pays))
        if key not in self._by_pay_a_coin:
            self._by_pay_a_coin[key] = analyser(self._rules, coins, self._tables)
        return replace(self._by_pay_a_coin[key], coins=coins, pays=(*pays, 0))

    def _best_at(self, coins: int) -> PokerAnalysis:
        return self._at(coins, analyse)

    def _levels(self) -> list[PokerAnalysis]:
        return [self._at(coins, self._analyse) for coins in range(1, self._rules.max_coins + 1)]

    def warnings(self) -> list[str]:
        hands = zip(self._names[:-1], self._tables.hands_by_line(), strict=False)
        return [
            f"{name} is never paid: the deck makes no such hand, or every such hand is paid as "
            "another line of the paytable."
            for name, count in hands
            if not count
        ] + (self._list.warnings() if self._list else [])

    def break_even(self, line: str) -> BreakEven:
        play = (
            "with the same list of holds whatever the pay"
            if self._list
            else "with the best holds worked out again for each pay"
        )
        return break_even(self._rules, self._tables, line, self._chosen, self._analyse, play)

    def other_strategies(self) -> dict[str, Fraction]:
        return {_BestPlay.name: self._best_at(self._chosen.coins).rtp} if self._list else {}

    def strategies_near(self, rtp: Fraction) -> dict[str, Fraction]:
        is_near = 0 < self._best_at(self._chosen.coins).rtp - rtp < _NEAR_BEST_PLAY
        is_played = self.required_strategy().name == "simple"
        return {"simple": self._simple_rtp} if is_near and not is_played else {}

    @cached_property
    def _simple_rtp(self) -> Fraction:
        return Math(self._rules, self._chosen.coins, "simple").rtp

    def other_rtps(self) -> dict[str, Fraction]:
        return {_basis(each): each.rtp for each in self._levels() if _basis(each) != self.basis}

    def every_rtp(self) -> dict[str, Fraction]:
        return {_basis(each): each.rtp for each in self._levels()}

    def top_awards(self) -> list[TopAward]:
        awards = []
        for level in self._levels():
            pay, lines = max(level.pays), zip(level.pays, level.combinations, strict=True)
            chance = Fraction(sum(count for each, count in lines if each == pay), level.total)
            wager = f"At {sheet.coins_in_words(level.coins)}"
            awards.append(TopAward(wager, f"the pay of {pay:,} coins", chance, chance))
        return awards

    def outcome_space(self) -> tuple[str, int]:
        cards, hands = self._tables.deck.size, self._rules.max_hands
        draws = perm(cards - HAND_SIZE, HAND_SIZE) ** hands
        return "deals and draws of the largest round", perm(cards, HAND_SIZE) * draws

    def fixed_returns(self) -> frozenset[Fraction]:
        levels = range(1, self._rules.max_coins + 1)
        return frozenset(
            Fraction(pay, coins) for coins in levels for pay in (*self._rules.pays_at(coins), 0)
        )

    def appraiser(self) -> PokerAppraiser:
        return PokerAppraiser(self._rules, self._tables, self._names, self._best_at)

    def sections(self) -> list[Section]:
        play = (
            "all played by the same list of holds"
            if self._list
            else "each played with the best holds for its pays"
        )
        return [
            *(self._list.view.sections() if self._list else []),
            sheet.outcomes(self._names, self._chosen),
            sheet.coin_levels(self._levels(), play),
            sheet.several_hands(self._chosen, self._hand_counts()),
        ]

    def workings(self) -> Workings:
        found = workings(self._names, self._levels(), self._chosen.coins, self._hand_counts())
        return found._replace(strategy=self._list.view.sections() if self._list else [])

    def json(self) -> dict[str, object]:
        chosen = self._chosen
        lines = zip(self._names, chosen.pays, chosen.combinations, strict=True)
        return {
            "coins": chosen.coins,
            "variance": exact(chosen.variance),
            "deal_variance": exact(chosen.deal_variance),
            "variance_of_total_by_hands": {
                str(hands): exact(chosen.variance_of_total(hands)) for hands in self._hand_counts()
            },
            "outcomes": [
                {
                    "name": name,
                    "pays": pay,
                    "combinations": count,
                    "probability": exact(Fraction(count, chosen.total)),
                    "contribution": exact(Fraction(count * pay, chosen.total * chosen.coins)),
                }
                for name, pay, count in lines
            ],
            "coin_levels": [
                {"coins": each.coins, "rtp": exact(each.rtp), "variance": exact(each.variance)}
                for each in self._levels()
            ],
            **(self._list.view.json() if self._list else {}),
        }

    def _hand_counts(self) -> list[int]:
        return sorted({1, 5, 10, *self._rules.draw.hands})


class _MainWager:
    name = MAIN_WAGER

    def __init__(self, names: Sequence[str], analysis: PokerAnalysis) -> None:
        self._names, self._analysis = names, analysis
        self.basis, self.rtp, self.variance = _basis(analysis), analysis.rtp, analysis.variance

    def distribution(self) -> Distribution:
        analysis = self._analysis
        lines = zip(self._names, analysis.pays, analysis.combinations, strict=True)
        return Distribution(
            {
                _outcome(name, pay, analysis.coins): Fraction(count, analysis.total)
                for name, pay, count in lines
                if count
            }
        )

    def outcome_of(self, results: Sequence[Settled], bet: int) -> Outcome:
        (result,) = results
        return _outcome(result.outcome, result.paid - result.staked + bet, bet)

    def json(self) -> dict[str, object]:
        return {}


class _BestPlay:
    name = "optimal"
    in_words = "on every deal, the player holds the cards that give the highest mean pay"

    def __init__(self, rules: PokerRules, tables: DrawTables, analysis: PokerAnalysis) -> None:
        self._rules, self._tables, self._analysis = rules, tables, analysis

    def player(self) -> PokerStrategy:
        return PokerStrategy(self._tables.deck, self._analysis)

    def advise(self, cards: Sequence[SeenCard]) -> Advice:
        return advise(self._rules, self._tables, self._analysis.coins, cards)

    def sheet(self) -> StrategySheet:
        analysis = self._analysis
        caption = f"These holds return {percent(analysis.rtp).text} {_basis(analysis)}."
        table = sheet.every_hold(analysis, self._tables.deck)
        return StrategySheet(analysis.rtp, [Section("", [caption]), *self.summary()], table)

    def summary(self) -> list[Section]:
        return [holds_by_kind(self._analysis), sheet.holds_by_size(self._analysis)]


def _basis(analysis: PokerAnalysis) -> str:
    return f"of the bet at {sheet.coins_in_words(analysis.coins)}"


def _outcome(name: str, paid: int, bet: int) -> Outcome:
    return Outcome(name.replace("_", " "), Fraction(paid - bet, bet))
