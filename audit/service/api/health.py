"""For whoever keeps the service running."""

import asyncio
from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from prometheus_client.core import GaugeMetricFamily
from pydantic import BaseModel

from audit.service.callers import OperatorOrRegulator, service_of
from audit.service.log_check.gauges import verification_gauges
from audit.service.log_check.status import Noticeboard
from audit.verdict import Verdict
from engine.build import build_digest
from engine.errors import UnavailableError

router = APIRouter(tags=["health"])


class Health(BaseModel):
    status: Literal["ok"]


class BuildCheck(BaseModel):
    """Whether the running files are the examined build, and which of them differ."""

    verdict: Verdict
    conclusion: str
    build: str
    changed: list[str] = []
    missing: list[str] = []
    extra: list[str] = []


@router.get("/healthz")
async def healthz(request: Request) -> Health:
    """Whether new rounds can be played: a 200 if so, and a 503 if not.

    An idle dealer tests its access to the log every ten seconds.
    """
    if trouble := service_of(request).dealer_queue.trouble:
        raise UnavailableError(trouble)
    return Health(status="ok")


@router.post("/v1/build/verify")
async def verify_build(_: OperatorOrRegulator, request: Request) -> BuildCheck:
    """Check the running files against the examined build now, as is done every minute."""
    queue = service_of(request).dealer_queue
    if queue.build is None:
        conclusion = "The service was started without --build, so it has nothing to check against."
        return BuildCheck(verdict=Verdict.INSUFFICIENT, conclusion=conclusion, build=build_digest())
    await queue.self_test()
    return BuildCheck(
        verdict=Verdict.FAIL if queue.build.mismatch else Verdict.PASS,
        conclusion=queue.build.mismatch or "This is the examined build.",
        build=build_digest(),
        **queue.build.found,
    )


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(_: OperatorOrRegulator, request: Request) -> Response:
    """Counts of requests and the dealer's state, in Prometheus's text format."""
    service = service_of(request)
    state = await service.log_state()
    gauges = [
        GaugeMetricFamily(
            "cutcard_dealing", "1 if new rounds can be played", int(state.trouble is None)
        ),
        GaugeMetricFamily(
            "cutcard_checkpoint_records",
            "Records that the newest checkpoint covers",
            state.checkpoint.checkpoint.size,
        ),
        GaugeMetricFamily(
            "cutcard_overdue_rounds", "Open rounds past their deadline", len(state.overdue)
        ),
        GaugeMetricFamily(
            "cutcard_self_test_timestamp_seconds",
            "When the generator last tested itself",
            state.self_tested_at / 1000,
        ),
    ]
    checked = await asyncio.to_thread(Noticeboard(service.home).status)
    gauges += verification_gauges(checked, service.clock())
    return Response(service.metrics.text(gauges), media_type=CONTENT_TYPE_LATEST)
