"""The analyst's jobs. Each is what a command does, and imports it only where it is run."""

from collections.abc import Sequence
from typing import NamedTuple

from audit.render.model import Document, Section
from engine.catalog.game import Game
from engine.home import Home


class Analysis(NamedTuple):
    document: Document
    json: dict[str, object]


class MonitorQuestion(NamedTuple):
    game: str | None = None
    mode: str | None = None
    since: int | None = None
    before: int | None = None
    splits: tuple[str, ...] = ()
    checks: int = 1


def par_sheet(game: Game, full: bool) -> Analysis:
    from audit.par_sheet.full_part import FullPart
    from audit.par_sheet.sheet import ParSheet
    from audit.rtp.variant import Subject
    from audit.workers import local_workers

    subject = Subject(game)
    math = subject.analyse()
    with local_workers(1) as workers:
        full_part = FullPart.simulated(subject, math, workers, lambda _done: None) if full else None
    sheet = ParSheet(subject, math, full=full_part)
    return Analysis(sheet.document(), sheet.json())


def strategy(game: Game) -> Sequence[Section]:
    from audit.rtp.variant import Subject

    return Subject(game).analyse().strategy_sheet().summary


def monitoring(home: Home, question: MonitorQuestion) -> Analysis:
    from audit.monitor.from_log import monitor_log, select
    from audit.monitor.result import Terms
    from audit.monitor.view.as_json import monitor_json
    from audit.monitor.view.page import monitor_document
    from audit.workers import local_workers
    from engine.store.database import Database

    game, mode, since, before, splits, checks = question
    terms = Terms(checks=checks, splits=tuple(dict.fromkeys(splits)), since=since, before=before)
    with (
        Database.for_reading(home) as database,
        database.reading() as log,
        local_workers(1) as pool,
    ):
        selection = select(log, terms, game, mode)
        result = monitor_log(log, "this service's log", selection, terms, pool, lambda _done: None)
    return Analysis(monitor_document(result, with_charts=True), monitor_json(result))
