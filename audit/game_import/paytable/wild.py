"""Which cards are wild. A paytable seldom says so outright, and the return depends on it."""

import re
from collections.abc import Iterable

from audit.files.rows import Row
from audit.game_import.paytable.hand_names import plain_words, read_hands
from audit.game_import.paytable.layout import Layout
from engine.schema import quoted

_WILD_HANDS = ("wild_royal_flush", "five_of_a_kind")
_WILD_IN_A_HAND = {"deuces": r"\b(deuces?|twos|2s)\b", "joker": r"\bjokers?\b"}
_WILD_IN_A_TITLE = {"deuces": r"\b(deuces|2s)( are)? wild\b", "joker": r"\bjokers? (poker|wild)\b"}
_ANY_SIGN = re.compile(
    r"\b(wilds?|jokers?|natural|deuces|twos|2s|53 (to )?cards?"
    r"|comod[ií]n(es)?|jolly|c[ou]ringas?)\b"
)
_CHOICES = "--wild deuces or --wild joker"
_DEUCES = r"(?:deuces?|twos|2s)"
_OTHER_RANK = (
    r"(?:three|trey|four|five|sixe?|seven|eight|nine|ten|jack|queen|king|ace|face)s?"
    r"|(?:[3-9jqka]|10)s"
)
_BESIDE = r"(?: (?:and|n|with|plus|to|a|the|one|1|are|is|wilds?))*"
# In the spelling of `plain_words`, where a hyphen is "to".
_NOT_MODELLED = {
    "more than one joker": r"(?:double|dbl|twin|dual|triple|multi\w*|two|three|four|five|[2-9]x?)"
    r"(?: to| wild)? ?jokers?|jokers? x ?[2-9]|jokers [2-9]$|5[4-9] (?:to )?cards?",
    "deuces and a joker as wild cards": rf"{_DEUCES}{_BESIDE} jokers?|jokers?{_BESIDE} {_DEUCES}",
    "wild cards other than deuces or a joker": r"(?:one|1) (?:to )?eyed?|suicide kings?"
    rf"|(?:{_OTHER_RANK}|(?:red|black) {_DEUCES}|anythings?|hearts|diamonds|clubs|spades)"
    rf"(?: cards?)?(?: and (?:{_DEUCES}|jokers?))?(?: are| is| also| to)* wilds?"
    rf"|wilds?(?: cards?)?(?: are| is)?(?: {_DEUCES}| jokers?)?(?: and| with)? (?:{_OTHER_RANK})"
    r"(?! or (?:better|higher)| pairs?| kind| (?:to )?play| hands?| coins?| deuces)",
}


def wild_cards_not_modelled(text: str) -> str | None:
    """The wild cards that a title or note names, if they are not just the deuces or one joker."""
    words = plain_words(text)
    found = (kind for kind, names in _NOT_MODELLED.items() if re.search(rf"\b(?:{names})\b", words))
    return next(found, None)


def refuse_other_wild_cards(rows: Iterable[Row]) -> None:
    """Refuses a table that names wild cards which no game file can describe."""
    for row in rows:
        text = next(filter(read_hands, row.cells), row.text)
        if kind := wild_cards_not_modelled(text):
            raise row.refusal(
                f"{quoted(text)} names {kind}, which cutcard cannot analyse: it knows games with "
                "no wild card, with the four deuces wild, or with one joker."
            )


def settle_wild(layout: Layout, stated: str | None) -> tuple[str, list[str]]:
    """The value of rules.wild, and what was assumed about it."""
    wild_hand = next((hand for hand in _WILD_HANDS if hand in layout.hands), None)
    if wild_hand is None:
        return _without_wild_hands(layout, stated)

    row, label = layout.hands[wild_hand], quoted(layout.label(wild_hand))
    if stated == "none":
        raise row.refusal(f"{label} needs a wild card; use {_CHOICES}.")
    if stated:
        return stated, []
    named = _wild_cards_named(layout)
    if len(named) != 1:
        raise row.refusal(
            f"{label} needs a wild card, and the table does not settle which; say with {_CHOICES}."
        )
    wild, evidence = named.popitem()
    cards = "Deuces are" if wild == "deuces" else "One joker is"
    return wild, [f"{cards} wild, since the table says {quoted(evidence)}."]


def _wild_cards_named(layout: Layout) -> dict[str, str]:
    """Each kind of wild card that the table names, with the words that name it."""
    places = ((_WILD_IN_A_TITLE, _notes(layout)), (_WILD_IN_A_HAND, _telling_labels(layout)))
    return {
        wild: text
        for patterns, texts in places
        for text in texts.values()
        for wild, pattern in patterns.items()
        if re.search(pattern, plain_words(text))
    }


def _without_wild_hands(layout: Layout, stated: str | None) -> tuple[str, list[str]]:
    if stated == "none":
        return stated, []
    if stated:
        return stated, ["No wild royal is listed, so it is paid as the best other hand it makes."]
    for row, text in (_notes(layout) | _telling_labels(layout)).items():
        if _ANY_SIGN.search(plain_words(text)):
            raise row.refusal(
                f"{quoted(text)} hints at wild cards; say which with --wild none, {_CHOICES}."
            )
    return "none", ["No card is wild, since the table lists no hand that needs one."]


def _telling_labels(layout: Layout) -> dict[Row, str]:
    """Four deuces tell nothing in a bonus game, which singles out other fours too."""
    bonus_fours = {hand for hand in layout.hands if hand.startswith("four_")} - {"four_of_a_kind"}
    is_bonus_game = any(not hand.startswith("four_deuces") for hand in bonus_fours)
    return {
        row: layout.label(hand)
        for hand, row in layout.hands.items()
        if not (is_bonus_game and hand in bonus_fours)
    }


def _notes(layout: Layout) -> dict[Row, str]:
    return {row: row.text for row in (*layout.skipped_rows, layout.header) if row}
