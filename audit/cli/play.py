"""`audit play`: deal logged rounds, by hand or by the analyser's strategy."""

import sys
from typing import TYPE_CHECKING, Annotated

from typer import FileTextWrite, Option, Typer

from audit.cli import options
from audit.cli.output import print_json, progress, terminal
from audit.cli.value_types import (
    label,
)

if TYPE_CHECKING:
    from audit.play.client import PlayerClient
    from audit.play.view import PlayedRound
    from engine.catalog.game import Game
    from engine.games.contract import Document
    from engine.ledger.records import Mode

app = Typer()


@app.command()
def play(
    game_name: options.Game,
    auto: Annotated[
        int | None,
        options.number(
            1, 10**7, "Play N rounds automatically, making any choices by the best strategy."
        ),
    ] = None,
    hands: options.Hands = 1,
    bet: Annotated[
        int | None,
        options.number(
            1,
            10**12,
            "The amount to bet, in minor units (such as cents), so 250 is 2.50. In blackjack it "
            "is each seat's bet, in video poker the value of one coin, and in a slot the value of "
            "one credit.  [default: 100]",
            metavar="AMOUNT",
        ),
    ] = None,
    coins: options.Coins = None,
    wagers: Annotated[
        list[str] | None,
        Option(
            "--wager",
            metavar="NAME[:ON][=AMOUNT]",
            help=(
                "Place a stake on this wager. AMOUNT defaults to --bet. ON gives the roulette or "
                "keno numbers, as in split:17,20. May be repeated."
            ),
        ),
    ] = None,
    player: Annotated[
        str,
        Option(
            parser=label,
            metavar="REF",
            help="The player's name or reference, as the log will show it.",
        ),
    ] = "local",
    real: Annotated[
        bool,
        Option("--real", help="Mark the rounds in the log as real-money play, not as demo play."),
    ] = False,
    receipts: Annotated[
        FileTextWrite | None,
        Option(
            mode="a",
            encoding="utf-8",
            metavar="FILE",
            help="Append the dealer's signed receipts to this file.",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Play a game at the terminal, logging each round.

    If an earlier session left a round unfinished, that round is resumed first.
    """
    from audit.play.bets import chosen_bet
    from audit.play.client import PlayerClient
    from audit.play.seat import Seat
    from audit.play.terminal import TerminalTable
    from audit.play.view import PlayedRound, played_json, played_summary
    from engine.catalog.files import load_game
    from engine.dealer.dealer import Dealer
    from engine.home import Home

    game = load_game(game_name)
    game.require_dealable()
    wager = chosen_bet(game, bet, hands, coins, wagers or ())

    home, console = Home.from_environment(), terminal(stderr=as_json)
    mode: Mode = "real" if real else "demo"
    with Dealer(home) as dealer, Seat(home, game.id, player, mode) as seat:
        dealer.await_clock()
        client = PlayerClient(dealer, seat, game, receipts)
        if auto:
            resumed, played = _play_automatically(client, game, wager, coins, auto)
        else:
            replies = TerminalTable(client, console, game).play(wager)
            resumed, played = [], [PlayedRound.of(reply) for reply in replies]
        dealer.expire_overdue()
    for problem in client.problems:
        print(problem, file=sys.stderr)
    if as_json:
        print_json(played_json(game, played, resumed))
    else:
        console.print(played_summary(game, played, resumed), soft_wrap=True)


def _play_automatically(
    client: "PlayerClient", game: "Game", wager: "Document", coins: int | None, rounds: int
) -> tuple[list["PlayedRound"], list["PlayedRound"]]:
    from audit.play.auto import finish, play_rounds
    from audit.play.view import PlayedRound
    from audit.rtp.families import game_math

    choose = game_math(game.family.name, game.rules, coins).player().choose
    # The strategy is for these rules, so a round left open under others waits for its player.
    left_open = [each for each in client.resume() if each.rules_digest == game.digest.hex()]
    resumed = [PlayedRound.of(reply) for reply in finish(client, left_open, choose)]
    played: list[PlayedRound] = []
    with progress(f"Playing {game.id}", rounds) as advance:
        for batch in play_rounds(client, wager, rounds, choose):
            played += map(PlayedRound.of, batch)
            advance(len(batch))
    return resumed, played
