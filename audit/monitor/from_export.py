"""Monitoring another operator's export, which shows only what was staked and won."""

from datetime import date, timedelta
from fractions import Fraction
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from audit.files.question import listed
from audit.luck.tally import Tally
from audit.monitor.operator_export.model import Export, Takings
from audit.monitor.parts import DAY_MS, rows_by_part, stake_classes
from audit.monitor.result import POINTS_ON_A_CHART, Group, Monitoring, MonitorOptions
from audit.monitor.theory import Theory
from audit.verify.log.result import Finding
from engine.errors import InputError
from engine.words import counted

_EXAMPLES = 5


def monitor_export(
    export: Export, source: str, theory: Theory, terms: MonitorOptions
) -> Monitoring:
    """Judge an export's rows in the period against theory, in a group for each currency."""
    in_period = [(each, _rows_in_period(each, terms)) for each in export.by_currency]
    played = [(takings, rows) for takings, rows in in_period if takings.stakes[rows].any()]
    groups = []
    for takings, rows in played:
        unsound = _impossible_rows(takings, rows, theory)
        _require_known_wager(source, takings, unsound, theory)
        columns = [_column(source, takings, split)[rows] for split in terms.splits]
        parts = {
            part: _tally(takings, rows[at], theory) for part, at in rows_by_part(columns).items()
        }
        runs = np.array_split(rows, min(len(rows), POINTS_ON_A_CHART))
        course = list(accumulate(_tally(takings, run, theory) for run in runs))
        groups.append(
            Group(
                game=theory.game,
                rules_digest=theory.rules_digest,
                currency=takings.currency,
                decimals=takings.decimals,
                level=terms.level / len(played),
                deviation=theory.deviation,
                tally=course[-1],
                part_tallies={part: tally for part, tally in parts.items() if tally.turnover},
                course_tallies=course,
                notes=[
                    *_coverage(takings, rows, terms),
                    *_assumptions(takings, rows, theory),
                    *theory.notes,
                ],
                unsound_rounds=len(unsound),
                examples=[_finding(takings, row) for row in unsound[:_EXAMPLES]],
            )
        )
    return Monitoring(source, None, terms, groups, notes=export.notes, caveat=_caveat(export))


def _caveat(export: Export) -> str:
    if not export.draw_headings:
        return ""
    return (
        f"The cards or numbers under {listed(export.draw_headings)} were not examined, so no "
        "round's payout was checked against them. To check them, use `audit history GAME FILE`."
    )


def _rows_in_period(takings: Takings, terms: MonitorOptions) -> NDArray[np.intp]:
    if takings.days is None:
        return np.arange(len(takings.stakes))
    since, before = terms.since, terms.before
    if any(end % DAY_MS for end in (since, before) if end is not None):
        raise InputError(
            "An export is judged by whole days. Give the period as dates, with no time of day."
        )
    is_wanted = np.ones(len(takings.days), bool)
    if since is not None:
        is_wanted &= takings.days >= since // DAY_MS
    if before is not None:
        is_wanted &= takings.days < before // DAY_MS
    rows = np.flatnonzero(is_wanted)
    return rows[np.argsort(takings.days[rows], kind="stable")]


def _column(source: str, takings: Takings, split: str) -> NDArray[np.int64] | NDArray[np.str_]:
    if split == "stake" and takings.rounds is None:
        return stake_classes(takings.stakes)
    column = {"channel": takings.channels, "day": takings.days}.get(split)
    if column is None:
        raise InputError(f"{source} does not show each round's {split}. Leave out --by {split}.")
    return column


def _tally(takings: Takings, rows: NDArray[np.intp], theory: Theory) -> Tally:
    stakes = takings.stakes[rows]
    rounds = (stakes > 0).astype(np.int64) if takings.rounds is None else takings.rounds[rows]
    turnover, count = int(stakes.sum()), int(rounds.sum())
    return Tally(
        rounds=count,
        hands=count,
        bets=turnover / theory.stake_a_bet,
        turnover=turnover,
        win=int(takings.wins[rows].sum()),
        theory=turnover * (theory.rtp - 1),
        spread=theory.spread(stakes / np.maximum(rounds, 1), rounds.astype(float)),
    )


