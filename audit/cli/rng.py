"""`audit rng`: statistical tests of our generator and of anyone's."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from audit.cli import options, rng_export
from audit.cli.export import check_destination, export, new_file
from audit.cli.output import exit_with, print_json, progress, show
from audit.cli.value_types import Confidence, Positions, WholeNumber

if TYPE_CHECKING:
    from audit.files.bulk import BulkFile
    from audit.randomness.examination import Examination
    from audit.randomness.view import RngReport

DECKS_CHECKED = (1, 5, 8)
DEFAULT_SHUFFLES = 25_000
_WORTH_SEVERAL_PROCESSES = 4 * 2**20
_KINDS_BY_OPTION = {
    **dict.fromkeys(
        ("form", "word_bits", "sequence_bits", "nist_compatible", "workers"), ("bits",)
    ),
    **dict.fromkeys(("no_replacement", "flatten"), ("numbers",)),
    **dict.fromkeys(("numbers", "is_sorted", "columns", "take", "sheet"), ("numbers", "decks")),
    "decks": ("decks",),
}

_confidence_option = click.option(
    "--confidence", type=Confidence(), default="99", help="Of the whole verdict."
)
_junit_option = click.option(
    "--junit", type=click.Path(path_type=Path), metavar="FILE", help="Also write JUnit XML."
)


@click.group(commands=[rng_export.export])
def rng() -> None:
    """Test a random number generator."""


@rng.command()
@options.seed_option
@click.option(
    "--shuffles",
    type=WholeNumber(1, 10**9),
    default=DEFAULT_SHUFFLES,
    help="How many times to shuffle each size of shoe.",
)
@options.workers_options
@_confidence_option
@_junit_option
@options.output_options
@options.json_flag
def check(
    seed: str | None,
    shuffles: int,
    workers: int | None,
    cluster: str | None,
    confidence: float,
    junit: Path | None,
    output: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Test our own shuffle of 1, 5 and 8 decks, with one verdict."""
    from audit.randomness.own_generator import measure_shuffles
    from audit.randomness.view import RngReport
    from audit.simulate.cluster import workers_for
    from audit.simulate.seeds import run_seed_from
    from audit.stats.judgement import Judgement
    from engine.build import build_digest

    _clear(junit)
    check_destination(output, force)
    run_seed, readings = run_seed_from(seed), []
    with workers_for(workers, cluster) as pool:
        for decks in DECKS_CHECKED:
            with progress(f"Shuffling {decks}-deck shoes", shuffles) as advance:
                readings += measure_shuffles(run_seed, decks, shuffles, pool, advance)
    scope: dict[str, str | int] = {"seed": run_seed.hex(), "shuffles": shuffles}
    scope["build"] = build_digest()
    judgement = Judgement(tuple(readings), confidence)
    report = RngReport("RNG check of the production shuffle", scope, "shuffles", judgement)
    _report(report, junit, output, as_json)


@rng.command()
@click.argument("file")
@click.option("--kind", type=click.Choice(["numbers", "decks", "bits"]), required=True)
@options.range_option
@options.no_replacement_flag
@click.option(
    "--sorted", "is_sorted", is_flag=True, help="The order within a row was lost, so is not tested."
)
@options.decks_option
@click.option(
    "--column", "columns", metavar="NAME", multiple=True, help="A heading, or a number from 1."
)
@click.option("--take", type=Positions(), help="Only these of a row's values, as in 1-5.")
@click.option("--flatten", is_flag=True, help="Every number is a draw of its own.")
@click.option("--sheet", metavar="NAME", help="The workbook's sheet, if there are several.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["binary", "ascii", "hex", "decimal"]),
    help="How bits are written.  [default: detected]",
)
@click.option("--word-bits", type=WholeNumber(1, 64), help="Bits in each written word.")
@click.option(
    "--sequence-bits",
    type=WholeNumber(1, 10**12),
    help="Bits in each sequence.  [default: 1000000]",
)
@click.option("--nist-compatible", is_flag=True, help="Use the constants of NIST's own program.")
@options.processes_option("Processes to use for bits.")
@_confidence_option
@_junit_option
@options.output_options
@options.json_flag
def test(
    file: str,
    kind: str,
    confidence: float,
    junit: Path | None,
    output: Path | None,
    force: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Test a file of numbers, decks or bits. FILE may be - for standard input."""
    from audit.files.bulk import open_bulk, size_of
    from audit.randomness.view import RngReport
    from audit.stats.judgement import Judgement

    options.refuse_other_kinds(kind, _KINDS_BY_OPTION)
    _clear(junit)
    check_destination(output, force)
    size = size_of(file)
    with progress("Testing", size) as advance, open_bulk(file, advance) as data:
        if kind == "bits":
            examination = _examine_bits(data, size, given)
        else:
            examination = _examine_outcomes(data, kind, given)
    scope = {"file": data.name, "sha256": data.sha256(), "data": examination.description}
    judgement = Judgement(tuple(examination.readings), confidence)
    report = RngReport(f"RNG test of {kind}", scope, examination.unit, judgement, examination.notes)
    _report(report, junit, output, as_json)


def _examine_bits(data: "BulkFile", size: int | None, given: dict[str, Any]) -> "Examination":
    from audit.randomness.bits.examine import examine_bits
    from audit.workers import local_workers

    if data.is_workbook:
        raise click.UsageError("Bits are not read from a workbook; save them as text")
    is_small = size is not None and size < _WORTH_SEVERAL_PROCESSES
    settings = {
        key: given[key] for key in ("form", "word_bits", "sequence_bits", "nist_compatible")
    }
    with local_workers(given["workers"], is_small=is_small) as workers:
        return examine_bits(data.stream, data.name, workers=workers, **settings)


def _examine_outcomes(data: "BulkFile", kind: str, given: dict[str, Any]) -> "Examination":
    from audit.randomness.draws.examine import Declared, examine_outcomes
    from audit.randomness.draws.reader import Selection

    if given["flatten"] and (given["no_replacement"] or given["is_sorted"]):
        raise click.UsageError("--flatten is for numbers that are each drawn afresh, in order")
    decks = (given["decks"] or 1) if kind == "decks" else None
    declared = Declared(given["numbers"], decks, given["no_replacement"], given["is_sorted"])
    selection = Selection(given["columns"], given["take"], given["flatten"], given["sheet"])
    return examine_outcomes(data.stream, data.name, declared, selection)


def _clear(junit: Path | None) -> None:
    """An earlier, green report must not outlive a run that stops."""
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
