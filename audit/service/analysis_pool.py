"""Heavy analysis, one job at a time in a process of low priority, so that dealing never waits.

Each job does what a command does, and imports its modules only in the process that runs it.
"""

import asyncio
import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing.connection import Connection
from typing import NamedTuple, TypeVar, TypeVarTuple

from markupsafe import Markup
from msgspec.structs import replace

from audit.render.html import sections_html
from audit.render.model import Document, Section
from audit.service.errors import RateLimitError
from audit.workers import local_workers, prepare_worker
from engine.catalog.game import Game
from engine.errors import UnavailableError
from engine.home import Home

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_MOST_JOBS = 8
_NICENESS = 15


class AnalysisPool:
    """One background process, started on first use, with a short queue of jobs."""

    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None
        self._lifeline: tuple[Connection, ...] = ()
        self._jobs = 0

    async def run(self, job: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """The job's result. It is refused if too many jobs are waiting."""
        if self._jobs >= _MOST_JOBS:
            raise RateLimitError(
                f"{_MOST_JOBS} analyses are already running or waiting. Try again later."
            )
        executor = self._executor = self._executor or self._start()
        self._jobs += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(executor, job, *arguments)
        except BrokenExecutor:
            if executor is self._executor:
                self.close()
            raise UnavailableError("The analysis stopped unexpectedly. Try again.") from None
        finally:
            self._jobs -= 1

    def close(self) -> None:
        """Ends the process without waiting for its job, which could take minutes."""
        for end in self._lifeline:
            end.close()
        if self._executor:
            self._executor.shutdown(cancel_futures=True)
        self._executor, self._lifeline = None, ()

    def _start(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("spawn")
        self._lifeline = context.Pipe(duplex=False)
        return ProcessPoolExecutor(1, context, _run_in_background, self._lifeline[:1])


def _run_in_background(lifeline: Connection) -> None:
    """Lowers this process's priority, and ends it when the service dies or closes the lifeline."""
    prepare_worker(lifeline)
    if hasattr(os, "nice"):
        os.nice(_NICENESS)


class Fold(NamedTuple):
    """Details that a page hides until the reader asks for them."""

    title: str
    html: Markup


class Analysis(NamedTuple):
    """A job's result. Its HTML is made by the job too, since drawing would hold up dealing."""

    document: Document
    json: dict[str, object]
    html: Markup
    round_ids: Sequence[str] = ()  # of the rounds that its findings name
    folds: Sequence[Fold] = ()  # what follows `html`


class MonitorQuestion(NamedTuple):
    """Which rounds to monitor and how, as the options of `audit monitor` say."""

    game: str | None = None
    mode: str | None = None
    since: int | None = None
    before: int | None = None
    splits: tuple[str, ...] = ()
    checks: int = 1
    with_charts: bool = False


def par_sheet(game: Game, full: bool) -> Analysis:
    """The game's PAR sheet, as `audit rtp` makes it."""
    from audit.par_sheet.full_part import FullPart
    from audit.par_sheet.sheet import ParSheet
    from audit.rtp.variant import Variant

    variant = Variant(game)
    math = variant.analyse()
    with local_workers(1) as workers:
        full_part = FullPart.simulated(variant, math, workers, lambda _done: None) if full else None
    sheet = ParSheet(variant, math, full=full_part)
    document = sheet.document()
    return Analysis(document, sheet.json(), sections_html(document.sections))


def strategy(game: Game) -> Sequence[Section]:
    """The game's strategy chart, as `audit strategy` makes it."""
    from audit.rtp.variant import Variant

    return Variant(game).analyse().required_strategy().sheet().summary


def monitoring(home: Home, question: MonitorQuestion) -> Analysis:
    """The log's actual RTP against theory, as `audit monitor` judges it."""
    from audit.log_io.files import trusted_root
    from audit.monitor.from_log import monitor_log
    from audit.monitor.result import MonitorOptions
    from audit.monitor.selection import select
    from audit.monitor.view.as_json import monitor_json
    from audit.monitor.view.page import monitor_page
    from engine.dealer.sequencer import kept_checkpoint
    from engine.store.database import Database
    from engine.store.reading import RoundFilter

    game, mode, since, before, splits, checks, with_charts = question
    terms = MonitorOptions(
        checks=checks, splits=tuple(dict.fromkeys(splits)), since=since, before=before
    )
    wanted = RoundFilter(game, mode=mode, since=since, before=before)
    root_key, kept = trusted_root(home, None), kept_checkpoint(home.checkpoint)
    with (
        Database.for_reading(home) as database,
        database.reading() as log,
        local_workers(1) as pool,
    ):
        selection = select(log, wanted, root_key, kept)
        result = monitor_log(log, "this service's log", selection, terms, pool, lambda _done: None)
    page = monitor_page(result, with_charts)
    folds = [
        # A fold shows its title itself.
        Fold(first.title, sections_html([replace(first, title=""), *rest], heading_level=3))
        for first, *rest in page.details
    ]
    html = sections_html(page.summary)
    return Analysis(page.document(), monitor_json(result), html, result.named_rounds, folds)
