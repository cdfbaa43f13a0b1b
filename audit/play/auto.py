"""Rounds played by a strategy, many at a time so that they share the log's commits."""

from collections.abc import Callable, Iterator

from audit.play.client import PlayerClient
from engine.dealer.requests import Reply
from engine.games.contract import Document, Turn

_ROUNDS_AT_ONCE = 100


def play_rounds(
    client: PlayerClient, bet: Document, rounds: int, choose: Callable[[Turn], str]
) -> Iterator[list[Reply]]:
    """Play so many rounds, and yield the last reply of each, in batches."""
    for played in range(0, rounds, _ROUNDS_AT_ONCE):
        yield finish(client, client.start(bet, min(_ROUNDS_AT_ONCE, rounds - played)), choose)


def finish(
    client: PlayerClient, replies: list[Reply], choose: Callable[[Turn], str]
) -> list[Reply]:
    """Play these rounds to their end, and return the last reply of each."""
    latest = {reply.round_id: reply for reply in replies}
    while choices := [(each, choose(each.turn)) for each in latest.values() if each.turn]:
        latest.update((reply.round_id, reply) for reply in client.act(choices))
    return list(latest.values())
