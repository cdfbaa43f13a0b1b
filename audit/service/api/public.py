"""For anyone: the rules, the keys and the newest checkpoint."""

from typing import Annotated, Any, Self

from fastapi import APIRouter, Path, Request
from pydantic import BaseModel, Field

from audit.log_io.exports import newest_checkpoint
from audit.service.callers import Anyone, service_of
from engine.catalog.game import Game
from engine.dealer.custody import read_own, read_register
from engine.errors import NotFoundError
from engine.ledger.notes import ROOT_KEY_NAME, verifier_key
from engine.ledger.records import Rules

router = APIRouter(prefix="/v1", tags=["public"], dependencies=[Anyone])


class OfferedWager(BaseModel):
    """One kind of bet, and the amounts that may be staked on it, in minor units."""

    name: str
    bet_unit: int = Field(description="Every amount bet on it is a multiple of this")
    min_bet: int
    max_bet: int


class Offer(BaseModel):
    """A game on offer, with its rules and their digest."""

    id: str
    name: str
    rules_digest: str
    rules: dict[str, Any] = Field(description="The rules, whose hash is `rules_digest`")
    description: tuple[str, ...]
    assumptions: list[str]
    bet_unit: int = Field(description="The `bet_unit` of the first wager")
    max_hands: int
    wagers: list[OfferedWager] = Field(description="The usual wager, then any others")

    @classmethod
    def of(cls, game: Game) -> Self:
        return cls(
            id=game.id,
            name=game.name,
            rules_digest=game.digest.hex(),
            rules=dict(game.document),
            description=game.rules.describe(),
            assumptions=[each.text for each in game.assumptions],
            bet_unit=game.bet_unit(),
            max_hands=game.rules.max_hands,
            wagers=[
                OfferedWager(name=name, bet_unit=unit, **game.table.limits_of(name).model_dump())
                for name, unit in game.rules.wagers.items()
            ],
        )


class Offers(BaseModel):
    games: list[Offer]


class Keys(BaseModel):
    """The root key, and the log's records of the working keys that it has signed."""

    root_key: str = Field(
        description="Do not trust this copy. Get the root key from another source"
    )
    origin: str
    records: list[str] = Field(
        description="The log's first record and its key records, exactly as logged"
    )


class Checkpoint(BaseModel):
    """A signed statement of the log's size and root hash."""

    checkpoint: str = Field(description="A C2SP signed note")
    origin: str
    size: int
    root: str


@router.get("/games")
async def games(request: Request) -> Offers:
    """The games on which new rounds can be opened."""
    return Offers(games=[*map(Offer.of, service_of(request).games.values())])


@router.get("/games/{game_id}")
async def game(game_id: str, request: Request) -> Offer:
    """One game on offer."""
    return Offer.of(service_of(request).game(game_id))


@router.get("/rules/{digest}")
async def rules(
    digest: Annotated[str, Path(pattern="^[0-9a-f]{64}$")], request: Request
) -> dict[str, Any]:
    """Any rules document in the log, whether or not it is still on offer."""
    entry = await service_of(request).glance(lambda log: log.rules(digest))
    if not (entry and isinstance(record := read_own(entry.body), Rules)):
        raise NotFoundError("No rules with this digest have been logged.")
    return record.document


@router.get("/keys")
async def keys(request: Request) -> Keys:
    """The log's records of its keys, to be checked against the root key."""
    register, entries = await service_of(request).glance(
        lambda log: (read_register(log), log.key_entries())
    )
    return Keys(
        root_key=verifier_key(ROOT_KEY_NAME, register.root_key),
        origin=register.origin,
        records=[entry.body.decode() for entry in entries],
    )


@router.get("/checkpoint")
async def checkpoint(request: Request) -> Checkpoint:
    """The log's newest signed checkpoint."""
    note = await service_of(request).glance(newest_checkpoint)
    signed = note.checkpoint
    return Checkpoint(
        checkpoint=note.text, origin=signed.origin, size=signed.size, root=signed.root.hex()
    )
