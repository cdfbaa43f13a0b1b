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
        help="Change a rule or a pay for this run, as in decks=6 or pays.flush=5. May be repeated.",
    ),
]
Coins = Annotated[
    int | None, number(1, 1000, "Video poker: coins bet on each hand.  [default: the maximum]")
]
Hands = Annotated[
    int, number(1, 1000, "How many seats (blackjack) or hands (video poker) to play in each round.")
]
Strategy = Annotated[
    str | None,
    Option(
        "--strategy",
        metavar="NAME|FILE",
        help="Play by this strategy: basic (blackjack), simple (video poker), or your own file.",
    ),
]
ChartSheet = Annotated[
    str | None,
    Option(
        metavar="NAME", help="The sheet to read, if the --strategy file is a workbook with several."
    ),
]
Encoding = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="The text encoding of the input file, such as cp1251, if it is not UTF-8.",
    ),
]

Seed = Annotated[
    str | None,
    Option(
        metavar="HEX",
        help="Use this seed, to repeat an earlier run exactly.  [default: a fresh one]",
    ),
]
Workers = Annotated[
    int | None, number(1, 1024, "How many processes to use.  [default: one for each core]")
]
Cluster = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        help=(
            "Run on the Dask cluster whose scheduler has this address, instead of on this machine."
        ),
    ),
]

Since = Annotated[
    int | None,
    Option(
        parser=instant,
        metavar="TIME",
        help="Only from this date or time on, as in 2026-03-01. It is UTC unless it has an offset.",
    ),
]
Before = Annotated[
    int | None, Option(parser=instant, metavar="TIME", help="Only before this date or time.")
]

Key = Annotated[
    Path | None,
    file(
        "A file with the root public key that you trust, as `audit keys root` prints it.  "
        "[default: this home folder's]",
        "--key",
    ),
]
RootKey = Annotated[
    Path | None,
    file("The file of the private root key, if it is kept outside the home folder.", "--root-key"),
]
Receipts = Annotated[
    list[Path] | None,
    file(
        "A file of receipts that a player kept, to be compared with the log. May be repeated.",
        "--receipt",
        "--receipts",
    ),
]
Witnesses = Annotated[
    list[str] | None,
    Option(
        "--witness",
        metavar="URL",
        help=(
            "Send checkpoints to the outside witness at this address (C2SP tlog-witness) to be "
            "cosigned. May be repeated."
        ),
    ),
]
KeysOfWitnesses = Annotated[
    list[str] | None,
    Option(
        "--witness-key", metavar="KEY", help="The public key of each --witness, in the same order."
    ),
]
RequiredWitnesses = Annotated[
    list[str] | None,
    Option(
        "--witness-key",
        metavar="KEY",
        help=(
            "Require cosignatures from the witness with this public key, and check the records' "
            "times against them. May be repeated."
        ),
    ),
]
Server = Annotated[
    str | None,
    Option(metavar="URL", help="Fetch the records from the cutcard service at this address."),
]
Token = Annotated[
    str | None,
    Option(
        metavar="TOKEN",
        envvar="CUTCARD_TOKEN",
        show_envvar=False,
        help=(
            "The access token for --server. Other users of this machine can see a command's "
            "options, so it is safer to set CUTCARD_TOKEN."
        ),
    ),
]

Json = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
Force = Annotated[bool, Option("--force", help="Replace the file if it exists.")]
Export = Annotated[
    Path | None,
    file("Also write the result to an .html, .pdf, .csv, .xlsx or .json file.", "-o", "--output"),
]
# For a command whose product is one file.
Output = Annotated[Path, file("The file to write.", "-o", "--output")]
OptionalOutput = Annotated[Path | None, file("Write to this file.", "-o", "--output")]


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
