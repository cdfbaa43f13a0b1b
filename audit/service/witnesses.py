"""Sends the log's checkpoints to witnesses, in threads that dealing never waits for."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

from audit.log_io.cosigning import Witness, cosign
from audit.service.telemetry import log_event, log_fault
from engine.dealer.sequencer import publish_checkpoint
from engine.errors import CutcardError
from engine.home import Home
from engine.store.cosignatures import StoredCosignature
from engine.store.database import Database
from engine.store.reading import Reader

TICK_SECONDS = 5.0
# A log that has not grown is cosigned too, or later records could be dated back into the lull.
_IDLE_MILLISECONDS = 60_000


class WitnessState(NamedTuple):
    """How far one witness has cosigned, and what is wrong with it, for the Log page."""

    name: str
    is_asked: bool  # by this service, and not only by `audit log cosign`
    newest: StoredCosignature | None
    problem: str | None


class Cosigner:
    """Asks each witness in a thread of its own, so that a slow one holds up no other."""

    def __init__(self, home: Home, witnesses: Sequence[Witness], clock: Callable[[], int]) -> None:
        self._home, self._witnesses, self._clock = home, witnesses, clock
        self._problems: dict[str, str | None] = {}
        self._asking: dict[Witness, threading.Thread] = {}
        self._stopping = threading.Event()
        self._ticker = threading.Thread(target=self._run, name="witnesses", daemon=True)

    def start(self) -> None:
        """Starts asking, if there is any witness."""
        if self._witnesses:
            self._ticker.start()

    def close(self) -> None:
        """Stops asking. A witness that is still being waited for is abandoned."""
        self._stopping.set()
        if self._ticker.is_alive():
            self._ticker.join()

    def states(self, log: Reader) -> list[WitnessState]:
        """The state of each witness that this service asks, or that has ever cosigned."""
        asked = [each.key.witness for each in self._witnesses]
        return [
            WitnessState(
                witness.rpartition("+")[0],
                witness in asked,
                log.cosignatures.newest(witness),
                self._problems.get(witness),
            )
            for witness in dict.fromkeys([*asked, *log.cosignatures.witnesses])
        ]

    def _run(self) -> None:
        # Connections of its own, so that it can use up none of the dealer's.
        with Database.for_writing(self._home) as database:
            while not self._stopping.is_set():
                try:
                    self._tick(database)
                except Exception as error:
                    for witness in self._witnesses:
                        self._record_error(witness, error)
                self._stopping.wait(TICK_SECONDS)

    def _tick(self, database: Database) -> None:
        publish_checkpoint(database, self._home)
        with database.reading() as log:
            due = [each for each in self._witnesses if self._is_due(log, each)]
        for witness in due:
            thread = threading.Thread(target=self._ask, args=(database, witness), daemon=True)
            self._asking[witness] = thread
            thread.start()

    def _is_due(self, log: Reader, witness: Witness) -> bool:
        if witness in self._asking and self._asking[witness].is_alive():
            return False
        newest = log.cosignatures.newest(witness.key.witness)
        if newest is None or self._problems.get(witness.key.witness):
            return True
        # The stored time says whether any worker has asked lately.
        has_grown = newest.size < log.tree.signed_size()
        pause = TICK_SECONDS * 1000 / 2 if has_grown else _IDLE_MILLISECONDS
        return abs(self._clock() - newest.time) >= pause

    def _ask(self, database: Database, witness: Witness) -> None:
        try:
            self._record(witness, cosign(database, witness, self._clock).problem)
        except Exception as error:
            self._record_error(witness, error)

    def _record_error(self, witness: Witness, error: Exception) -> None:
        if not isinstance(error, CutcardError):
            log_fault(error)
        cause = str(error) if isinstance(error, CutcardError) else "There was an internal error."
        self._record(witness, f"No checkpoint was sent to this witness. {cause}")

    def _record(self, witness: Witness, problem: str | None) -> None:
        if self._stopping.is_set():
            return  # the request was abandoned
        if problem and problem != self._problems.get(witness.key.witness):
            log_event("witness", level="warning", witness=witness.key.name, message=problem)
        self._problems[witness.key.witness] = problem
