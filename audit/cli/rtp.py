"""`audit rtp`: a game's exact return, and its PAR sheet."""

from pathlib import Path

import click

from audit.cli import options
from audit.cli.export import check_destination, export
from audit.cli.output import exit_with, print_json, progress, show


@click.command()
@options.game_argument
@options.set_option
@options.coins_option
@options.strategy_options
@click.option("--claimed", metavar="PERCENT", help="Pass or fail this claim, such as 99.54.")
@click.option("--full", is_flag=True, help="The whole PAR sheet. It takes some seconds.")
@options.output_options
@options.json_flag
def rtp(
    game_name: str,
    settings: tuple[str, ...],
    coins: int | None,
    chart_file: str | None,
    sheet: str | None,
    claimed: str | None,
    full: bool,
    output: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Compute a game's exact return to player."""
    from audit.par_sheet.claim import Claim
    from audit.par_sheet.sheet import ParSheet
    from audit.rtp.variant import Variant

    check_destination(output, force)
    claim = None if claimed is None else Claim.read(claimed)
    variant = Variant.load(game_name, settings, coins, chart_file, sheet)
    math, base, full_part = variant.analyse(), variant.analyse_base(), None
    if full:
        from audit.par_sheet.full_part import SIMULATED_ROUNDS, FullPart
        from audit.workers import local_workers

        with (
            local_workers() as workers,
            progress("Playing the engine", SIMULATED_ROUNDS) as advance,
        ):
            full_part = FullPart.simulated(variant, math, workers, advance)
    par = ParSheet(variant, math, base.rtp if base else None, claim, full_part)

    if output:
        export(output, par.document(), par.json)
    if as_json:
        print_json(par.json())
    else:
        show(par.document())
    if par.verdict:
        exit_with(par.verdict)
