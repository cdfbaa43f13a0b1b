"""The seeds of every item in a simulated run, from the run's one seed.

    server seed, round ID, client seed = SHAKE-256(frame("simulation", run seed, label, u64be(i)))

Item i depends on no other, so any worker can make it and a run repeats exactly.
"""

import os
import re
from hashlib import shake_256

from msgspec import Struct

from engine.errors import InputError
from rng.commitments import ROUND_ID_BYTES, frame
from rng.seeds import CLIENT_SEED_BYTES, SERVER_SEED_BYTES

_FRESH_SEED_BYTES = 32
_MAX_SEED_BYTES = 64


class RoundSeeds(Struct, frozen=True):
    """The three values from which a round's generator is seeded."""

    server_seed: bytes
    round_id: bytes
    client_seed: bytes


def run_seed_from(option: str | None) -> bytes:
    """The seed given with --seed, or else a fresh one."""
    if option is None:
        return os.urandom(_FRESH_SEED_BYTES)
    if not re.fullmatch(f"([0-9a-fA-F]{{2}}){{1,{_MAX_SEED_BYTES}}}", option):
        raise InputError(
            f"--seed must be an even number of hex digits, from 2 to {2 * _MAX_SEED_BYTES}, "
            "such as c0ffee."
        )
    return bytes.fromhex(option)


def round_seeds(run_seed: bytes, label: str, index: int) -> RoundSeeds:
    """Return the seeds of item `index`. The label keeps apart series that share a run seed."""
    item = frame("simulation", run_seed, label.encode(), index.to_bytes(8, "big"))
    id_end = SERVER_SEED_BYTES + ROUND_ID_BYTES
    output = shake_256(item).digest(id_end + CLIENT_SEED_BYTES)
    return RoundSeeds(output[:SERVER_SEED_BYTES], output[SERVER_SEED_BYTES:id_end], output[id_end:])
