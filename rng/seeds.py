"""A round's two seeds, and the one way from them to everything that it draws.

The bet is no input: outcomes may not depend on it.
"""

import os
from collections.abc import Callable, Iterator, Sequence

from rng.chance import StreamChance
from rng.commitments import frame
from rng.draws import words_of
from rng.drbg import HmacDrbg
from rng.errors import GeneratorError
from rng.shoe import Shoe

# Ten poker hands span 303 bits of outcomes, so a seed of 256 bits would be too short.
SERVER_SEED_BYTES = 64
CLIENT_SEED_BYTES = 32
_ENTROPY_BYTES = 48  # the rest of the server seed is the nonce
# A sound source gives so few different bytes in a seed less than once in 2^170 seeds.
_MIN_DIFFERENT_BYTES = 17

Entropy = Callable[[int], bytes]


def new_server_seed(entropy: Entropy = os.urandom) -> bytes:
    """A fresh server seed. Raises GeneratorError if the entropy source is visibly stuck."""
    seed = entropy(SERVER_SEED_BYTES)
    if len(seed) != SERVER_SEED_BYTES or len(set(seed)) < _MIN_DIFFERENT_BYTES:
        raise GeneratorError("The entropy source is stuck: it gave a short or repetitive seed.")
    return seed


def round_stream(server_seed: bytes, round_id: bytes, client_seed: bytes) -> Iterator[bytes]:
    """All the randomness that a round can use."""
    if len(server_seed) != SERVER_SEED_BYTES or len(client_seed) != CLIENT_SEED_BYTES:
        raise ValueError(
            f"A server seed has {SERVER_SEED_BYTES} bytes and a client seed {CLIENT_SEED_BYTES}."
        )
    return HmacDrbg.stream(
        entropy=server_seed[:_ENTROPY_BYTES],
        nonce=server_seed[_ENTROPY_BYTES:],
        personalization=frame("cards", round_id, client_seed),
    )


def round_chance(server_seed: bytes, round_id: bytes, client_seed: bytes) -> StreamChance:
    """What a round's seeds give. Live play, replay and every audit get their draws here."""
    return StreamChance(words_of(round_stream(server_seed, round_id, client_seed)))


def round_shoe(
    cards: Sequence[int], server_seed: bytes, round_id: bytes, client_seed: bytes
) -> Shoe:
    """The shoe of a round that draws nothing else."""
    return round_chance(server_seed, round_id, client_seed).shoe(cards)
