"""Database work, handed from the event loop to threads: in shared batches, or a read at a time."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Generic, TypeVar

from audit.service.errors import RateLimitError
from engine.errors import CutcardError, UnavailableError
from engine.store.database import Database
from engine.store.reading import Reader

Question = TypeVar("Question")
Answer = TypeVar("Answer")

_MOST_WAITING = 10_000
# The event loop stands aside for this long. SQLite gives up the interpreter's lock at every row,
# so two busy threads would spend more time handing it over than they gain by overlapping.
_TURN_SECONDS = 0.05

Result = TypeVar("Result")


class Batcher(Generic[Question, Answer]):
    """Answers questions in batches, in one thread.

    Nothing waits for a timer: a batch is whatever came while the last one was being answered.
    """

    def __init__(
        self, answer_all: Callable[[list[Question]], Sequence[Answer | Exception]], most: int
    ) -> None:
        self._answer_all, self._most = answer_all, most
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[tuple[Question, asyncio.Future[Answer]]] = []
        self._draining: asyncio.Task[None] | None = None

    async def ask(self, question: Question) -> Answer:
        if len(self._waiting) >= _MOST_WAITING:
            raise UnavailableError("The service is overloaded; it is safe to try again.")
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((question, future))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await future

    async def between_batches(self, work: Callable[[], Result]) -> Result:
        """The result of `work`, run in the batches' thread so that it overlaps none."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    async def finish(self) -> None:
        """Waits until every question so far has been answered."""
        if self._draining:
            await self._draining

    async def close(self) -> None:
        await self.finish()
        self._thread.shutdown()

    async def _drain(self) -> None:
        while batch := self._waiting[: self._most]:
            del self._waiting[: len(batch)]
            questions = [question for question, _future in batch]
            job = self._thread.submit(self._answers, questions)
            wait([job], _TURN_SECONDS)
            answers = await asyncio.wrap_future(job)
            for (_question, future), answer in zip(batch, answers, strict=True):
                if future.cancelled():
                    continue
                if isinstance(answer, Exception):
                    future.set_exception(answer)
                else:
                    future.set_result(answer)

    def _answers(self, questions: list[Question]) -> Sequence[Answer | Exception]:
        try:
            return self._answer_all(questions)
        except Exception as error:
            if isinstance(error, CutcardError) or len(questions) == 1:
                return [error] * len(questions)
        # A fault that one question causes must not fail all those that came with it.
        return [answer for each in questions for answer in self._answers([each])]


class Readers:
    """Threads that answer questions about the log, with a limit on how many may wait."""

    def __init__(self, database: Database, threads: int, most_waiting: int) -> None:
        self._database, self._room = database, most_waiting
        self._threads = ThreadPoolExecutor(threads)

    async def ask(self, question: Callable[[Reader], Result]) -> Result:
        def answer() -> Result:
            with self._database.reading() as log:
                return question(log)

        if not self._room:
            raise RateLimitError("Too many reads of the log are waiting; try again shortly.")
        self._room -= 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, answer)
        finally:
            self._room += 1

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
