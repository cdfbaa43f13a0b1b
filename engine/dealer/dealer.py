"""The dealer, which answers a request only after its records are safely stored."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

from engine.catalog.game import Game
from engine.clock import wall_clock
from engine.dealer.batch import Batch, Kit, Now
from engine.dealer.clock_guard import ClockError, ClockGuard
from engine.dealer.custody import active_signer, append_unsigned, found_log, read_register
from engine.dealer.keyring import Keyring
from engine.dealer.requests import Reply, Request, Resume
from engine.dealer.seal_check import checked_sealer
from engine.dealer.sequencer import RolledBackError, publish_checkpoint, refuse_if_behind
from engine.errors import CutcardError, InputError, UnavailableError
from engine.home import Home
from engine.ledger.merkle import leaf_hash
from engine.ledger.records import Rules
from engine.store.database import Database
from engine.store.reading import Reader
from engine.store.writing import Writer
from rng.errors import GeneratorError
from rng.seeds import Entropy
from rng.selftest import self_test

MAX_BATCH = 500
_CHECKPOINT_EVERY_MS = 1_000
_WATCH_CLOCK_SECONDS = 0.25
_IS_CHECKED = "checked against the kept checkpoints"


class _Written(NamedTuple):
    origin: str
    round_id: str
    leaf: bytes


class Dealer:
    """Plays rounds on request, and logs every step.

    Any number may share one log, in threads or in processes.
    """

    def __init__(
        self, home: Home, clock: Callable[[], int] | None = None, entropy: Entropy = os.urandom
    ) -> None:
        """Run the generator's self-test, then open the home's log, creating it on first use.

        If a `clock` is given, it replaces the machine's and is trusted without checks.
        """
        self_test()
        self._home, self.clock, self._entropy = home, clock or wall_clock, entropy
        self.clock_guard = None if clock else ClockGuard(self.clock())
        self.one_round_at_a_time = False
        self._keyring = Keyring(home)
        self.stopped_because: str | None = None
        self._last_written: _Written | None = None
        self._checkpointed_at: int | None = None
        self.database = Database.for_writing(home)
        try:
            self._found_log_if_new()
            with self.database.writing() as log:
                self._catch_up(log)
            self.check_keys()
            self.checkpoint()
        except BaseException:
            self.database.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_error: object) -> None:
        with self.database:
            if kind is None:
                self.checkpoint()

    def checkpoint(self) -> str:
        """Sign a tree that holds every record so far. A busy dealer does so once a second."""
        self._checkpointed_at = self.clock()
        try:
            with self._stopping_if_unsafe():
                return publish_checkpoint(self.database, self._home)
        except BaseException:
            self._checkpointed_at = None  # nothing is dealt until one succeeds
            raise

    def test_generator(self) -> None:
        """Run the generator's self-test again. A failure stops the dealer for good."""
        with self._stopping_if_unsafe():
            self_test()

    def check_keys(self) -> None:
        """Raise UnavailableError unless the home holds every key that dealing now needs."""
        with self.database.reading() as log:
            register = read_register(log)
            for purpose in ("receipt", "checkpoint"):
                active_signer(register, self._keyring, purpose)
            checked_sealer(log, self._keyring)

    def now(self) -> Now:
        """The time. Raises ClockError while a jump of the clock is in doubt."""
        reading = self.clock()
        return Now(reading, not self.clock_guard or self.clock_guard.may_end_rounds(reading))

    def await_clock(self) -> None:
        """If rounds seem overdue, wait until the clock is either trusted or corrected.

        This is for commands, which might otherwise exit before the clock had been checked.
        """
        while True:
            with suppress(ClockError):
                if (now := self.now()).may_end_rounds or not self._overdue(now):
                    return
            time.sleep(_WATCH_CLOCK_SECONDS)

    def offer(self, game: Game) -> str:
        """Log the game's rules if they are new, and return the digest that rounds name them by."""
        game.require_dealable()
        digest = game.digest.hex()
        with self.database.writing() as log:
            log.lock([digest])
            if log.rules(digest) is None:
                record = Rules(time=self.clock(), digest=digest, document=dict(game.document))
                append_unsigned(log, [record])
        return digest

    def ask(self, request: Request) -> Reply:
        """Return the reply to one request, or raise the error that refuses it."""
        (answer,) = self.ask_all([request])
        if isinstance(answer, CutcardError):
            raise answer
        return answer

    def ask_all(self, requests: Sequence[Request]) -> list[Reply | CutcardError]:
        """Answer the requests in order, with one commit. Refusing one does not affect the rest."""
        if len(requests) > MAX_BATCH:
            raise InputError(f"The dealer takes at most {MAX_BATCH} requests at once.")
        if self.stopped_because:
            raise UnavailableError(self.stopped_because)
        try:
            last = self._checkpointed_at
            if last is None or abs(self.clock() - last) >= _CHECKPOINT_EVERY_MS:
                self.checkpoint()
            with self._stopping_if_unsafe():
                batch = self._answer_all(requests)
        except (GeneratorError, RolledBackError):
            raise UnavailableError(self.stopped_because) from None
        for live in batch.changed[:1]:
            self._last_written = _Written(batch.kit.origin, live.opened.round, live.latest_hash)
        return batch.answers

    def expire_overdue(self) -> int:
        """Void or finish the rounds that are past their deadline, and say how many.

        None is ended while the clock is in doubt.
        """
        try:
            now = self.now()
        except ClockError:
            return 0
        overdue = [Resume(round_id) for round_id in self._overdue(now) if now.may_end_rounds]
        batches = (overdue[at : at + MAX_BATCH] for at in range(0, len(overdue), MAX_BATCH))
        answers = (answer for batch in batches for answer in self.ask_all(batch))
        return sum(isinstance(each, Reply) and each.status != "open" for each in answers)

    def _overdue(self, now: Now) -> list[str]:
        with self.database.reading() as log:
            return log.overdue(now.time)

    def _found_log_if_new(self) -> None:
        with self.database.reading() as log:
            is_new = not log.key_entries()
        # A dealer that joins others does not make them wait.
        with self.database.writing(alone=is_new) as log:
            refuse_if_behind(log, self._home)
            if not log.key_entries():
                found_log(log, self._keyring, self.clock())

    @contextmanager
    def _stopping_if_unsafe(self) -> Iterator[None]:
        try:
            yield
        except (GeneratorError, RolledBackError) as error:
            self.stopped_because = f"The dealer has stopped. {error}"
            raise

    def _catch_up(self, log: Writer) -> None:
        """After a restart or a failover, a new connection may lead to an older copy of the log."""
        if _IS_CHECKED not in log.connection_notes:
            refuse_if_behind(log, self._home)
            self._load_keys(log)
            self._refuse_if_last_step_is_lost(log)
            log.connection_notes[_IS_CHECKED] = True
        elif log.key_count() != self._key_count:
            self._load_keys(log)

    def _refuse_if_last_step_is_lost(self, log: Reader) -> None:
        """A lagging replica may lack only the latest steps, which no checkpoint covers yet."""
        last = self._last_written
        if last is None or last.origin in self.register.origins[:-1]:
            return
        entries = log.entries([last.round_id]).get(last.round_id, [])
        if not any(leaf_hash(entry.body) == last.leaf for entry in entries):
            raise RolledBackError(
                f"The database is missing a step of round {last.round_id} that this dealer had "
                "saved, so it is an older copy of the log. Connect to the up-to-date database, or "
                "run `audit log restore`."
            )

    def _load_keys(self, log: Reader) -> None:
        register = read_register(log)
        if not register.origins:
            raise UnavailableError(
                "The log has lost its first (genesis) record; restore the log from a backup."
            )
        signer = active_signer(register, self._keyring, "receipt")
        self._kit = Kit(register.origin, signer, checked_sealer(log, self._keyring), self._entropy)
        self.register, self._key_count = register, log.key_count()

    def _answer_all(self, requests: Sequence[Request]) -> Batch:
        with self.database.reading() as snapshot:
            batch = Batch(snapshot, self._kit, requests, self.now(), self.one_round_at_a_time)
        with self.database.writing() as log:
            self._catch_up(log)
            log.lock(batch.lock_names)
            if batch.kit is not self._kit or not batch.is_current(log):
                # Under the locks, a second try cannot be overtaken.
                batch = Batch(log, self._kit, requests, self.now(), self.one_round_at_a_time)
            batch.save(log)
        return batch
