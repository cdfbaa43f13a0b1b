"""The three answers that a check can give, and the result of one check."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    INSUFFICIENT = "insufficient"


class Check(Struct, frozen=True):
    name: str
    verdict: Verdict
    detail: str


def worst_of(verdicts: Iterable[Verdict]) -> Verdict:
    """A failure outweighs a doubt, and nothing passes unchecked."""
    given = set(verdicts)
    if Verdict.FAIL in given:
        return Verdict.FAIL
    return Verdict.PASS if given == {Verdict.PASS} else Verdict.INSUFFICIENT


def announcement(verdict: Verdict, conclusion: str) -> str:
    return f"{verdict.upper()}: {conclusion}"
