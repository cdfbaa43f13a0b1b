"""`audit simulate`: the real engine against the exact math."""

import click

from audit.cli import options
from audit.cli.output import exit_with, print_json, progress, show
from audit.cli.value_types import WholeNumber


@click.command()
@options.game_argument
@click.option("--rounds", type=WholeNumber(1, 10**12), default=200_000, help="How many to play.")
@options.hands_option
@options.set_option
@options.coins_option
@options.strategy_options
@options.seed_option
@options.workers_options
@options.json_flag
def simulate(
    game_name: str,
    rounds: int,
    hands: int,
    settings: tuple[str, ...],
    coins: int | None,
    chart_file: str | None,
    sheet: str | None,
    seed: str | None,
    workers: int | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Play the real engine on the production generator, and test it against the exact math."""
    from audit.render.model import Document
    from audit.rtp.variant import Variant
    from audit.simulate.cluster import workers_for
    from audit.simulate.cross_check import cross_check
    from audit.simulate.seeds import run_seed_from
    from audit.simulate.view import simulation_json, simulation_section

    run_seed = run_seed_from(seed)
    variant = Variant.load(game_name, settings, coins, chart_file, sheet)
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
        show(Document(variant.title, [simulation_section(check)]))
    exit_with(check.verdict)
