"""Refusals that only the service makes, and the HTTP status of every refusal."""

from engine.errors import (
    ConflictError,
    CutcardError,
    IllegalActionError,
    InputError,
    NotFoundError,
    UnavailableError,
    UnfinishedRoundError,
    UnsupportedError,
)


class UnauthenticatedError(CutcardError):
    """The request shows no token that is in force."""


class ForbiddenError(CutcardError):
    """The token's role does not allow this."""


class TooLargeError(CutcardError):
    """The request's body is over the limit."""


class TooManyOpenRoundsError(CutcardError):
    """The player must finish a round first."""


class LogRestoredError(CutcardError):
    """A restore has lost records that the caller had already read."""


class RateLimitError(CutcardError):
    """The caller must wait a little, and can then repeat the request."""


_ANSWERS: dict[type, tuple[int, str]] = {
    InputError: (400, "bad_request"),
    UnauthenticatedError: (401, "unauthenticated"),
    ForbiddenError: (403, "forbidden"),
    NotFoundError: (404, "not_found"),
    ConflictError: (409, "conflict"),
    IllegalActionError: (409, "illegal_action"),
    TooManyOpenRoundsError: (409, "too_many_open_rounds"),
    UnfinishedRoundError: (409, "too_many_open_rounds"),
    LogRestoredError: (409, "log_restored"),
    TooLargeError: (413, "too_large"),
    RateLimitError: (429, "rate_limited"),
    UnsupportedError: (501, "unsupported"),
    UnavailableError: (503, "unavailable"),
}


def status_and_code(error: Exception) -> tuple[int, str]:
    """The error's HTTP status, and the stable code that the API gives it."""
    known = (_ANSWERS[kind] for kind in type(error).__mro__ if kind in _ANSWERS)
    return next(known, (500, "internal"))
