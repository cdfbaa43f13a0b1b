"""Events and boards in words."""

from rich.cells import cell_len, set_cell_size

from engine.games.contract import Board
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
        case Drew():
            return f"{event.what} drawn: {event.numbers}"
        case Settled():
            staked, paid = (format_money(each, currency) for each in (event.staked, event.paid))
            return f"{event.on}: {event.outcome.replace('_', ' ')}; staked {staked}, paid {paid}"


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
