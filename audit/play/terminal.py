"""Playing by hand at the terminal: what is shown, what is asked, and what an answer means."""

import re
from collections.abc import Iterator

from rich.console import Console
from rich.table import Table
from rich.text import Text

from audit.narration import tell, tell_board
from audit.play.client import PlayerClient
from audit.render.model import Bullets, Section
from audit.render.model import Document as Page
from audit.render.terminal import print_document
from engine.cards import names_of
from engine.catalog.game import Game
from engine.dealer.requests import Reply
from engine.errors import ConflictError, InputError
from engine.games.contract import HIDDEN_CARD, Document, Turn
from engine.games.events import Peeked, Settled
from engine.games.video_poker.categories import hand_in_words
from engine.ledger import records
from engine.money import format_money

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
_OFFERS = {"insure": ", insurance", "surrender": ", early surrender"}

_SUIT_SIGNS = {"c": "♣", "d": "♦", "h": "♥", "s": "♠"}
_LEAVE = ("q", "quit", "exit")


def question(turn: Turn) -> str:
    """Return the prompt that asks for this turn's action."""
    if turn.actions[0].startswith(_HOLD):
        return "Hold which cards? Type their positions, such as 1 3 4, or all, or none"
    choices = "  ".join(f"[{_KEYS[action]}] {action}" for action in turn.actions)
    topic = _OFFERS[turn.actions[0]] if "decline" in turn.actions else ""
    return f"{turn.place.capitalize()}{topic}:  {choices}"


def read_answer(turn: Turn, answer: str) -> str:
    """Return the action that a typed answer means, or raise InputError."""
    answer = {"yes": "y", "no": "n"}.get(answer, answer)
    if turn.actions[0].startswith(_HOLD):
        return _read_hold(turn, answer)
    for action in turn.actions:
        accepts_offer = answer == "y" and turn.actions == (action, "decline")
        if answer in (action, _KEYS[action]) or accepts_offer:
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


class _PlayerLeftError(Exception):
    pass


class TerminalTable:
    """Shows rounds at the terminal, and asks the player for each action."""

    def __init__(self, client: PlayerClient, console: Console, game: Game) -> None:
        self._client, self._console, self._game = client, console, game

    def play(self, bet: Document) -> Iterator[Reply]:
        """Yield the last reply of each round that is finished, until the player leaves."""
        rules = Section("", [Bullets(self._game.rules.describe())])
        print_document(self._console, Page(self._game.name, [rules]))
        try:
            unfinished = self._client.resume()
            for reply in unfinished:
                self._console.print(f"\n{self._news_of(reply)}", style="yellow")
                yield self._finish(reply)
            if unfinished:
                self._ask_for_another()
            while True:
                (reply,) = self._client.start(bet)
                self._console.print(f"\nRound {reply.round_id}", style="dim")
                yield self._finish(reply)
                self._ask_for_another()
        except _PlayerLeftError:
            return

    def _news_of(self, resumed: Reply) -> str:
        if resumed.status == "void":
            return f"Round {resumed.round_id} was never dealt, so it was voided and refunded"
        if any(getattr(record, "by", "") == "timeout" for record in _records_in(resumed)):
            return (
                f"Round {resumed.round_id} passed its deadline, so the dealer finished it without "
                "staking more"
            )
        same_rules = resumed.rules_digest == self._game.digest.hex()
        rules = (
            ""
            if same_rules
            else ", under the rules that it was opened with, which differ from the current ones"
        )
        return f"Resuming round {resumed.round_id}{rules}"

    def _finish(self, reply: Reply) -> Reply:
        self._show(reply)
        while reply.turn:
            try:
                action = self._ask_for_action(reply.turn)
            except _PlayerLeftError:
                self._console.print("The round stays open; play this game again to resume it.")
                raise
            try:
                (reply,) = self._client.act([(reply, action)])
            except ConflictError:
                self._console.print(
                    "The round has moved on elsewhere (it timed out, or another program played "
                    "it), so your choice was not played."
                )
                reply = self._client.look_again(reply.round_id)
            self._console.print()
            self._show(reply)
        staked, paid = (format_money(each, reply.currency) for each in (reply.staked, reply.paid))
        style = "bold green" if reply.paid > reply.staked else "bold"
        self._console.print(f"Total bet {staked}, total win {paid}", style=style)
        return reply

    def _ask_for_action(self, turn: Turn) -> str:
        while True:
            try:
                return read_answer(turn, self._ask(question(turn)))
            except InputError as error:
                self._console.print(f"{error} To leave, type q.", style="yellow")

    def _ask_for_another(self) -> None:
        while (answer := self._ask("Deal again?  [Enter] deal  [q] quit")) not in ("", "y", "deal"):
            if answer in ("n", "no"):
                raise _PlayerLeftError

    def _ask(self, prompt: str) -> str:
        try:
            answer = self._console.input(Text(f"{prompt} > ", "bold")).strip().lower()
        except (EOFError, KeyboardInterrupt):
            self._console.print()
            raise _PlayerLeftError from None
        if answer in _LEAVE:
            raise _PlayerLeftError
        return answer

    def _show(self, reply: Reply) -> None:
        events = [event for each in _records_in(reply) for event in getattr(each, "shown", ())]
        results = {event.on: event for event in events if isinstance(event, Settled)}
        grid = Table.grid(padding=(0, 2))
        for hand in reply.hands:
            is_active = reply.turn is not None and reply.turn.place == hand.place
            grid.add_row(
                Text(f"{'>' if is_active else ' '} {hand.place}", "bold" if is_active else ""),
                Text(" ").join(map(self._card, hand.cards)),
                hand.reading,
                Text(format_money(hand.stake, reply.currency) if hand.stake else "", "dim"),
                self._result(results.get(hand.place), hand.reading, reply.currency),
            )
        if reply.turn and reply.turn.dealer_card is None:
            grid.add_row("", " ".join(f" {at + 1}  " for at in range(len(reply.turn.cards))))
        self._console.print(grid)
        for board in reply.boards:
            self._console.print(Text("\n".join(tell_board(board, reply.currency))))
        # Such as a side bet, or a bet on a spin: it has a result, but no cards of its own.
        for place in [each for each in results if each not in {hand.place for hand in reply.hands}]:
            self._console.print(Text(tell(results[place], reply.currency)))
        if Peeked(blackjack=False) in events:
            self._console.print("  The dealer has checked: no blackjack.", style="dim")

    def _card(self, name: str) -> Text:
        if name == HIDDEN_CARD:
            return Text(f" {name} ", "white on blue")
        rank, suit = name[0], name[1]
        sign = suit if self._console.options.ascii_only else _SUIT_SIGNS.get(suit, suit)
        return Text(f" {rank}{sign} ", f"{'red' if suit in 'dh' else 'black'} on bright_white")

    def _result(self, result: Settled | None, reading: str, currency: str) -> Text:
        if result is None:
            return Text()
        outcome = hand_in_words(result.outcome)
        words = [] if outcome in reading else [outcome]
        if result.paid:
            words.append(f"pays {format_money(result.paid, currency)}")
        return Text(", ".join(words), "green" if result.paid > result.staked else "")


def _records_in(reply: Reply) -> list[records.Record]:
    return [records.decode(entry.body) for entry in reply.entries]
