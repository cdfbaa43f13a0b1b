"""The everyday names of poker hands, as the names that a game file uses."""

import re
import unicodedata

from engine.cards import ACE, DEUCE, RANK_LETTERS
from engine.games.video_poker.categories import NOTHING
from engine.games.video_poker.wilds import RANK_PLURALS, RANKS_BY_WORD

_LONGEST_NAME = 80
_FIVE = RANKS_BY_WORD["five"]
RANKS = RANKS_BY_WORD | {f"{letter}s": rank for rank, letter in enumerate(RANK_LETTERS.lower())}

# Applied in order, these leave lower-case words with one space between them.
_SAME_MEANING = {
    r"['\u2019*\u2020]": "",
    r"\bw/o\b": " without ",
    r"\bw/|\bw\b": " with ",
    r"&": " and ",
    r"[-\u2010-\u2015_ ]*(?:of[-_ ]a[-_ ]|of[-_ ])?kind\b|(?<=\d) ?oak\b": " kind ",
    r"(?<=[a-z]{2})-(?=flush|house|pair|or|better|royal)": " ",
    r"[-\u2010-\u2015]|\.\.+|\bthrough\b|\bthru\b": " to ",
    r"\+\W*$": " or better ",
    r"\+": " with ",
    r"[\s_,/():.]+": " ",
}
_ROYAL = r"royal(?: straight)?(?: ?flush)?"
_PLURAL = "|".join(word for word in RANKS if word.endswith("s"))
_ONE_WILD = r"(?:a )?(?:wilds?|wild cards?|deuces?|jokers?|2s|sevens|7s)"
_WILD = rf"{_ONE_WILD}(?:(?: or| and)? {_ONE_WILD})?"
_FIXED_NAMES = {
    "five_wilds": r"(?:five|5) wild(?:s| cards)"
    rf"|(?:four|4) (?:{_PLURAL}) (?:with|and|plus) (?:a |the )?joker",
    "royal_flush": rf"(?:natural )?{_ROYAL}(?: natural| (?:with no|no|without) {_WILD})?",
    "wild_royal_flush": rf"{_WILD} {_ROYAL}|{_ROYAL} (?:with )?{_WILD}",
    "five_of_a_kind": r"(?:any |(?:all |any )?other )?(?:(?:five|5) kind|quints)(?: others?)?",
    "straight_flush": r"(?:straight|str|st) ?flush",
    "four_of_a_kind": r"(?:any |(?:all |any )?other )?(?:(?:four|4) kind|quads?)(?: others?)?",
    "full_house": r"full ?house",
    "flush": r"flush",
    "straight": r"straight",
    "three_of_a_kind": r"(?:three|3) kind|trips|triples?|triplets?",
    "two_pair": r"(?:two|2) ?pairs?",
    "deuces_or_better": r"any pair",
    NOTHING: r"nothing|no (?:win|pay|payout|prize|hand)|los[se]|high card"
    r"|(?:all )?(?:losing|non ?(?:to )?(?:paying|winning))(?: hands?)?"
    r"|(?:all )?others?(?: hands)?",
}
_PAIR = re.compile(r"(?:(?:one |1 )?pair (?:of )?)?(\w+) or (?:better|higher)(?: pair)?")
_PAIRS = re.compile(r"(?:one |1 )?pair (?:of )?(.+)")  # as in "Pair (J, Q, K, A)"
_FOUR = re.compile(
    r"(?:(?:four|4) kind(?: to)?|four|4|quads?) (?:of )?(.+?)"
    r"(?: with (?:any |an )?(.+?))?(?: kickers?)?"
)
_FIVE_OF = re.compile(r"(?:(?:five|5) kind(?: to)?|five|5|quints?) (?:of )?(.+)")
_JOINING = ("or", "and")
_HAS_WORDS = re.compile(r"[a-z]|^[45] \d-\d", re.IGNORECASE)  # "4.5" is not four fives
_ACE_OR_ARTICLE = re.compile(r"(?:with|w/) ?a (?!to |thru |through |or |kicker)\w", re.IGNORECASE)


