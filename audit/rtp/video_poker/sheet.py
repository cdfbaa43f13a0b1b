"""Video poker's parts of the PAR sheet, and its strategy as a table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from audit.render.figures import number, one_in, percent
from audit.render.model import Cell, Figure, Section, Table
from audit.rtp.video_poker.analysis import PokerAnalysis
from audit.rtp.video_poker.deals import HELD
from audit.rtp.video_poker.deck import WILD, Deck
from engine.cards import CARD_NAMES
from engine.games.video_poker.categories import hand_in_words
from engine.words import counted


def coins_in_words(count: int) -> str:
    return counted(count, "coin")


def outcomes(names: Sequence[str], analysis: PokerAnalysis) -> Section:
    """Return the section with each paytable line's probability and part of the RTP."""
    chances = [Fraction(count, analysis.total) for count in analysis.combinations]
    lines = zip(names, analysis.pays, analysis.combinations, chances, strict=True)
    table = Table(
        ["Hand", "Pays", "Combinations", "Probability", "1 in", "Contribution"],
        [
            [
                hand_in_words(name),
                pay,
                count,
                percent(chance),
                one_in(chance),
                percent(chance * pay / analysis.coins),
            ]
            for name, pay, count, chance in lines
        ],
        total=["Total", "", analysis.total, percent(sum(chances)), "", percent(analysis.rtp)],
    )
    return Section(f"Outcomes at {coins_in_words(analysis.coins)}", [table])


def coin_levels(levels: Sequence[PokerAnalysis], play: str) -> Section:
    """Return the section with the RTP and variance at each number of coins."""
    rows: list[list[Cell]] = [
        [each.coins, percent(each.rtp), number(each.variance)] for each in levels
    ]
    table = Table(["Coins", "RTP", "Variance"], rows)
    return Section(f"Coin levels (coins bet on a hand), {play}", [table])


def several_hands(analysis: PokerAnalysis, hand_counts: Sequence[int]) -> Section:
    """Return the section with the variance of each number of hands on one deal."""
    variances = {hands: analysis.variance_of_total(hands) for hands in hand_counts}
    table = Table(
        ["Hands", "Variance of the total", "For each hand"],
        [[hands, number(each), number(each / hands)] for hands, each in variances.items()],
    )
    return Section("Variance of several hands on one deal, for a bet of 1 on each", [table])


def holds_by_size(analysis: PokerAnalysis) -> Section:
    """Return the section that splits the deals and the RTP by the number of cards held."""
    deals: Counter[int] = Counter()
    values: Counter[int] = Counter()
    for best in analysis.best:
        sizes = HELD.sum(axis=1)[best.holds]
        for size in set(sizes.tolist()):
            chosen = best.values[sizes == size].tolist()
            deals[size] += best.pattern.deals * len(chosen)
            values[size] += best.pattern.deals * sum(chosen)
    every = deals.total() * analysis.value_of_a_bet
    table = Table(
        ["Cards held", "Deals", "Share", "Contribution"],
        [
            [
                size,
                deals[size],
                percent(Fraction(deals[size], deals.total())),
                percent(Fraction(values[size], every)),
            ]
            for size in sorted(deals)
        ],
        total=["Total", deals.total(), "", percent(Fraction(values.total(), every))],
    )
    classes = sum(len(best.holds) for best in analysis.best)
    note = (
        "Deals that differ only in their suits' names, or in interchangeable wild cards, are "
        f"played alike. That leaves {classes:,} classes of deal. Cutcard can export the best hold "
        "of each class."
    )
    return Section("The best holds", [table, note])


def every_hold(analysis: PokerAnalysis, deck: Deck) -> Table:
    """Return the whole strategy: a row for each class of deals, with its best hold."""
    columns = ["deal", "hold", "deals_in_class", "value", "value_fraction"]
    return Table(columns, list(_hold_rows(analysis, deck)))


def _hold_rows(analysis: PokerAnalysis, deck: Deck) -> Iterator[list[Cell]]:
    figures: dict[int, tuple[Figure, str]] = {}
    for best in analysis.best:
        rows = zip(
            best.shape.ranks.tolist(), best.holds.tolist(), best.values.tolist(), strict=True
        )
        for ranks, hold, value in rows:
            cards = card_names(ranks, best.pattern.suits, deck)
            held = [card for position, card in enumerate(cards) if hold >> position & 1]
            if value not in figures:
                mean = Fraction(value, analysis.value_of_a_bet)
                figures[value] = number(mean), f"{mean.numerator}/{mean.denominator}"
            yield [" ".join(cards), " ".join(held) or "none", best.pattern.deals, *figures[value]]


def card_names(ranks: list[int], suits: Sequence[int], deck: Deck) -> list[str]:
    """Return the cards of the deal that stands for a class."""
    naturals = zip(ranks, suits, strict=True)
    cards = [CARD_NAMES[4 * rank + suit] for rank, suit in naturals if rank < WILD]
    for at in range(len(cards), len(ranks)):
        cards.append(CARD_NAMES[deck.wild_cards[ranks[at]][ranks[:at].count(ranks[at])]])
    return cards
