"""The two checks that the service keeps making of its own log.

One follows the new records, and remembers the tree, so it sees a rewrite. The other starts from the
first record again and again, so it sees a row that is edited after it was verified. Both go in
short steps, since a long read would keep SQLite from emptying its write-ahead log.
"""

from collections.abc import Callable

from msgspec.structs import replace

from audit.log_io.continuing import continue_database
from audit.log_io.state import open_state
from audit.log_io.verifying import VerifyOptions
from audit.service.log_check.status import FOLDER, MOST_FINDINGS_SHOWN, Noticeboard, Outcome
from audit.service.telemetry import log_event
from audit.verdict import Verdict
from audit.workers import Workers
from engine.errors import CutcardError, InputError
from engine.home import Home
from engine.store.database import Database

FOLLOW_EVERY_MS = 10_000
SHORTEST_REST_MS = 30_000
_REST_FOR_EACH_MS_OF_WORK = 9  # so that whole checks take a tenth of the time
_NEWEST, _WHOLE = "newest.sqlite3", "whole.sqlite3"


class LogChecker:
    """Makes each step of either check when it is due, and posts what it finds."""

    def __init__(self, home: Home, clock: Callable[[], int], records_a_step: int = 10_000) -> None:
        self._home, self._clock, self._records_a_step = home, clock, records_a_step
        self._board = Noticeboard(home)
        self._status = self._board.status()
        self._follow_at = self._survey_at = 0
        self._survey_began = clock()
        self._troubles: dict[Callable[[], None], str] = {}

    def work(self) -> bool:
        """Take a step of each check that is due. Return whether there was any."""
        now, due = self._clock(), []
        if not 0 < self._follow_at - now <= FOLLOW_EVERY_MS:  # even if the clock was set back
            due.append(self._follow)
        is_wanted = self._board.is_whole_check_wanted and self._survey not in self._troubles
        if is_wanted or not self._survey_began <= now < self._survey_at:
            due.append(self._survey)
        for step in due:
            self._attempt(step)
        return bool(due)

    def _attempt(self, step: Callable[[], None]) -> None:
        """Take a step and post the status. A check that fails does not hold up the other."""
        earlier = self._status
        try:
            self._home.make(FOLDER)
            step()
            self._troubles.pop(step, None)
        except (CutcardError, OSError) as error:
            if self._troubles.get(step) != str(error):
                log_event("trouble", level="error", chore="verify", message=str(error))
            self._troubles[step] = str(error)
        self._status = replace(self._status, trouble=next(iter(self._troubles.values()), None))
        if self._status.finding_count > earlier.finding_count:
            log_event("findings", level="error", count=self._status.finding_count)
        self._board.post(self._status)

    def _follow(self) -> None:
        self._follow_at = self._clock() + FOLLOW_EVERY_MS
        outcome, is_behind = self._step(_NEWEST, is_survey=False)
        self._status = replace(self._status, newest=outcome)
        if is_behind:
            self._follow_at = 0

    def _survey(self) -> None:
        status = self._status
        self._survey_at = self._clock() + SHORTEST_REST_MS
        if status.under_way is None:
            self._survey_began = self._clock()
            self._board.take_request()
            self._board.path(_WHOLE).unlink(missing_ok=True)
        try:
            outcome, is_behind = self._step(_WHOLE, is_survey=True)
        except InputError:  # its state is damaged, and starting again loses nothing
            self._board.path(_WHOLE).unlink(missing_ok=True)
            raise
        if is_behind:
            self._status, self._survey_at = replace(status, under_way=outcome), 0
            return
        before = status.whole.findings if status.whole else []
        gone = [each for each in before if each.verdict == Verdict.FAIL]
        still = {(each.check, each.round_id) for each in outcome.findings}
        cleared = dict.fromkeys(
            each for each in (*status.cleared, *gone) if (each.check, each.round_id) not in still
        )
        self._status = replace(
            status, whole=outcome, under_way=None, cleared=[*cleared][:MOST_FINDINGS_SHOWN]
        )
        rest = _REST_FOR_EACH_MS_OF_WORK * (outcome.at - self._survey_began)
        self._survey_at = outcome.at + max(rest, SHORTEST_REST_MS)

    def _step(self, state_name: str, is_survey: bool) -> tuple[Outcome, bool]:
        """The outcome so far, and whether there are signed records that it has yet to reach."""
        terms = VerifyOptions.read(self._home, None, (), (), for_archive=False)
        if terms.root_key is None:
            raise InputError(f"{self._home.root_key} is missing; put the root public key there.")
        now = self._clock()
        with (
            open_state(self._board.path(state_name), terms.root_key) as state,
            Database.for_reading(self._home) as database,
            database.reading() as log,
        ):
            result = continue_database(
                log, state, terms, now, Workers(None, 1), None, self._records_a_step, is_survey
            )
        assert result.continuation
        is_behind = result.continuation.is_paused and result.continuation.is_saved
        return Outcome.of(result, self._clock()), is_behind
