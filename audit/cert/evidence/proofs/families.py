"""The register of proofs."""

from collections.abc import Callable, Iterator

from audit.cert.evidence.proofs import baccarat, blackjack, fixed_odds, slot, video_poker
from audit.cert.evidence.proofs.proof import Proof, Subject

PROVERS: dict[str, Callable[[Subject], Iterator[Proof]]] = {
    "baccarat": baccarat.proofs,
    "blackjack": blackjack.proofs,
    "keno": fixed_odds.keno_proofs,
    "roulette": fixed_odds.roulette_proofs,
    "slot": slot.proofs,
    "video-poker": video_poker.proofs,
    "wheel": fixed_odds.wheel_proofs,
}


def prove(subject: Subject) -> list[Proof]:
    """Return the result of each proof of the game, with those that were left out."""
    return list(PROVERS[subject.game.family.name](subject))
