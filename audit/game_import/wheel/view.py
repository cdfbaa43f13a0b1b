"""An imported wheel as it was read: what became of the rows, and the prizes."""

from fractions import Fraction

from audit.game_import.wheel.prizes import Prize, Prizes
from audit.render.figures import one_in
from audit.render.model import Cell, Facts, Section, Table
from engine.games.pays import written

_PRIZES_SHOWN = 40


def wheel_sections(table: Prizes) -> list[Section]:
    prizes, total = table.prizes, _total_weight(table)
    facts: list[tuple[str, Cell]] = [
        ("Format", table.format),
        *((role.capitalize(), where) for role, where in table.columns.items()),
        ("Rows of prizes", table.rows),
        ("Rows with no weight", table.zero_weight_rows),
        ("Prizes in the game", len(prizes)),
        ("Total weight", total),
    ]

    def row(prize: Prize) -> list[Cell]:
        return [written(prize.pay), prize.weight, one_in(Fraction(prize.weight, total))]

    if len(prizes) > _PRIZES_SHOWN:
        half = _PRIZES_SHOWN // 2
        gap: list[Cell] = [f"({len(prizes) - 2 * half:,} more)", "", ""]
        rows = [*map(row, prizes[:half]), gap, *map(row, prizes[-half:])]
    else:
        rows = [*map(row, prizes)]
    listed = Table(["Pay, in bets", "Weight", "One in"], rows)
    return [Section("Read", [Facts(facts)]), Section("Prizes", [listed])]


def wheel_json(table: Prizes) -> dict[str, object]:
    """Weights are text, since many programs read a JSON number as a float."""
    return {
        "format": table.format,
        "columns": table.columns,
        "rows": table.rows,
        "zero_weight_rows": table.zero_weight_rows,
        "total_weight": str(_total_weight(table)),
        "prizes": [{"weight": str(weight), "pay": str(pay)} for weight, pay in table.prizes],
    }


def _total_weight(table: Prizes) -> int:
    return sum(prize.weight for prize in table.prizes)
