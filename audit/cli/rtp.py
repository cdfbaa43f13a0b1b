"""`audit rtp`: a game's exact return, and its PAR sheet."""

from typing import Annotated

from typer import Option, Typer

from audit.cli import options
from audit.cli.export import check_destination, export
from audit.cli.output import exit_with, print_json, progress, show

app = Typer()


@app.command()
def rtp(
    game_name: options.Game,
    settings: options.Settings = None,
    coins: options.Coins = None,
    played_by: options.Strategy = None,
    sheet: options.ChartSheet = None,
    encoding: options.Encoding = None,
    wager: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help=(
                "The wager (kind of bet) that the RTP at the top, --claimed and --full refer to.  "
                "[default: the game's first]"
            ),
        ),
    ] = None,
    claimed: Annotated[
        str | None,
        Option(
            metavar="PERCENT",
            help="Check a claimed RTP, such as 99.54. It passes if the exact RTP rounds to it.",
        ),
    ] = None,
    break_even: Annotated[
        str | None,
        Option(
            metavar="HAND",
            help=(
                "Video poker: find the lowest pay for this hand, such as royal_flush, at which the "
                "RTP reaches 100%."
            ),
        ),
    ] = None,
    full: Annotated[
        bool,
        Option(
            "--full",
            help=(
                "Show the full PAR sheet, with the variance, the strategy and a simulation. It "
                "takes some seconds."
            ),
        ),
    ] = False,
    output: options.Export = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Compute a game's exact RTP (return to player) and PAR sheet.

    The RTP is the share of the amount bet that the game pays back in the long run. The PAR
    (probability and accounting report) sheet shows the probabilities and pays behind it. GAME is an
    id that `audit games` lists, or the path of a game file.
    """
    from audit.par_sheet.claim import Claim
    from audit.par_sheet.sheet import ParSheet
    from audit.rtp.variant import Variant

    check_destination(output, force)
    claim = None if claimed is None else Claim.read(claimed)
    variant = Variant.load(game_name, settings or (), coins, played_by, sheet, encoding).about(
        wager
    )
    math, base, full_part = variant.analyse(), variant.analyse_base(), None
    least_pay = None if break_even is None else math.break_even(break_even)
    if full:
        from audit.par_sheet.full_part import SIMULATED_ROUNDS, FullPart
        from audit.workers import local_workers

        with (
            local_workers() as workers,
            progress("Playing the engine", SIMULATED_ROUNDS) as advance,
        ):
            full_part = FullPart.simulated(variant, math, workers, advance)
    par = ParSheet(variant, math, base, claim, full_part, least_pay)

    if output:
        from audit.par_sheet.workbook import par_workbook

        export(output, par.document(), par.json, workbook=lambda: par_workbook(par))
    if as_json:
        print_json(par.json())
    else:
        show(par.document())
    if par.verdict:
        exit_with(par.verdict)
