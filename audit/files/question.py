"""A refusal that the user can settle by giving options."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from engine.errors import InputError

# Each option's values. A flag has none, and None means that the option should be left out.
Options: TypeAlias = Mapping[str, tuple[str, ...] | None]


class UnclearFileError(InputError):
    """The file can be read in more than one way, or not in the way that was asked."""

    def __init__(
        self,
        problem: str,
        options: Options | None = None,
        preview: Sequence[str] = (),
        further: Sequence[str] = (),
    ) -> None:
        super().__init__(problem)
        self.options: Options = options or {}  # the likeliest answer
        self.preview = preview  # lines that show how the start of the file was read
        self.further = list(further)  # what else would be asked once this is answered
