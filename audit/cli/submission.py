"""Parses a submission's tables with the options of `audit rng test` and `audit history`."""

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from audit.cli import history, rng
from audit.cli.value_types import confidence_level
from engine.errors import InputError
from engine.schema import quoted, refuse_unknown_keys

if TYPE_CHECKING:
    from audit.cert.terms import Options
    from audit.history.request import HistoryRequest
    from audit.randomness.request import SampleRequest

_Request = TypeVar("_Request")

_OF_OUTPUT = (
    "controls the output of a single command, but an assessment's only output is its report"
)
# The options that cannot be keys, each with the reason.
REFUSED = {
    **dict.fromkeys(("json", "junit", "output", "force"), _OF_OUTPUT),
    "set": (
        "would change the rules, but a history must be checked against the game as it was submitted"
    ),
}


class CommandParsers:
    """The `Commands` of `audit.cert.assess.submission`."""

    def sample(self, options: "Options") -> "SampleRequest":
        group: Any = typer.main.get_command(rng.app)
        return _parsed(group.commands["test"], ["FILE"], options, rng.sample_request)

    def history(self, options: "Options") -> "HistoryRequest":
        command = typer.main.get_command(history.app)
        return _parsed(command, ["GAME", "FILE"], options, history.history_request)

    def confidence(self, text: str) -> float:
        try:
            return confidence_level(text)
        except typer.BadParameter as error:
            raise InputError(f"confidence {error.message}.") from None


def options_by_key(command: Any) -> dict[str, Any]:
    """Return a command's options by their long names, without the dashes."""
    return {
        name.removeprefix("--"): option
        for option in command.params
        for name in option.opts
        if name.startswith("--") and not name.endswith("-completion")
    }


def _parsed(
    command: Any,
    arguments: list[str],
    table: "Options",
    request_of: Callable[[typer.Context], _Request],
) -> _Request:
    known = options_by_key(command)
    if refused := [key for key in table if key in known and key in REFUSED]:
        raise InputError(f"{refused[0]} {REFUSED[refused[0]]}; leave it out.")
    refuse_unknown_keys(table, [key for key in known if key not in REFUSED])
    words = [word for key in table for word in _words(key, table, known[key])]
    try:
        return request_of(command.make_context("", [*arguments, *words]))
    except typer.TyperException as error:
        raise InputError(_complaint(error)) from None


def _words(key: str, table: Mapping[str, bool | str | list[str]], option: Any) -> list[str]:
    value = table[key]
    if option.is_flag != isinstance(value, bool):
        wanted = "true or false" if option.is_flag else "text or a number"
        raise InputError(f"{key} must be {wanted}, not {quoted(value)}.")
    if isinstance(value, bool):
        return [f"--{key}"] * value
    values = value if isinstance(value, list) else [value]
    return [f"--{key}={each}" for each in (values if option.multiple else [",".join(values)])]


def _complaint(error: typer.TyperException) -> str:
    """Return a mistake in the options as a sentence about the table's keys."""
    message = error.message
    if isinstance(error, typer.BadParameter) and error.param:
        key = error.param.opts[-1]
        joint = " " if message.startswith("must") else ": "
        message = f"{key}{joint}{message}" if message else f"{key} is missing"
    return re.sub(r"--(?=[a-z])", "", message.replace("Value error, ", "")).rstrip(".") + "."
