"""The first sheets of the PAR workbook: verdicts, the chief figures, and how to use the rest."""

from collections.abc import Iterator, Sequence

from audit.par_sheet.break_even import break_even_section
from audit.par_sheet.normal import Z_90
from audit.par_sheet.sheet import ParSheet
from audit.render.figures import exact
from audit.render.model import Block, Bullets, Section
from audit.render.verdicts import warning_lines
from audit.render.workbook.formulas import (
    DECIMAL,
    PERCENT,
    SIGNED,
    Entry,
    Term,
    constant,
    fixed,
    formula,
    points_between,
    square_root,
)
from audit.render.workbook.model import Grid, LiveCell, Part, Sheet, facts, labelled
from audit.rtp.workings import WagerCells, Workings

_NOTE = (
    "This is a PAR (probability and accounting report) sheet. "
    "Cells in blue on yellow are inputs, which you may change. Cells in black are formulas. Cells "
    "in grey italics, and anything marked (fixed), are not recalculated when an input changes."
)
_STRATEGY = (
    "Changing a pay does not optimise the strategy again. The figures are then for the original "
    "strategy at the new pays, and the best play for those pays may return more."
)
_LIMITS = (
    (
        "Warnings, verdicts, digests and exact fractions are for the original inputs. For the "
        "exact figures of a changed game, analyse that game with cutcard."
    ),
    (
        "A spreadsheet calculates to about 15 digits, so any longer count is also given exactly, "
        "as text."
    ),
)
_UNKNOWN = "not known exactly"


def summary_sheet(
    par: ParSheet, workings: Workings, origin: Sequence[str], verdicts: Sequence[Block]
) -> Sheet:
    """Return the summary, whose figures are formulas on the family's workings."""
    math, game = par.math, par.variant.game
    cells = workings.wagers[math.wagers[0].name]
    claim = [par.claim_verdict(par.claim)] if par.claim else []
    parts: list[Part] = [
        Bullets([*origin, *par.scope()]),
        *warning_lines(par.warnings()),
        *claim,
        *verdicts,
        *_figures(par, cells),
    ]
    if len(math.wagers) > 1:
        parts.append(
            f"These figures are for {math.wagers[0].name} alone. The sheet Wagers has all "
            f"{len(math.wagers)} wagers."
        )
    if par.break_even:
        section = break_even_section(game, par.break_even)
        parts.append(Section(f"{section.title} (fixed)", section.blocks))
    caveats = [*([_STRATEGY] if math.strategy else []), *workings.caveats, *_LIMITS]
    parts.append(Section("If you change an input", [Bullets(caveats)]))
    return Sheet("Summary", par.variant.title, _NOTE, parts)


def _figures(par: ParSheet, cells: WagerCells) -> Iterator[Grid]:
    math, variance = par.math, cells.variance
    deviation = square_root(variance) if variance else None
    rtp, original = formula(cells.rtp, PERCENT), fixed(math.rtp, PERCENT)
    rows: list[list[LiveCell]] = [
        [labelled("RTP", rtp), rtp, original, f"Return to player, as a share {math.basis}"]
    ]
    for label, term, number_format, meaning in [
        ("House edge", 1 - rtp, PERCENT, "100% less the RTP"),
        ("Hit frequency", cells.hit_frequency, PERCENT, f"The chance that {cells.hit}"),
        ("Variance", variance, DECIMAL, f"Of one {math.one_play}, in bets squared"),
        ("Standard deviation", deviation, DECIMAL, "In bets"),
        (
            "Volatility index (90%)",
            deviation and constant(Z_90) * deviation,
            DECIMAL,
            f"{Z_90:.3f} standard deviations",
        ),
    ]:
        now = _shown(term, number_format)
        before = fixed(term.value, number_format) if term else ""
        rows.append([labelled(label, now), now, before, meaning])
    yield Grid(["Figure", "In this workbook", "With the original inputs", "Meaning"], rows)

    changes: list[tuple[str, LiveCell]] = [
        (
            "Effect of your changes, in percentage points",
            formula(points_between(rtp, original), SIGNED),
        )
    ]
    if (base_rtp := par.base_rtp(math.wagers[0])) is not None:
        base = fixed(base_rtp, PERCENT)
        difference = formula(points_between(rtp, base), SIGNED)
        changes += [("RTP of the base game", base), ("Points from the base game", difference)]
    yield facts(
        [
            *changes,
            ("Exact RTP (fixed)", exact(math.rtp)["fraction"]),
            ("Rules digest", par.variant.game.digest.hex()),
        ]
    )


def wagers_sheet(par: ParSheet, workings: Workings) -> Sheet:
    """Return the sheet that sets a game's wagers side by side."""
    columns = ["Wager", "RTP", "House edge", "Hit frequency", "Variance"]
    columns += ["RTP in the base game (fixed)", "Points"] if par.base else []
    rows = []
    for wager in par.math.wagers:
        cells = workings.wagers[wager.name]
        rtp = formula(cells.rtp, PERCENT)
        row: list[LiveCell] = [
            *(wager.name, rtp, formula(1 - rtp, PERCENT)),
            *(_shown(cells.hit_frequency, PERCENT), _shown(cells.variance, DECIMAL)),
        ]
        if par.base:
            before = par.base_rtp(wager)
            if before is None:
                row += ["new", ""]
            else:
                base = fixed(before, PERCENT)
                row += [base, formula(points_between(rtp, base), SIGNED)]
        rows.append([*row, exact(wager.rtp)["fraction"]])
    note = "Each wager has a sheet of its own, where its pays can be changed."
    return Sheet("Wagers", "The wagers", note, [Grid([*columns, "Exact RTP (fixed)"], rows)])


def _shown(term: Term | None, number_format: str) -> Entry | str:
    """A formula for a figure that follows the inputs, and a plain number for one that cannot."""
    if term is None:
        return _UNKNOWN
    return formula(term, number_format) if term.is_live else fixed(term.value, number_format)
