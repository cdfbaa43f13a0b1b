"""Every check, against a fault planted in what it examines."""

import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
from msgspec import structs

from audit.cert.clauses.answers import EXACT, OF_THE_ENGINE, engine
from audit.cert.clauses.of_samples import OF_THE_RNG, all_tests, named_tests, outcome_tests
from audit.cert.clauses.requirements import requirements
from audit.cert.clauses.rows import judge
from audit.cert.evidence import drill, exhaustion
from audit.cert.evidence.gather import Evidence
from audit.cert.issue.signed_files import ReportKey, report_files
from audit.randomness.own_draws import draw_sample
from engine.catalog.files import load_game
from engine.dealer.dealer import Dealer
from engine.dealer.requests import Resume
from engine.errors import ConflictError, IllegalActionError, UnavailableError
from engine.games.chance import Draw, card_draw
from engine.games.video_poker.play import PokerRound
from rng import seeds, selftest, shoe
from tests.audit.cert.reports import CLAUSES, ONE_PROCESS, answer, clause, forgetting, no_progress

pytestmark = pytest.mark.slow


def test_every_clause_names_what_exists(good):
    known = requirements()
    assert {each.check for each in CLAUSES} == {*EXACT, *OF_THE_RNG, *OF_THE_ENGINE}
    assert {each.source for each in CLAUSES} == known.sources.keys() - {"lab"}
    assert {name for each in CLAUSES for name in each.tests} == known.tests.keys()
    ours = {reading.test for reading in good.evidence.rng_runs[0].result}
    for draws in ((card_draw(1, jokers=1),), (Draw("reel", 30),) * 3):
        ours |= {test.name for battery in draw_sample(draws).batteries for test in battery.tests}
    assert {name for names in known.tests.values() for name in names} <= ours


def drawing(place):
    """A shoe's `draw`, with the choice of card replaced."""

    def draw(self):
        cards, top = self._cards, self._dealt
        chosen = place(top, len(cards), self._words)
        cards[top], cards[chosen] = cards[chosen], cards[top]
        self._dealt += 1
        return cards[top]

    return draw


def never_in_place(top, size, words):
    return top + 1 + shoe.below(size - top - 1, words) if top < size - 1 else top


@pytest.fixture
def found(good):
    """With a shoe of six cards, since every word is tried in every range."""
    again = forgetting(good.evidence, "biased_ranges", "small_deck_is_uniform", "idle_seed_bits")
    again.game = SimpleNamespace(rules=SimpleNamespace(draws=(Draw("a shoe", 6, 1),)))
    return again


def test_modulo_bias_in_the_scaling(found, monkeypatch):
    monkeypatch.setattr(exhaustion, "below", lambda n, words: next(words) % n)
    assert answer(found, "unbiased").status == "fail"
    assert found.biased_ranges == [3, 5, 6]


def test_modulo_bias_in_a_shoe_that_goes_round_the_scaling(found, monkeypatch):
    monkeypatch.setattr(shoe, "below", lambda n, words: next(words) % n)
    assert answer(found, "unbiased").status == "fail"
    assert found.biased_ranges == [3, 5, 6]


def test_only_the_ranges_of_a_game_without_a_shoe_are_tried(found, monkeypatch):
    found.game.rules.draws = (Draw("reel 1", 32), Draw("reel 2", 37), Draw("reel 3", 37))
    assert answer(found, "unbiased").evidence.endswith("that the game uses: 32, 37.")
    monkeypatch.setattr(exhaustion, "below", lambda n, words: next(words) % n)
    del found.biased_ranges
    assert (answer(found, "unbiased").status, found.biased_ranges) == ("fail", [37])


def test_a_range_too_wide_to_try_is_no_pass(found):
    found.game.rules.draws = (Draw("the ticket", 2**16 + 1),)
    assert answer(found, "unbiased").status == "not tested"


def test_a_shuffle_that_misses_orders(found, monkeypatch):
    monkeypatch.setattr(shoe.Shoe, "draw", drawing(never_in_place))
    found.biased_ranges = []
    assert answer(found, "unbiased").status == answer(found, "outcomes_available").status == "fail"


def test_a_generator_that_drops_part_of_its_seed(found, monkeypatch):
    stream = seeds.round_stream
    monkeypatch.setattr(seeds, "round_stream", lambda seed, *more: stream(seed[:32] * 2, *more))
    status, evidence, *_ = answer(found, "outcomes_available")
    assert (status, evidence[:8]) == ("fail", "256 bits")


def test_a_biased_shuffle_fails_the_statistical_rows(good, monkeypatch):
    monkeypatch.setattr(shoe.Shoe, "draw", drawing(never_in_place))
    found = forgetting(good.evidence)
    found.rng_runs = []
    found.run_rng()
    for check in (all_tests, outcome_tests):
        result = check(found.rng_runs[0].result, clause(check.__name__))
        assert (result.status, result.is_beyond_chance) == ("fail", True)


