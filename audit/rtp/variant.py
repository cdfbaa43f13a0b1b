"""What is to be analysed: a game, any changes to its rules, and how it is played."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import combinations, starmap
from typing import Self

from audit.rtp.contract import GameMath
from audit.rtp.families import game_math, read_strategy
from audit.rtp.headline import OtherHeadline
from engine.catalog.files import check_key_lengths, is_same_key, load_game, with_changes
from engine.catalog.game import Assumption, Game
from engine.errors import InputError
from engine.schema import quoted
from engine.text import Decoder


@dataclass(frozen=True)
class Variant:
    """A game after any changes to its rules, with the coins bet and any chosen strategy."""

    game: Game
    coins: int | None = None
    strategy: object | None = None  # the name of one, or what its file holds
    changes: Mapping[str, object] = field(default_factory=dict)
    chart_file: str | None = None
    base: Game | None = None  # the game before the changes, if there are any
    chart_notes: Sequence[str] = ()  # on how the chart's file was decoded
    wager: str | None = None  # the headline wager, if it is not the game's first

    @classmethod
    def load(
        cls,
        game_name: str,
        settings: Sequence[str] = (),
        coins: int | None = None,
        strategy: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
    ) -> Self:
        """Load a game by id or path, and apply the settings, each written RULE=VALUE."""
        game = load_game(game_name)
        variant = cls(game, coins).played_by(strategy, sheet, encoding)
        if not settings:
            return variant
        changes = dict(_read_setting(each, game.family.has_own_words) for each in settings)
        if len(changes) < len(settings) or any(starmap(is_same_key, combinations(changes, 2))):
            raise InputError("--set changes the same rule twice; give each once.")
        try:
            return replace(variant, game=with_changes(game, changes), changes=changes, base=game)
        except InputError as error:
            raise InputError(f"--set: {error}") from None

    def played_by(
        self, choice: str | None, sheet: str | None = None, encoding: str | None = None
    ) -> Self:
        """Return this variant under the strategy of this name, or the one in this file."""
        game, decoder = self.game, Decoder(encoding)
        if choice is None:
            return self
        strategy = read_strategy(game.family.name, game.rules, choice, sheet, decoder)
        if isinstance(strategy, str):
            return replace(self, strategy=strategy)
        notes = [f"{choice}: {note}" for note in decoder.notes]
        return replace(self, strategy=strategy, chart_file=choice, chart_notes=notes)

    def about(self, wager: str | None) -> Self:
        """Return this variant with a wager as its headline. An unknown one raises InputError."""
        self.game.bet_unit(wager)
        return replace(self, wager=wager)

    @property
    def title(self) -> str:
        """The game's name and id, with any changes and the strategy's file."""
        pays = self.game.rules.sections().get("pays", {})
        by_coins = {name for name, pay in pays.items() if isinstance(pay, list)}
        details = [
            f"{key} = {quoted(value)}"
            + (" a coin" if key.rpartition(".")[2] in by_coins and isinstance(value, int) else "")
            for key, value in self.changes.items()
        ]
        details += [f"the strategy in {self.chart_file}"] if self.chart_file else []
        game = self.game
        name = game.id if game.name == game.id else f"{game.name} ({game.id})"
        return f"{name}, with {', '.join(details)}" if details else name

    @property
    def warnings(self) -> list[str]:
        """What must be shown with every figure."""
        return [*self.game.omissions, *self.chart_notes]

    def analyse(self) -> GameMath:
        math = game_math(self.game.family.name, self.game.rules, self.coins, self.strategy)
        is_first = self.wager in (None, self.game.usual_wager)
        return math if is_first else OtherHeadline(math, str(self.wager))

    def analyse_base(self) -> GameMath | None:
        """Return the analysis of the game before its changes, if there is one to compare with."""
        try:
            return replace(self, game=self.base, wager=None).analyse() if self.base else None
        except InputError:
            if self.chart_file is None:
                raise
            return None  # the file suits only the changed game, such as one with a joker more

    @cached_property
    def other_readings(self) -> list[tuple[Assumption, Fraction]]:
        """The RTP under the other reading of each assumption that a rule key can express."""
        found = []
        for assumption in filter(lambda each: each.other_rules, self.game.assumptions):
            try:
                other = replace(self, game=with_changes(self.game, assumption.other_rules))
            except InputError:
                continue  # --set has made this reading impossible
            found.append((assumption, other.analyse().rtp))
        return found

    def json(self) -> dict[str, object]:
        game = self.game
        return {
            "game": game.id,
            "name": game.name,
            "family": game.family.name,
            "rules_digest": game.digest.hex(),
            "math_digest": game.math_digest.hex(),
            "changes": dict(self.changes),
            "chart_file": self.chart_file,
            **({"chart_notes": list(self.chart_notes)} if self.chart_notes else {}),
            **({"omissions": game.omissions} if game.omissions else {}),
        }


def _read_setting(setting: str, keeps_case: bool) -> tuple[str, object]:
    """Return the key and the value of RULE=VALUE.

    A value is as in a game file, but words need no quotes and lists no brackets.
    """
    key, equals, text = (part.strip() for part in setting.partition("="))
    if not (key and equals and text):
        raise InputError(f"--set takes RULE=VALUE, such as decks=6, not {quoted(setting)}.")
    if not keeps_case or text.lower() in ("true", "false"):
        text = text.lower()
    if "," in text and not text.startswith("["):
        text = f"[{text}]"
    try:
        check_key_lengths(setting)
        return key, tomllib.loads(f"value = {text}")["value"]
    except InputError as error:
        raise InputError(f"--set: {error}") from None
    except (ValueError, RecursionError):
        if text.startswith("[") and text.endswith("]"):
            words = [word.strip() for word in text[1:-1].split(",")]
            # Such as 0,3/2,5. Among the user's own words, 7 may be a symbol.
            are_words = keeps_case and "/" not in text
            return key, words if are_words else list(map(_number_or_word, words))
        return key, text


def _number_or_word(word: str) -> int | str:
    return int(word) if re.fullmatch("[0-9]{1,30}", word) else word.strip('"')
