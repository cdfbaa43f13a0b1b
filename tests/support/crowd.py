"""Many players who keep every reply, and the check that the log kept faith with them."""

import random

from audit.log_io.files import trusted_root
from audit.log_io.verifying import VerifyOptions, verify_database
from audit.verify.log.tree import claims_in
from audit.workers import local_workers
from engine.dealer.dealer import MAX_BATCH
from engine.dealer.requests import Act, DealRound, OpenRound, Reply
from engine.store.reading import RoundFilter
from rng import commitments


class Crowd:
    """A player's next request follows from its last reply, so one that is lost is sent again."""

    def __init__(self, game, size):
        self._game = game
        self.players = range(size)
        self.heard = []
        self._latest = dict.fromkeys(self.players)
        self._rounds_played = dict.fromkeys(self.players, 0)

    def play(self, dealer, players=None, tell=None):
        """One step for each player, in one commit."""
        players = self.players if players is None else players
        requests = [self._request_of(player) for player in players]
        answers = dealer.ask_all(requests)
        assert all(isinstance(answer, Reply) for answer in answers), answers
        exchanges = list(zip(players, requests, answers, strict=True))
        if tell:
            tell(exchanges)
        self.hear(exchanges)

    def hear(self, exchanges):
        for player, request, reply in exchanges:
            self.heard.append((request, reply))
            self._latest[player] = reply if reply.status == "open" else None
            self._rounds_played[player] += reply.status != "open"

    def finish(self, dealer):
        """Repeats whatever went unanswered, and plays every open round to its end."""
        self.play(dealer)
        while playing := [player for player in self.players if self._latest[player]]:
            self.play(dealer, playing)

    def _request_of(self, player):
        name, reply = f"{player}/{self._rounds_played[player]}", self._latest[player]
        seed = random.Random(name).randbytes(32)
        if reply is None:
            commitment = commitments.client_commitment(seed).hex()
            bet, digest = self._game.level_bet(100, 1, None), self._game.digest.hex()
            return OpenRound(commitment, digest, bet, f"p{player}", "test", "real", "player")
        if reply.turn is None:
            return DealRound(reply.round_id, seed.hex())
        action = random.Random(f"{name}/{reply.next_seq}").choice(reply.turn.actions)
        return Act(reply.round_id, reply.next_seq, action)


def broken_promises(casino, heard):
    """Judges the log by all that was heard, once no request is left unanswered."""
    casino.restart()  # so that nothing is answered from memory
    acknowledged = {(each.body, each.signature) for _, reply in heard for each in reply.entries}
    with casino.dealer.database.reading() as log:
        rounds = log.entries([summary.round_id for summary in log.search(RoundFilter())])
    logged = [(each.body, each.signature) for entries in rounds.values() for each in entries]
    broken = set()
    if not acknowledged <= set(logged):
        broken.add("a step was lost")
    if len(logged) > len(acknowledged & set(logged)):
        broken.add("a step was added")
    if verified(casino).verdict != "pass":
        broken.add("the log does not verify")
    for start in range(0, len(heard), MAX_BATCH):
        requests, replies = zip(*heard[start : start + MAX_BATCH], strict=True)
        if casino.dealer.ask_all(requests) != list(replies):
            broken.add("an answer changed")
    return broken


def verified(casino):
    kept = claims_in([casino.home.checkpoint.read_text("utf-8")], "the home", is_outside=True)
    terms = VerifyOptions(trusted_root(casino.home, None), kept)
    with casino.dealer.database.reading() as log, local_workers(1) as workers:
        return verify_database(log, terms, casino.now, workers, lambda _records: None)
