"""For a regulator: finding rounds, the evidence for them, and the figures."""

from typing import Annotated, Any, Literal

import msgspec
from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import BaseModel, Field

from audit.log_io.exports import inclusion_of, page_from, update_since
from audit.log_io.views.replay import replay_json
from audit.service.analysis_pool import MonitorQuestion
from audit.service.api.models import Label, ListedRound, Moment, QueryTerms, milliseconds
from audit.service.callers import AnyRole, Regulator, RegulatorOrTester, service_of
from audit.service.core import CURSOR
from audit.service.settings import MAX_LEAVES_A_PAGE, MAX_PAGE_SIZE
from engine.canonical import MAX_INTEGER
from engine.dealer.custody import read_own
from engine.errors import ConflictError
from engine.ledger.documents import Bundle, write_document
from engine.ledger.records import Close, Frozen, Mode, Status, Void
from engine.store.reading import RoundFilter

router = APIRouter(prefix="/v1", tags=["auditing"])

_IdOrPrefix = Annotated[
    str, Path(pattern="^[0-9a-fA-F]{1,32}$", description="The round's ID, or its first digits")
]
_Size = Annotated[int, Field(ge=0, le=MAX_INTEGER)]
_Json = dict[str, Any]


class _Period(QueryTerms):
    game: Label | None = None
    mode: Mode | None = None
    since: Moment | None = None
    before: Moment | None = None


class Search(_Period):
    """Which rounds to list, and which page of them."""

    player: Label | None = None
    channel: Label | None = None
    status: Status | None = None
    limit: int = Field(50, ge=1, le=MAX_PAGE_SIZE)
    after: str | None = Field(None, pattern=f"^{CURSOR}$")


class Watch(_Period):
    """Which rounds to monitor, and how to split them."""

    by: list[Literal["stake", "channel", "day"]] = Field([])
    checks: int = Field(1, ge=1, le=10_000)


class Since(QueryTerms):
    """The number of records in the checkpoint that the caller already trusts."""

    since: _Size = 0


class Index(QueryTerms):
    """A record's place in the log."""

    index: _Size


class Run(QueryTerms):
    """Which records are wanted: at most `limit`, from the index `start` on."""

    start: _Size = 0
    limit: int = Field(MAX_LEAVES_A_PAGE, ge=1, le=MAX_LEAVES_A_PAGE)


class Depth(QueryTerms):
    """Whether the full PAR sheet is wanted."""

    full: bool = False


class Page(BaseModel):
    """One page of the rounds that match a search."""

    rounds: list[ListedRound]
    matching: int
    next: str | None = Field(description="Send this as `after` to get the next page")


class Inclusion(BaseModel):
    """A record, with proof that a checkpoint covers it."""

    checkpoint: str
    index: int
    record: str
    proof: list[str]


@router.get("/rounds")
async def search(query: Annotated[Search, Query()], _: Regulator, request: Request) -> Page:
    """Search for rounds. They are listed by the time they were opened, the newest first."""
    terms = query.model_dump(include={"game", "player", "channel", "mode", "status"})
    wanted = RoundFilter(
        **terms, since=milliseconds(query.since), before=milliseconds(query.before)
    )
    found = await service_of(request).search(wanted, query.limit, query.after)
    return Page(
        rounds=[*map(ListedRound.of, found.rounds)], matching=found.matching, next=found.next
    )


@router.get("/rounds/{round_id}")
async def replay(round_id: _IdOrPrefix, token: RegulatorOrTester, request: Request) -> _Json:
    """The round's replay, as `audit replay --json` prints it.

    The server makes this verdict itself. To check a round independently, fetch its bundle.
    """
    return replay_json(await service_of(request).replay(round_id, token.role == "tester"))


@router.get("/rounds/{round_id}/bundle", response_model=_Json)
async def bundle(round_id: _IdOrPrefix, token: AnyRole, request: Request) -> Response:
    """One file with the round's signed records, and proof that they are in the log.

    The verifier page or `audit replay FILE --key ROOT` checks it without this server. An operator
    can fetch it once the round has ended, to pass on to the player.
    """
    made = await service_of(request).bundle(round_id, token.role == "tester")
    if token.role == "operator":
        _require_ended(made)
    name = {"Content-Disposition": f'attachment; filename="round-{round_id}.json"'}
    return Response(write_document(made), headers=name, media_type="application/json")


@router.get("/proofs/consistency")
async def consistency(query: Annotated[Since, Query()], _: Regulator, request: Request) -> _Json:
    """The newest checkpoint, with proof that the log's first `since` records are unchanged."""
    return msgspec.structs.asdict(
        await service_of(request).read(lambda log: update_since(log, query.since))
    )


@router.get("/proofs/inclusion")
async def inclusion(query: Annotated[Index, Query()], _: Regulator, request: Request) -> Inclusion:
    """The record at an index, with proof that the newest checkpoint covers it."""
    index = query.index
    note, record, proof = await service_of(request).read(lambda log: inclusion_of(log, index))
    return Inclusion(checkpoint=note, index=index, record=record, proof=[*map(bytes.hex, proof)])


@router.get("/log/records", response_model=_Json)
async def log_records(query: Annotated[Run, Query()], _: Regulator, request: Request) -> Response:
    """The newest `checkpoint`, and a page of the records (`leaves`) that it covers.

    `audit log verify` reads the log this way. A page may be shorter than `limit`, but is empty only
    if the checkpoint ends before `start`. `cosigned` lists the checkpoints that witnesses signed
    around those records. Each entry is the number of records covered, and then the signed note.
    """
    body = await service_of(request).read(
        lambda log: msgspec.json.encode(page_from(log, query.start, query.limit))
    )
    return Response(body, media_type="application/json")


@router.get("/monitor")
async def monitor(query: Annotated[Watch, Query()], _: Regulator, request: Request) -> _Json:
    """The actual RTP (return to player) against theory, as `audit monitor --json` prints it.

    It replays every round, so a long period takes minutes. Identical requests that overlap share
    one analysis.
    """
    period = milliseconds(query.since), milliseconds(query.before)
    question = MonitorQuestion(query.game, query.mode, *period, tuple(query.by), query.checks)
    return (await service_of(request).monitoring(question)).json


@router.get("/games/{game_id}/rtp")
async def rtp(
    game_id: str, query: Annotated[Depth, Query()], _: RegulatorOrTester, request: Request
) -> _Json:
    """The game's PAR sheet, as `audit rtp --json` prints it."""
    return (await service_of(request).par_sheet(game_id, query.full)).json


def _require_ended(made: Bundle) -> None:
    if not isinstance(read_own(made.round[-1].record.encode()), Close | Void | Frozen):
        raise ConflictError("The round is still open; ask for its bundle once it has ended.")
