"""A trial of the real dealer: it is restarted in mid-round, and its log is then checked."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from audit.log_io.exports import round_rows
from audit.log_io.files import trusted_root
from audit.log_io.rounds import replay_round
from audit.play.bets import chosen_bet
from audit.rtp.contract import GameMath, Player
from audit.verdict import Verdict
from engine.catalog.files import load_game, shipped_ids
from engine.catalog.game import Game
from engine.clock import wall_clock
from engine.dealer.dealer import Dealer
from engine.dealer.requests import Act, DealRound, OpenRound, Reply, Resume
from engine.home import Home
from engine.store.reading import RoundFilter
from rng.commitments import client_commitment
from rng.seeds import CLIENT_SEED_BYTES

ROUNDS = 40


class Drill(NamedTuple):
    """The drill's result: each field is true if that check held for every round."""

    resumed: bool
    kept_rules: bool
    replayed: bool
    exported: bool


def table_bet(game: Game, hands: int) -> dict[str, object]:
    """Return a usual bet on every wager, or raise InputError if the table's limits bar it."""
    return dict(chosen_bet(game, None, hands, None, list(game.rules.wagers)))


def run_drill(game: Game, hands: int, math: GameMath) -> Drill:
    """Start rounds, restart the dealer and offer other rules, then finish, replay and export.

    The restart comes at the first decision, or before the deal in a game that has no decisions.
    """
    bet, player = table_bet(game, hands), math.player()
    seeds = [number.to_bytes(CLIENT_SEED_BYTES) for number in range(ROUNDS)]
    with tempfile.TemporaryDirectory() as folder:
        home, now = Home(Path(folder)), wall_clock()  # held still, so that no deadline passes
        with Dealer(home, lambda: now) as dealer:
            started = [_open(dealer, dealer.offer(game), bet, seed) for seed in seeds]
            if math.strategy:
                started = _deal(dealer, started, seeds)
        with Dealer(home, lambda: now) as dealer:
            dealer.offer(_with_other_math(game))
            resumed = [dealer.ask(Resume(each.round_id)) for each in started]
            dealt = resumed if math.strategy else _deal(dealer, resumed, seeds)
            ended = [_finish(dealer, each, player) for each in dealt]
            dealer.checkpoint()
            with dealer.database.reading() as log:
                replays = [
                    replay_round(log, each.round_id, trusted_root(home, None)) for each in ended
                ]
                heading, *rows = round_rows(log, RoundFilter())
    replayed = all(
        (again.verdict, again.staked_and_paid) == (Verdict.PASS, (first.staked, first.paid))
        for first, again in zip(ended, replays, strict=True)
    )
    columns = [
        heading.index(name) for name in ("round_id", "staked_minor_units", "paid_minor_units")
    ]
    return Drill(
        resumed=any(each.status == "open" for each in started)
        and _views(resumed) == _views(started)
        and all(each.status == "closed" for each in ended),
        # A round names its rules when it opens. Only replay shows that it was paid by them.
        kept_rules=replayed
        and all(each.game and each.game.digest == game.digest for each in replays),
        replayed=replayed,
        exported=sorted(tuple(row[at] for at in columns) for row in rows)
        == sorted((each.round_id, each.staked, each.paid) for each in ended),
    )


def _with_other_math(game: Game) -> Game:
    """A new version of the game, under which rounds would end differently."""
    others = [
        each for each in map(load_game, shipped_ids()) if each.math_digest != game.math_digest
    ]
    nearest = max(others, key=lambda each: each.family.name == game.family.name)
    return replace(nearest, id=game.id)


def _open(dealer: Dealer, digest: str, bet: dict[str, object], seed: bytes) -> Reply:
    commitment = client_commitment(seed).hex()
    return dealer.ask(OpenRound(commitment, digest, bet, "drill", "report", "demo", "player"))


def _deal(dealer: Dealer, opened: Sequence[Reply], seeds: Sequence[bytes]) -> list[Reply]:
    pairs = zip(opened, seeds, strict=True)
    return [dealer.ask(DealRound(reply.round_id, seed.hex())) for reply, seed in pairs]


def _finish(dealer: Dealer, reply: Reply, player: Player) -> Reply:
    while reply.turn:
        reply = dealer.ask(Act(reply.round_id, reply.next_seq, player.choose(reply.turn)))
    return reply


def _views(replies: Sequence[Reply]) -> list[object]:
    return [(each.hands, each.turn, each.next_seq, each.staked) for each in replies]
