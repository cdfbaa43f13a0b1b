"""What the import of a paytable read, assumed and skipped, to be held against the original."""

from fractions import Fraction
from pathlib import Path

from audit.game_import.paytable.importer import Imported
from audit.render.figures import exact, percent
from audit.render.model import Bullets, Cell, Document, Facts, Section, Table
from audit.render.verdicts import warning_lines


def imported_document(imported: Imported, rtp: Fraction, output: Path | None) -> Document:
    """What `audit games import` shows, for the user to check against the original."""
    game, first = imported.game, imported.lines[0]
    levels = [str(level) for level in range(1, len(first.pays) + 1)]
    facts: list[tuple[str, Cell]] = [
        ("Id", game.id),
        ("Wild", imported.wild),
        ("RTP at the top bet", percent(rtp)),
        ("Game file", str(output or "standard output")),
    ]
    table = Table(
        [first.row.unit.title(), "Written", "Read as", *levels],
        [[line.row.number, line.label, line.hand, *line.pays] for line in imported.lines],
    )
    sections = [
        Section("", [Facts(facts), *warning_lines(_warnings(imported, rtp))]),
        Section("Coins paid, by coins bet", [table]),
        Section("Assumed", [Bullets([assumption.text for assumption in game.assumptions])]),
    ]
    if imported.skipped:
        sections.append(Section("Skipped", [Bullets(imported.skipped)]))
    return Document(f"Imported {first.row.source}", sections)


def imported_json(imported: Imported, rtp: Fraction, output: Path | None) -> dict[str, object]:
    """What `audit games import --json` prints."""
    game = imported.game
    return {
        "game": game.id,
        "name": game.name,
        "family": game.family.name,
        "rules_digest": game.digest.hex(),
        "wild": imported.wild,
        **imported.wilds.general_form(),
        "rtp": exact(rtp),
        "hands": [
            {"name": line.hand, "written": line.label, "line": line.row.number, "pays": line.pays}
            for line in imported.lines
        ],
        "assumptions": [assumption.text for assumption in game.assumptions],
        "skipped": imported.skipped,
        "warnings": _warnings(imported, rtp),
        "output": str(output) if output else None,
        "game_file": imported.text,
    }


def _warnings(imported: Imported, rtp: Fraction) -> list[str]:
    generous = ["The game returns 100% or more, so the house has no edge."] if rtp >= 1 else []
    return [*imported.warnings, *generous]
