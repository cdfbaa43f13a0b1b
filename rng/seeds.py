"""A round's server seed and client seed, and how everything that it draws follows from them.

The bet is not an input to the generator, so the outcome cannot depend on it.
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
        raise GeneratorError(
            "The entropy source is stuck: the operating system gave a seed that is too short or "
            "too repetitive to be random."
        )
    return seed


def round_stream(server_seed: bytes, round_id: bytes, client_seed: bytes) -> Iterator[bytes]:
    """All the randomness that a round can use."""
    if len(server_seed) != SERVER_SEED_BYTES or len(client_seed) != CLIENT_SEED_BYTES:
        raise ValueError(
            f"A server seed must have {SERVER_SEED_BYTES} bytes, and a client seed "
            f"{CLIENT_SEED_BYTES}."
        )
    return HmacDrbg.stream(
        entropy=server_seed[:_ENTROPY_BYTES],
        nonce=server_seed[_ENTROPY_BYTES:],
        personalization=frame("cards", round_id, client_seed),
    )


def round_chance(server_seed: bytes, round_id: bytes, client_seed: bytes) -> StreamChance:
    """Return the source of a round's draws. Live play, replay and every audit use this function."""
    return StreamChance(words_of(round_stream(server_seed, round_id, client_seed)))


def round_shoe(
    cards: Sequence[int], server_seed: bytes, round_id: bytes, client_seed: bytes
) -> Shoe:
    """Return the shoe of a round that draws only cards."""
    return round_chance(server_seed, round_id, client_seed).shoe(cards)
