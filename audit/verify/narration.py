"""Events and actions in words."""

from engine.games.events import Dealt, Event, FaceDown, Peeked, Revealed, Settled, Split, Staked
from engine.money import format_money


def tell(event: Event, currency: str) -> str:
    """An event in words, such as "seat 1 gets As"."""
    match event:
        case Staked():
            return f"{format_money(event.amount, currency)} staked on {event.on}"
        case Dealt():
            return f"{event.to} gets {event.cards}"
        case FaceDown():
            return f"{event.to} gets a card face down"
        case Revealed():
            return f"{event.by} turns up {event.cards}"
        case Peeked():
            return f"dealer checks: {'blackjack' if event.blackjack else 'no blackjack'}"
        case Split():
            return f"{event.hand} is split, making {event.into}"
        case Settled():
            staked, paid = (format_money(each, currency) for each in (event.staked, event.paid))
            return f"{event.on}: {event.outcome.replace('_', ' ')}; staked {staked}, paid {paid}"
