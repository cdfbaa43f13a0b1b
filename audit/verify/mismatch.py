"""How a check says that the log differs from what it should be."""


class MismatchError(Exception):
    """The log is not what it should be. The message says where, with both values."""


def require_equal(where: str, logged: object, expected: object, source: str) -> None:
    """Raise MismatchError, naming the place and both values, unless they are equal."""
    if logged != expected:
        raise MismatchError(f"{where}: the log has {logged}, but {source} {expected}.")
