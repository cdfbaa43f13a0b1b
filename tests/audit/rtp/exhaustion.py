"""Small shoes, and every sequence of cards from one through the real engine."""

from audit.cert.evidence.proofs import dealing
from engine.cards import CARD_NAMES, JOKER, RANK_LETTERS


def shoe_of(**counts):
    """Counts by rank, from keys such as A=2 or _8=4."""
    return [counts.get(letter, counts.get(f"_{letter}", 0)) for letter in RANK_LETTERS]


def copies_of(**counts):
    """Counts by card, from keys such as Qh=2 or _9h=1."""
    return [counts.get(name, counts.get(f"_{name}", 0)) for name in CARD_NAMES[:JOKER]]


def by_rank(copies):
    return [sum(copies[card : card + 4]) for card in range(0, JOKER, 4)]


def every_play(game, bet, choose, shoe):
    """Each way in which the round can go, with its chance. `shoe` counts ranks, or cards."""
    copies = dict(zip(range(0, JOKER, JOKER // len(shoe)), shoe, strict=True))
    return dealing.every_play(game, bet, choose, copies)
