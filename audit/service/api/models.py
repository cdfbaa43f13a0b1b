"""The values that several groups of routes take and give."""

import re
from datetime import datetime
from typing import Annotated, Self

from fastapi import Path
from pydantic import AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field

from audit.log_io.views.rounds import summary_json
from audit.service.settings import within_the_calendar
from engine.ledger.records import Mode, Status
from engine.ledger.summary import RoundSummary


def _require_date_and_time(text: object) -> object:
    """Refuses a bare number, such as a year, which would be taken for seconds since 1970."""
    if not re.match(r"\d{4}-\d\d-\d\d", str(text)):
        raise ValueError("it must be a date and time such as 2026-03-01T14:30:00Z")
    return text


Moment = Annotated[AwareDatetime, BeforeValidator(_require_date_and_time)]
Hex32 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Label = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f]+$", min_length=1, max_length=128)]
RoundId = Annotated[str, Path(pattern="^[0-9a-f]{32}$")]


class Strict(BaseModel):
    """A request's body, in which no unknown field or wrong type is accepted."""

    model_config = ConfigDict(strict=True, extra="forbid", frozen=True)


class QueryTerms(BaseModel):
    """A request's query, in which no unknown term is accepted."""

    model_config = ConfigDict(extra="forbid")  # a misspelt term must not change the answer


class Refusal(BaseModel):
    """Why a request was not carried out."""

    error: str = Field(description="A stable code, such as `conflict`")
    message: str


class ListedRound(BaseModel):
    """A round as the search index lists it. To check it against the signed log, replay it."""

    round_id: str
    game: str
    rules_digest: str
    player: str
    channel: str
    mode: Mode
    currency: str
    opened_at: str
    deadline: str
    status: Status
    staked: int
    paid: int

    @classmethod
    def of(cls, summary: RoundSummary) -> Self:
        return cls.model_validate(summary_json(summary))


def milliseconds(time: datetime | None) -> int | None:
    """The time as the log keeps it: in milliseconds since 1970."""
    return None if time is None else within_the_calendar(round(time.timestamp() * 1000))
