"""What the import of a slot or a wheel shows, for the user to hold against the original."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from audit.game_import.account import Account
from audit.render.figures import exact, percent
from audit.render.model import Bullets, Cell, Document, Facts, Section
from audit.render.verdicts import warning_lines
from engine.catalog.game import Game
from engine.errors import InputError

_SKIPPED_SHOWN = 40


@dataclass(frozen=True)
class ImportedGame:
    """An imported game, with its family's own picture of what was read."""

    game: Game
    text: str  # of the game file
    source: Path
    account: Account
    sections: Sequence[Section]
    json: Mapping[str, object]

    def as_document(self, rtp: Fraction, output: Path | None) -> Document:
        facts: list[tuple[str, Cell]] = [
            ("Id", self.game.id),
            ("Family", self.game.family.name),
            ("RTP", percent(rtp)),
            ("Exactly", exact(rtp)["fraction"]),
            ("Game file", str(output or "standard output")),
        ]
        sections = [
            Section("", [Facts(facts), *warning_lines(self._warnings(rtp))]),
            *self.sections,
            Section("Assumed", [Bullets(self.account.assumptions)]),
        ]
        if skipped := self.account.skipped:
            more = len(skipped) - _SKIPPED_SHOWN
            rest = [f"{more:,} more, which --json lists"] if more > 0 else []
            sections.append(Section("Skipped", [Bullets([*skipped[:_SKIPPED_SHOWN], *rest])]))
        return Document(f"Imported {self.source}", sections)

    def as_json(self, rtp: Fraction, output: Path | None) -> dict[str, object]:
        game = self.game
        return {
            "game": game.id,
            "name": game.name,
            "family": game.family.name,
            "rules_digest": game.digest.hex(),
            "rtp": exact(rtp),
            **self.json,
            "dealable": not self._too_large(),
            "assumptions": [assumption.text for assumption in game.assumptions],
            "omissions": game.omissions,
            "skipped": self.account.skipped,
            "warnings": self._warnings(rtp),
            "output": str(output) if output else None,
            "game_file": self.text,
        }

    def _warnings(self, rtp: Fraction) -> list[str]:
        generous = ["The game returns 100% or more, so the house has no edge."] if rtp >= 1 else []
        mean = ["The game returns under 50%; check the unit of its pays."] if 2 * rtp < 1 else []
        return [
            *self.account.omissions,
            *self.account.warnings,
            *generous,
            *mean,
            *self._too_large(),
        ]

    def _too_large(self) -> list[str]:
        try:
            self.game.require_dealable()
        except InputError as error:
            return [str(error)]
        return []
