"""What a client asks of the dealer, and what it gets back. Every request is safe to repeat."""

from typing import Annotated, Any, TypeAlias, get_args

from msgspec import Meta, Struct, convert
from msgspec.structs import asdict, fields

from engine.errors import InputError
from engine.games.contract import Board, HandView, Turn
from engine.ledger.records import Hex16, Hex32, Label, Mode, Open, SeedMaker, Status
from engine.ledger.signing import Entry
from engine.schema import quoted


class OpenRound(Struct, frozen=True):
    """Places a bet, and commits the client to its seed."""

    client_commitment: Hex32
    rules_digest: Hex32
    bet: Annotated[dict[str, Any], Meta(description="a table of keys")]
    player: Label
    channel: Label
    mode: Annotated[Mode, Meta(description='"real" or "demo"')]
    client_seed_by: Annotated[SeedMaker, Meta(description='"player" or "operator"')]

    def is_met_by(self, record: Open) -> bool:
        """Whether the record opened a round on exactly these terms."""
        return all(getattr(self, term) == getattr(record, term) for term in self.__struct_fields__)


class DealRound(Struct, frozen=True):
    """Reveals the client's seed, which determines the outcome, and asks for the deal."""

    round_id: Hex16
    client_seed: Hex32


class Act(Struct, frozen=True):
    """Makes one of the player's decisions."""

    round_id: Hex16
    # The place in the round that this action is to take.
    seq: Annotated[int, Meta(ge=0, le=10_000, description="a whole number from 0 to 10,000")]
    action: Label


class Resume(Struct, frozen=True):
    """Asks for the whole round so far."""

    round_id: Hex16


Request: TypeAlias = OpenRound | DealRound | Act | Resume


def check_request(request: Request) -> None:
    """Raise InputError for a value that a record could not hold. Constructors do not check this."""
    values = asdict(request)
    try:
        convert(values, type(request))
    except ValueError:
        for field in fields(request):
            _check_field(field.name, values[field.name], field.type)


def _check_field(name: str, value: object, kind: Any) -> None:
    try:
        convert(value, kind)
    except ValueError:
        _, constraints = get_args(kind)
        raise InputError(
            f"{name} must be {constraints.description}, not {quoted(value)}."
        ) from None


class Reply(Struct, frozen=True):
    """The round as it stands after a request. Nothing in it depends on a hidden card."""

    round_id: str
    rules_digest: str
    currency: str
    status: Status
    entries: tuple[Entry, ...]  # the last is signed: it is the receipt
    next_seq: int
    hands: tuple[HandView, ...]
    turn: Turn | None
    staked: int
    paid: int
    boards: tuple[Board, ...] = ()
