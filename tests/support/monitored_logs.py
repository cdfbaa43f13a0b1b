"""Logs of many rounds from a real dealer, whose seeds the test knows and may pick."""

from collections import deque

from msgspec.structs import replace

from engine.dealer.dealer import MAX_BATCH
from engine.dealer.requests import Act, DealRound
from rng import commitments
from rng.seeds import SERVER_SEED_BYTES, round_chance
from tests.support.games import game_with

# Splits are most of an analysis's work.
QUICK_BLACKJACK = game_with("blackjack-classic", max_split_hands=1, charlie=5)


class Foresight:
    """What a round's seeds hold."""

    def __init__(self, game, bet, seeds):
        self.game, self.bet, self.seeds = game, game.read_bet(bet), seeds

    def chance(self):
        return round_chance(*self.seeds)

    def after(self, actions, choose=None):
        """The round after these actions, and then to its end if `choose` is given."""
        chance = self.chance()
        state = self.game.deal(self.bet, chance)
        for action in actions:
            state = state.act(action, chance)
        while choose and state.turn:
            state = state.act(choose(state.turn), chance)
        return state

    def best(self, actions=()):
        """The greatest net win from here, and the actions that get it."""
        state = self.after(actions)
        if not state.turn:
            return state.paid - state.staked, actions
        return max((self.best((*actions, each)) for each in state.turn.actions), key=lambda x: x[0])


def deal_rounds(casino, count, choose, keep=None, players=7, **terms):
    """With no `choose`, the player has read the seed. The dealer grinds seeds until one is kept."""
    changes = {name: terms.pop(name) for name in ("channel", "bet") if name in terms}
    for start in range(0, count, MAX_BATCH):
        requests = [
            replace(casino.open_request(**{"player": f"p{number % players}", **terms}), **changes)
            for number in range(start, min(start + MAX_BATCH, count))
        ]
        futures = dict(_future(casino, request, keep) for request in requests)
        seeds = deque(each.seeds[0] for each in futures.values())
        casino.entropy = lambda _size, seeds=seeds: seeds.popleft()
        casino.dealer.ask_all(requests)
        casino.entropy = casino.random.randbytes
        plans = {} if choose else {key: iter(each.best()[1]) for key, each in futures.items()}
        steps = [DealRound(key, each.seeds[2].hex()) for key, each in futures.items()]
        while steps:
            steps = [
                Act(r.round_id, r.next_seq, choose(r.turn) if choose else next(plans[r.round_id]))
                for r in casino.dealer.ask_all(steps)
                if r.turn
            ]


def _future(casino, request, keep):
    commitment = bytes.fromhex(request.client_commitment)
    round_id = commitments.round_id(casino.dealer.register.origin, commitment)
    client_seed = casino.client_seeds[round_id.hex()]
    while True:
        seeds = casino.random.randbytes(SERVER_SEED_BYTES), round_id, client_seed
        future = Foresight(casino.game, request.bet, seeds)
        if keep is None or keep(future):
            return round_id.hex(), future
