"""A game, and its rules document: everything that can change a round, and no display text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from engine import canonical
from engine.errors import InputError, UnsupportedError
from engine.games.contract import Bet, CardSource, Document, Family, Round, Rules
from engine.games.families import FAMILIES
from engine.schema import quoted, read_struct, refuse_unknown_keys
from rng.commitments import rules_digest
from rng.shoe import unshuffled

MAX_BET = 10**12
_BETS_REMEMBERED = 1_000
_DAY = 24 * 60 * 60

GameId = Annotated[
    str,
    Meta(
        pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}\Z",
        description='a short name of letters, digits and hyphens, such as "my-game"',
    ),
]
_Currency = Annotated[
    str, Meta(pattern=r"^[A-Z]{3}\Z", description='three capital letters, such as "EUR"')
]
_Amount = Annotated[int, Meta(ge=1, le=MAX_BET)]
_Seconds = Annotated[int, Meta(ge=1, le=366 * _DAY)]


class TableTerms(Struct, frozen=True):
    """The terms of play. They do not touch the math."""

    currency: _Currency = "EUR"
    min_bet: _Amount = 1
    max_bet: _Amount = 50_000
    deal_deadline_seconds: _Seconds = 300
    play_deadline_seconds: _Seconds = 30 * _DAY
    timeout_policy: Literal["stand-pat"] = "stand-pat"

    def __post_init__(self) -> None:
        if self.min_bet > self.max_bet:
            raise InputError("table.min_bet is above table.max_bet, so no bet is allowed.")


class Assumption(Struct, frozen=True):
    """How a point that the published rules leave open was read."""

    text: Annotated[str, Meta(description="text")]
    other_reading: Annotated[str, Meta(description="text")] = ""
    # The changes that give the other reading, where a rule key can express it.
    other_rules: Annotated[dict[str, object], Meta(description="a table of rule keys")] = {}


@dataclass(frozen=True)
class Game:
    id: str
    name: str
    family: Family
    rules: Rules
    table: TableTerms
    assumptions: tuple[Assumption, ...] = ()

    @cached_property
    def math_document(self) -> Document:
        """What the odds depend on. A new bet limit leaves this as it was."""
        family = self.family
        return {"family": family.name, "semantics": family.semantics, **self.rules.sections()}

    @cached_property
    def document(self) -> Document:
        return {"game": self.id, "table": msgspec.to_builtins(self.table), **self.math_document}

    @cached_property
    def digest(self) -> bytes:
        return rules_digest(canonical.encode(self.document))

    @cached_property
    def math_digest(self) -> bytes:
        return rules_digest(canonical.encode(self.math_document))

    @cached_property
    def unshuffled(self) -> bytes:
        return unshuffled(self.rules.decks, self.rules.jokers)

    def read_bet(self, document: Document) -> Bet:
        """The limits bind this first bet only: never a double, a split or insurance."""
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
        return self.family.deal(self.rules, bet, cards)


def game_from_document(document: Document) -> Game:
    """The game that a logged rules document defines."""
    name, semantics = document.get("family"), document.get("semantics")
    family = FAMILIES.get(name) if isinstance(name, str) else None
    if family is None or type(semantics) is not int or semantics != family.semantics:
        raise UnsupportedError(
            f"This release cannot play {quoted(name)} at semantics version {quoted(semantics)}; "
            "upgrade cutcard."
        )
    refuse_unknown_keys(document, ("game", "family", "semantics", "table", *family.sections))
    game_id = str(document.get("game"))
    table = read_struct(TableTerms, document.get("table"), "table")
    game = Game(game_id, game_id, family, family.read_rules(document), table)
    if game.document != document:
        raise InputError("The rules document does not spell out every rule.")
    return game