def test_a_stuck_generator_still_gets_its_failed_report(good, monkeypatch):
    monkeypatch.setattr(seeds.HmacDrbg, "stream", lambda **_: iter([bytes(64)] * 1024))
    monkeypatch.setattr("audit.cert.evidence.gather.RETEST_FACTOR", 1)
    monkeypatch.setattr("audit.cert.issue.signed_files.document_pdf", lambda _document: b"")
    found = forgetting(good.evidence, "self_test_failure")
    found.rng_runs, found.engine_runs = [], []
    found.terms = structs.replace(
        found.terms, samples=structs.replace(found.terms.samples, shuffles=600)
    )
    files = report_files(found, judge(found), "", b"", ReportKey.of(good.home))
    results = json.loads(files["results.json"])
    assert [row["status"] for row in results["clauses"][:3]] == ["fail"] * 3
    assert results["verdict"] == "fail"


def test_a_named_test_that_did_not_run_is_no_pass(good):
    readings = [
        replace(each, measurements=()) if each.test.startswith("serial corr") else each
        for each in good.evidence.rng_runs[0].result
    ]
    assert named_tests(readings, clause("named_tests"))[:2] == (
        "not tested",
        "These tests did not run: serial correlation.",
    )
    assert "too small for these tests" in all_tests(readings, clause("all_tests")).evidence
    assert all_tests([], clause("all_tests")).status == "not tested"


def test_an_engine_that_underpays(good, monkeypatch):
    settle = PokerRound._settle

    def short(self, place, hand):
        result = settle(self, place, hand)
        return (
            structs.replace(result, paid=result.paid * 5 // 6)
            if result.outcome == "flush"
            else result
        )

    monkeypatch.setattr(PokerRound, "_settle", short)
    found = forgetting(good.evidence)
    found.engine_runs = []
    found.run_engine()
    result = engine(found.engine_runs[0].result, clause("engine"))
    assert (result.status, result.is_beyond_chance) == ("fail", True)
    assert "which the rules never give" in result.evidence


def test_an_engine_that_breaks_down_is_not_blamed_on_the_user(good, monkeypatch):
    def refuse(*_arguments):
        raise IllegalActionError("No.")

    monkeypatch.setattr(PokerRound, "act", refuse)
    with pytest.raises(UnavailableError, match="The engine raised an error"):
        forgetting(good.evidence).run_engine()


def test_a_broken_self_test(good, monkeypatch):
    monkeypatch.setattr(selftest, "_EIGHT_DECKS_SHA256", "00")
    found = forgetting(good.evidence, "self_test_failure", "drill")
    assert answer(found, "self_test").status == "fail"
    assert answer(found, "replayed").status == "not tested"


def forget_the_turn(patch):
    ask = Dealer.ask

    def asked(self, request):
        reply = ask(self, request)
        return structs.replace(reply, hands=()) if isinstance(request, Resume) else reply

    patch.setattr(Dealer, "ask", asked)


def pay_by_the_newest_rules(patch):
    offer, act = Dealer.offer, PokerRound.act
    newest = []

    def offered(self, game):
        newest.append(game.rules)
        return offer(self, game)

    def replayed(*given, replay=drill.replay_round):
        patch.setattr(PokerRound, "act", act)
        return replay(*given)

    patch.setattr(drill, "ROUNDS", 20)  # enough for a hand that the two paytables name differently
    patch.setattr(Dealer, "offer", offered)
    patch.setattr(drill, "replay_round", replayed)
    patch.setattr(
        PokerRound, "act", lambda it, *more: act(structs.replace(it, rules=newest[-1]), *more)
    )


def export_a_round_twice(patch):
    rows = drill.round_rows
    patch.setattr(drill, "round_rows", lambda *given: [*(found := list(rows(*given))), found[-1]])


def lose_every_round(patch):
    def lost(*_arguments):
        raise ConflictError("It is gone.")

    patch.setattr(drill, "_finish", lost)


@pytest.mark.parametrize(
    ("plant", "failing"),
    [
        (forget_the_turn, {"resumed"}),
        (pay_by_the_newest_rules, {"kept_rules", "replayed"}),
        (export_a_round_twice, {"exported"}),
        (lose_every_round, set(drill.Drill._fields)),
    ],
)
def test_a_dealer_with_a_fault_fails_the_drill(good, monkeypatch, plant, failing):
    monkeypatch.setattr(drill, "ROUNDS", 2)
    plant(monkeypatch)
    found = forgetting(good.evidence, "drill")
    assert {name for name in drill.Drill._fields if answer(found, name).status == "fail"} == failing


def test_blackjack_with_resplits_is_drilled_and_judged(good, monkeypatch):
    monkeypatch.setattr(drill, "ROUNDS", 4)
    found = Evidence(load_game("blackjack-6-deck"), good.evidence.terms, ONE_PROCESS, no_progress)
    assert (found.hands, found.drill) == (3, (True,) * 4)
    assert "insurance" in answer(found, "rtp").evidence
    assert answer(found, "outcomes_available").status == "deviation"
