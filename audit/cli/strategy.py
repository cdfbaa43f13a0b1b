"""`audit strategy` and `audit advise`: how to play, in general and with one hand."""

from pathlib import Path

import click

from audit.cli import options
from audit.cli.export import check_destination, export
from audit.cli.output import print_json, show


@click.command()
@options.game_argument
@options.set_option
@options.coins_option
@options.strategy_options
@options.output_options
@options.json_flag
def strategy(
    game_name: str,
    settings: tuple[str, ...],
    coins: int | None,
    chart_file: str | None,
    sheet: str | None,
    output: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Derive a blackjack chart, or the best poker holds, with its exact RTP."""
    from audit.par_sheet.strategy import strategy_json
    from audit.render.model import Document
    from audit.render.spreadsheet import rows_of_table
    from audit.rtp.variant import Variant

    check_destination(output, force)
    variant = Variant.load(game_name, settings, coins, chart_file, sheet)
    plan = variant.analyse().strategy_sheet()
    document = Document(variant.title, plan.summary)
    if output:
        export(output, document, lambda: strategy_json(variant, plan), rows_of_table(plan.table))
    if as_json:
        print_json(strategy_json(variant, plan))
    else:
        show(document)


@click.command()
@options.game_argument
@click.argument("cards", nargs=-1, required=True)
@options.set_option
@options.coins_option
@options.json_flag
def advise(
    game_name: str,
    cards: tuple[str, ...],
    settings: tuple[str, ...],
    coins: int | None,
    as_json: bool,
) -> None:
    """Give the exact value of each action or hold for one hand.

    \b
    Video poker: the five cards dealt.         audit advise mega-jack Kh Qh Jh Th 9h
    Blackjack: the player's, then the up card. audit advise blackjack-classic T 6 vs 9
    """
    from audit.files.cards import read_hand
    from audit.par_sheet.strategy import advice_document, advice_json
    from audit.rtp.variant import Variant

    variant, hand = Variant.load(game_name, settings, coins), read_hand(" ".join(cards))
    advice = variant.analyse().advise(hand)
    if as_json:
        print_json(advice_json(variant, advice))
    else:
        show(advice_document(variant, advice))
