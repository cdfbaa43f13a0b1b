"""The report as one document, from which the PDF and the HTML are both made."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from audit.cert.clauses.of_samples import BEYOND_CHANCE
from audit.cert.clauses.requirements import requirements
from audit.cert.clauses.status import ClauseRow
from audit.cert.evidence.drill import table_bet
from audit.cert.evidence.gather import Evidence, Result, Run
from audit.cert.evidence.proofs.proof import Proof
from audit.cert.issue.results import full_part, rng_reports, sampled
from audit.cert.issue.summary import QUICK, cover
from audit.cert.pages.clause_table import clause_sections
from audit.cert.pages.cover import HOW_IT_IS_SIGNED
from audit.cert.pages.rng import APPENDIX, rng_appendix, rng_results
from audit.cert.pages.rules import rules_sections
from audit.cert.statement import Software
from audit.cert.terms import RETEST_FACTOR
from audit.par_sheet.sheet import ParSheet
from audit.par_sheet.workbook import par_workbook
from audit.randomness.own_draws import draw_sample
from audit.randomness.own_generator import BYTES_A_ROUND, SEQUENCE_BITS
from audit.randomness.view import RngReport
from audit.render.model import Bullets, Document, Facts, Marked, Section
from audit.render.verdicts import banner
from audit.simulate.view import conclusion, simulation_section
from audit.verdict import Verdict

_ALGORITHM = "HMAC_DRBG with SHA-512 (NIST SP 800-90A). Each round has a new instance of it."
_SEEDING = (
    "The server seed is 64 bytes from the operating system, and serves as the algorithm's entropy "
    "input and nonce. The round's ID and the 32-byte client seed are its personalization string. "
    "The server and the client each commit to their own seed before they see the other's."
)
_SCALING = (
    "A number is made from one 16-bit output of the generator, or from several if the range is "
    "wide. An output is thrown away if it lies above the last whole multiple of the range, so that "
    "no number is favoured (rejection sampling)."
)
_SHUFFLING = "Fisher-Yates, with one step for each card or ball drawn, from a fixed starting order."
_HEALTH = (
    "When the dealer starts, it checks the generator's output for fixed test inputs. It stops if "
    "the operating system gives it a stuck or repeated seed."
)
_DIGESTS = (
    "The first page gives three digests, which are SHA-256 hashes. The rules digest identifies the "
    "game's rules with its ID and table limits. The math digest identifies only the rules that "
    "decide the odds and pays. The build's digest identifies the code that deals: cutcard's "
    "generator, its engine and its shipped games."
)
_PROOF_RESULTS = {
    Verdict.PASS: Marked("No fault found", "good"),
    Verdict.FAIL: Marked("Failed", "bad"),
    Verdict.INSUFFICIENT: Marked("Left out", "doubt"),
}


def report_document(evidence: Evidence, rows: Sequence[ClauseRow], software: Software) -> Document:
    """Return the whole report: the results first, and the tables of p-values last."""
    rng_runs = _rng_runs(evidence, rows)
    return cover(evidence, rows).document(
        {
            "Requirements": _clauses(rows),
            "Rules and paytable": _rules(evidence),
            "Cutcard's engine against the exact math": _engine_results(evidence),
            "Cutcard's random number generator": _generator(evidence, rng_runs),
            "PAR sheet": _par_sheet(evidence),
            "Strategy": _strategy(evidence),
            "How to check this report": _checking(evidence, software),
            "Appendix: the simulation's counts": _simulation_counts(evidence),
            APPENDIX: rng_appendix(rng_runs),
        }
    )


def report_workbook(evidence: Evidence) -> bytes:
    """Return the report's PAR workbook."""
    par = ParSheet(evidence.variant, evidence.math, full=full_part(evidence))
    quick = [QUICK] if evidence.terms.is_quick else []
    origin = [f"Part of report {evidence.terms.report_id}.", *quick]
    return par_workbook(par, origin, list(_engine(evidence)))


def _clauses(rows: Sequence[ClauseRow]) -> Iterator[Section]:
    retest = (
        "A sound generator or engine sometimes fails a statistical test by chance. So if any "
        "requirement fails on a sample, the tests are run once more, on a fresh sample "
        f"{RETEST_FACTOR} times as large. This retest decides every requirement that rests on "
        "those tests. It never excuses an impossible outcome, or a p-value under "
        f"{BEYOND_CHANCE:g}."
    )
    yield from clause_sections(rows, [retest])
    yield Section(
        "Where the generator differs from what a lab may expect",
        [Bullets(requirements().deviations)],
    )
    yield Section("What no report of this kind can show", [Bullets(requirements().limits)])


def _rules(evidence: Evidence) -> Iterator[Section]:
    yield from rules_sections(evidence.game)
    yield from full_part(evidence).other_readings_sections()


def _par_sheet(evidence: Evidence) -> Iterator[Section]:
    yield Section("", [*ParSheet(evidence.variant, evidence.math).headline(), evidence.math.method])
    yield from evidence.math.sections()
    yield from full_part(evidence).risk.sections()


def _strategy(evidence: Evidence) -> Iterator[Section]:
    if strategy := evidence.math.strategy:
        yield Section("", [f"The figures are for this strategy: {strategy.in_words}."])
        yield from evidence.strategy_summary


