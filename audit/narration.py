"""A round's events, choices and boards in words."""

import re

from rich.cells import cell_len, set_cell_size

from engine.games.contract import Board, Turn
from engine.games.events import (
    Dealt,
    Drew,
    Event,
    FaceDown,
    Peeked,
    Revealed,
    Settled,
    Split,
    Staked,
)
from engine.games.video_poker.categories import hand_in_words
from engine.money import format_money

_CHOICES = {
    "hit": "hits",
    "stand": "stands",
    "double": "doubles",
    "split": "splits the pair",
    "surrender": "surrenders",
    "insure": "takes insurance",
}
_OFFERS = {"insure": "insurance", "surrender": "early surrender"}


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
            return f"dealer checks for blackjack and has {'one' if event.blackjack else 'none'}"
        case Split():
            return f"{event.hand} is split, making {event.into}"
        case Drew():
            return f"{event.what} drawn: {event.numbers}"
        case Settled():
            staked, paid = (format_money(each, currency) for each in (event.staked, event.paid))
            return f"{event.on}: {hand_in_words(event.outcome)}; staked {staked}, paid {paid}"


def tell_choice(action: str, turn: Turn | None) -> str:
    """A choice in the words that follow "The player", such as "declines insurance on seat 1".

    `turn` is the question that it answered, which is known only if the round was recomputed.
    """
    if hold := re.fullmatch("hold:(?:([1-5]+)|none)", action):
        held = hold[1]
        return f"holds card{'s' * (len(held) > 1)} {', '.join(held)}" if held else "holds no cards"
    where = f" on {turn.place}" if turn else ""
    if action == "decline":
        return f"declines {_OFFERS[turn.actions[0]] if turn else 'the offer'}{where}"
    return _CHOICES.get(action, f'chooses "{action}"') + where


def tell_board(board: Board, currency: str) -> list[str]:
    """A board as lines of text: its title, its tiles with the winners in brackets, and each win."""
    width, marked = max(cell_len(label) for row in board.rows for label in row) + 2, board.marked
    rows = [
        " ".join(
            set_cell_size(f"[{label}]" if (row, column) in marked else f" {label}", width)
            for column, label in enumerate(labels)
        ).rstrip()
        for row, labels in enumerate(board.rows)
    ]
    wins = [
        win.words + (f": pays {format_money(win.paid, currency)}" if win.paid else "")
        for win in board.wins
    ]
    return [f"{board.title}:", *(f"  {line}" for line in (*rows, *wins))]