def read_hands(label: str) -> tuple[str, ...]:
    """The game file's names for what a label covers; none unless it has one clear meaning.

    A game file names unbroken runs of ranks, so "Four Aces or Eights" is two hands.
    """
    if len(label) > _LONGEST_NAME or not _HAS_WORDS.search(label):
        return ()
    words = plain_words(label)
    for name, pattern in _FIXED_NAMES.items():
        if re.fullmatch(pattern, words):
            return (name,)
    if (pair := _PAIR.fullmatch(words)) and pair[1] in RANKS:
        return (f"{_plural(RANKS[pair[1]])}_or_better",)
    if (pairs := _PAIRS.fullmatch(words)) and (run := _read_ranks(pairs[1])) and run[-1] == ACE:
        return (f"{_plural(run[0])}_or_better",) if len(run) > 1 else ()
    if five := _FIVE_OF.fullmatch(words):
        runs = [run] if (run := _read_ranks(five[1])) else _separate_runs(five[1])
        return tuple(f"five_{_run_name(run)}" for run in runs)
    if not (four := _FOUR.fullmatch(words)):
        return ()
    ranks, kickers = four.groups()
    if kickers and _ACE_OR_ARTICLE.search(label):
        # Only beside four aces is the "a" of "with a 2, 3 or 4" surely no ace.
        if RANKS.get(ranks) != ACE:
            return ()
        kickers = kickers.removeprefix("a ")
    if hand := _four(ranks, kickers):
        return (hand,)
    return () if kickers else _separate_fours(ranks)


def plain_words(label: str) -> str:
    """The label in small letters, with one spelling for words that mean the same."""
    words = unicodedata.normalize("NFKC", label).lower()
    for pattern, replacement in _SAME_MEANING.items():
        words = re.sub(pattern, replacement, words)
    return words.strip()


def _four(rank_words: str, kicker_words: str | None) -> str | None:
    # "Four aces, 2, 3, 4" is as likely to list kickers as further fours.
    first, *further = rank_words.split()
    if RANKS.get(first) == ACE and further and further[0] != "to" and "or" not in further:
        return None
    ranks = _read_ranks(rank_words)
    if ranks is None:
        return None
    name = f"four_{_run_name(ranks)}"
    if kicker_words is None:
        return name
    kickers = _read_ranks(kicker_words)
    return f"{name}_with_{_range_name(kickers)}" if kickers else None


def _separate_runs(rank_words: str) -> list[list[int]]:
    """The ranks of each item of a list such as "aces or eights" or "2 to 6 9 to k"."""
    items = _items(rank_words)
    runs = [run for item in items if (run := _read_ranks(item))]
    ranks = [rank for run in runs for rank in run]
    return [] if len(runs) < max(len(items), 2) or len(set(ranks)) < len(ranks) else runs


def _items(rank_words: str) -> list[str]:
    return [item for item in re.findall(r"\S+(?: to \S+)?", rank_words) if item not in _JOINING]


def _separate_fours(rank_words: str) -> tuple[str, ...]:
    items, runs = _items(rank_words), _separate_runs(rank_words)
    ranks = [rank for run in runs for rank in run]
    if runs and "or" not in rank_words.split():
        # What follows the first item might be its kicker: "Four 2s, A" or "Four aces, 2s-4s".
        is_one_card = any(" to " not in item and not item.endswith("s") for item in items)
        if is_one_card or (runs[0] == [ACE] and (len(ranks) > 2 or ranks[1] < _FIVE)):
            return ()
    return tuple(f"four_{_run_name(run)}" for run in runs)


def _run_name(ranks: list[int]) -> str:
    return _plural(ranks[0]) if len(ranks) == 1 else _range_name(ranks)


def _read_ranks(text: str) -> list[int] | None:
    """An unbroken run of ranks, from its low end, written as a range or as a list."""
    words = text.split()
    named = [word for word in words if word not in ("to", *_JOINING)]
    # The label "5-K" is a range, not five kings.
    if not named or words[0] == "to" or not all(word in RANKS for word in named):
        return None
    ranks = [RANKS[word] for word in named]
    if len(words) == 3 and words[1] == "to" and len(ranks) == 2:
        if ranks[0] == ACE:  # "A-4" begins with a low ace, but "A-J" may run downwards
            return [ACE, *range(DEUCE, ranks[1] + 1)] if ranks[1] <= _FIVE else None
        return list(range(min(ranks), max(ranks) + 1))
    if 0 < words.count("to") < len(ranks) - 1:  # "2-6, 9-K" is several ranges, unlike "2-3-4"
        return None
    ranks.sort()
    if ranks == list(range(ranks[0], ranks[-1] + 1)):
        return ranks
    return [ACE, *ranks[:-1]] if ranks == [*range(len(ranks) - 1), ACE] else None


def _range_name(ranks: list[int]) -> str:
    low, high = (RANK_LETTERS[rank].lower().replace("t", "10") for rank in (ranks[0], ranks[-1]))
    return low if len(ranks) == 1 else f"{low}_to_{high}"


def _plural(rank: int) -> str:
    return RANK_PLURALS[rank]
