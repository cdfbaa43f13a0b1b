"""The assumptions that the test table lists for a game."""

from engine.catalog.game import Assumption, Game
from engine.games.blackjack.rules import BlackjackRules
from engine.games.blackjack.side_bet_rules import LUCKY_LADIES
from engine.words import series

_NO_DRAW = "The dealer draws no cards when"


def assumptions_of(game: Game) -> list[Assumption]:
    """The game file's assumptions and, in blackjack, when the dealer does not draw.

    The engine deals every blackjack game that way, so it is added unless the file says it already.
    """
    stated = list(game.assumptions)
    if isinstance(game.rules, BlackjackRules) and not any(_NO_DRAW in each.text for each in stated):
        stated.append(Assumption(text=_when_the_dealer_does_not_draw(game.rules)))
    return stated


def _when_the_dealer_does_not_draw(rules: BlackjackRules) -> str:
    """What `engine.games.blackjack.settlement.complete_dealer` does, for these rules."""
    ended = ["bust", "a blackjack"]
    second_card_for = ["insurance", "a player's blackjack"]
    if rules.surrender != "none":
        ended.append("surrendered")
    if rules.charlie:
        ended.append(f"a {rules.charlie}-card Charlie")
        second_card_for.append("a Charlie")
    if rules.blackjack_takes != "all-bets":
        second_card_for.append("the extra stake on a bust hand that was doubled or split")
    if any(side_bet.name == LUCKY_LADIES for side_bet in rules.side_bets):
        second_card_for.append("a Lucky Ladies bet")
    rule = f"{_NO_DRAW} no hand is live, that is, when every hand is {series(ended, 'or')}."
    if rules.peek != "none":
        return f"{rule} The dealer then only turns over the hole card."
    return (
        f"{rule} The one exception is the dealer's second card, which is still dealt if it is "
        f"needed to settle {series(second_card_for, 'or')}."
    )
