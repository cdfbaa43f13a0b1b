"""The exact rows of release 0.1.0's clause table, so that its reports can still be rerun."""

from fractions import Fraction

from audit.cert.clauses.answers import EXACT
from audit.cert.clauses.requirements import OUR_OWN, Clause
from audit.cert.clauses.status import Status
from audit.cert.evidence.gather import Evidence
from audit.rtp.contract import GameMath

# Each row's clause, with its fixed status, the name of its check, or its minimum RTP.
_ROWS: dict[str, list[tuple[str, str | int]]] = {
    OUR_OWN: [("Self-test", "self_test")],
    "gli-19": [
        ("2.3.2, 2.3.3", Status.NOT_TESTED),
        ("2.8", "exported"),
        ("3.2.1", Status.NOT_TESTED),
        ("3.2.3", "unbiased"),
        ("3.2.5", "outcomes_available"),
        ("3.3.2", Status.NOT_TESTED),
        ("4.7.1", 75),
        ("4.7.3", "top_award"),
        ("4.14", "replayed"),
        ("4.16", "resumed"),
        ("A.5.1", "kept_rules"),
    ],
    "uk": [(name, Status.NOT_TESTED) for name in ("RTS 7A", "Live RTP guidance", "Minimum RTP")],
    "pennsylvania": [("Minimum RTP", Status.NOT_TESTED)],
    "new-jersey": [
        ("N.J.A.C. 13:69E-1.28G", Status.DEVIATION),
        ("N.J.A.C. 13:69O-1.5", Status.NOT_TESTED),
        ("Minimum RTP", Status.NOT_TESTED),
    ],
    "malta": [("Directive 2 of 2018, art. 22", 85)],
}
_TOP_AWARD_ONE_IN = 100_000_000


def first_edition_rows(evidence: Evidence) -> list[dict[str, object]]:
    """Return the rows that need no sample, as results.json held them but for their wording."""
    return [
        {"jurisdiction": name, "clause": clause, "status": status, "runs": [{"status": status}]}
        for name in (OUR_OWN, *evidence.terms.jurisdictions)
        for clause, answer in _ROWS.get(name, ())
        for status in [_status(evidence, answer)]
    ]


def _status(evidence: Evidence, answer: str | int) -> Status:
    if isinstance(answer, Status):
        return answer
    if isinstance(answer, int):
        return EXACT["rtp"](evidence, Clause.model_construct(at_least=answer)).status
    if answer == "top_award":
        return _largest_win_at_the_top_bet(evidence.math)
    return EXACT[answer](evidence, Clause.model_construct()).status


def _largest_win_at_the_top_bet(math: GameMath) -> Status:
    if (by_net := math.wagers[0].distribution().by_net) is None:
        return Status.NOT_TESTED
    top = max(math.fixed_returns() or [max(by_net) + 1]) - 1
    is_often = by_net.get(top, Fraction(0)) * _TOP_AWARD_ONE_IN >= 1
    return Status.PASS if is_often else Status.DEVIATION