def _impossible_rows(takings: Takings, rows: NDArray[np.intp], theory: Theory) -> NDArray[np.intp]:
    """Return the rows whose win is no multiple of the stake that the paytable pays.

    A wrong pay shows at once here, where it would take the RTP a very long time.
    """
    if takings.rounds is not None or theory.fixed_returns is None:
        return rows[:0]
    rows = rows[(takings.stakes[rows] > 0) & ~takings.corrected[rows]]
    possible = np.array(sorted(map(float, theory.fixed_returns)))
    return rows[~np.isin(takings.wins[rows] / takings.stakes[rows], possible)]


def _require_known_wager(
    source: str, takings: Takings, unsound: NDArray[np.intp], theory: Theory
) -> None:
    """Raise InputError unless the wager was named, or every round's win fits the assumed one."""
    if not theory.possible_wagers:
        return
    if len(unsound):
        doubt = (
            f"{_win_of(takings, unsound[0])}, which the wager {theory.possible_wagers[0]} never "
            "pays"
        )
    elif takings.rounds is not None or theory.fixed_returns is None:
        doubt = "A row that sums several stakes does not show which wagers they were on"
    else:
        return
    raise InputError(
        f"{source}: {doubt}. If every stake is on one wager, name it with --wager: "
        f"{', '.join(theory.possible_wagers)}. For a mix of wagers, give the RTP and standard "
        "deviation of the mix with --rtp and --sd."
    )


def _win_of(takings: Takings, row: int) -> str:
    multiple = float(Fraction(int(takings.wins[row]), int(takings.stakes[row])))
    return f"Line {takings.lines[row]} wins {multiple:.6g} times its stake"


def _finding(takings: Takings, row: int) -> Finding:
    return Finding(
        "pays",
        None,
        f"{_win_of(takings, row)}, which the paytable never pays for one hand or bet. If one row "
        "can hold several hands or bets, add --several-hands.",
    )


def _coverage(takings: Takings, rows: NDArray[np.intp], terms: MonitorOptions) -> list[str]:
    """Return a note on the days that have data, since the verdict is on those alone."""
    if takings.days is None:
        return []
    days = np.unique(takings.days[rows])
    first, last = (date(1970, 1, 1) + timedelta(int(day)) for day in days[[0, -1]])
    count = counted(len(days), "day")
    span = f"on {first}" if first == last else f"from {first} to {last}"
    note = f"The rows tested have data for {count}, {span}."
    if terms.since is not None and terms.before is not None:
        asked = (terms.before - terms.since) // DAY_MS
        note += f" The period asked for has {asked:,} days." * (asked > len(days))
    return [note]


def _assumptions(takings: Takings, rows: NDArray[np.intp], theory: Theory) -> list[str]:
    notes = []
    if takings.rounds is not None:
        notes.append(
            "Each row sums many rounds, and their stakes are assumed to be equal. If they are not, "
            "luck explains a wider band of RTPs than is shown. So follow up any alarm with an "
            "export that has a row for each round."
        )
    elif free := np.count_nonzero(takings.stakes[rows] == 0):
        some = "1 row has" if free == 1 else f"{free:,} rows have"
        notes.append(
            f"{some} no stake. Any wins in such rows are counted as wins of the paid rounds."
        )
    if takings.rounds is None and theory.fixed_returns and takings.corrected[rows].any():
        notes.append(
            "The wins of rounds that a correction changed were not checked against the paytable."
        )
    if theory.stake_a_bet != 1:
        notes.append(
            "Stakes are assumed to include doubles and splits. Players are assumed to take no "
            "insurance."
        )
    return notes
