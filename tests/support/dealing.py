"""A real dealer on a real database, with its clock and entropy under the test's control."""

import random

import sqlalchemy as sa

from audit.log_io.files import trusted_root
from audit.log_io.rounds import replay_round
from engine.catalog.files import load_game
from engine.dealer.custody import active_signer
from engine.dealer.dealer import Dealer
from engine.dealer.keyring import Keyring
from engine.dealer.requests import Act, DealRound, OpenRound, Resume
from engine.home import Home
from engine.ledger import records
from rng import commitments

START = 1_800_000_000_000


class Casino:
    def __init__(self, folder, game="blackjack-classic", seed=1, database_url=None):
        self.home = Home(folder, database_url)
        self.now = START
        self.random = random.Random(seed)
        self.entropy = self.random.randbytes
        self.game = load_game(game) if isinstance(game, str) else game
        self.client_seeds = {}
        self.dealer = None
        self.restart()

    def restart(self):
        if self.dealer:
            self.dealer.database.close()
        self.dealer = Dealer(self.home, lambda: self.now, lambda size: self.entropy(size))
        self.dealer.offer(self.game)

    def open_request(self, hands=1, amount=100, player="p1", mode="real"):
        seed = self.random.randbytes(32)
        commitment = commitments.client_commitment(seed)
        self.client_seeds[commitments.round_id(self.dealer.register.origin, commitment).hex()] = (
            seed
        )
        bet = self.game.level_bet(amount, hands, None)
        digest = self.game.digest.hex()
        return OpenRound(commitment.hex(), digest, bet, player, "test", mode, "player")

    def open(self, **terms):
        return self.dealer.ask(self.open_request(**terms))

    def deal(self, reply):
        return self.dealer.ask(DealRound(reply.round_id, self.client_seeds[reply.round_id].hex()))

    def act(self, reply, action):
        return self.dealer.ask(Act(reply.round_id, reply.next_seq, action))

    def resume(self, reply):
        return self.dealer.ask(Resume(reply.round_id))

    def awaiting(self, action, **terms):
        """A dealt round in which the action is on offer."""
        while True:
            reply = self.deal(self.open(**terms))
            if reply.turn and action in reply.turn.actions:
                return reply
            self.finish(reply)

    def finish(self, reply):
        while reply.turn:
            reply = self.act(reply, self.random.choice(reply.turn.actions))
        return reply

    def play(self, **terms):
        return self.finish(self.deal(self.open(**terms)))

    def records(self, reply):
        with self.dealer.database.reading() as log:
            entries = log.entries([reply.round_id])[reply.round_id]
        return [records.decode(entry.body) for entry in entries]

    def replay(self, reply):
        with self.dealer.database.reading() as log:
            return replay_round(log, reply.round_id, trusted_root(self.home, None))

    def sql(self, statement, **values):
        """As the database's owner, who can switch its triggers off."""
        engine = sa.create_engine(self.url, poolclass=sa.NullPool)
        with engine.begin() as connection:
            if engine.dialect.name == "sqlite":
                guards = (
                    "SELECT name FROM sqlite_master WHERE type = 'trigger' AND name LIKE '%_no_%'"
                )
                for (name,) in connection.exec_driver_sql(guards).all():
                    connection.exec_driver_sql(f"DROP TRIGGER {name}")
            else:
                connection.exec_driver_sql("SET session_replication_role = replica")
            result = connection.execute(sa.text(statement), values)
            return [tuple(row) for row in result] if result.returns_rows else None

    @property
    def url(self):
        url = self.home.database_url or f"sqlite:///{self.home.database}"
        return url.replace("postgresql://", "postgresql+psycopg://")

    def signer(self, purpose):
        return active_signer(self.dealer.register, Keyring(self.home), purpose)
