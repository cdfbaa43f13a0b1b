"""A game and its rules document.

The rules document holds everything that can affect a round, and no text that is only for display.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from math import inf
from typing import Annotated, Any, Literal, Self

import msgspec
from pydantic import Field, model_validator

from engine import canonical
from engine.errors import InputError, UnsupportedError
from engine.games.chance import Chance
from engine.games.contract import Bet, Document, Family, Round, Rules, Stake
from engine.games.families import FAMILIES, read_rules
from engine.schema import StrictModel, quoted, suggestion
from rng.commitments import rules_digest

MAX_BET = 10**12
MAX_DOCUMENT_BYTES = 65_000  # which leaves room for the rest of its record
# An assumption that begins so records part of a paytable that the game file lacks. A key of its
# own would be refused by older releases; this way they print it.
OMISSION = "Left out of the paytable:"
# One that begins so quotes text beside a paytable, which may hold a rule that the game file lacks.
UNAPPLIED_NOTE = "This text may change a pay, but was not applied"
_BETS_REMEMBERED = 1_000
_OF_EVERY_DOCUMENT = ("game", "family", "semantics", "table")
_DAY = 24 * 60 * 60

GameId = Annotated[
    str,
    Field(
        pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$",
        title='a short name of letters, digits and hyphens, such as "my-game"',
    ),
]
_Currency = Annotated[
    str, Field(pattern=r"^[A-Z]{3}$", title='three capital letters, such as "EUR"')
]
_Amount = Annotated[int, Field(ge=1, le=MAX_BET, description="In minor units, such as cents.")]
_Seconds = Annotated[int, Field(ge=1, le=366 * _DAY)]


class WagerLimits(StrictModel):
    """The least and the most that may be staked on one wager, in place of the table's limits."""

    min_bet: _Amount
    max_bet: _Amount


class TableTerms(StrictModel):
    """The table's currency, bet limits and deadlines. None of them affects the odds."""

    currency: _Currency = "EUR"
    min_bet: _Amount = 1
    max_bet: _Amount = 50_000
    deal_deadline_seconds: _Seconds = Field(
        default=300,
        description=(
            "A round that has not been dealt after this many seconds is voided, and its stake "
            "refunded."
        ),
    )
    play_deadline_seconds: _Seconds = Field(
        default=30 * _DAY,
        description=(
            "A round that is unfinished this many seconds after the deal is finished by the "
            "dealer, who stakes nothing more for the player."
        ),
    )
    timeout_policy: Literal["stand-pat"] = "stand-pat"
    limits: dict[str, WagerLimits] = Field(
        default={}, description="Separate bet limits for named wagers, such as side bets."
    )

    @model_validator(mode="after")
    def _require_a_bet(self) -> Self:
        named = {f"table.limits.{wager}": limits for wager, limits in self.limits.items()}
        for name, limits in {"table": self.limits_of(""), **named}.items():
            if limits.min_bet > limits.max_bet:
                raise InputError(f"{name}.min_bet is above {name}.max_bet, so no bet is allowed.")
        return self

    def limits_of(self, wager: str) -> WagerLimits:
        """The wager's own limits, or else the table's."""
        return self.limits.get(wager) or WagerLimits(min_bet=self.min_bet, max_bet=self.max_bet)

    def document(self) -> Document:
        """The terms as they are logged. An empty `limits` is left out, as 0.1.0 has no such key."""
        return self.model_dump(exclude=None if self.limits else {"limits"})


class Assumption(StrictModel):
    """An assumption about a point that the game's published rules leave unclear."""

    text: str = Field(description="What was assumed. It is printed with the game's figures.")
    other_reading: str = Field(
        default="", description="Another way in which the published rules could be understood."
    )
    other_rules: dict[str, Any] = Field(
        default={},
        description="The changes to the game's keys that would follow from other_reading.",
    )


