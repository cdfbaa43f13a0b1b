"""The dealer's reply, as an operator's backend gets it."""

from typing import Any, Self

import msgspec
from pydantic import BaseModel, Field

from engine.cards import CARD_NAMES, names_of
from engine.dealer.requests import Reply
from engine.games.contract import Turn
from engine.ledger.documents import write_receipt
from engine.ledger.records import Status


class Money(BaseModel):
    """What one record takes from the player's wallet, and pays to it."""

    key: str = Field(
        description="The round's ID and the step's number. Apply each key to the wallet only once"
    )
    seq: int
    take: int = Field(description="From the player's wallet")
    pay: int = Field(description="To the player's wallet, with any stake returned")


class Hand(BaseModel):
    """The cards at one place on the table, as the player sees them."""

    place: str
    cards: tuple[str, ...] = Field(description="A face-down card is `??`")
    reading: str
    stake: int


class Win(BaseModel):
    """Something on a board that won, such as a line of a slot."""

    words: str
    tiles: list[tuple[int, int]] = Field(description="The row and the column of each, from 0")
    paid: int


class Board(BaseModel):
    """What a round shows that is not cards: a slot's window, a pocket or the balls drawn."""

    title: str
    rows: list[list[str]]
    wins: list[Win]
    colour: str


class Choice(BaseModel):
    """The decision that the round is waiting for."""

    place: str
    cards: tuple[str, ...]
    dealer_card: str | None
    actions: tuple[str, ...] = Field(description="The choices that the rules allow now")

    @classmethod
    def of(cls, turn: Turn) -> Self:
        up = None if turn.dealer_card is None else CARD_NAMES[turn.dealer_card]
        return cls(
            place=turn.place, cards=names_of(turn.cards), dealer_card=up, actions=turn.actions
        )


class Step(BaseModel):
    """The state of a round after a request, with the records that the request added."""

    round_id: str
    rules_digest: str
    currency: str
    status: Status
    next_seq: int = Field(description="Send this as `seq` with the next action")
    hands: list[Hand]
    boards: list[Board] = Field(description="Empty in blackjack and video poker")
    turn: Choice | None = Field(description="Null before the deal, and once the round is over")
    staked: int = Field(description="The total staked in the round so far")
    paid: int
    money: list[Money] = Field(description="The money that the records in this reply move")
    records: list[str] = Field(
        description="The records that this request added, exactly as logged. Resuming gives all"
    )
    receipt: dict[str, Any] = Field(
        description="The dealer's signature on the last record, as a DSSE envelope"
    )

    @classmethod
    def of(cls, reply: Reply) -> Self:
        records, turn = [entry.body.decode() for entry in reply.entries], reply.turn
        return cls(
            round_id=reply.round_id,
            rules_digest=reply.rules_digest,
            currency=reply.currency,
            status=reply.status,
            next_seq=reply.next_seq,
            hands=[Hand(**msgspec.structs.asdict(hand)) for hand in reply.hands],
            boards=msgspec.to_builtins(reply.boards),
            turn=Choice.of(turn) if turn else None,
            staked=reply.staked,
            paid=reply.paid,
            money=[money for record in records if (money := money_of(msgspec.json.decode(record)))],
            records=records,
            receipt=msgspec.json.decode(write_receipt(reply.entries[-1])),
        )


def money_of(record: dict[str, Any]) -> Money | None:
    """What the record takes and pays, or None if it moves no money.

    An ending is listed even if it pays nothing, so that a wallet can close the round.
    """
    take = record["staked"] if record["type"] in ("open", "action") else 0
    if not (take or "paid" in record):
        return None
    seq = record["seq"]
    return Money(key=f"{record['round']}:{seq}", seq=seq, take=take, pay=record.get("paid", 0))
