"""The rules and paytable of a video poker game, and the bets that it takes."""

from collections.abc import Mapping
from itertools import combinations
from typing import Annotated, Any, Self, TypeAlias

from msgspec import Struct
from pydantic import Field, NonNegativeInt, field_validator, model_validator

from engine.cards import JOKER
from engine.errors import InputError
from engine.games.chance import Draw, card_draw
from engine.games.contract import MAIN_WAGER, Document, Stake
from engine.games.video_poker.categories import (
    ALL_RANKS,
    USUAL_NAMES,
    Category,
    Kind,
    ranked,
    read_category,
)
from engine.games.video_poker.wilds import SHORT_FORMS, WildKeys, Wilds
from engine.schema import StrictModel

HAND_SIZE = 5
MAX_PAY = 10**9
MAX_COIN_LEVELS = 25
MAX_PAY_LINES = 64
_DEFAULT_COIN_LEVELS = 5

# A hold is a bit mask, whose lowest bit is the leftmost card. Its action lists the positions held.
HOLD_ACTIONS = tuple(
    "hold:" + ("".join(str(at + 1) for at in range(HAND_SIZE) if hold >> at & 1) or "none")
    for hold in range(2**HAND_SIZE)
)

_Pay: TypeAlias = NonNegativeInt | list[NonNegativeInt]


class PokerBet(StrictModel):
    """A video poker bet: a number of coins of one value, on each of a number of hands."""

    coin: int = Field(title="the value of one coin, as a whole number")
    coins: int = Field(title="the number of coins on each hand")
    hands: int = Field(title="the number of hands")

    @property
    def stakes(self) -> tuple[Stake, ...]:
        numbers = range(1, self.hands + 1)
        return tuple(Stake(f"hand {each}", MAIN_WAGER, self.coin, self.coins) for each in numbers)

    @property
    def total(self) -> int:
        return self.coin * self.coins * self.hands


