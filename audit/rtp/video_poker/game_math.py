"""Video poker's analysis, as `audit.rtp.contract` asks for it."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import perm

from audit.files.cards import SeenCard
from audit.render.figures import exact, percent
from audit.render.model import Section
from audit.rtp.contract import Advice, Distribution, GameMath, Outcome, StrategySheet
from audit.rtp.video_poker import sheet
from audit.rtp.video_poker.advice import advise
from audit.rtp.video_poker.analysis import PokerAnalysis, analyse
from audit.rtp.video_poker.appraiser import PokerAppraiser
from audit.rtp.video_poker.draws import DrawTables
from audit.rtp.video_poker.hold_kinds import holds_by_kind
from audit.rtp.video_poker.strategy import PokerStrategy
from engine.errors import InputError
from engine.games.contract import MAIN_WAGER
from engine.games.events import Settled
from engine.games.video_poker.categories import NOTHING
from engine.games.video_poker.rules import HAND_SIZE, PokerRules
from engine.text import Decoder

STRATEGIES = ("optimal",)


def read_strategy(file: str, sheet: str | None, decoder: Decoder) -> None:
    """Refuse a user's strategy file."""
    raise InputError("A strategy chart is for blackjack; leave out --strategy.")


class Math(GameMath):
    """The analysis of video poker under best play, at the given coins or else the most."""

    method = (
        "Every draw to every hold of every deal is counted in whole numbers. Of holds with equal "
        "value the one with most cards is taken, then the one with least variance."
    )

    def __init__(self, rules: PokerRules, coins: int | None, strategy: str | None) -> None:
        self._rules = rules
        self._tables = DrawTables(rules)
        self._by_pay_a_coin: dict[tuple[Fraction, ...], PokerAnalysis] = {}
        self._names = [*(category.name for category in rules.categories), NOTHING]
        self._chosen = self._at(rules.max_coins if coins is None else coins)
        self.wagers = [_MainWager(self._names, self._chosen)]
        self.strategy = _BestPlay(rules, self._tables, self._chosen)

    def _at(self, coins: int) -> PokerAnalysis:
        """Levels that pay alike for each coin share one analysis."""
        pays = self._rules.pays_at(coins)
        pay_a_coin = tuple(Fraction(pay, coins) for pay in pays)
        if pay_a_coin not in self._by_pay_a_coin:
            self._by_pay_a_coin[pay_a_coin] = analyse(self._rules, coins, self._tables)
        return replace(self._by_pay_a_coin[pay_a_coin], coins=coins, pays=(*pays, 0))

    def _levels(self) -> list[PokerAnalysis]:
        return [self._at(coins) for coins in range(1, self._rules.max_coins + 1)]

    def warnings(self) -> list[str]:
        hands = zip(self._names[:-1], self._tables.hands_by_line(), strict=False)
        return [
            f"{name} is never paid: the deck makes no such hand, or other lines take them all."
            for name, count in hands
            if not count
        ]

    def other_rtps(self) -> dict[str, Fraction]:
        return {_basis(each): each.rtp for each in self._levels() if _basis(each) != self.basis}

    def every_rtp(self) -> dict[str, Fraction]:
        return {_basis(each): each.rtp for each in self._levels()}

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
        return PokerAppraiser(self._rules, self._tables, self._names, self._at)

    def sections(self) -> list[Section]:
        return [
            sheet.outcomes(self._names, self._chosen),
            sheet.coin_levels(self._levels()),
            sheet.several_hands(self._chosen, self._hand_counts()),
        ]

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
    in_words = "the hold with the highest mean pay, for every deal"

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
