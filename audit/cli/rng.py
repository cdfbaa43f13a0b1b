"""`audit rng`: statistical tests of our generator and of anyone's, and our generator's output."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import fields
from functools import partial
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

from typer import Context, Option, Typer

from audit.cli import options
from audit.cli.export import check_destination, export, new_file
from audit.cli.output import discard_output, exit_with, print_json, progress, show
from audit.cli.value_types import (
    confidence_level,
    line_numbers,
    positions,
    ranks,
    span,
    spans,
)
from engine.errors import InputError
from rng.draws import WORD_VALUES
from rng.drbg import MAX_REQUEST_BYTES
from rng.shoe import DECK_SIZE

if TYPE_CHECKING:
    from audit.randomness.request import SampleRequest
    from audit.randomness.view import RngReport
    from audit.simulate.seeds import RoundSeeds

DECKS_CHECKED = (1, 5, 8)
DEFAULT_SHUFFLES = 25_000
_MOST_IN_A_SHOE = 256
_KINDS_BY_PARAMETER = {
    **dict.fromkeys(
        ("form", "word_bits", "sequence_bits", "nist_compatible", "workers"), ("bits",)
    ),
    **dict.fromkeys(("no_replacement", "weights"), ("numbers",)),
    **dict.fromkeys(("numbers", "is_sorted", "as_declared"), ("numbers", "decks")),
    **dict.fromkeys(
        ("columns", "take", "sheet", "skip_blank", "skip_lines", "group", "group_by"),
        ("numbers", "floats", "decks"),
    ),
    **dict.fromkeys(("decks", "jokers", "without", "card_pairs"), ("decks",)),
    "flatten": ("numbers", "floats"),
}

Range = Annotated[
    range | None,
    Option(
        "--range",
        parser=span,
        metavar="LOW-HIGH",
        help="The range of values that can be drawn, as in 1-39.",
    ),
]
NoReplacement = Annotated[
    bool, Option("--no-replacement", help="No number can come twice in one draw, as in a lottery.")
]
Decks = Annotated[
    int | None, options.number(1, 16, "The number of decks in the shoe.  [default: 1]")
]
Confidence = Annotated[
    float,
    Option(
        parser=confidence_level,
        metavar="PERCENT",
        help="The confidence of all the tests together. At 99, a fair generator fails at most 1% "
        "of the time.",
    ),
]
Junit = Annotated[
    Path | None, options.file("Also write the results to this file as JUnit XML, for a CI system.")
]

app = Typer(
    name="rng",
    no_args_is_help=True,
    help="Test a random number generator (RNG): cutcard's own, or another from a sample of its "
    "output.",
)


@app.command()
def check(
    seed: options.Seed = None,
    shuffles: Annotated[
        int, options.number(1, 10**9, "How many times to shuffle each size of shoe.")
    ] = DEFAULT_SHUFFLES,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    confidence: Confidence = 99,
    junit: Junit = None,
    output: options.Export = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Test cutcard's own shuffle of 1, 5 and 8 decks for bias."""
    from audit.randomness.own_draws import measure_draws
    from audit.randomness.view import RngReport
    from audit.simulate.cluster import workers_for
    from audit.simulate.seeds import run_seed_from
    from audit.stats.judgement import Judgement
    from engine.build import build_digest
    from engine.games.chance import card_draw

    _clear(junit)
    check_destination(output, force)
    run_seed, readings = run_seed_from(seed), []
    with workers_for(workers, cluster) as pool:
        for decks in DECKS_CHECKED:
            with progress(f"Shuffling {decks}-deck shoes", shuffles) as advance:
                readings += measure_draws(run_seed, (card_draw(decks),), shuffles, pool, advance)
    scope: dict[str, str | int] = {"seed": run_seed.hex(), "shuffles": shuffles}
    scope["build"] = build_digest()
    judgement = Judgement(tuple(readings), confidence)
    report = RngReport("Statistical tests of cutcard's own shuffle", scope, "shuffles", judgement)
    _report(report, junit, output, as_json)


