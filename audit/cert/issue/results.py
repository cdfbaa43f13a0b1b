"""Every figure of a report, as results.json holds it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import msgspec

from audit.cert.clauses.answers import OF_THE_ENGINE
from audit.cert.clauses.requirements import requirements
from audit.cert.clauses.rows import exact_rows, verdict_of
from audit.cert.clauses.status import ClauseRow, Status
from audit.cert.evidence.gather import Evidence
from audit.cert.pages.clause_table import name_of
from audit.cert.pages.rng import criteria_of
from audit.par_sheet.full_part import FullPart, other_readings_json
from audit.par_sheet.sheet import ParSheet
from audit.randomness.view import RngReport
from audit.render.figures import exact
from audit.simulate.view import simulation_json
from audit.stats.judgement import Judgement
from engine.catalog.game import Game

_RETESTED = [{"run": "failed first test"}, {"run": "retest"}]


def exact_results(evidence: Evidence) -> dict[str, object]:
    """Return the figures that need no sample."""
    math, chances = evidence.math, evidence.distribution.chances
    sheet = ParSheet(evidence.variant, math).json()
    return {
        **sheet,
        # Here `wagers` has always listed every RTP, so the PAR sheet's list needs another key.
        **({"by_wager": sheet["wagers"]} if len(math.wagers) > 1 else {}),
        "wagers": [{"name": name, "rtp": exact(rtp)} for name, rtp in math.every_rtp().items()],
        "distribution": [
            {"name": outcome.name, "probability": exact(chance)}
            for outcome, chance in chances.items()
        ],
        "other_readings": other_readings_json(evidence.variant, math),
        "clauses": list(map(row_json, exact_rows(evidence))),
    }


def results(evidence: Evidence, rows: Sequence[ClauseRow]) -> object:
    """Return the whole of results.json, in JSON's types."""
    figures = {
        "report_id": evidence.terms.report_id,
        "verdict": verdict_of(rows),
        "clauses": list(map(row_json, rows)),
        "exact": exact_results(evidence),
        "spread": full_part(evidence).risk.json(),
        "engine": [simulation_json(run.result) for run in evidence.engine_runs],
        "proofs": [asdict(each) | {"verdict": each.verdict} for each in evidence.proofs],
        "rng": [report.json() for report in rng_reports(evidence, rows)],
        "retests": [{"of": part, "called_for_by": names} for part, names in retests(rows).items()],
    }
    return in_json_types(figures)


def in_json_types(figures: Mapping[str, object]) -> dict[str, Any]:
    """Return plain JSON values. A statistic that a broken generator made infinite becomes null."""
    return msgspec.json.decode(msgspec.json.encode(figures, enc_hook=float), type=dict[str, Any])


def full_part(evidence: Evidence) -> FullPart:
    """Return the full PAR sheet's part, from the last run of the engine."""
    check = evidence.engine_runs[-1].result
    return FullPart(evidence.variant, evidence.math, check)


def rng_reports(evidence: Evidence, rows: Sequence[ClauseRow]) -> list[RngReport]:
    """Return each run of the generator's tests. A run fails if any requirement fails it."""
    return [
        RngReport(
            run.name,
            {"seed": run.seed.hex(), **run.sizes},
            f"{sampled(evidence.game)} or bits",
            Judgement(tuple(run.result)),
            criteria=criteria_of(rows, number),
        )
        for number, run in enumerate(evidence.rng_runs)
    ]


def sampled(game: Game) -> str:
    """Return what the rows of the generator's sample are called in this game."""
    draw = game.rules.draws[0]
    return "shuffles" if draw.is_cards and draw.copies else "draws"


def retests(rows: Sequence[ClauseRow]) -> dict[str, list[str]]:
    """Return each part that was retested, with the requirements that its first test failed."""
    failed = [row for row in rows if row.answers[1:] and row.answers[0].status == Status.FAIL]
    named = {
        "the generator": [it.in_words for it in criteria_of(failed)],
        "the engine": [name_of(row) for row in failed if row.clause.check in OF_THE_ENGINE],
    }
    return {part: names for part, names in named.items() if names}


def row_json(row: ClauseRow) -> dict[str, object]:
    return {
        "jurisdiction": row.jurisdiction,
        "clause": row.clause.clause,
        "requirement": row.clause.requirement,
        "source": requirements().sources[row.clause.source].meaning,
        "status": row.status,
        # A status is this requirement's alone. There is a retest only after a failed first test.
        "runs": [
            {**run, "status": each.status, "evidence": each.evidence}
            for run, each in zip(_RETESTED if row.answers[1:] else [{}], row.answers, strict=True)
        ],
    }
