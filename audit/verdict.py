"""The three answers that a check can give, and the result of one check."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class Verdict(StrEnum):
    """The answer of a check. INSUFFICIENT means that the evidence allows neither of the others."""

    PASS = "pass"
    FAIL = "fail"
    INSUFFICIENT = "insufficient"


class Check(Struct, frozen=True):
    """One named check, its verdict, and what it found in words."""

    name: str
    verdict: Verdict
    detail: str


def worst_of(verdicts: Iterable[Verdict]) -> Verdict:
    """Return FAIL if any check failed, PASS if there are some and all passed, else INSUFFICIENT."""
    given = set(verdicts)
    if Verdict.FAIL in given:
        return Verdict.FAIL
    return Verdict.PASS if given == {Verdict.PASS} else Verdict.INSUFFICIENT


def announcement(verdict: Verdict, conclusion: str) -> str:
    """Return a result as one line: the verdict in capitals, and then the conclusion."""
    return f"{verdict.upper()}: {conclusion}"
