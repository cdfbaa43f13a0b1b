"""For an operator's wallet: every movement of money, in the log's order."""

from typing import Annotated, Any, Self

import msgspec
from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from audit.service.api.models import QueryTerms
from audit.service.api.steps import Money, money_of
from audit.service.callers import Operator, service_of
from audit.service.money_feed import CURSOR, Run, read_run
from audit.service.settings import MAX_PAGE_SIZE
from engine.ledger.documents import write_receipt
from engine.ledger.records import Mode

router = APIRouter(prefix="/v1", tags=["dealing"])


class Place(QueryTerms):
    """Where in the log to continue reading, and how many records to read."""

    after: str = Field(
        "0", pattern=f"^{CURSOR}$", description="The previous page's `next`, or a position"
    )
    limit: int = Field(
        MAX_PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE, description="The most records to read"
    )
    rewind: bool = Field(
        False, description="After the error `log_restored`, go back to the last unchanged record"
    )


class Movement(Money):
    """Money that one record moves, with its place in the log and whose it is."""

    position: int
    round_id: str
    type: str = Field(description="The type of record: `open`, `action`, `close` or `void`")
    player: str
    currency: str
    mode: Mode


class MoneyPage(BaseModel):
    """The money that a run of the log's records moves, and the evidence for it."""

    movements: list[Movement]
    frozen: list[str] = Field(
        description="Rounds left unpaid because the log was restored from a backup"
    )
    start: int = Field(description="The position of the page's first record")
    next: str = Field(description="Store this, and send it as `after` to get the next page")
    more: bool = Field(description="False once the newest checkpoint is reached")
    records: list[str] = Field(description="Every record of this page, exactly as logged")
    openings: list[dict[str, Any]] = Field(description="Receipts of rounds opened before the page")
    checkpoint: str
    proof: list[str] = Field(
        description="Merkle tree hashes, left to right, that link the records to the checkpoint"
    )

    @classmethod
    def of(cls, run: Run) -> Self:
        records = [msgspec.json.decode(entry.body) for entry in run.entries]
        known = [*(msgspec.json.decode(entry.body) for entry in run.openings), *records]
        owners = {
            each["round"]: {term: each[term] for term in ("player", "currency", "mode")}
            for each in known
            if each["type"] == "open"
        }
        return cls(
            movements=[
                Movement(
                    **dict(money),
                    position=position,
                    round_id=record["round"],
                    type=record["type"],
                    **owners[record["round"]],
                )
                for position, record in enumerate(records, run.start)
                if (money := money_of(record))
            ],
            frozen=[each["round"] for each in records if each["type"] == "frozen"],
            start=run.start,
            next=run.next,
            more=run.more,
            records=[entry.body.decode() for entry in run.entries],
            openings=[msgspec.json.decode(write_receipt(entry)) for entry in run.openings],
            checkpoint=run.checkpoint,
            proof=[node.hex() for node in run.proof],
        )


@router.get("/money")
async def money(query: Annotated[Place, Query()], _: Operator, request: Request) -> MoneyPage:
    """Every stake, payout and refund, each with the `key` that it had in the dealing reply.

    A step appears here about a second after its reply, once a checkpoint covers it.
    """
    return await service_of(request).read(
        lambda log: MoneyPage.of(read_run(log, query.after, query.limit, query.rewind))
    )
