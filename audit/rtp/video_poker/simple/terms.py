"""How a list is read: the meaning of each term that it uses, and the rule for ties."""

import re
from collections.abc import Sequence

from audit.rtp.video_poker.simple.hold_list import Line
from audit.rtp.video_poker.simple.matching import high_ranks
from audit.rtp.video_poker.simple.phrases import plain
from audit.rtp.video_poker.simple.vocabulary import RANK_NAMES
from engine.games.video_poker.rules import PokerRules

# Each term, a pattern that finds it in a line's plain words, and its meaning.
_TERMS = [
    (
        "Pair, two pair, three or four",
        r"pair|kind|^[34] \w+s\b",
        "hold only the matching cards, and discard the others",
    ),
    ("High card", r"high|low", "{high}, since a pair of these pays"),
    ("High pair, low pair", r"(high|low) pair", "a pair of high cards, and any other pair"),
    (
        "N high cards, one ace, QJ, any N cards",
        r"^[1-5] \w* ?high card|^1 |suited|^any",
        "exactly that many cards{besides}. High cards must be of different ranks",
    ),
    ("N to a royal", r"to a royal", "N cards of one suit, all from 10 to ace"),
    ("N to a flush", r"to a flush", "N cards of one suit"),
    (
        "N to a straight",
        r"to a (\w+ )*straight",
        "N cards of different ranks, within five ranks in a row. An ace is high or low",
    ),
    ("N to a straight flush", r"to a (\w+ )*straight flush", "N to a straight, all of one suit"),
    ("Open", r"open|inside", "with no gaps and no ace. Any other is inside"),
    ("Gap", r"gap|open|inside", "a rank that is missing between the lowest card and the highest"),
    ("Suited, unsuited", r"suited", "all of one suit, and not all of one suit. T is a 10"),
    ("Kicker", r"kicker", "a further card, of another rank, that is held too"),
    (
        "With, without, using only",
        r"with|using",
        "these conditions apply only to the cards that are held",
    ),
]


def how_to_read(rules: PokerRules, lines: Sequence[Line]) -> list[str]:
    """Return the sentences that leave no doubt about what the lines hold."""
    sentences = [
        (
            "Go down the list to the first line that matches the deal, hold those cards, and "
            "discard the rest. A line also matches its special cases: 4 to a royal is also 4 to a "
            "flush."
        )
    ]
    if rules.wilds.count:
        sentences.append(
            f"The wild cards are {rules.wilds.in_words()}. Use the part of the list for the number "
            "of wild cards that you were dealt, and hold them all unless the line says otherwise. "
            "They count towards a hand or a draw, so one wild card and two suited cards are 3 to a "
            "flush. High cards, gaps, suits and named ranks refer only to the cards that are not "
            "wild."
        )
    sentences.append(_tie_rule(rules, lines))
    high = [RANK_NAMES[rank] for rank in sorted(high_ranks(rules))]
    high_cards = f"{high[0]} to ace" if len(high) > 1 else "an ace"
    besides = " besides the wild cards" if rules.wilds.count else ""
    return sentences + [
        f"{term}: {meaning.format(high=high_cards, besides=besides)}."
        for term, pattern, meaning in _TERMS
        if any(re.search(pattern, plain(line.words)) for line in lines)
    ]


def _tie_rule(rules: PokerRules, lines: Sequence[Line]) -> str:
    steps = ["the most high cards"] if high_ranks(rules) else []
    steps += [
        "the lowest ranks, compared from the top card down with an ace as high",
        "one suit rather than several",
        "the suit of which you discard the fewest cards, and then the lowest",
    ]
    rule = f"If a line matches in several ways, hold {'; then '.join(steps)}."
    if any(line.phrase.wilds_discarded for line in lines):
        rule += (
            " If a line discards wild cards, first discard those of a rank whose four of a kind "
            "has no line of its own in the paytable, and then the lowest."
        )
    return f"{rule} Any choices that remain have the same odds."
