"""Which cards are wild, and the two ways in which a game file says so."""

import re
from collections.abc import Collection
from typing import Any, Literal, Self

from msgspec import Struct
from pydantic import ConfigDict, Field, model_validator

from engine.cards import DEUCE, JOKER, RANK_LETTERS, SUIT_LETTERS, Card, rank_of
from engine.errors import InputError
from engine.games.contract import Document
from engine.schema import StrictModel, quoted

MAX_JOKERS = 2

_SPELLINGS = (
    *("2 2s two twos deuce deuces", "3 3s three trey treys threes", "4 4s four fours"),
    *("5 5s five fives", "6 6s six sixes", "7 7s seven sevens", "8 8s eight eights"),
    *("9 9s nine nines", "t 10 10s ten tens", "j jack jacks", "q queen queens", "k king kings"),
    "a ace aces",
)
RANKS_BY_WORD = {word: rank for rank, words in enumerate(_SPELLINGS) for word in words.split()}
RANK_PLURALS = tuple(words.split()[-1] for words in _SPELLINGS)


class Wilds(Struct, frozen=True, cache_hash=True):
    """A game's wild cards: every card of some ranks, and the jokers that are added to the deck."""

    ranks: frozenset[int] = frozenset()
    jokers: int = 0

    @property
    def cards(self) -> tuple[Card, ...]:
        """Each wild card of the deck. Two jokers are the same card twice."""
        of_ranks = [card for card in range(JOKER) if rank_of(card) in self.ranks]
        return (*of_ranks, *[JOKER] * self.jokers)

    @property
    def count(self) -> int:
        return len(SUIT_LETTERS) * len(self.ranks) + self.jokers

    @property
    def short_form(self) -> str | None:
        """The value of `wild` that means these cards, if there is one."""
        return next((word for word, wilds in SHORT_FORMS.items() if wilds == self), None)

    def general_form(self) -> dict[str, Any]:
        """The values of `wild_ranks` and `jokers` that mean these cards."""
        letters = [RANK_LETTERS[rank] for rank in sorted(self.ranks)]
        return {"wild_ranks": letters, "jokers": self.jokers}

    def in_words(self) -> str:
        """The cards as a phrase, such as "deuces, sevens and one joker", or "none"."""
        names = [RANK_PLURALS[rank] for rank in sorted(self.ranks)]
        names += [[], ["one joker"], ["two jokers"]][self.jokers]
        *others, last = names or ["none"]
        return f"{', '.join(others)} and {last}" if others else last


SHORT_FORMS = {"none": Wilds(), "deuces": Wilds(frozenset([DEUCE])), "joker": Wilds(jokers=1)}


def rank_list(typed: object) -> list[str]:
    """The value of `wild_ranks` for ranks that were typed freely: 7, "2,j", [2, 7] or "none"."""
    items = typed if isinstance(typed, list) else [typed]
    words = [word for item in items for word in re.findall(r"[^\s,\[\]'\"]+", str(item))]
    return [] if [word.lower() for word in words] == ["none"] else words


def reconcile(sections: Document, changed: Collection[str]) -> Document:
    """A changed game's tables, with its wild cards in the general form alone.

    So `jokers = 1` adds a joker to a game with `wild = "deuces"`, and `wild` replaces both keys.
    """
    rules = dict(sections["rules"])
    if str(rules.get("wild")) in SHORT_FORMS:
        meant = SHORT_FORMS[rules.pop("wild")].general_form()
        rules |= {key: value for key, value in meant.items() if key not in changed}
    if "wild_ranks" in rules:
        rules["wild_ranks"] = rank_list(rules["wild_ranks"])
    return {**sections, "rules": rules}


def _describe_keys(schema: dict[str, Any]) -> None:
    schema["anyOf"] = [{"required": [key]} for key in WildKeys.model_fields]
    del schema["properties"]["wild"]["default"]


class WildKeys(StrictModel):
    """The keys of [rules] that name the wild cards: `wild`, or `wild_ranks` and `jokers`."""

    model_config = ConfigDict(json_schema_extra=_describe_keys)

    wild: Literal["none", "deuces", "joker"] = Field(
        default="none",
        description=(
            "Which cards are wild. A joker is added as a 53rd card. For other wild cards, use "
            "wild_ranks and jokers."
        ),
    )
    wild_ranks: list[str] = Field(
        default=[],
        max_length=len(RANK_LETTERS),
        title='a list of ranks in quotes, such as ["2"] or ["7", "J"]',
        description="The ranks whose four cards are all wild.",
    )
    jokers: int = Field(
        default=0, ge=0, le=MAX_JOKERS, description="How many wild jokers are added to the deck."
    )

    @model_validator(mode="after")
    def _require_one_meaning(self) -> Self:
        stated = self.model_fields_set
        if stated.isdisjoint(WildKeys.model_fields):
            raise InputError(
                'rules.wild is missing; set it to "none" or "deuces" or "joker", or name other '
                "wild cards with wild_ranks and jokers."
            )
        general = self._general().general_form()
        for key, value in self.wilds().general_form().items():
            if key in stated and general[key] != value:
                raise InputError(
                    f"rules.wild = {quoted(self.wild)} means {key} = {quoted(value)}, not "
                    f"{quoted(general[key])}; remove wild, and state wild_ranks and jokers."
                )
        return self

    def wilds(self) -> Wilds:
        """The wild cards that these keys name."""
        return SHORT_FORMS[self.wild] if "wild" in self.model_fields_set else self._general()

    def _general(self) -> Wilds:
        ranks: set[int] = set()
        for word in self.wild_ranks:
            rank = RANKS_BY_WORD.get(word.lower())
            if rank is None:
                raise InputError(
                    f"rules.wild_ranks holds {quoted(word)}, which is not a rank; write "
                    '"2" to "10", "J", "Q", "K" or "A". Jokers are counted by rules.jokers.'
                )
            if rank in ranks:
                raise InputError(f"rules.wild_ranks lists {RANK_PLURALS[rank]} twice.")
            ranks.add(rank)
        return Wilds(frozenset(ranks), self.jokers)
