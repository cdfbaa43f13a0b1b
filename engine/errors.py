"""Why a request was not carried out. Each message is one sentence that a user can act on."""


class CutcardError(Exception):
    """Any refusal that is not a fault in this program."""


class InputError(CutcardError):
    """The request or file is wrong, and nothing was changed."""


class IllegalActionError(InputError):
    """The rules do not allow this action now."""


class NotFoundError(InputError):
    """Nothing has this name or ID."""


class ConflictError(InputError):
    """The log already holds a different step in this place."""


class UnfinishedRoundError(InputError):
    """The player must finish a round of this game before starting another."""


class UnsupportedError(CutcardError):
    """The data comes from a newer release, so this one can call it neither right nor wrong."""


class UnavailableError(CutcardError):
    """The database, the keys, the disk or the generator cannot be used."""
