"""Output of the production generator, for other people's test suites."""

import os
from collections.abc import Iterator
from itertools import count, islice

from audit.simulate.seeds import RoundSeeds, round_seeds
from engine.cards import names_of
from rng.commitments import ROUND_ID_BYTES
from rng.draws import below, words_of
from rng.drbg import BLOCK_BYTES
from rng.seeds import CLIENT_SEED_BYTES, new_server_seed, round_shoe, round_stream
from rng.shoe import unshuffled


def each_rounds_seeds(run_seed: bytes | None) -> Iterator[RoundSeeds]:
    """Without a run seed, each round is seeded from the operating system, as in live play."""
    for index in count():
        if run_seed is None:
            yield RoundSeeds(
                new_server_seed(), os.urandom(ROUND_ID_BYTES), os.urandom(CLIENT_SEED_BYTES)
            )
        else:
            yield round_seeds(run_seed, "export", index)


def round_bytes(seeds: RoundSeeds, size: int) -> bytes:
    blocks = round_stream(seeds.server_seed, seeds.round_id, seeds.client_seed)
    return b"".join(islice(blocks, -(-size // BLOCK_BYTES)))[:size]


def round_numbers(seeds: RoundSeeds, values: range, length: int, replace: bool) -> bytes:
    inputs = (seeds.server_seed, seeds.round_id, seeds.client_seed)
    if replace:
        words = words_of(round_stream(*inputs))
        drawn = [below(len(values), words) for _ in range(length)]
    else:
        drawn = round_shoe(range(len(values)), *inputs).deal(length)
    return " ".join([str(values[index]) for index in drawn]).encode() + b"\n"


def round_cards(seeds: RoundSeeds, decks: int, length: int) -> bytes:
    shoe = round_shoe(unshuffled(decks), seeds.server_seed, seeds.round_id, seeds.client_seed)
    return " ".join(names_of(shoe.deal(length))).encode() + b"\n"
