"""Baccarat: every kind of coup, weighted by the ways in which the real shoe can deal it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import combinations_with_replacement
from math import perm
from typing import TypeAlias

from audit.cert.evidence.proofs.dealing import every_play
from audit.cert.evidence.proofs.fixed_odds import AT_THE_LEAST_STAKE, Pays, bet_on
from audit.cert.evidence.proofs.proof import Finding, Proof, Subject
from audit.rtp.contract import Onlooker
from engine.cards import ACE, TEN, Card, names_of, rank_of
from engine.catalog.game import Game
from engine.games.contract import Bet

Hand: TypeAlias = tuple[Card, Card]
_Counts: TypeAlias = list[Counter[str]]  # for each stake, the combinations of each outcome

_CARDS_COUNTED = 6  # a combination is an order of so many


def proofs(subject: Subject) -> Iterator[Proof]:
    proof = Proof(
        "Every kind of coup",
        "One coup for every choice of ranks for the first two cards of each hand, with each pair "
        "both suited and unsuited, and for every value of each third card. Every bet is settled on "
        "each coup. The coups are weighted by the number of ways in which the shoe can deal them, "
        "and each outcome's total must equal the analyser's count exactly.",
        "Coups that differ from a tested one only in their suits, in the order of a hand's first "
        f"two cards, or in which card of value 0 is a third card. {AT_THE_LEAST_STAKE}",
    )
    yield proof.left_out() if subject.is_quick else proof.found(_findings(subject))


def _findings(subject: Subject) -> Iterator[Finding]:
    game, pays = subject.game, Pays(subject.math)
    bet = bet_on(game, [(wager, "") for wager in game.rules.wagers])
    totals: _Counts = [Counter() for _ in bet.stakes]
    for finding, counts in subject.workers.map(partial(_coups, game, bet, pays), _kinds(game)):
        yield finding
        for total, more in zip(totals, counts, strict=True):
            total.update(more)
    for stake, total in zip(bet.stakes, totals, strict=True):
        yield Finding(0, pays.fault_in_counts(stake, total))


def _kinds(game: Game) -> list[list[Hand]]:
    """Every hand of two cards, grouped by its ranks and by whether it is a suited pair."""
    kinds = defaultdict(list)
    for first, second in combinations_with_replacement(sorted({*game.rules.draws[0].items}), 2):
        kinds[rank_of(first), rank_of(second), first == second].append((first, second))
    return list(kinds.values())


def _coups(game: Game, bet: Bet, pays: Pays, players: list[Hand]) -> tuple[Finding, _Counts]:
    """Deal every coup that starts with this kind of hand for the player."""
    (shoe,) = game.rules.draws
    copies, taken = Counter(shoe.items), 1 if shoe.copies else 0
    left = len(shoe.items) - 4 * taken
    later_orders = perm(left, _CARDS_COUNTED - 4) if taken else left ** (_CARDS_COUNTED - 4)
    counts: _Counts = [Counter() for _ in bet.stakes]
    rounds = 0
    for bankers in _kinds(game):
        openings = {
            (player[0], banker[0], player[1], banker[1]): ways
            for player in players
            for banker in bankers
            if (ways := _ways(player + banker, copies, taken) * len({*player}) * len({*banker}))
        }
        if not openings:
            continue
        first, orders = next(iter(openings)), sum(openings.values()) * later_orders
        rest = _by_value(copies - Counter(first * taken))
        for played, chance in every_play(game, bet, Onlooker().choose, rest, first):
            rounds += 1
            outcomes = [result.outcome for (result,) in played.final.settlements]
            if fault := pays.fault_in(bet, played.final, outcomes):
                cards = " ".join(names_of(played.final.drawn))
                return Finding(rounds, f"With the cards {cards}, {fault}"), counts
            for count, outcome in zip(counts, outcomes, strict=True):
                count[outcome] += orders * chance.numerator // chance.denominator
    return Finding(rounds), counts


def _ways(cards: tuple[Card, ...], copies: Counter[Card], taken: int) -> int:
    ways = 1
    for at, card in enumerate(cards):
        ways *= copies[card] - taken * cards[:at].count(card)
    return ways


def _by_value(copies: Counter[Card]) -> Counter[Card]:
    """The shoe with one card standing for all of its value."""
    standing_for: dict[int, Card] = {}
    shoe = Counter[Card]()
    for card, count in copies.items():
        rank = TEN if TEN <= rank_of(card) < ACE else rank_of(card)
        shoe[standing_for.setdefault(rank, card)] += count
    return shoe
