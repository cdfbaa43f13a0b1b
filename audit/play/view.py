"""The summary of a session of play."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Self

from msgspec import Struct, to_builtins

from audit.render.figures import percent
from engine.catalog.game import Game
from engine.dealer.requests import Reply
from engine.money import format_money
from engine.words import counted


class PlayedRound(Struct, frozen=True):
    """A finished round's stake and pay, in minor units."""

    round_id: str
    staked: int
    paid: int
    currency: str

    @classmethod
    def of(cls, reply: Reply) -> Self:
        return cls(reply.round_id, reply.staked, reply.paid, reply.currency)


def played_json(
    game: Game, played: Sequence[PlayedRound], resumed: Sequence[PlayedRound]
) -> object:
    return {
        "game": game.id,
        "rounds": to_builtins(played),
        "resumed": to_builtins(resumed),
    }


def played_summary(
    game: Game, played: Sequence[PlayedRound], resumed: Sequence[PlayedRound]
) -> str:
    """Return a few lines on what was staked and paid, and how to replay the last round."""
    lines = (
        [f"First finished {counted(len(resumed), 'round')} that an earlier session had left open."]
        if resumed
        else []
    )
    for currency in dict.fromkeys(each.currency for each in played):
        rounds = [each for each in played if each.currency == currency]
        staked, paid = sum(each.staked for each in rounds), sum(each.paid for each in rounds)
        lines.append(
            f"Played {counted(len(rounds), 'round')} of {game.id}: "
            f"staked {format_money(staked, currency)}, "
            f"paid {format_money(paid, currency)} ({percent(Fraction(paid, staked), 2).text})."
        )
    if played:
        lines.append(f"To check the last one: audit replay {played[-1].round_id}")
    return "\n".join(lines) or "No round was finished."
