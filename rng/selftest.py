"""The known-answer self-test, which the generator must pass before any round is dealt."""

from hashlib import sha256

from rng import commitments
from rng.drbg import HmacDrbg
from rng.errors import GeneratorError
from rng.seeds import round_shoe
from rng.shoe import unshuffled

# NIST CAVP, HMAC_DRBG with SHA-512, no reseeding, first case: its second output's last 32 bytes.
_NIST_ENTROPY = "35049f389a33c0ecb1293238fd951f8ffd517dfde06041d32945b3e26914ba15"
_NIST_NONCE = "f7328760be6168e6aa9fb54784989a11"
_NIST_OUTPUT_END = "8987154fe9ecb052b3f0a256fcc30cc14572531c9628973639beda456f2bddf6"

# The worked example of docs/specification/protocol.md, which an independent program computed.
_ORIGIN = "example.com/log"
_SERVER_SEED = bytes(range(64))
_CLIENT_SEED = bytes(range(64, 96))
_SERVER_COMMITMENT = "d844de865fa069d10a1c702e9168e21a91cb7887830f7025c2bfa5dda160918d"
_EIGHT_DECKS_SHA256 = "5bb36ddd8fab4c7786127df5c14c953dd11d4e628f5ad681c4281ce5bac4f725"


def self_test() -> None:
    """Raise GeneratorError unless each part gives the expected output for a fixed test input.

    The parts are the DRBG, the commitment hashes and the shuffle.
    """
    generator = HmacDrbg(bytes.fromhex(_NIST_ENTROPY), bytes.fromhex(_NIST_NONCE))
    generator.generate(256)
    _expect("DRBG", generator.generate(256)[-32:], _NIST_OUTPUT_END)

    round_id = commitments.round_id(_ORIGIN, commitments.client_commitment(_CLIENT_SEED))
    commitment = commitments.server_commitment(_ORIGIN, round_id, bytes(32), _SERVER_SEED)
    _expect("commitment", commitment, _SERVER_COMMITMENT)

    cards = unshuffled(decks=8)
    shuffled = round_shoe(cards, _SERVER_SEED, round_id, _CLIENT_SEED).deal(len(cards))
    _expect("shuffle", sha256(bytes(shuffled)).digest(), _EIGHT_DECKS_SHA256)


def _expect(part: str, answer: bytes, known: str) -> None:
    if answer.hex() != known:
        raise GeneratorError(
            f"The {part} failed its known-answer self-test: it did not produce the expected output "
            "for a fixed test input."
        )
