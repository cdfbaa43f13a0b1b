"""Arguments and options that several commands take.

An option that is given no name here is named after the command's parameter.
"""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from audit.cli.value_types import instant, whole_number
from engine.errors import InputError


def argument(metavar: str, parser: Callable[[str], Any] | None = None) -> Any:
    """Return an argument that only the usage line shows, not a table of Python's types."""
    return Argument(metavar=metavar, parser=parser, hidden=True)


def number(least: int, most: int, help_text: str, metavar: str = "N") -> Any:
    """Return an option that takes a whole number from `least` to `most`."""
    return Option(parser=whole_number(least, most), metavar=metavar, help=help_text)


def file(help_text: str, *names: str) -> Any:
    """Return an option that takes a file's path."""
    return Option(*names, metavar="FILE", help=help_text)


Game = Annotated[str, argument("GAME")]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="RULE=VALUE",
        help="Change a rule, as in decks=6 or pays.flush=5. May be repeated.",
    ),
]
Coins = Annotated[
    int | None, number(1, 1000, "Video poker: coins bet on each hand.  [default: the most]")
]
Hands = Annotated[int, number(1, 1000, "Seats in blackjack, or hands in video poker.")]
Strategy = Annotated[
    str | None,
    Option(
        "--strategy",
        metavar="NAME|FILE",
        help="Play by this strategy: basic (blackjack), simple (video poker), or your own file.",
    ),
]
ChartSheet = Annotated[
    str | None, Option(metavar="NAME", help="The chart's sheet, if there are several.")
]
Encoding = Annotated[
    str | None,
    Option(metavar="NAME", help="The encoding of the file that is read, such as cp1251."),
]

Seed = Annotated[
    str | None, Option(metavar="HEX", help="Repeat the run with this seed.  [default: a fresh one]")
]
Workers = Annotated[int | None, number(1, 1024, "Processes to use.  [default: one a core]")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Use this Dask scheduler instead.")]

Since = Annotated[
    int | None,
    Option(
        parser=instant,
        metavar="TIME",
        help="From this date or time on: UTC, unless it has an offset.",
    ),
]
Before = Annotated[
    int | None, Option(parser=instant, metavar="TIME", help="Up to, not including, this time.")
]

Key = Annotated[
    Path | None, file("The root public key that you trust.  [default: this home's]", "--key")
]
RootKey = Annotated[
    Path | None, file("The private root key, if it is kept outside the home.", "--root-key")
]
Receipts = Annotated[
    list[Path] | None,
    file("A player's receipts, to be held against the log.", "--receipt", "--receipts"),
]
Witnesses = Annotated[
    list[str] | None,
    Option(
        "--witness", metavar="URL", help="A C2SP witness to send checkpoints to. May be repeated."
    ),
]
KeysOfWitnesses = Annotated[
    list[str] | None,
    Option("--witness-key", metavar="KEY", help="The key of each --witness, in the same order."),
]
RequiredWitnesses = Annotated[
    list[str] | None,
    Option(
        "--witness-key",
        metavar="KEY",
        help="Require this witness's cosignatures, and check times by them. May be repeated.",
    ),
]
Server = Annotated[str | None, Option(metavar="URL", help="Fetch the evidence from this service.")]
Token = Annotated[
    str | None,
    Option(
        metavar="TOKEN",
        envvar="CUTCARD_TOKEN",
        show_envvar=False,
        help="For --server. Other users can see options, so prefer to set CUTCARD_TOKEN.",
    ),
]

Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]
Export = Annotated[
    Path | None, file("Also write an .html, .pdf, .csv, .xlsx or .json file.", "-o", "--output")
]
# For a command whose product is one file.
Output = Annotated[Path, file("", "-o", "--output")]
OptionalOutput = Annotated[Path | None, file("", "-o", "--output")]


def refuse_other_kinds(
    context: Context, kind: str, kinds_by_parameter: Mapping[str, tuple[str, ...]]
) -> None:
    """Refuse an option that has no effect with this --kind, since it shows a misunderstanding."""
    for option in context.command.params:
        if context.params[option.name] and kind not in kinds_by_parameter.get(option.name, (kind,)):
            context.fail(f"{option.opts[-1]} is not for --kind {kind}")


def refuse_given(context: Context, parameters: Collection[str], why: str) -> None:
    """Refuse the first of these parameters that the user gave, by its option's name."""
    for option in context.command.params:
        if option.name in parameters and context.params[option.name]:
            raise InputError(f"{option.opts[0]} {why}.")
