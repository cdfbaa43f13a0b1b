"""What one title or note says about wild cards.

Only a few plain forms are taken at their word. Any other mention is kept as a doubt, so that the
user is asked.
"""

import re
from typing import NamedTuple

from audit.game_import.paytable.hand_names import RANKS, plain_words
from engine.cards import DEUCE
from engine.games.video_poker.wilds import Wilds

# All in the spelling of `plain_words`, where a hyphen is "to".
_DEUCES = r"deuces?|twos|2s"
_RANK = "|".join([_DEUCES, *(word for word in RANKS if word.endswith("s") and word != "as")])
_ONE_CARD = "|".join(word for word in RANKS if not re.fullmatch(_RANK, word))
_NOT_MODELLED = {
    "more than two jokers": r"(?:triple|three|four|five|[3-9]x?)(?: to| wild)? ?jokers"
    r"|(?:triple|[3-9]x)(?: to| wild)? ?joker|jokers? x ?[3-9]|jokers [3-9]$|5[5-9] (?:to )?cards?",
    "wild cards that are not whole ranks": r"(?:one|1) (?:to )?eyed?|suicide kings?"
    rf"|(?:(?:red|black) (?:{_RANK})|hearts|diamonds|clubs|spades)(?: are| also| to)* wilds?"
    rf"|wilds? (?:red|black) (?:{_RANK})",
    "a card that is wild in some hands only": r"semi ?(?:to )?wild|bug",
}
_JOKER_COUNTS = {
    1: r"(?:one|single|1)(?: to| wild)? joker|53 (?:to )?cards?",
    2: r"(?:double|dbl|twin|dual|2x)(?: to| wild)? ?jokers?|(?:two|2)(?: to| wild)? jokers"
    r"|jokers? x ?2|jokers 2$|54 (?:to )?cards?",
}
_VAGUE = re.compile(
    r"\b(?:(?:multi\w*|two|three|four|five|[2-9])(?: to| wild)? ?joker|multi\w*(?: to)? jokers"
    r"|(?:anythings?|faces?)(?: cards?)?(?: are| is| to| and| jokers?)* wilds?"
    rf"|(?:{_ONE_CARD})(?: is| are| to| and (?:{_RANK}|jokers?))? wild(?! cards?)"
    rf"|wilds?(?: cards?| ranks?)?(?: is| are)? (?:faces?|(?:{_ONE_CARD})$))\b"
)
_PAY_SCHEDULE = re.compile(r"\b\d+(?:[/-]\d+)+\b(?!['\u2019]?s|[- ]card)")  # such as 9/4/4
_BESIDE_THE_POINT = re.compile(
    r"\b(?:\w+ or (?:better|higher)|wild royals?|(?:no|without) jokers?|(?:five|5) wilds)\b"
    r"|(?<=joker poker )(?:to )?(?:kings|aces)$"  # the lowest pair that is paid
)
_CARD = rf"(?:{_RANK}|jokers?)"
_GLUE = r"(?:and|n|or|with|plus|to|a|the|all|both|are|is|also|cards?|poker|one|1|two|2|double|dbl)"
_PHRASE = re.compile(rf"\b(?:{_CARD}|wilds?)(?: (?:{_CARD}|wilds?|{_GLUE}))*\b")
_JOKERS = r"(?:(?:a|the|one|1|two|2|double|dbl) )?(?:wild )?jokers?"
_ITEM = rf"(?:{_RANK}|{_JOKERS})"
_LIST = rf"(?:(?:{_ITEM} )+(?:and|n|plus) )?{_ITEM}"
_PLAIN_FORM = re.compile(
    rf"{_LIST}(?: are| is)?(?: all| both)? wilds?(?: (?:and|with|plus) {_JOKERS})?"
    rf"|wilds?(?: cards?)?(?: are| is)? {_LIST}|jokers? poker(?: {_JOKERS}(?: is| are)? wild)?"
)


class Mention(NamedTuple):
    """The wild cards that a text names."""

    text: str
    ranks: frozenset[int]
    has_joker: bool
    joker_counts: frozenset[int] = frozenset()  # empty unless it says how many
    is_in_a_hand: bool = False  # the text is a hand's name
    is_plain: bool = False  # it surely says that these cards are wild
    is_vague: bool = False  # it may mean further cards

    def is_within(self, wilds: Wilds) -> bool:
        """Whether it could be speaking of a game with these wild cards."""
        jokers_fit = self.joker_counts <= {wilds.jokers} and self.has_joker <= bool(wilds.jokers)
        return not self.is_vague and self.ranks <= wilds.ranks and jokers_fit

    @property
    def is_unusual(self) -> bool:
        """Whether it names more than the deuces alone, or one joker alone."""
        return not any(map(self.is_within, (Wilds(frozenset([DEUCE])), Wilds(jokers=1))))


def wild_cards_not_modelled(text: str) -> str | None:
    """The wild cards that a title or note names, if no game file can describe them."""
    words = _words(text)
    found = (kind for kind, names in _NOT_MODELLED.items() if re.search(rf"\b(?:{names})\b", words))
    return next(found, None)


def mention_in(text: str) -> Mention | None:
    """What a title or note says about wild cards, if it names any."""
    words = _words(text)
    counts = {
        count for count, form in _JOKER_COUNTS.items() if re.search(rf"\b(?:{form})\b", words)
    }
    phrases = [each for each in _PHRASE.findall(words) if re.search("wild|joker", each)]
    phrases = [each for each in phrases if re.search(rf"\b{_CARD}\b", each)]
    ranks = ranks_in(" ".join(phrases))
    has_joker = bool(counts) or any("joker" in each for each in phrases)
    is_vague = bool(_VAGUE.search(words))
    if not (ranks or has_joker or is_vague):
        return None
    counts_jokers = bool(counts) and "joker" in words and not ranks  # as "Double Joker" does
    is_plain = counts_jokers or any(_is_plain(each) and ranks_in(each) == ranks for each in phrases)
    is_plain &= not is_vague
    return Mention(text, ranks, has_joker, frozenset(counts), is_plain=is_plain, is_vague=is_vague)


def ranks_in(words: str) -> frozenset[int]:
    """The ranks that some plain words name in the plural."""
    return frozenset(RANKS[word] for word in re.findall(rf"\b(?:{_RANK})\b", words))


def _is_plain(phrase: str) -> bool:
    """Only deuces and a joker need no "and": "Lucky Sevens Joker Wild" may have no wild sevens."""
    if ranks_in(phrase) == {DEUCE} and "joker" in phrase:
        return " or " not in phrase
    form = _PLAIN_FORM.match(phrase)
    return form is not None and not re.search(rf"\b{_CARD}\b", phrase[form.end() :])


def _words(text: str) -> str:
    words = plain_words(_PAY_SCHEDULE.sub(" ; ", text))
    return _BESIDE_THE_POINT.sub(";", words)
