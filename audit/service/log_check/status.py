"""What the background check has found, in a file that every worker reads."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct

from audit.verdict import Verdict, worst_of
from audit.verify.log.result import Finding, LogResult
from engine.home import Home, write_durably

FOLDER = "verification"
MOST_FINDINGS_SHOWN = 200
STALE_MS = 10 * 60_000  # a check that has not been heard from for this long has stopped


class Outcome(Struct, frozen=True):
    """How far one kind of check got, when, and what it found."""

    size: int
    at: int
    verdict: Verdict
    findings: list[Finding]  # the first few
    finding_count: int
    lapsed: list[Finding]
    notes: list[str]

    @classmethod
    def of(cls, result: LogResult, at: int) -> Self:
        assert result.continuation
        return cls(
            result.continuation.size,
            at,
            result.verdict,
            result.findings[:MOST_FINDINGS_SHOWN],
            result.finding_count,
            result.continuation.lapsed[-MOST_FINDINGS_SHOWN:],
            result.notes[-MOST_FINDINGS_SHOWN:],
        )


class Status(Struct, frozen=True):
    """The state of both checks: the one that follows new records, and the whole one."""

    newest: Outcome | None = None
    whole: Outcome | None = None  # the last that was completed
    under_way: Outcome | None = None  # a whole check that is not complete
    cleared: list[Finding] = []  # found by a whole check, and not by a later one
    trouble: str | None = None  # why the checks cannot go on

    @property
    def findings(self) -> list[Finding]:
        """The findings of all the checks, each once."""
        return list(dict.fromkeys(each for done in self._outcomes for each in done.findings))

    @property
    def finding_count(self) -> int:
        """The number of findings; or the fewest there can be, if not all are kept."""
        return max([len(self.findings), *(each.finding_count for each in self._outcomes)])

    @property
    def lapsed(self) -> list[Finding]:
        """The findings that were once made, and no longer hold."""
        earlier = dict.fromkeys([*(self.newest.lapsed if self.newest else ()), *self.cleared])
        standing = set(self.findings)
        return [each for each in earlier if each not in standing]

    def is_stale(self, now: int) -> bool:
        return self.newest is not None and now - self.newest.at > STALE_MS

    def verdict(self, now: int) -> Verdict:
        """A pass only if the checks run, a whole one is complete, and nothing was found."""
        is_current = self.newest and self.whole and not (self.trouble or self.is_stale(now))
        running = Verdict.PASS if is_current else Verdict.INSUFFICIENT
        return worst_of([running, *(each.verdict for each in self._outcomes)])

    @property
    def _outcomes(self) -> list[Outcome]:
        return [each for each in (self.newest, self.whole, self.under_way) if each]


@dataclass(frozen=True)
class Noticeboard:
    """The files in a home through which the workers and the background check talk."""

    home: Home

    def path(self, name: str) -> Path:
        return self.home.folder / FOLDER / name

    def status(self) -> Status:
        """The status as it was last posted."""
        path = self.path("status.json")
        try:
            return msgspec.json.decode(path.read_bytes(), type=Status)
        except FileNotFoundError:
            return Status()
        except (OSError, ValueError):
            return Status(trouble=f"{path} cannot be read.")

    def post(self, status: Status) -> None:
        write_durably(self.path("status.json"), msgspec.json.encode(status))

    @property
    def is_whole_check_wanted(self) -> bool:
        return any(self.home.folder.glob(f"{FOLDER}/wanted"))

    def ask_for_whole_check(self) -> None:
        """Have a whole check start at once, or after any that is under way."""
        self.home.make(FOLDER)
        write_durably(self.path("wanted"), b"")

    def take_request(self) -> None:
        self.path("wanted").unlink(missing_ok=True)
