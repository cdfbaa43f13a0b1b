"""`audit strategy` and `audit advise`: how to play, in general and with one hand."""

from typing import Annotated

from typer import Typer

from audit.cli import options
from audit.cli.export import FORMATS, check_destination, export
from audit.cli.output import print_json, show

app = Typer()


@app.command()
def strategy(
    game_name: options.Game,
    settings: options.Settings = None,
    coins: options.Coins = None,
    played_by: options.Strategy = None,
    sheet: options.ChartSheet = None,
    encoding: options.Encoding = None,
    output: options.Export = None,
    force: options.Force = False,
    as_json: options.Json = False,
) -> None:
    """Show a game's strategy and its exact RTP (return to player).

    For blackjack this is a basic strategy chart. For video poker it is the best hold for every
    deal, or with --strategy simple, a short list of holds that a person can learn.
    """
    from audit.par_sheet.strategy import strategy_json, warning_sections
    from audit.render.model import Document
    from audit.render.spreadsheet import rows_of_table
    from audit.rtp.variant import Variant

    check_destination(output, force, (*FORMATS, ".txt"))
    variant = Variant.load(game_name, settings or (), coins, played_by, sheet, encoding)
    math = variant.analyse()
    plan = math.required_strategy().sheet()
    document = Document(variant.title, [*warning_sections(variant, math), *plan.summary])
    if output:
        rows = [*([text] for text in variant.game.omissions), *rows_of_table(plan.table)]
        export(output, document, lambda: strategy_json(variant, math, plan), rows)
    if as_json:
        print_json(strategy_json(variant, math, plan))
    else:
        show(document)


@app.command()
def advise(
    game_name: options.Game,
    cards: Annotated[list[str], options.argument("CARDS")],
    settings: options.Settings = None,
    coins: options.Coins = None,
    as_json: options.Json = False,
) -> None:
    """Show the exact value of each choice with one hand.

    For video poker, give the five cards dealt. For blackjack, give the player's cards and then the
    dealer's face-up card. T is a ten, and the suits are c, d, h and s. For example:

    \b
    audit advise mega-jack Kh Qh Jh Th 9h
    audit advise blackjack-classic T 6 vs 9
    """
    from audit.files.cards import read_hand
    from audit.par_sheet.strategy import advice_document, advice_json
    from audit.rtp.variant import Variant

    variant, hand = Variant.load(game_name, settings or (), coins), read_hand(" ".join(cards))
    advice = variant.analyse().required_strategy().advise(hand)
    if as_json:
        print_json(advice_json(variant, advice))
    else:
        show(advice_document(variant, advice))
