"""Everything that the API and the console can do, apart from HTTP."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar, TypeVarTuple

from audit.log_io.exports import newest_checkpoint
from audit.log_io.files import trusted_root
from audit.log_io.rounds import bundle_round, find_round, replay_round
from audit.render.model import Section
from audit.service import analysis_pool
from audit.service.admission import Admission
from audit.service.analysis_pool import Analysis, AnalysisPool, MonitorQuestion
from audit.service.auth.rates import RateLimit
from audit.service.auth.store import Access, Token
from audit.service.build_watch import BuildWatch
from audit.service.dealer_queue import DealerQueue
from audit.service.settings import Settings
from audit.service.telemetry import Metrics
from audit.service.threads import Batcher, Readers
from audit.service.witnesses import Cosigner
from audit.verify.replay import Replay
from engine.catalog.files import load_game
from engine.catalog.game import Game
from engine.dealer.dealer import Dealer
from engine.errors import InputError, NotFoundError
from engine.home import Home
from engine.ledger.documents import Bundle
from engine.ledger.notes import Note
from engine.ledger.summary import RoundSummary
from engine.schema import quoted
from engine.store.database import Database
from engine.store.reading import Reader, RoundFilter

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

CURSOR = "([0-9]{1,15})-([0-9a-f]{32})"
_LOOK_UPS_AT_ONCE = 500
_CHECKPOINTS_TRIED = 3


class Credential(NamedTuple):
    """What a caller showed: a token's secret, or a sign-in's cookie."""

    secret: str
    is_cookie: bool


class Found(NamedTuple):
    """One page of a search, and the number of rounds that match it in all."""

    rounds: list[RoundSummary]
    matching: int
    next: str | None  # the `after` that gives the next page


class LogState(NamedTuple):
    """The newest checkpoint, the IDs of overdue rounds, and the dealer's health."""

    checkpoint: Note
    overdue: list[str]
    self_tested_at: int
    trouble: str | None


def cursor_of(listed: RoundSummary) -> str:
    """The `after` that gives the rounds listed after this one."""
    return f"{listed.opened_at}-{listed.round_id}"


def read_cursor(after: str) -> tuple[int, str]:
    """The opening time and the ID of the round that a cursor names."""
    if not (given := re.fullmatch(CURSOR, after)):
        raise InputError("`after` must be the value of `next` from the previous page.")
    return int(given[1]), given[2]


def load_games(names: Sequence[str]) -> dict[str, Game]:
    """The games with these names or paths, by their ids."""
    games = {game.id: game for game in map(load_game, names)}
    if len(games) < len(names):
        raise InputError("Two of the games have the same id; offer each id once.")
    for game in games.values():
        game.require_dealable()
    return games