@app.command("test")
def examine_sample(
    context: Context,
    file: Annotated[str, options.argument("FILE")],
    kind: Annotated[
        Literal["numbers", "floats", "decks", "bits"],
        Option(
            help="What the file holds: whole numbers, fractions from 0 to 1, cards in the order "
            "dealt, or raw bits."
        ),
    ],
    numbers: Annotated[
        Sequence[range] | None,
        Option(
            "--range",
            parser=spans,
            metavar="LOW-HIGH",
            help="The range of values that can be drawn, as in 1-39. For reels, give one range for "
            "each column, as in 0-39,0-44.",
        ),
    ] = None,
    weights: Annotated[
        str | None,
        Option(
            metavar="LIST|FILE",
            help="For outcomes with unequal chances: a weight for each value of --range, as in "
            "10,5,3,1, or a file that lists each outcome and its weight.",
        ),
    ] = None,
    no_replacement: NoReplacement = False,
    is_sorted: Annotated[
        bool,
        Option(
            "--sorted",
            help="Each draw was sorted before it was written, so do not test the order within it.",
        ),
    ] = False,
    as_declared: Annotated[
        bool,
        Option(
            "--as-declared",
            help="Give a verdict even if the file suggests that an option is missing, such as "
            "--sorted or --no-replacement.",
        ),
    ] = False,
    decks: Decks = None,
    jokers: Annotated[
        int | None, options.number(0, 8, "The number of jokers in each deck.")
    ] = None,
    without: Annotated[
        Sequence[int] | None,
        Option(
            parser=ranks,
            metavar="RANKS",
            help="The ranks that are taken out of each deck, as in T (the tens) or 2-5.",
        ),
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option(
            "--column",
            metavar="NAME",
            help="A column that holds the draws: its heading, its JSON key, its number counting "
            "from 1, or a range of numbers such as 5-24. May be repeated.",
        ),
    ] = None,
    take: Annotated[
        Sequence[int] | None,
        Option(
            parser=positions,
            metavar="POSITIONS",
            help="Test only the values at these positions in each row, as in 1-5.",
        ),
    ] = None,
    flatten: Annotated[
        bool,
        Option(
            "--flatten", help="Treat every number as a separate draw, however the lines are broken."
        ),
    ] = False,
    skip_blank: Annotated[
        bool,
        Option("--skip-blank", help="Leave out rows in which all the tested columns are blank."),
    ] = False,
    skip_lines: Annotated[
        Sequence[range] | None,
        Option(
            parser=line_numbers,
            metavar="LINES",
            help="Leave out these lines, which hold no draw, as in 1-3,31.",
        ),
    ] = None,
    card_pairs: Annotated[
        Literal["suit-rank", "rank-suit"] | None,
        Option(
            help="Each card is written as two numbers, in this order. Suits are 1 to 4, and ranks "
            "are 1 to 13."
        ),
    ] = None,
    group: Annotated[
        int | None, options.number(1, 10_000, "Join this many lines into one draw or shoe.")
    ] = None,
    group_by: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Join successive lines into one draw or shoe while they have the same value in "
            "this column.",
        ),
    ] = None,
    sheet: Annotated[
        str | None, Option(metavar="NAME", help="The sheet to read, if the workbook has several.")
    ] = None,
    encoding: options.Encoding = None,
    form: Annotated[
        Literal["binary", "ascii", "hex", "decimal"] | None,
        Option(
            "--format",
            help="How the file writes its bits: as raw bytes, as the characters 0 and 1, or as hex "
            "or decimal numbers.  [default: detected]",
        ),
    ] = None,
    word_bits: Annotated[
        int | None,
        options.number(
            1,
            64,
            "The number of bits in each number of a text file, or the number to test in each byte "
            "of a binary file.",
        ),
    ] = None,
    sequence_bits: Annotated[
        int | None,
        options.number(
            1,
            10**12,
            "The length of the sequences into which the bits are cut for NIST's tests.  [default: "
            "1000000]",
        ),
    ] = None,
    nist_compatible: Annotated[
        bool,
        Option(
            "--nist-compatible",
            help="Use the constants of NIST's own program, with its known errors, so that the "
            "p-values can be compared with its output.",
        ),
    ] = False,
    workers: Annotated[
        int | None, options.number(1, 1024, "The number of processes to use when testing bits.")
    ] = None,
    confidence: Confidence = 99,
    junit: Junit = None,
    output: options.Export = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Test a generator's output for bias. FILE is a sample of it, or - for standard input."""
    from audit.files.bulk import open_bulk, size_of
    from audit.randomness.view import RngReport
    from audit.stats.judgement import Judgement

    _clear(junit)
    request = sample_request(context)
    check_destination(output, force)
    size = size_of(file)
    with progress("Testing", size) as advance, open_bulk(file, advance) as data:
        examination = request.examine(data, size)
    scope = {"file": data.name, "sha256": data.sha256(), "data": examination.description}
    judgement = Judgement(tuple(examination.readings), confidence)
    report = RngReport(
        f"Statistical tests of a sample of {kind}",
        scope,
        examination.unit,
        judgement,
        examination.notes,
    )
    _report(report, junit, output, as_json)