def _engine_results(evidence: Evidence) -> Iterator[Section]:
    yield Section(
        "",
        [
            "The engine is the code that deals and pays rounds. The analyser is separate code that "
            "computes the exact math. They share only the game's rules, so their agreement checks "
            "both. They are compared in two ways. A proof by exhaustion makes the engine play "
            "every case in a set, and leaves no room for error within that set. The simulation "
            "plays random rounds. It reaches cases that no proof does, but it can miss a small or "
            "rare fault."
        ],
    )
    for proof in evidence.proofs:
        yield _proof(proof)
    for title, run in _titled(evidence.engine_runs, "Simulation"):
        check = run.result
        figures = [each for each in simulation_section(check).blocks if isinstance(each, Facts)]
        verdict = banner(check.verdict, conclusion(check))
        yield Section(title, [verdict, _how_simulated(evidence), *figures])


def _proof(proof: Proof) -> Section:
    result = _PROOF_RESULTS[proof.verdict]
    detail = proof.fault or proof.why_left_out or f"The engine played {proof.rounds:,} rounds."
    covers = "Would cover" if proof.why_left_out else "Covers"
    facts = Facts([(covers, proof.covers), ("Does not cover", proof.does_not_cover)])
    verdict = Marked(f"{result.text}. {detail}", result.tone)
    return Section(f"Proof by exhaustion: {proof.name.lower()}", [verdict, facts])


def _how_simulated(evidence: Evidence) -> str:
    game, strategy = evidence.game, evidence.math.strategy
    coins = max(each.coins for each in game.rules.read_bet(table_bet(game, evidence.hands)).stakes)
    stake = f"{coins} {game.family.staked_on}s" if coins > 1 else "the same"
    played = f" The player followed the {strategy.name} strategy." if strategy else ""
    return (
        "That is the result of the simulation alone, without the proofs. The engine drew from "
        f"cutcard's generator, and in every round the stake was {stake}.{played}"
    )


def _simulation_counts(evidence: Evidence) -> Iterator[Section]:
    yield Section(
        "",
        [
            "Each table compares how often an outcome came in the simulation with how often the "
            "exact math expects it. A small p-value means that chance seldom gives so large a "
            "difference."
        ],
    )
    yield from _engine(evidence)


def _engine(evidence: Evidence) -> Iterator[Section]:
    for title, run in _titled(evidence.engine_runs, "Simulation"):
        yield replace(simulation_section(run.result), title=title)


def _generator(evidence: Evidence, runs: Mapping[str, RngReport]) -> Iterator[Section]:
    draws = evidence.game.rules.draws
    how = (
        "Two kinds of sample were tested. For the first, cutcard's dealing code drew "
        f"{draw_sample(draws).description} in each of many rounds. As in live play, each round had "
        f"a generator of its own. The second sample is raw bits: the first {BYTES_A_ROUND:,} bytes "
        "from each of many such generators, joined into sequences of a million bits for the tests "
        "of NIST SP 800-22. Each requirement judges its own choice of these tests, at its own "
        "confidence. A sample fails if any requirement fails it. The appendix gives every test's "
        "figures."
    )
    yield Section("", [how])
    yield from rng_results(runs)
    design = [("Algorithm", _ALGORITHM), ("Seeding", _SEEDING), ("Scaling", _SCALING)]
    design += [("Shuffling", _SHUFFLING)] if draws[0].copies else []
    stated = (
        "This is the design as cutcard states it. The lab must confirm it by reviewing the source "
        "code."
    )
    yield Section("The generator's design", [stated, Facts([*design, ("Health checks", _HEALTH)])])


def _rng_runs(evidence: Evidence, rows: Sequence[ClauseRow]) -> dict[str, RngReport]:
    """Each run under its title, with its sizes in this game's words."""
    runs, reports = _titled(evidence.rng_runs, "The sample"), rng_reports(evidence, rows)
    return {
        title: dataclasses.replace(
            report,
            scope={
                sampled(evidence.game): run.sizes["shuffles"],
                "raw bits": run.sizes["bit_sequences"] * SEQUENCE_BITS,
                "seed": run.seed.hex(),
            },
        )
        for (title, run), report in zip(runs, reports, strict=True)
    }


def _titled(runs: Sequence[Run[Result]], alone: str) -> list[tuple[str, Run[Result]]]:
    titles = ["First test", "Retest"] if runs[1:] else [alone]
    return list(zip(titles, runs, strict=True))


def _checking(evidence: Evidence, software: Software) -> Iterator[Section]:
    terms = evidence.terms
    commands = [
        ("Are the files as they were signed?", "audit cert verify FOLDER --key root.pub"),
        ("Can the figures be repeated?", "audit cert verify FOLDER --key root.pub --rerun"),
        (
            "Is an installation the build that was examined?",
            "audit build verify FOLDER --key root.pub",
        ),
        ("Did this build deal a log's rounds?", "audit log verify --report FOLDER"),
    ]
    yield Section(
        "",
        [
            HOW_IT_IS_SIGNED,
            Facts([(purpose, f"`{command}`") for purpose, command in commands]),
            "To examine a supplier's own generator and engine, make an assessment report with "
            "`audit cert assess`.",
        ],
    )
    seed = (
        "The issuer gave the seed of the tests, and could have tried other seeds first. To rule "
        "that out, the lab should choose the seed, or see it chosen."
        if terms.seed_source == "given"
        else "The seed of the tests is derived from the digests of the build and of the game's "
        "math, so issuing the report again gives the same samples. An issuer could still get "
        "other samples by editing the build. To rule that out, the lab should give a seed of "
        "its own."
    )
    made_with = [
        ("Seed", terms.seed),
        ("Digest of the audit code", software.audit_digest),
        *software.versions.items(),
    ]
    yield Section("How it was made", [_DIGESTS, seed, Facts(made_with)])
