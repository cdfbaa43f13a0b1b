"""What a player is asked at the terminal, and which action an answer means."""

import re

from engine.cards import names_of
from engine.errors import InputError
from engine.games.contract import Turn

_HOLD = "hold:"
_KEYS = {
    "hit": "h",
    "stand": "s",
    "double": "d",
    "split": "p",
    "surrender": "r",
    "insure": "y",
    "decline": "n",
}


def question(turn: Turn) -> str:
    if turn.actions[0].startswith(_HOLD):
        return "Hold which cards? Positions such as 1 3 4, or all, or none"
    choices = "  ".join(f"[{_KEYS[action]}] {action}" for action in turn.actions)
    topic = ", insurance" if "insure" in turn.actions else ""
    return f"{turn.place.capitalize()}{topic}:  {choices}"


def read_answer(turn: Turn, answer: str) -> str:
    answer = {"yes": "y", "no": "n"}.get(answer, answer)
    if turn.actions[0].startswith(_HOLD):
        return _read_hold(turn, answer)
    for action in turn.actions:
        if answer in (action, _KEYS[action]):
            return action
    raise InputError(f"Choose one of: {', '.join(turn.actions)}.")


def _read_hold(turn: Turn, answer: str) -> str:
    """Takes positions, with or without spaces, or the cards' own names."""
    names = [name.lower() for name in names_of(turn.cards)]
    words = re.split(r"[\s,]+", answer.removeprefix("hold").strip(": "))
    positions = "".join(str(names.index(word) + 1) if word in names else word for word in words)
    positions = {"all": "12345", "0": "none"}.get(positions, positions)
    if not re.fullmatch("[1-5]+|none", positions):
        raise InputError("Give positions from 1 to 5, or all, or none.")
    action = _HOLD + (positions if positions == "none" else "".join(sorted(set(positions))))
    if action not in turn.actions:
        raise InputError("This game does not allow that number of cards to be held.")
    return action
