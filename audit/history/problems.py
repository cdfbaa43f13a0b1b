"""The two things that can keep a row from passing."""


class RowError(Exception):
    """`cause` is a few words that many rows may share. `detail` is a sentence about this one."""

    def __init__(self, cause: str, detail: str) -> None:
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail


class WrongRoundError(RowError):
    """The round breaks the game's rules, which fails the file."""


class UncheckedRowError(RowError):
    """The row can be called neither right nor wrong, which prevents a pass."""


UNREADABLE = "a cell cannot be read"
PAY_IN_DOUBT = "the pay depends on something that the row does not show"
CONTRADICTION = "columns that contradict each other"
IMPOSSIBLE_CARD = "an impossible card"
MISSING_CARDS = "cards are missing"
CARDS_LEFT_OVER = "cards are left over"
ILLEGAL_ACTION = "an illegal action"
ILLEGAL_STAKE = "a stake that the rules do not allow"
REPEATED_ID = "a repeated round ID"