@dataclass(frozen=True)
class Game:
    """A game that can be analysed and dealt: its rules, and its table's terms."""

    id: str
    name: str
    family: Family
    rules: Rules
    table: TableTerms
    assumptions: tuple[Assumption, ...] = ()

    def __post_init__(self) -> None:
        wagers = self.rules.wagers
        for wager in self.table.limits:
            if len(wagers) == 1:
                raise InputError(
                    "This game has only one wager, whose limits are table.min_bet and "
                    "table.max_bet; leave out table.limits."
                )
            if wager not in wagers:
                raise InputError(
                    f"table.limits names {quoted(wager)}, which is not a wager of this game; "
                    + suggestion(wager, wagers)
                )

    @property
    def omissions(self) -> list[str]:
        """The assumptions that name parts of the original paytable which this game leaves out."""
        return [each.text for each in self.assumptions if each.text.startswith(OMISSION)]

    @property
    def unapplied_notes(self) -> list[str]:
        """The assumptions that quote a note on the paytable that the game was made from."""
        return [each.text for each in self.assumptions if each.text.startswith(UNAPPLIED_NOTE)]

    @cached_property
    def math_document(self) -> Document:
        """The part of the rules document that the odds depend on. It holds no bet limits."""
        family = self.family
        return {"family": family.name, "semantics": family.semantics, **self.rules.sections()}

    @cached_property
    def document(self) -> Document:
        """The rules document, as it is logged."""
        return {"game": self.id, "table": self.table.document(), **self.math_document}

    @cached_property
    def digest(self) -> bytes:
        """The hash of `document`, by which a round names its rules."""
        return _digest_of(self.document)

    @cached_property
    def math_digest(self) -> bytes:
        """The hash of `math_document`, which games that differ only in ID or table terms share."""
        return _digest_of(self.math_document)

    def require_dealable(self) -> None:
        """Raise InputError unless the rules fit in a record of the log."""
        size = len(canonical.encode(self.document, most_bytes=inf))
        if size > MAX_DOCUMENT_BYTES:
            raise InputError(
                f"{self.id} is too large to be dealt: its rules take {size:,} bytes, and a record "
                f"of the log holds {MAX_DOCUMENT_BYTES:,}. It can still be analysed and simulated."
            )

    @property
    def usual_wager(self) -> str:
        """The wager that is meant when none is named."""
        return next(iter(self.rules.wagers))

    def bet_unit(self, wager: str | None = None) -> int:
        """The bet unit of this wager, or of the usual one. Every bet must be a multiple of it."""
        wagers = self.rules.wagers
        if wager is not None and wager not in wagers:
            raise InputError(f"{self.id} has no wager {quoted(wager)}; {suggestion(wager, wagers)}")
        return wagers[wager or self.usual_wager]

    def level_bet(
        self,
        amount: int,
        hands: int = 1,
        coins: int | None = None,
        wagers: Mapping[str, int] | None = None,
    ) -> Document:
        """Return a bet of the same amount on each hand, as `Rules.level_bet` describes."""
        return self.rules.level_bet(amount, hands, coins, wagers or {})

    def read_bet(self, document: Document) -> Bet:
        """Return the validated bet.

        The table's limits apply to the opening bet, and not to a later double, split or insurance.
        """
        try:
            written = msgspec.json.encode(document)
        except (TypeError, ValueError, RecursionError):
            raise InputError(
                'A bet must be a table (a JSON object) of whole numbers, such as {"seats": [100]} '
                "in blackjack."
            ) from None
        if written not in self._usual_bets:
            if len(self._usual_bets) >= _BETS_REMEMBERED:
                return self._check_bet(document)
            self._usual_bets[written] = self._check_bet(document)
        return self._usual_bets[written]

    @cached_property
    def _usual_bets(self) -> dict[bytes, Bet]:
        return {}

    def _check_bet(self, document: Document) -> Bet:
        bet = self.rules.read_bet(document)
        for stake in bet.stakes:
            self._check_stake(stake)
        if self.rules.max_payout(bet) > canonical.MAX_INTEGER:
            raise InputError(
                "This bet could win more than the log can record, which is 2^53 minor units; bet "
                "less."
            )
        return bet

    def _check_stake(self, stake: Stake) -> None:
        amount, limits = stake.amount, self.table.limits_of(stake.wager)
        on = f" on {stake.wager}" if len(self.rules.wagers) > 1 else ""
        if not limits.min_bet <= amount <= limits.max_bet:
            raise InputError(
                f"A bet of {quoted(amount)}{on} is outside the table's limits; "
                f"bet from {limits.min_bet} to {limits.max_bet}, in minor units such as cents."
            )
        if amount % (unit := self.bet_unit(stake.wager)):
            raise InputError(
                f"A bet of {amount}{on} could win a fraction of a minor unit, and payouts are "
                f"never rounded; bet a multiple of {unit}."
            )

    def deal(self, bet: Bet, chance: Chance) -> Round:
        """The round as it stands at the player's first decision, or over if there is none."""
        return self.family.deal(self.rules, bet, chance)


def _digest_of(document: Document) -> bytes:
    encoded = canonical.encode(document, most_bytes=inf)
    # A hash's frame cannot hold more. No document is a bare hash, so the two cannot be confused.
    return rules_digest(sha256(encoded).digest() if len(encoded) > canonical.MAX_BYTES else encoded)


def game_from_document(document: Document) -> Game:
    """The game that a logged rules document defines."""
    name, semantics = document.get("family"), document.get("semantics")
    if not (isinstance(name, str) and type(semantics) is int and (name, semantics) in FAMILIES):
        raise UnsupportedError(
            f"This release cannot play {quoted(name)} at semantics version {quoted(semantics)} "
            "(the version of that family's rules); upgrade cutcard."
        )
    sections = {key: value for key, value in document.items() if key not in _OF_EVERY_DOCUMENT}
    family, rules = read_rules(name, sections)
    if family.semantics != semantics:
        raise InputError(
            f"These rules should be marked as semantics version {family.semantics}, not "
            f"{semantics}."
        )
    game_id, table = str(document.get("game")), TableTerms.read(document.get("table"), "table")
    game = Game(game_id, game_id, family, rules, table)
    if game.document != document:
        raise InputError(
            "The rules document does not spell out every rule, so it is not in the form that the "
            "dealer logs."
        )
    return game
