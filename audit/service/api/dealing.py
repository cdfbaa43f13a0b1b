"""For an operator's backend, or a tester in demo mode: playing rounds."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import (
    BaseModel,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from audit.service.api.models import Hex32, Label, ListedRound, QueryTerms, RoundId, Strict
from audit.service.api.steps import Step
from audit.service.auth.store import Token
from audit.service.callers import OperatorOrTester, service_of
from audit.service.errors import ForbiddenError
from engine.dealer import requests
from engine.ledger.records import Mode, SeedMaker

router = APIRouter(prefix="/v1", tags=["dealing"])


class Opening(Strict):
    """A bet, with the commitment to the client's seed."""

    client_commitment: Hex32 = Field(
        description="The hash that commits the client to a new secret seed. It fixes the round's ID"
    )
    rules_digest: Hex32
    bet: dict[str, int | list[int] | dict[str, list[int]] | list[dict[str, int | str]]] = Field(
        description="Amounts are in minor units (such as cents). `/v1/games` lists each game's "
        "wagers, with their limits",
        examples=[
            {"seats": [100, 0, 200]},
            {"seats": [100, 200], "side_bets": {"perfect_pairs": [0, 100]}},
            {"coin": 25, "coins": 5, "hands": 1},
            {"credit": 5},
            {"stakes": [{"wager": "split", "on": "17 20", "amount": 100}]},
        ],
    )
    player: Label = Field(
        description="Your own code for the player. Use no personal data: the log cannot be erased"
    )
    channel: Label
    mode: Mode
    client_seed_by: SeedMaker

    @field_validator("bet", mode="wrap")
    @classmethod
    def _one_complaint(cls, bet: object, validate: ValidatorFunctionWrapHandler) -> object:
        """Otherwise a wrong amount gets a complaint for each family's form of bet."""
        try:
            return validate(bet)
        except ValidationError:
            raise ValueError(
                "it must be an object in the form that the game takes, with each amount a whole "
                "number of minor units and no nulls"
            ) from None


class Seed(Strict):
    """The client seed whose commitment opened the round."""

    client_seed: Hex32


class Action(Strict):
    """The player's choice at one step of a round."""

    seq: int = Field(ge=0, le=10_000, description="The `next_seq` from the previous reply")
    action: Label = Field(examples=["stand", "hold:135"])


class Whose(QueryTerms):
    """The player whose open rounds are wanted."""

    player: Label


class OpenRounds(BaseModel):
    rounds: list[ListedRound]


@router.post("/rounds")
async def open_round(body: Opening, token: OperatorOrTester, request: Request) -> Step:
    """Accept a bet, before anyone can know the outcome."""
    return await _ask(request, token, requests.OpenRound(**dict(body)))


@router.post("/rounds/{round_id}/deal")
async def deal(round_id: RoundId, body: Seed, token: OperatorOrTester, request: Request) -> Step:
    """Reveal the client seed, and so deal the round. First check the receipt for the opening."""
    return await _ask(request, token, requests.DealRound(round_id, body.client_seed))


@router.post("/rounds/{round_id}/actions")
async def act(round_id: RoundId, body: Action, token: OperatorOrTester, request: Request) -> Step:
    """Make the player's choice, such as `stand`.

    Repeating it gives the same reply. A different choice for the same `seq` gets a 409.
    """
    return await _ask(request, token, requests.Act(round_id, body.seq, body.action))


@router.post("/rounds/{round_id}/resume")
async def resume(round_id: RoundId, token: OperatorOrTester, request: Request) -> Step:
    """The whole round so far, with every stake and payout.

    A round that is past its deadline is ended first. A round that was frozen when the log was
    restored from a backup has its records and money, but no hands.
    """
    return await _ask(request, token, requests.Resume(round_id))


@router.get("/open-rounds")
async def open_rounds(
    query: Annotated[Whose, Query()], token: OperatorOrTester, request: Request
) -> OpenRounds:
    """A player's unfinished rounds, the oldest first."""
    if token.only_player not in (None, query.player):
        raise ForbiddenError(f"This tester can see only the rounds of {token.only_player}.")
    found = await service_of(request).glance(lambda log: log.open_rounds([query.player]))
    seen = [each for each in found if each.mode == "demo" or token.role != "tester"]
    seen.sort(key=lambda each: (each.opened_at, each.round_id))
    return OpenRounds(rounds=[*map(ListedRound.of, seen)])


async def _ask(request: Request, token: Token, asked: requests.Request) -> Step:
    reply = await service_of(request).dealer_queue.ask(asked, token.only_player)
    request.state.round_id = reply.round_id
    return Step.of(reply)
