"""What is printed under a question about a file: its first rows, and a command to paste."""

import shlex
from collections.abc import Iterator, Sequence

from audit.files.question import Options, UnclearFileError


def help_lines(question: UnclearFileError, arguments: Sequence[str]) -> Iterator[str]:
    """The lines that follow the question. The command, if there is one, is the last."""
    yield from (f"Also: {problem}" for problem in question.further)
    if question.preview:
        yield from ("", "The first rows were read as:", *(f"  {row}" for row in question.preview))
    if question.options:
        command = shlex.join(["audit", *_amended(arguments, question.options)])
        yield from ("", "If that is what the file holds, run:", f"  {command}")


def _amended(arguments: Sequence[str], options: Options) -> list[str]:
    """The user's arguments, with `options` in place of any of the same names."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    kept, given = [], iter(arguments[:end])
    for argument in given:
        if argument.partition("=")[0] not in options:
            kept.append(argument)
        elif argument in options and options[argument] != ():
            next(given, None)  # its value
    for name, values in options.items():
        if values is not None:
            kept += [word for value in values for word in (name, value)] or [name]
    return [*kept, *arguments[end:]]
