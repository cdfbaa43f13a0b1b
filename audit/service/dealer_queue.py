"""The dealer at work: requests in shared commits, and its regular chores in between."""

import asyncio
import time
from collections.abc import Callable, Sequence
from itertools import count

from audit.service.admission import Admission, Order
from audit.service.build_watch import BuildWatch
from audit.service.telemetry import log_event, log_fault
from audit.service.threads import Batcher
from engine.dealer.dealer import MAX_BATCH, Dealer
from engine.dealer.requests import Reply, Request, Resume
from engine.errors import ConflictError, CutcardError
from engine.store.reading import Reader
from rng.errors import GeneratorError

_TICK_SECONDS = 0.8  # less than a busy dealer waits, or both would sign a checkpoint
_EXPIRY_TICKS = 12
_SELF_TEST_TICKS = 75
_STALLED_SECONDS = 30


class DealerQueue:
    """The one way to the dealer, which works in a thread of its own."""

    def __init__(
        self, dealer: Dealer, admission: Admission, build: BuildWatch | None = None
    ) -> None:
        self.dealer, self.admission, self.build = dealer, admission, build
        self._check_build()
        self.self_tested_at = dealer.clock()
        self._batcher = Batcher[Order, Reply](self._answer_all, MAX_BATCH)
        self._troubles: dict[str, str] = {}  # by chore, until it next succeeds
        self._was_asked = False
        self._kept_house_at = time.monotonic()

    @property
    def trouble(self) -> str | None:
        """Why new rounds cannot be played, as far as is known."""
        is_stalled = time.monotonic() - self._kept_house_at > _STALLED_SECONDS
        troubles = (
            self.dealer.stopped_because,
            self.admission.closed_because,
            *self._troubles.values(),
            "The dealer has stalled. Its database may not be answering." if is_stalled else None,
        )
        return next(filter(None, troubles), None)

    async def ask(self, request: Request, only_player: str | None = None) -> Reply:
        """The dealer's reply, once it is committed. A refusal is raised."""
        return await self._batcher.ask(Order(request, only_player))

    async def checkpoint(self) -> None:
        """Has a checkpoint signed. A failure is recorded in `trouble`, not raised."""
        await self._chore("checkpoint", self.dealer.checkpoint)

    async def self_test(self) -> None:
        """Checks the build and the generator. A failure is recorded in `trouble`."""
        await self._chore("self-test", self._self_test)

    async def keep_house(self) -> None:
        """Checks the generator, the clock and the keys, ends overdue rounds and signs checkpoints.

        It runs until cancelled. A dealer signs checkpoints by itself only while it is busy.
        """
        for tick in count():
            if tick % _SELF_TEST_TICKS == 0:
                await self.self_test()
            await self._chore("clock", self.dealer.now)
            await self._chore("key check", self.dealer.check_keys)
            if tick % _EXPIRY_TICKS == 0:
                await self._chore("expiry", self._expire)
            if self._was_asked or self._troubles or tick % _EXPIRY_TICKS == 0:
                self._was_asked = False
                await self.checkpoint()
            self._kept_house_at = time.monotonic()
            await asyncio.sleep(_TICK_SECONDS)

    async def close(self) -> None:
        """Answers the waiting requests, signs a checkpoint and closes the database."""
        await self._batcher.finish()
        await self.checkpoint()
        await self._batcher.close()
        self.dealer.database.close()

    async def _chore(self, name: str, work: Callable[[], object]) -> None:
        try:
            await self._batcher.between_batches(work)
        except (CutcardError, GeneratorError) as error:
            if self._troubles.get(name) != str(error):
                log_event("trouble", level="error", chore=name, message=str(error))
            self._troubles[name] = str(error)
        except Exception as error:
            log_fault(error)
            self._troubles[name] = f"The {name} met an internal error."
        else:
            self._troubles.pop(name, None)

    def _self_test(self) -> None:
        self.self_tested_at = self.dealer.clock()
        self._check_build()
        self.dealer.test_generator()

    def _check_build(self) -> None:
        if self.build:
            self.build.check()
            if self.build.mismatch and self.build.mismatch != self.admission.closed_because:
                self.admission.closed_because = self.build.mismatch
                log_event("trouble", level="error", chore="build", message=self.build.mismatch)

    def _expire(self) -> None:
        if ended := self.dealer.expire_overdue():
            log_event("expired", rounds=ended)

    def _answer_all(self, orders: list[Order]) -> Sequence[Reply | CutcardError]:
        self._was_asked = True
        with self.dealer.database.reading() as log:
            refusals = self.admission.refusals(log, self.dealer.register.origin, orders)
        admitted = [each.request for each, no in zip(orders, refusals, strict=True) if not no]
        answers = map(self._or_frozen, admitted, self.dealer.ask_all(admitted) if admitted else ())
        return [refusal or next(answers) for refusal in refusals]

    def _or_frozen(self, request: Request, answer: Reply | CutcardError) -> Reply | CutcardError:
        if not (isinstance(request, Resume) and isinstance(answer, ConflictError)):
            return answer
        with self.dealer.database.reading() as log:
            return frozen_reply(log, request.round_id) or answer


def frozen_reply(log: Reader, round_id: str) -> Reply | None:
    """The reply for a round that a restore froze, or None for any other round.

    The dealer refuses to touch such a round, but a wallet that missed a reply still needs its
    signed records, to know what was staked. The reply has no hands, as the seed is gone.
    """
    listed = log.summaries([round_id]).get(round_id)
    if listed is None or listed.status != "frozen":
        return None
    entries = tuple(log.entries([round_id])[round_id])
    return Reply(
        round_id=round_id,
        rules_digest=listed.rules_digest,
        currency=listed.currency,
        status="frozen",
        entries=entries,
        next_seq=len(entries),
        hands=(),
        turn=None,
        staked=listed.staked,
        paid=listed.paid,
    )
