"""The errors that say why a request was refused. Each message tells the user what to do."""


class CutcardError(Exception):
    """Any refusal that is not a fault in this program."""


class InputError(CutcardError):
    """The request or file is wrong, and nothing was changed."""


class IllegalActionError(InputError):
    """The rules do not allow this action now."""


class NotFoundError(InputError):
    """Nothing has this name or ID."""


class ConflictError(InputError):
    """The request conflicts with a step that the log already holds for this round."""


class UnfinishedRoundError(InputError):
    """The player must finish a round of this game before starting another."""


class UnsupportedError(CutcardError):
    """The data comes from a newer release, so this release cannot tell whether it is valid."""


class UnavailableError(CutcardError):
    """The database, the keys, the disk or the generator cannot be used."""
