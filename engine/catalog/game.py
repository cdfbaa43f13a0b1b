"""A game, and its rules document: everything that can change a round, and no display text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import msgspec
from pydantic import Field, model_validator

from engine import canonical
from engine.errors import InputError, UnsupportedError
from engine.games.contract import Bet, CardSource, Document, Family, Round, Rules
from engine.games.families import FAMILIES, read_rules
from engine.schema import StrictModel, quoted
from rng.commitments import rules_digest
from rng.shoe import unshuffled

MAX_BET = 10**12
# An assumption that begins so records part of a paytable that the game file lacks. A key of its
# own would be refused by older releases; this way they print it.
OMISSION = "Left out of the paytable:"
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


class TableTerms(StrictModel):
    """The terms of play. They do not touch the math."""

    currency: _Currency = "EUR"
    min_bet: _Amount = 1
    max_bet: _Amount = 50_000
    deal_deadline_seconds: _Seconds = Field(
        default=300, description="After this long, a round that was never dealt is refunded."
    )
    play_deadline_seconds: _Seconds = Field(
        default=30 * _DAY, description="After this long, the timeout policy finishes a round."
    )
    timeout_policy: Literal["stand-pat"] = "stand-pat"

    @model_validator(mode="after")
    def _require_a_bet(self) -> Self:
        if self.min_bet > self.max_bet:
            raise InputError("table.min_bet is above table.max_bet, so no bet is allowed.")
        return self


class Assumption(StrictModel):
    """How a point that the published rules leave open was read."""

    text: str = Field(description="What was assumed. It is printed with the game's figures.")
    other_reading: str = Field(default="", description="What the rules could mean instead.")
    other_rules: dict[str, Any] = Field(
        default={}, description="The changes to the rules that would give the other reading."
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

    @property
    def omissions(self) -> list[str]:
        """The assumptions that say what the game lacks of the paytable that it was made from."""
        return [each.text for each in self.assumptions if each.text.startswith(OMISSION)]

    @cached_property
    def math_document(self) -> Document:
        """The part of the rules document that the odds depend on. It holds no bet limits."""
        family = self.family
        return {"family": family.name, "semantics": family.semantics, **self.rules.sections()}

    @cached_property
    def document(self) -> Document:
        """The rules document, as it is logged."""
        return {"game": self.id, "table": self.table.model_dump(), **self.math_document}

    @cached_property
    def digest(self) -> bytes:
        """The hash of `document`, by which a round names its rules."""
        return rules_digest(canonical.encode(self.document))

    @cached_property
    def math_digest(self) -> bytes:
        """The hash of `math_document`, which games that differ only in ID or table terms share."""
        return rules_digest(canonical.encode(self.math_document))

    @cached_property
    def unshuffled(self) -> bytes:
        """The game's cards, in the order in which its shoe starts."""
        return unshuffled(self.rules.decks, self.rules.jokers)

    def read_bet(self, document: Document) -> Bet:
        """The validated bet. The table's limits bind it, but no double, split or insurance."""
        try:
            written = msgspec.json.encode(document)
        except (TypeError, ValueError, RecursionError):
            raise InputError("A bet is a table of whole numbers.") from None
        if written not in self._usual_bets:
            if len(self._usual_bets) >= _BETS_REMEMBERED:
                return self._check_bet(document)
            self._usual_bets[written] = self._check_bet(document)
        return self._usual_bets[written]

    @cached_property
    def _usual_bets(self) -> dict[bytes, Bet]:
        return {}

    def _check_bet(self, document: Document) -> Bet:
        bet, table, unit = self.rules.read_bet(document), self.table, self.rules.bet_unit
        for amount in bet.amounts:
            if not table.min_bet <= amount <= table.max_bet:
                raise InputError(
                    f"A bet of {quoted(amount)} is outside the table's limits; "
                    f"bet from {table.min_bet} to {table.max_bet}, in minor units such as cents."
                )
            if amount % unit:
                raise InputError(
                    f"A bet of {amount} would need a payout to be rounded; "
                    f"bet a multiple of {unit}."
                )
        if self.rules.max_payout(bet) > canonical.MAX_INTEGER:
            raise InputError("This bet could win more than the log can record (2^53); bet less.")
        return bet

    def deal(self, bet: Bet, cards: CardSource) -> Round:
        """The round as it stands after the first cards are dealt."""
        return self.family.deal(self.rules, bet, cards)


def game_from_document(document: Document) -> Game:
    """The game that a logged rules document defines."""
    name, semantics = document.get("family"), document.get("semantics")
    if not (isinstance(name, str) and type(semantics) is int and (name, semantics) in FAMILIES):
        raise UnsupportedError(
            f"This release cannot play {quoted(name)} at semantics version {quoted(semantics)}; "
            "upgrade cutcard."
        )
    sections = {key: value for key, value in document.items() if key not in _OF_EVERY_DOCUMENT}
    family, rules = read_rules(name, sections)
    if family.semantics != semantics:
        raise InputError(f"These rules belong to semantics {family.semantics}, not {semantics}.")
    game_id, table = str(document.get("game")), TableTerms.read(document.get("table"), "table")
    game = Game(game_id, game_id, family, rules, table)
    if game.document != document:
        raise InputError("The rules document does not spell out every rule.")
    return game
