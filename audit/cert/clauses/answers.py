"""What the tests of cutcard's own engine, generator and dealer say of a clause."""

from collections.abc import Callable
from math import log2

from audit.cert.clauses import of_the_math
from audit.cert.clauses.of_samples import is_beyond_chance, smallest_p_value
from audit.cert.clauses.requirements import Clause
from audit.cert.clauses.status import STATUS_OF, Answer, Status, passes_if
from audit.cert.evidence.drill import ROUNDS
from audit.cert.evidence.exhaustion import SMALL_DECK, ranges_of
from audit.cert.evidence.gather import Evidence
from audit.simulate.cross_check import CrossCheck
from audit.simulate.view import conclusion
from audit.verdict import Verdict
from rng.draws import WORD_VALUES
from rng.seeds import SERVER_SEED_BYTES

_MISSES_ORDERS = (
    f"The shuffle of a test deck of {SMALL_DECK} cards was given every possible input, and some "
    "orders of the cards never came out."
)


def engine(check: CrossCheck, _clause: Clause) -> Answer:
    """Answer whether the engine's simulated rounds agree with the exact math."""
    evidence = smallest_p_value(check.p_values, check.level)
    if check.verdict != Verdict.PASS:
        evidence = conclusion(check)
    elif unseen := check.unseen:
        evidence += f" These outcomes were too rare to be tested: {', '.join(unseen)}."
    is_certain = bool(check.tally.unbalanced) or is_beyond_chance(check.p_values)
    status = Status.FAIL if is_certain else STATUS_OF[check.verdict]
    sample = f"The engine played {check.tally.rounds:,} simulated rounds, all with the same bet."
    return Answer(status, f"{sample} {evidence}", is_certain)


def proofs(evidence: Evidence, _clause: Clause) -> Answer:
    """Answer whether the engine agrees with the analyser in every proof by exhaustion."""
    if faults := [each.fault for each in evidence.proofs if each.fault]:
        return Answer(Status.FAIL, faults[0])
    done = [
        f"{each.name.lower()} ({each.rounds:,} rounds)" for each in evidence.proofs if each.rounds
    ]
    sentences = [f"These proofs by exhaustion found no fault: {'; '.join(done)}."] if done else []
    if left_out := [each.name.lower() for each in evidence.proofs if not each.rounds]:
        sentences.append(f"This report leaves out these proofs: {'; '.join(left_out)}.")
    return Answer(Status.NOT_TESTED if left_out else Status.PASS, " ".join(sentences))


def self_test(evidence: Evidence, _clause: Clause) -> Answer:
    """Answer whether the generator gave the expected outputs for its fixed test inputs."""
    failure = evidence.self_test_failure
    return passes_if(
        not failure,
        failure
        or "The generator, the commitment hash and the shuffle each produced the expected output "
        "for a fixed test input.",
    )


def unbiased(evidence: Evidence, _clause: Clause) -> Answer:
    """Answer whether scaling to a range, and the shuffle, favour no outcome."""
    if biased := evidence.biased_ranges:
        return Answer(
            Status.FAIL,
            "The scaling of the generator's output to a range favours some values, in "
            f"{len(biased)} of the ranges that the game uses. The smallest of those ranges has "
            f"{biased[0]} values.",
        )
    if not evidence.small_deck_is_uniform:
        return Answer(Status.FAIL, _MISSES_ORDERS)
    draws = evidence.game.rules.draws
    ranges = ranges_of(draws)
    if ranges[-1] > WORD_VALUES:
        return Answer(
            Status.NOT_TESTED,
            f"A draw from {ranges[-1]:,} values joins several of the generator's 16-bit words. "
            "They have too many combinations for each to be tried, so only the statistical tests "
            "cover this scaling.",
        )
    even = (
        f"The scaling was given each of the {WORD_VALUES:,} possible 16-bit outputs of the "
        "generator. It produced every value equally often, in ranges of"
    )
    if not any(draw.copies for draw in draws):
        sizes = ", ".join(map(str, ranges))
        return Answer(Status.PASS, f"{even} each size that the game uses: {sizes}.")
    return Answer(
        Status.PASS,
        f"{even} every size up to {ranges[-1]}. The shuffle of a test deck of {SMALL_DECK} cards "
        "was given every possible input, and produced each order exactly once.",
    )


def outcomes_available(evidence: Evidence, _clause: Clause) -> Answer:
    """Answer whether the server's seed is large enough to reach every outcome of a round."""
    if not evidence.small_deck_is_uniform:
        return Answer(Status.FAIL, _MISSES_ORDERS)
    if idle := evidence.idle_seed_bits:
        return Answer(Status.FAIL, f"{idle} bits of the server seed have no effect on the shuffle.")
    what, count = evidence.math.outcome_space()
    bits, seed_bits = log2(count), 8 * SERVER_SEED_BYTES
    sentence = (
        f"Choosing among the {what} takes {bits:,.0f} bits, and the server seed has {seed_bits} "
        "bits."
    )
    if bits > seed_bits:
        return Answer(Status.DEVIATION, f"{sentence} Some of them can therefore never occur.")
    return Answer(
        Status.PASS,
        f"{sentence} Changing any one bit of the seed changes what is drawn. The seed is therefore "
        "large enough, although no test can observe every outcome.",
    )


def not_tested(_evidence: Evidence, clause: Clause) -> Answer:
    """Say why no run can answer the clause, or how cutcard's design departs from it."""
    if clause.cutcard_deviates:
        return Answer(Status.DEVIATION, clause.of_cutcard)
    return Answer(Status.NOT_TESTED, clause.why)


def _drilled(finding: str, what_held: str) -> Callable[[Evidence, Clause], Answer]:
    def check(evidence: Evidence, _clause: Clause) -> Answer:
        if evidence.self_test_failure:
            return Answer(
                Status.NOT_TESTED,
                "This was not tested, because the dealer refuses to deal after the generator fails "
                "its self-test.",
            )
        if isinstance(evidence.drill, str):
            return Answer(
                Status.FAIL, f"Cutcard's dealer did not finish its trial rounds: {evidence.drill}"
            )
        holds = getattr(evidence.drill, finding)
        trial = f"Cutcard's dealer dealt {ROUNDS} trial rounds."
        return passes_if(holds, f"{trial} {'All' if holds else 'Not all'} of them {what_held}.")

    return check


# Asked only of a game that is known to be incomplete. Of any other, we cannot know.
WHOLE_PAYTABLE = "whole_paytable"

# It needs no sample, but it is too slow to be among the exact figures.
PROOFS = "proofs"

OF_THE_ENGINE = {"engine": engine}
EXACT: dict[str, Callable[[Evidence, Clause], Answer]] = {
    PROOFS: proofs,
    "self_test": self_test,
    "unbiased": unbiased,
    "outcomes_available": outcomes_available,
    "rtp": lambda found, clause: of_the_math.rtp(found.game, found.math, clause),
    "top_award": lambda found, clause: of_the_math.top_award(found.game, found.math, clause),
    WHOLE_PAYTABLE: lambda _evidence, _clause: of_the_math.INCOMPLETE,
    "exported": _drilled("exported", "were exported with the right stakes and pays"),
    "replayed": _drilled("replayed", "were replayed from the log with the same result"),
    "resumed": _drilled(
        "resumed", "were unchanged by a restart of the dealer in mid-round, and were then finished"
    ),
    "kept_rules": _drilled(
        "kept_rules", "were settled by their own rules, although the rules changed in mid-round"
    ),
    "not_tested": not_tested,
}
