"""Which cards are wild. A paytable seldom says so outright, and the return depends on it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from audit.files.rows import Row
from audit.game_import.paytable.hand_names import plain_words, read_hands
from audit.game_import.paytable.layout import Layout
from audit.game_import.paytable.wild_words import (
    Mention,
    mention_in,
    ranks_in,
    wild_cards_not_modelled,
)
from engine.games.video_poker.rules import HAND_SIZE
from engine.games.video_poker.wilds import RANK_PLURALS, SHORT_FORMS, Wilds
from engine.schema import quoted

HOW_TO_SAY = "--wild deuces or --wild joker, or with --wild-ranks and --jokers"
_NEEDS_A_WILD_CARD = re.compile(r"wild_royal_flush|five_.*")
_ANY_SIGN = re.compile(
    r"\b(wilds?|jokers?|natural|deuces|twos|2s|5[34] (to )?cards?"
    r"|comod[ií]n(es)?|jolly|c[ou]ringas?)\b"
)


class Settled(NamedTuple):
    """The wild cards of a table, with what was assumed and what is still in doubt."""

    wilds: Wilds
    assumptions: list[str]
    warnings: list[str]


def refuse_other_wild_cards(rows: Iterable[Row]) -> None:
    """Refuses a table that names wild cards which no game file can describe."""
    for row in rows:
        text = next(filter(read_hands, row.cells), row.text)
        if kind := wild_cards_not_modelled(text):
            raise row.refusal(
                f"{quoted(text)} names {kind}, which cutcard cannot analyse: it supports games in "
                "which all four cards of a rank are wild, and games with up to two jokers."
            )


def names_other_wild_cards(text: str, wilds: Wilds) -> bool:
    """Whether a title or note speaks of unusual wild cards that are not the game's."""
    mention = mention_in(text)
    is_other = mention is not None and mention.is_unusual and not mention.is_within(wilds)
    return is_other or wild_cards_not_modelled(text) is not None


def settle_wild(layout: Layout, stated: Wilds | None) -> Settled:
    """The wild cards that the user has stated, or else those that the table's words leave."""
    wild_hand = next(filter(_NEEDS_A_WILD_CARD.fullmatch, layout.hands), None)
    if stated is not None:
        settled = _as_stated(layout, stated, wild_hand)
    elif wild_hand is not None:
        settled = _from_the_table(layout, wild_hand)
    else:
        settled = _without_wild_hands(layout)
    _refuse_doubtful_fives(layout, settled.wilds)
    return settled


def _as_stated(layout: Layout, wilds: Wilds, wild_hand: str | None) -> Settled:
    if wild_hand and not wilds.count:
        label = quoted(layout.label(wild_hand))
        raise layout.hands[wild_hand].refusal(f"{label} needs a wild card; use {HOW_TO_SAY}.")
    doubts = []
    for row, mention in _mentions(layout).items():
        if mention.is_within(wilds):
            continue
        if mention.is_plain and mention.is_unusual:
            raise row.refusal(
                f"{quoted(mention.text)} names different wild cards from the options, which give "
                f"{wilds.in_words()}; correct --wild-ranks and --jokers, or leave them out."
            )
        if wilds.count:
            doubts.append(
                f"The wild cards are {wilds.in_words()}, as the options say, although "
                f"{quoted(mention.text)} may mean others."
            )
    no_royal = (
        "No wild royal is listed, so a royal flush that uses a wild card is paid as the best other "
        "hand that it makes."
    )
    return Settled(wilds, [*doubts, *[no_royal] * bool(wilds.count and not wild_hand)], doubts)


def _from_the_table(layout: Layout, wild_hand: str) -> Settled:
    """The reading that one text gives plainly, and that every other text agrees with."""
    mentions = list(_mentions(layout).values())
    counts = {count for each in mentions for count in each.joker_counts}
    least = HAND_SIZE if "five_wilds" in layout.hands else 1
    plain = [each for each in mentions if each.is_plain]
    for mention in [each for each in plain if not each.is_in_a_hand] or plain:
        # "Jokers Wild" has one joker by custom, but "Deuces and Jokers Wild" may have two.
        if mention.ranks and "jokers" in plain_words(mention.text) and not counts:
            continue
        wilds = Wilds(mention.ranks, max(counts, default=1) if mention.has_joker else 0)
        if wilds.count >= least and all(each.is_within(wilds) for each in mentions):
            verb = "is" if wilds.count == 1 else "are"
            says = " and ".join(
                quoted(each.text) for each in mentions if each == mention or each.joker_counts
            )
            assumption = (
                f"{wilds.in_words().capitalize()} {verb} wild, since the table says {says}."
            )
            return Settled(wilds, [assumption], [])
    raise layout.hands[wild_hand].refusal(
        f"{quoted(layout.label(wild_hand))} needs a wild card, and the table does not say which "
        f"cards are wild; say which with {HOW_TO_SAY}."
    )


def _without_wild_hands(layout: Layout) -> Settled:
    for row, text in (_notes(layout) | _telling_labels(layout)).items():
        if _ANY_SIGN.search(plain_words(text)):
            raise row.refusal(
                f"{quoted(text)} suggests that the game may have wild cards; say which with --wild "
                f"none, {HOW_TO_SAY}."
            )
    return Settled(Wilds(), ["No card is wild, since the table lists no hand that needs one."], [])


def _refuse_doubtful_fives(layout: Layout, wilds: Wilds) -> None:
    for rank in wilds.ranks:
        if (hand := f"five_{RANK_PLURALS[rank]}") in layout.hands:
            raise layout.hands[hand].refusal(
                f"{quoted(layout.label(hand))} is five of a rank that is wild; if it means any "
                'five wild cards, name it "Five Wilds".'
            )
    if "five_wilds" in layout.hands:
        label = layout.label("five_wilds")
        ranks = ranks_in(plain_words(label))
        if ranks and wilds != Wilds(ranks, jokers=1):
            raise layout.hands["five_wilds"].refusal(
                f"{quoted(label)} is not the only hand of five wild cards when these are "
                f'{wilds.in_words()}; if any five are paid, name it "Five Wilds".'
            )


def _mentions(layout: Layout) -> dict[Row, Mention]:
    """What each title, note and hand's name says about the wild cards."""
    found = {row: mention_in(text) for row, text in _notes(layout).items()}
    for row, label in _telling_labels(layout).items():
        words = plain_words(label)
        ranks = ranks_in(words)
        only_deuces = ranks <= SHORT_FORMS["deuces"].ranks
        has_joker = "joker" in words
        # "Four Aces" names no wild card, since a joker game may well pay for them.
        if has_joker or (ranks and (only_deuces or "royal" in words)):
            found[row] = Mention(label, ranks, has_joker, is_in_a_hand=True, is_plain=only_deuces)
    return {row: mention for row, mention in found.items() if mention}


def _telling_labels(layout: Layout) -> dict[Row, str]:
    """Four deuces tell nothing in a bonus game, which singles out other fours too."""
    bonus_fours = {hand for hand in layout.hands if hand.startswith("four_")} - {"four_of_a_kind"}
    is_bonus_game = any(not hand.startswith("four_deuces") for hand in bonus_fours)
    return {
        row: layout.label(hand)
        for hand, row in layout.hands.items()
        if not (is_bonus_game and hand in bonus_fours)
        and (hand == "five_wilds" or not hand.startswith("five_"))
    }


def _notes(layout: Layout) -> dict[Row, str]:
    return {row: row.text for row in (*layout.skipped_rows, layout.header) if row}
