"""`audit rng export`: our generator's output, for other test suites."""

import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from audit.cli import options
from audit.cli.export import check_destination, new_file
from audit.cli.output import discard_output, progress
from audit.cli.value_types import WholeNumber
from engine.errors import InputError
from rng.draws import WORD_VALUES
from rng.drbg import MAX_REQUEST_BYTES
from rng.shoe import DECK_SIZE

if TYPE_CHECKING:
    from audit.simulate.seeds import RoundSeeds

_MOST_IN_A_SHOE = 256
_KINDS_BY_OPTION = {
    "numbers": ("numbers",),
    "no_replacement": ("numbers",),
    "decks": ("decks",),
}


@click.command()
@click.option("--kind", type=click.Choice(["numbers", "decks", "bits"]), required=True)
@click.option(
    "--count",
    type=WholeNumber(1, 10**18),
    help="Rows, or bits.  [default: until the pipe is closed]",
)
@click.option(
    "--per-round",
    type=WholeNumber(1, 8 * MAX_REQUEST_BYTES),
    help="Numbers, cards or bits from each generator.  [default: 1 number, or all there are]",
)
@options.range_option
@options.no_replacement_flag
@options.decks_option
@click.option("--seed", metavar="HEX", help="Repeatable output.  [default: seed as in live play]")
@options.file_option()
@options.force_flag
def export(
    kind: str,
    count: int | None,
    per_round: int | None,
    numbers: range | None,
    no_replacement: bool,
    decks: int | None,
    seed: str | None,
    output: Path | None,
    force: bool,
) -> None:
    """Write raw bits, numbers or decks from the production functions, to a file or a pipe."""
    from audit.randomness.own_generator import each_rounds_seeds, round_bytes, round_cards
    from audit.simulate.seeds import run_seed_from

    options.refuse_other_kinds(kind, _KINDS_BY_OPTION)
    check_destination(output, force, formats=())
    if count is None and (output or sys.stdout.isatty()):
        raise InputError("Give --count, unless the output goes into a pipe.")
    rounds = each_rounds_seeds(None if seed is None else run_seed_from(seed))

    if kind == "bits":
        if (count or 0) % 8 or (per_round or 0) % 8 or (not output and sys.stdout.isatty()):
            raise InputError("Bits go to a file or a pipe, in multiples of 8.")
        size = per_round // 8 if per_round else MAX_REQUEST_BYTES
        pieces = _first_bytes(map(partial(round_bytes, size=size), rounds), count and count // 8)
    elif kind == "decks":
        cards = DECK_SIZE * (decks or 1)
        _require_at_most(per_round or 1, cards, "--per-round")
        row = partial(round_cards, decks=decks or 1, length=per_round or cards)
        pieces = islice(map(row, rounds), count)
    else:
        pieces = islice(map(_number_row(numbers, per_round or 1, no_replacement), rounds), count)

    with (
        new_file(output) if output else nullcontext(sys.stdout.buffer) as file,
        progress("Exporting", count) as advance,
    ):
        try:
            for piece in pieces:
                file.write(piece)
                advance(8 * len(piece) if kind == "bits" else 1)
        except BrokenPipeError:
            if count is not None:
                raise
            discard_output()  # the reader has had enough, which is how an endless export ends


def _number_row(
    numbers: range | None, length: int, no_replacement: bool
) -> Callable[["RoundSeeds"], bytes]:
    from audit.randomness.own_generator import round_numbers

    if numbers is None:
        raise InputError("--kind numbers needs --range LOW-HIGH.")
    size = numbers.stop - numbers.start
    _require_at_most(
        size, _MOST_IN_A_SHOE if no_replacement else WORD_VALUES, "The size of --range"
    )
    _require_at_most(length, size if no_replacement else 10_000, "--per-round")
    return partial(round_numbers, values=numbers, length=length, replace=not no_replacement)


def _require_at_most(value: int, most: int, what: str) -> None:
    if value > most:
        raise InputError(f"{what} may be at most {most:,} here, not {value:,}.")


def _first_bytes(pieces: Iterator[bytes], size: int | None) -> Iterator[bytes]:
    for piece in pieces:
        yield piece[:size]
        if size is not None and (size := size - len(piece)) <= 0:
            return
