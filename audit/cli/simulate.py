"""`audit simulate`: the real engine against the exact math."""

from typing import Annotated

from typer import Option, Typer

from audit.cli import options
from audit.cli.output import exit_with, print_json, progress, show

app = Typer()


@app.command()
def simulate(
    game_name: options.Game,
    rounds: Annotated[int, options.number(1, 10**12, "How many rounds to play.")] = 200_000,
    hands: options.Hands = 1,
    wagers: Annotated[
        list[str] | None,
        Option("--wager", metavar="NAME", help="Test this wager. May be repeated.  [default: all]"),
    ] = None,
    settings: options.Settings = None,
    coins: options.Coins = None,
    played_by: options.Strategy = None,
    sheet: options.ChartSheet = None,
    encoding: options.Encoding = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Play many rounds, and test the engine against the exact math.

    The rounds are dealt by the same code and random number generator as live play, but are not
    logged. How often each outcome came, and the RTP (return to player), are compared with their
    exact values.
    """
    from audit.par_sheet.strategy import chosen_strategy_sections, warning_sections
    from audit.render.model import Document
    from audit.rtp.variant import Variant
    from audit.simulate.cluster import workers_for
    from audit.simulate.cross_check import cross_check
    from audit.simulate.seeds import run_seed_from
    from audit.simulate.view import simulation_section, variant_simulation_json

    run_seed = run_seed_from(seed)
    variant = Variant.load(game_name, settings or (), coins, played_by, sheet, encoding)
    math = variant.analyse()
    with workers_for(workers, cluster) as pool, progress("Playing", rounds) as advance:
        check = cross_check(
            variant.game,
            math,
            wagers=wagers or (),
            coins=coins,
            hands=hands,
            rounds=rounds,
            seed=run_seed,
            workers=pool,
            advance=advance,
        )
    if as_json:
        print_json(variant_simulation_json(variant, math, check))
    else:
        opening = [*chosen_strategy_sections(variant, math), *warning_sections(variant, math)]
        show(Document(variant.title, [*opening, simulation_section(check)]))
    exit_with(check.verdict)