class DrawRules(StrictModel):
    """How many cards may be held, and how many hands draw to them."""

    min_hold: int = Field(ge=0, le=HAND_SIZE, description="The fewest cards that may be held.")
    max_hold: int = Field(ge=0, le=HAND_SIZE, description="The most cards that may be held.")
    hands: tuple[Annotated[int, Field(ge=1, le=100)], ...] = Field(
        default=(1,),
        min_length=1,
        strict=False,  # so that a list will do; its numbers are still strict
        title="a list of numbers of hands, each from 1 to 100",
        description="How many hands a player may choose to play from one deal.",
    )

    @field_validator("hands")
    @classmethod
    def _each_once_in_order(cls, hands: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(sorted(set(hands)))

    @model_validator(mode="after")
    def _require_a_hold(self) -> Self:
        if self.min_hold > self.max_hold:
            raise InputError("rules.min_hold is above rules.max_hold, so no hold is allowed.")
        return self


class RuleKeys(DrawRules, WildKeys):
    """The rules of video poker, apart from its pays."""


def _describe_pays(schema: dict[str, Any]) -> None:
    pay = schema["additionalProperties"]
    pay["title"] = "a whole number of coins, 0 or more, or a list of them"
    pay["description"] = (
        "A single number is the pay for each coin bet. A list gives the total pay for a bet of 1, "
        "2, ... coins."
    )
    # So that an editor can complete them. `read_category` knows more names than these.
    schema["properties"] = dict.fromkeys(USUAL_NAMES, pay)


class PokerSections(StrictModel):
    """The tables of a video poker game's file."""

    rules: RuleKeys
    pays: dict[str, _Pay] = Field(
        description="The pay of each hand, stake included.", json_schema_extra=_describe_pays
    )


class PokerRules(Struct, frozen=True):
    """A video poker game's rules and its paytable, with every coin level spelt out."""

    wilds: Wilds
    draw: DrawRules
    categories: tuple[Category, ...]  # in the order in which a hand is tried
    pays: tuple[tuple[int, ...], ...]  # coins paid, by category and then by coins bet
    holds: tuple[str, ...]  # the actions that the limits on holding allow

    @property
    def semantics(self) -> int:
        return max(each.semantics for each in self.categories) if self.wilds.short_form else 2

    @property
    def deck(self) -> Draw:
        return card_draw(1, self.jokers)

    @property
    def draws(self) -> tuple[Draw, ...]:
        return (self.deck,)

    @property
    def jokers(self) -> int:
        return self.wilds.jokers

    @property
    def wagers(self) -> Mapping[str, int]:
        return {MAIN_WAGER: 1}

    @property
    def max_coins(self) -> int:
        return len(self.pays[0])

    @property
    def max_hands(self) -> int:
        return self.draw.hands[-1]

    def pays_at(self, coins: int) -> tuple[int, ...]:
        """The coins that each category pays for a bet of `coins`, which the game must allow."""
        if not 1 <= coins <= self.max_coins:
            raise InputError(f"This game takes 1 to {self.max_coins} coins a hand, not {coins}.")
        return tuple([line[coins - 1] for line in self.pays])

    def sections(self) -> Document:
        lines = zip(self.categories, self.pays, strict=True)
        wild = {"wild": self.wilds.short_form} if self.semantics == 1 else self.wilds.general_form()
        return {
            "rules": wild | self.draw.model_dump(mode="json"),
            "pays": {category.name: list(line) for category, line in lines},
        }

    def level_bet(
        self, amount: int, hands: int, coins: int | None, wagers: Mapping[str, int]
    ) -> Document:
        coin = wagers.get(MAIN_WAGER, amount)
        return {"coin": coin, "coins": self.max_coins if coins is None else coins, "hands": hands}

    def read_bet(self, document: Document) -> PokerBet:
        bet = PokerBet.read(document, "bet")
        self.pays_at(bet.coins)
        if bet.hands not in self.draw.hands:
            raise InputError(f"This game deals {self._hand_counts()} at once, not {bet.hands}.")
        return bet

    def max_payout(self, bet: PokerBet) -> int:
        return bet.coin * bet.hands * max(self.pays_at(bet.coins))

    def describe(self) -> tuple[str, ...]:
        is_one_joker = self.wilds == SHORT_FORMS["joker"]
        wild = "one wild joker" if is_one_joker else f"{self.wilds.in_words()} wild"
        return (
            (
                f"The deck has {JOKER + self.wilds.jokers} cards with {wild}, and is shuffled for "
                "every round."
            ),
            (
                f"The player holds {self.draw.min_hold} to {self.draw.max_hold} of the five cards "
                "dealt, and the rest are replaced in one draw."
            ),
            (
                f"The player may play {self._hand_counts()} at once, and bets 1 to "
                f"{self.max_coins} coins on each."
            ),
        )

    def _hand_counts(self) -> str:
        *fewer, most = map(str, self.draw.hands)
        counts = f"{', '.join(fewer)} or {most}" if fewer else most
        return "1 hand" if counts == "1" else f"{counts} hands"

    def warnings(self) -> tuple[str, ...]:
        lines = zip(self.categories, self.pays, strict=True)
        return tuple(
            f"{lower.name} pays more than {higher.name}, which outranks it."
            for (higher, higher_pays), (lower, lower_pays) in combinations(lines, 2)
            if _should_pay_no_less(higher, lower)
            and any(low > high for high, low in zip(higher_pays, lower_pays, strict=True))
        )


def _should_pay_no_less(higher: Category, lower: Category) -> bool:
    if higher.kind == lower.kind:
        return higher.is_special_case_of(lower)
    # Bonus games pay chosen fours and fives above these hands, if only at short coins, by design.
    match lower.kind:
        case Kind.FOUR_OF_A_KIND if lower.ranks & lower.kickers != ALL_RANKS:
            return higher.kind not in (Kind.ROYAL_FLUSH, Kind.STRAIGHT_FLUSH)
        case Kind.FIVE_OF_A_KIND if lower.ranks != ALL_RANKS:
            return higher.kind != Kind.WILD_ROYAL_FLUSH
        case Kind.FOUR_OF_A_WILD_RANK if lower.kickers != ALL_RANKS:
            return higher.kind != Kind.ROYAL_FLUSH
    return True


def make_rules(sections: PokerSections) -> PokerRules:
    """The rules that a file's tables give: its hands ranked, and their pays at every coin level."""
    wilds, written = sections.rules.wilds(), sections.pays
    draw = DrawRules(**sections.rules.model_dump(include=set(DrawRules.model_fields)))
    if not 1 <= len(written) <= MAX_PAY_LINES:
        raise InputError(f"[pays] must list 1 to {MAX_PAY_LINES} hands, not {len(written)}.")
    categories = ranked((read_category(name, wilds) for name in written), wilds)
    levels = _coin_levels(written)
    pays = tuple(_read_pays(each.name, written[each.name], levels) for each in categories)
    holds = tuple(
        action
        for hold, action in enumerate(HOLD_ACTIONS)
        if draw.min_hold <= hold.bit_count() <= draw.max_hold
    )
    return PokerRules(wilds, draw, categories, pays, holds)


def _coin_levels(written: Mapping[str, _Pay]) -> int:
    named = {len(line): name for name, line in written.items() if isinstance(line, list)}
    if len(named) > 1:
        lengths = " and ".join(f"pays.{name} has {length}" for length, name in named.items())
        raise InputError(
            "Each list of pays needs one entry for each coin level (each number of coins that can "
            f"be bet), but {lengths}."
        )
    levels = next(iter(named), _DEFAULT_COIN_LEVELS)
    if not 1 <= levels <= MAX_COIN_LEVELS:
        raise InputError(f"pays.{named[levels]} must list 1 to {MAX_COIN_LEVELS} coin levels.")
    return levels


def _read_pays(name: str, written: _Pay, levels: int) -> tuple[int, ...]:
    coin_levels = range(1, levels + 1)
    amounts = written if isinstance(written, list) else [written * coins for coins in coin_levels]
    if max(amounts) > MAX_PAY:
        raise InputError(f"pays.{name} is above the limit of {MAX_PAY:,} coins for one hand.")
    return tuple(amounts)
