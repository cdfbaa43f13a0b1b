"""The PAR sheet as a workbook: a summary, the family's live workings, and the fixed parts."""

from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING

from audit.par_sheet.sheet import ParSheet
from audit.par_sheet.summary_sheet import summary_sheet, wagers_sheet
from audit.render.model import Bullets, Facts, Section
from audit.render.workbook.model import Sheet, fixed_sheet
from audit.render.workbook.xlsx import workbook_xlsx
from audit.rtp.workings import WagerCells
from audit.simulate.view import simulation_section

if TYPE_CHECKING:
    from audit.par_sheet.full_part import FullPart


def par_workbook(
    par: ParSheet, origin: Sequence[str] = (), engine: Sequence[Section] | None = None
) -> bytes:
    """Return the XLSX file of a PAR sheet. The same sheet always gives the same bytes.

    A report gives its own `origin`, the lines that say where the workbook comes from. It may give
    its own runs of the `engine` too, in place of the full part's simulation and its verdict.
    """
    math, full, workings = par.math, par.full, par.math.workings()
    for wager in math.wagers:
        cells = workings.wagers[wager.name]
        assert cells.rtp.value == wager.rtp, "the formulas do not give the exact RTP"
        assert wager.variance is None or (cells.variance and cells.variance.value == wager.variance)

    verdicts = []
    if full and engine is None:
        engine = [simulation_section(full.check)]
        verdicts = [engine[0].blocks[-1]]
    origin = origin or [f"Made by cutcard {version('cutcard')}."]
    sheets = [summary_sheet(par, workings, origin, verdicts)]
    if len(math.wagers) > 1:
        sheets.append(wagers_sheet(par, workings))
    sheets += workings.sheets
    if full:
        sheets += _risk_sheets(full, workings.wagers[math.wagers[0].name])
    if strategy := [*workings.strategy, *(full.strategy_sections() if full else [])]:
        sheets.append(fixed_sheet("Strategy", "The strategy", strategy))
    if engine:
        sheets.append(fixed_sheet("Engine", "The engine, with the original pays", engine))
    return workbook_xlsx([*sheets, _rules_sheet(par)])


def _risk_sheets(full: "FullPart", cells: WagerCells) -> Iterator[Sheet]:
    sections = full.risk.spread_sections()
    if cells.variance and cells.variance.is_live:
        yield full.risk.live_bands(cells.rtp, cells.variance)
    else:
        sections.append(full.risk.bands_section())
    yield fixed_sheet("Risk", "The spread of results, with the original pays", sections)


def _rules_sheet(par: ParSheet) -> Sheet:
    game = par.variant.game
    identity = [
        ("Rules version (semantics)", f"{game.family.name} {game.family.semantics}"),
        ("Rules digest", game.digest.hex()),
        ("Math digest", game.math_digest.hex()),
    ]
    sections = [
        Section("Rules", [Bullets(game.rules.describe())]),
        *par.assumptions_sections(),
        *(par.full.other_readings_sections() if par.full else []),
        Section("Method", [par.math.method, Facts(identity)]),
    ]
    note = "These describe the game as it was analysed. They are not updated when an input changes."
    return Sheet("Rules and assumptions", "Rules, assumptions and method", note, sections)
