"""A strategy, and the advice for one hand."""

from audit.render.figures import exact, number
from audit.render.model import Cell, Document, Marked, Section, Table, text_of
from audit.render.verdicts import warning_lines
from audit.rtp.contract import Advice, GameMath, StrategySheet
from audit.rtp.variant import Variant


def warning_sections(variant: Variant, math: GameMath | None = None) -> list[Section]:
    """A section of the warnings that go with every figure, if there are any."""
    warnings = [*variant.warnings, *(math.warnings() if math else [])]
    return [Section("", warning_lines(warnings))] if warnings else []


def chosen_strategy_sections(variant: Variant, math: GameMath) -> list[Section]:
    """A section that names the strategy, if the user chose one."""
    if variant.strategy is None or math.strategy is None:
        return []
    name, in_words = math.strategy.name, math.strategy.in_words
    return [Section("", [f"Played by the {name} strategy: {in_words}."])]


def strategy_json(variant: Variant, math: GameMath, sheet: StrategySheet) -> dict[str, object]:
    return {
        **variant.json(),
        "strategy": math.required_strategy().name,
        "warnings": [*variant.warnings, *math.warnings()],
        "rtp": exact(sheet.rtp),
        **sheet.json,
        "columns": sheet.table.columns,
        "rows": [
            [cell if isinstance(cell, int) else text_of(cell) for cell in row]
            for row in sheet.table.rows
        ],
    }


def advice_document(variant: Variant, advice: Advice) -> Document:
    """Return a table of each choice's value, and its cost against the best."""
    best = max(advice.values.values())
    rows: list[list[Cell]] = [
        [Marked(action, "good") if value == best else action, number(value), number(best - value)]
        for action, value in advice.values.items()
    ]
    table = Table(["Choice", "Value", "Cost"], rows)
    key = f"{advice.measure}. A choice's cost is how far its value is below the best."
    values = Section(advice.situation, [key, table])
    return Document(variant.title, [*warning_sections(variant), values])


def advice_json(variant: Variant, advice: Advice) -> dict[str, object]:
    return {
        **variant.json(),
        "situation": advice.situation,
        "measure": advice.measure,
        "best": next(iter(advice.values)),
        "choices": [
            {"action": action, "value": exact(value)} for action, value in advice.values.items()
        ],
    }