class Service:
    """One process's dealer, readers of the log, tokens and analyses."""

    def __init__(self, home: Home, settings: Settings, dealer: Dealer | None = None) -> None:
        self.home, self.settings, self.games = home, settings, load_games(settings.games)
        dealer = dealer or Dealer(home)
        dealer.one_round_at_a_time = settings.one_round_at_a_time
        offered = {dealer.offer(game) for game in self.games.values()}
        self.clock = dealer.clock
        build = BuildWatch(settings.examined_build) if settings.examined_build else None
        self.dealer_queue = DealerQueue(dealer, Admission(offered, settings.max_open_rounds), build)
        self.access, self.rates, self.metrics = Access(home), RateLimit(), Metrics()
        self.cosigner = Cosigner(home, settings.witnesses, self.clock)
        # Readers have connections of their own, so that they cannot use up the dealer's.
        self._log, self._analysis_pool = Database.for_reading(home), AnalysisPool()
        self._studying = Readers(self._log, threads=2, most_waiting=200)
        self._glancing = Readers(self._log, threads=2, most_waiting=2_000)
        self._holders = Batcher[Credential, Token | None](self._look_up, _LOOK_UPS_AT_ONCE)
        self._analysed: dict[tuple[object, ...], asyncio.Task[Any]] = {}
        self._being_monitored: dict[MonitorQuestion, asyncio.Task[Analysis]] = {}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Runs the dealer's chores, and on exit signs a checkpoint and closes everything."""
        chores = asyncio.create_task(self.dealer_queue.keep_house())
        self.cosigner.start()
        try:
            yield
        finally:
            chores.cancel()
            await self.dealer_queue.close()
            await asyncio.to_thread(self.cosigner.close)
            await self._holders.close()
            self._analysis_pool.close()
            self._studying.close()
            self._glancing.close()
            self.access.close()
            self._log.close()

    async def holder(self, credential: Credential) -> Token | None:
        """The token in force for a credential, or None. With no cache, revoking acts at once."""
        return await self._holders.ask(credential)

    async def read(self, question: Callable[[Reader], Result]) -> Result:
        """The answer to a question about the log, worked out in a thread."""
        return await self._studying.ask(question)

    async def glance(self, question: Callable[[Reader], Result]) -> Result:
        """Like `read`, for the quick questions of play, which never wait behind a search."""
        return await self._glancing.ask(question)

    def game(self, game_id: str) -> Game:
        if game_id not in self.games:
            raise NotFoundError(
                f"No game {quoted(game_id)} is on offer. /v1/games lists the games, and "
                "`audit serve --game` chooses them."
            )
        return self.games[game_id]

    async def known_games(self) -> list[str]:
        """The ids of the games on offer, and of any others that the log has rounds of."""
        return sorted({*self.games, *await self.read(Reader.games)})

    async def search(self, wanted: RoundFilter, limit: int, after: str | None = None) -> Found:
        """One page of the matching rounds. `after` is the `next` of the page before."""
        place = read_cursor(after) if after else None
        rounds, matching = await self.read(
            lambda log: (list(log.search(wanted, limit + 1, after=place)), log.count(wanted))
        )
        page = rounds[:limit]
        return Found(page, matching, cursor_of(page[-1]) if rounds[limit:] else None)

    async def replay(self, id_or_prefix: str, demo_only: bool) -> Replay:
        def replayed(log: Reader, round_id: str) -> Replay:
            return replay_round(log, round_id, trusted_root(self.home, None))

        return await self._checkpointed(id_or_prefix, demo_only, replayed)

    async def bundle(self, id_or_prefix: str, demo_only: bool) -> Bundle:
        return await self._checkpointed(id_or_prefix, demo_only, bundle_round)

    async def log_state(self) -> LogState:
        note, overdue = await self.glance(
            lambda log: (newest_checkpoint(log), log.overdue(self.clock()))
        )
        return LogState(note, overdue, self.dealer_queue.self_tested_at, self.dealer_queue.trouble)

    async def par_sheet(self, game_id: str, full: bool = False) -> Analysis:
        """The game's PAR sheet, which is computed once and kept."""
        return await self._once(analysis_pool.par_sheet, self.game(game_id), full)

    async def strategy(self, game_id: str) -> Sequence[Section]:
        """The game's strategy chart, which is computed once and kept."""
        return await self._once(analysis_pool.strategy, self.game(game_id))

    async def monitoring(self, question: MonitorQuestion) -> Analysis:
        """The answer to the question. Callers who ask the same while it is worked out share it.

        It is not kept afterwards, because the log grows.
        """
        if (task := self._being_monitored.get(question)) is None:
            task = self._being_monitored[question] = asyncio.create_task(
                self._analysis_pool.run(analysis_pool.monitoring, self.home, question)
            )
            task.add_done_callback(partial(self._forget, question))
        return await asyncio.shield(task)

    def _forget(self, question: MonitorQuestion, task: asyncio.Task[Analysis]) -> None:
        del self._being_monitored[question]
        if not task.cancelled():
            task.exception()  # or asyncio reports it as unseen, if every caller has gone

    def _once(
        self, job: Callable[[Game, *Arguments], Result], game: Game, *arguments: *Arguments
    ) -> Awaitable[Result]:
        task = self._analysed.get(key := (job, game.id, *arguments))
        if task is None or (task.done() and (task.cancelled() or task.exception())):
            task = self._analysed[key] = asyncio.create_task(
                self._analysis_pool.run(job, game, *arguments)
            )
        return asyncio.shield(task)

    async def _checkpointed(
        self, id_or_prefix: str, demo_only: bool, make: Callable[[Reader, str], Result]
    ) -> Result:
        """Has a checkpoint signed if none covers the round yet, and again if play moves it on."""

        def find(log: Reader) -> str:
            if demo_only:
                listed = log.summaries([id_or_prefix]).get(id_or_prefix)
                if not (listed and listed.mode == "demo"):
                    raise NotFoundError(
                        "No demo round has this ID. A tester can see demo rounds only, and must "
                        "give all 32 digits of the ID."
                    )
            return find_round(log, id_or_prefix)

        def make_if_covered(log: Reader) -> Result | None:
            round_id = find(log)
            entries, size = log.entries([round_id]).get(round_id, []), log.tree.signed_size()
            is_covered = all(each.index is not None and each.index < size for each in entries)
            return make(log, round_id) if is_covered else None

        for _ in range(_CHECKPOINTS_TRIED):
            if (made := await self.read(make_if_covered)) is not None:
                return made
            await self.dealer_queue.checkpoint()
        return await self.read(lambda log: make(log, find(log)))

    def _look_up(self, shown: list[Credential]) -> list[Token | None]:
        holders = self.access.holders({each.secret for each in shown if not each.is_cookie})
        cookies = {each.secret for each in shown if each.is_cookie}
        signed_in = self.access.signed_in(cookies, self.clock())
        return [(signed_in if each.is_cookie else holders).get(each.secret) for each in shown]
