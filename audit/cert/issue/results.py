"""Every figure of a report, as results.json holds it."""

from collections.abc import Sequence

import msgspec

from audit.cert.clauses.requirements import requirements
from audit.cert.clauses.rows import exact_rows, verdict_of
from audit.cert.clauses.status import ClauseRow
from audit.cert.evidence.gather import Evidence, Run
from audit.par_sheet.full_part import FullPart, other_readings_json
from audit.par_sheet.sheet import ParSheet
from audit.randomness.view import RngReport
from audit.render.figures import exact
from audit.simulate.view import simulation_json
from audit.stats.battery import Reading
from audit.stats.judgement import Judgement


def exact_results(evidence: Evidence) -> dict[str, object]:
    """Return the figures that need no sample."""
    math, chances = evidence.math, evidence.distribution.chances
    sheet = ParSheet(evidence.variant, math).json()
    return {
        **sheet,
        # Here `wagers` has always listed every RTP, so the sheet's own list needs another key.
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
        "rng": [rng_report(run).json() for run in evidence.rng_runs],
    }
    # A broken generator can give a statistic that is not finite, which this turns into null.
    return msgspec.json.decode(msgspec.json.encode(figures, enc_hook=float))


def full_part(evidence: Evidence) -> FullPart:
    """Return the full PAR sheet's part, from the last run of the engine."""
    check = evidence.engine_runs[-1].result
    return FullPart(evidence.variant, evidence.math, check)


def rng_report(run: Run[list[Reading]]) -> RngReport:
    """Return one run of the generator's tests, judged as `audit rng` would."""
    scope: dict[str, str | int] = {"seed": run.seed.hex(), **run.sizes}
    return RngReport(run.name, scope, "shuffles or bits", Judgement(tuple(run.result)))


def row_json(row: ClauseRow) -> dict[str, object]:
    return {
        "jurisdiction": row.jurisdiction,
        "clause": row.clause.clause,
        "requirement": row.clause.requirement,
        "source": requirements().sources[row.clause.source].meaning,
        "status": row.status,
        "runs": [{"status": each.status, "evidence": each.evidence} for each in row.answers],
    }