def sample_request(context: Context) -> "SampleRequest":
    """Return what the parsed options of `audit rng test` ask for. A submission gives them too."""
    from audit.files.weights import read_weights
    from audit.randomness.draws.request import Declared, Selection
    from audit.randomness.request import BitsRequest, DrawsRequest

    given = SimpleNamespace(**context.params)
    options.refuse_other_kinds(context, given.kind, _KINDS_BY_PARAMETER)
    if given.kind == "bits":
        return BitsRequest(**{each.name: context.params[each.name] for each in fields(BitsRequest)})
    ranges = list(given.numbers or ())
    if given.flatten and (given.no_replacement or given.is_sorted or ranges[1:]):
        context.fail(
            "--flatten treats each number as a separate draw from one range, so it cannot be used "
            "with --no-replacement, --sorted or several ranges"
        )
    if given.group and given.group_by:
        context.fail("Give --group or --group-by, not both")
    declared = Declared(
        numbers=ranges[0] if len(ranges) == 1 else None,
        decks=(given.decks or 1) if given.kind == "decks" else None,
        without_replacement=given.no_replacement,
        is_sorted=given.is_sorted,
        is_final=given.as_declared,
        is_fractions=given.kind == "floats",
        weights=None if given.weights is None else read_weights(given.weights),
        column_ranges=ranges if ranges[1:] else (),
        jokers=given.jokers or 0,
        missing_ranks=tuple(given.without or ()),
    )
    declared.check()
    selection = Selection(
        columns=tuple(given.columns or ()),
        take=tuple(given.take) if given.take else None,
        flatten=given.flatten,
        sheet=given.sheet,
        skip_blank=given.skip_blank,
        skip_lines=tuple(given.skip_lines or ()),
        card_pairs=given.card_pairs,
        group=given.group,
        group_by=given.group_by,
    )
    return DrawsRequest(declared, selection, given.encoding)


def _clear(junit: Path | None) -> None:
    """Delete an earlier JUnit file, which must not stay green after a run that stops."""
    check_destination(junit, force=True, formats=[".xml"])
    if junit:
        junit.unlink(missing_ok=True)


def _report(
    report: "RngReport", junit: Path | None, output: Path | None, as_json: bool
) -> NoReturn:
    if junit:
        with new_file(junit) as file:
            file.write(report.junit())
    if output:
        export(output, report.document(), report.json)
    if as_json:
        print_json(report.json())
    else:
        show(report.document())
    exit_with(report.judgement.verdict)


@app.command("export")
def export_sample(
    context: Context,
    kind: Annotated[Literal["numbers", "decks", "bits"], Option(help="What to write.")],
    count: Annotated[
        int | None,
        options.number(
            1,
            10**18,
            "The number of rows, or of bits, to write.  [default: until the pipe is closed]",
        ),
    ] = None,
    per_round: Annotated[
        int | None,
        options.number(
            1,
            8 * MAX_REQUEST_BYTES,
            "How many numbers, cards or bits to take from each round's generator.  [default: 1 "
            "number, the whole shoe, or the most bits that one request gives]",
        ),
    ] = None,
    numbers: Range = None,
    no_replacement: NoReplacement = False,
    decks: Decks = None,
    seed: Annotated[
        str | None,
        Option(
            metavar="HEX",
            help="A seed that makes the output repeatable.  [default: fresh, as in live play]",
        ),
    ] = None,
    output: options.OptionalOutput = None,
    force: options.Force = False,
) -> None:
    """Write a sample from cutcard's own generator. It comes from the same code that deals."""
    from audit.randomness.own_generator import each_rounds_seeds, round_bytes, round_cards
    from audit.simulate.seeds import run_seed_from

    options.refuse_other_kinds(context, kind, _KINDS_BY_PARAMETER | {"numbers": ("numbers",)})
    check_destination(output, force, formats=())
    if count is None and (output or sys.stdout.isatty()):
        raise InputError(
            "Say how much to write with --count. Only output into a pipe may go on without end."
        )
    rounds = each_rounds_seeds(None if seed is None else run_seed_from(seed))

    if kind == "bits":
        if (count or 0) % 8 or (per_round or 0) % 8 or (not output and sys.stdout.isatty()):
            raise InputError(
                "Bits are written as raw bytes. Send them to a file or a pipe, and make --count "
                "and --per-round multiples of 8."
            )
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
        raise InputError("--kind numbers needs --range LOW-HIGH, such as --range 0-36.")
    size = numbers.stop - numbers.start
    _require_at_most(
        size, _MOST_IN_A_SHOE if no_replacement else WORD_VALUES, "The size of --range"
    )
    _require_at_most(length, size if no_replacement else 10_000, "--per-round")
    return partial(round_numbers, values=numbers, length=length, replaced=not no_replacement)


def _require_at_most(value: int, most: int, what: str) -> None:
    if value > most:
        raise InputError(f"{what} may be at most {most:,} here, not {value:,}.")


def _first_bytes(pieces: Iterator[bytes], size: int | None) -> Iterator[bytes]:
    for piece in pieces:
        yield piece[:size]
        if size is not None and (size := size - len(piece)) <= 0:
            return
