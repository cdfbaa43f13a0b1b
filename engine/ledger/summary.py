"""The search index of rounds and records. It is derived from the records, and never trusted."""

from collections.abc import Sequence

from msgspec import Struct

from engine.ledger.records import (
    Action,
    Close,
    Deal,
    Genesis,
    Key,
    Open,
    Record,
    RoundRecord,
    Rules,
    Void,
    status_after,
    type_of,
)


class RoundSummary(Struct, frozen=True):
    """The columns by which a round is searched and listed."""

    round_id: str
    game: str
    rules_digest: str
    player: str
    channel: str
    mode: str
    currency: str
    opened_at: int
    deadline: int
    status: str
    staked: int
    paid: int


def summarise(game_id: str, opened: Open, later: Sequence[RoundRecord]) -> RoundSummary:
    """The search columns that a round's `open` record and its later records give."""
    last = later[-1] if later else opened
    return RoundSummary(
        round_id=opened.round,
        game=game_id,
        rules_digest=opened.rules_digest,
        player=opened.player,
        channel=opened.channel,
        mode=opened.mode,
        currency=opened.currency,
        opened_at=opened.time,
        deadline=later[0].deadline if later and isinstance(later[0], Deal) else opened.deadline,
        status=status_after(last),
        staked=opened.staked + sum([each.staked for each in later if isinstance(each, Action)]),
        paid=last.paid if isinstance(last, Close | Void) else 0,
    )


class Filing(Struct, frozen=True):
    """The columns by which a record is found."""

    type: str
    name: str | None  # for a record of no round
    round_id: str | None
    seq: int | None


def filing_of(record: Record) -> Filing:
    """The columns by which this record is found: its round and step, or else a unique name."""
    match record:
        case Genesis():
            name = f"genesis/{record.origin}"
        case Key(statement=statement):
            event = "" if statement.retired_from is None else f"/retired/{statement.retired_from}"
            name = f"key/{statement.public_key}{event}"
        case Rules():
            name = f"rules/{record.digest}"
        case _:
            return Filing(type_of(record), None, record.round, record.seq)
    return Filing(type_of(record), name, None, None)
