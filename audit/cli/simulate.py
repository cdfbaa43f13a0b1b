"""`audit simulate`: the real engine against the exact math."""

from typing import Annotated

from typer import Typer

from audit.cli import options
from audit.cli.output import exit_with, print_json, progress, show

app = Typer()


@app.command()
def simulate(
    game_name: options.Game,
    rounds: Annotated[int, options.number(1, 10**12, "How many to play.")] = 200_000,
    hands: options.Hands = 1,
    settings: options.Settings = None,
    coins: options.Coins = None,
    chart_file: options.Chart = None,
    sheet: options.ChartSheet = None,
    encoding: options.Encoding = None,
    seed: options.Seed = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    as_json: options.Json = False,
) -> None:
    """Play the real engine on the production generator, and test it against the exact math."""
    from audit.par_sheet.strategy import warning_sections
    from audit.render.model import Document
    from audit.rtp.variant import Variant
    from audit.simulate.cluster import workers_for
    from audit.simulate.cross_check import cross_check
    from audit.simulate.seeds import run_seed_from
    from audit.simulate.view import simulation_json, simulation_section

    run_seed = run_seed_from(seed)
    variant = Variant.load(game_name, settings or (), coins, chart_file, sheet, encoding)
    math = variant.analyse()
    with workers_for(workers, cluster) as pool, progress("Playing", rounds) as advance:
        check = cross_check(
            variant.game,
            math,
            math.distribution(),
            coins=coins,
            hands=hands,
            rounds=rounds,
            seed=run_seed,
            workers=pool,
            advance=advance,
        )
    if as_json:
        print_json({**variant.json(), "strategy": math.strategy, **simulation_json(check)})
    else:
        show(Document(variant.title, [*warning_sections(variant), simulation_section(check)]))
    exit_with(check.verdict)
