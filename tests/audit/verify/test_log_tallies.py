"""The sums over a whole log: void rates, repeated keys and the count of findings."""

from fractions import Fraction
from itertools import product
from math import comb

import pytest

from audit.verdict import Verdict
from audit.verify.log.result import Finding, LogResult, Repeats, RoundGroup, Totals


def void_findings(*groups, allowed=0.02):
    result = LogResult()
    for number, (mode, totals) in enumerate(groups):
        result.totals[RoundGroup(f"game-{number}", mode, "EUR")] = totals
    result.check_void_rates(allowed)
    return [finding.detail.partition(" were voided")[0] for finding in result.findings]


@pytest.mark.parametrize("status", ["closed", "open", "frozen"])
def test_the_void_rate_is_a_share_of_all_rounds(status):
    assert void_findings(("real", Totals(void=5, **{status: 245}))) == []
    high = Totals(void=50, **{status: 200})
    assert void_findings(("real", high)) == ["50 of 250 real rounds of game-0"]


def test_demo_rounds_neither_dilute_real_voids_nor_take_the_blame():
    spread = [("real", Totals(closed=10, void=4))] * 5
    findings = void_findings(*spread, ("demo", Totals(closed=100_000)))
    assert findings == ["20 of 70 real rounds of all games"]


def test_where_no_voids_are_allowed_five_fail():
    assert void_findings(("real", Totals(closed=10**6, void=4)), allowed=0) == []
    assert len(void_findings(("real", Totals(closed=10**6, void=5)), allowed=0)) == 1


@pytest.mark.slow
@pytest.mark.parametrize("allowed", [Fraction(1, 10), Fraction(1, 2)], ids=str)
def test_the_void_rate_turns_where_the_exact_binomial_tail_does(allowed):
    for rounds in range(5, 120):
        tail = 0
        for voids in range(rounds, 4, -1):
            tail += comb(rounds, voids) * allowed**voids * (1 - allowed) ** (rounds - voids)
            totals = Totals(closed=rounds - voids, void=voids)
            fails = bool(void_findings(("real", totals), allowed=float(allowed)))
            assert fails == (tail < Fraction(1, 1000)), (rounds, voids)


def test_repeats_agrees_with_a_list_however_its_keys_overlap():
    keys = list(map(bytes, product(b"ab", repeat=3)))
    for first, second in product(keys, repeat=2):
        repeats = Repeats(3, 3)
        repeats.add(first)
        repeats.add(second)
        assert {key for key in keys if key in repeats} == {first, second}
        assert list(repeats.pairs()) == ([(second, first)] if first == second else [])


def test_a_finding_beyond_those_kept_is_still_counted_and_judged(monkeypatch):
    monkeypatch.setattr("audit.verify.log.result.MOST_FINDINGS_KEPT", 2)
    result = LogResult()
    doubts = [(detail, Verdict.INSUFFICIENT) for detail in ("one", "one", "two")]
    for detail, verdict in (*doubts, ("three", Verdict.FAIL)):
        result.report(Finding("check", None, detail, verdict))
    assert (len(result.findings), result.finding_count, result.verdict) == (2, 3, "fail")
