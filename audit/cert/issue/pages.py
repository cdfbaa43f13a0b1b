"""The report as one document, from which the PDF and the HTML are both made."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from audit.cert.clauses.of_samples import BEYOND_CHANCE
from audit.cert.clauses.requirements import requirements
from audit.cert.clauses.status import ClauseRow, Status
from audit.cert.evidence.gather import Evidence
from audit.cert.issue.results import full_part, rng_report
from audit.cert.issue.summary import QUICK, first_page
from audit.cert.statement import ENVELOPE, Software
from audit.cert.terms import RETEST_FACTOR
from audit.par_sheet.sheet import ParSheet
from audit.par_sheet.workbook import par_workbook
from audit.randomness.own_draws import draw_sample
from audit.randomness.own_generator import BYTES_A_ROUND
from audit.render.figures import money
from audit.render.model import Bullets, Cell, Document, Facts, Marked, Section, Table, Tone
from audit.simulate.view import simulation_section
from engine.catalog.game import TableTerms, WagerLimits

_TONES: dict[Status, Tone] = {
    Status.PASS: "good",
    Status.FAIL: "bad",
    Status.DEVIATION: "doubt",
    Status.NOT_TESTED: "faint",
    Status.NOT_APPLICABLE: "faint",
}
_DESIGN = [
    ("Algorithm", "HMAC_DRBG with SHA-512 (NIST SP 800-90A), instantiated afresh for each round"),
    (
        "Seeding",
        "64 bytes from the operating system as entropy and nonce; the round's ID and the client's "
        "32-byte seed as personalization. Each side commits to its seed before it sees the other's",
    ),
    ("Scaling", "16-bit words, joined for a wider range, rejecting those above its last multiple"),
    (
        "Shuffling",
        "Fisher-Yates, one step for each card or ball drawn, from a fixed starting order",
    ),
    ("Health", "A known-answer test at start; a stuck or repeated seed stops the dealer"),
]


def report_document(evidence: Evidence, rows: Sequence[ClauseRow], software: Software) -> Document:
    """Return the whole report, from its first page to how to check it."""
    game, terms = evidence.game, evidence.terms
    parts = {
        "Requirements": _clauses(rows),
        "Rules and assumptions": _rules(evidence),
        "PAR sheet": _par_sheet(evidence),
        **({"Strategy": _strategy(evidence)} if evidence.math.strategy else {}),
        "The engine against theory": _engine(evidence),
        "The random number generator": _generator(evidence),
        "How to check this report": _checking(evidence, software),
    }
    sections = first_page(evidence, rows)
    for number, (title, (opening, *rest)) in enumerate((k, [*v]) for k, v in parts.items()):
        sections += [replace(opening, title=title, is_part=True, starts_page=number == 0), *rest]
    kind = "Quick evidence report" if terms.is_quick else "Evidence report"
    subtitle = "Game mathematics and random number generator"
    return Document(f"{kind}: {game.name}", sections, subtitle, terms.report_id, has_contents=True)


def report_workbook(evidence: Evidence) -> bytes:
    """Return the report's PAR workbook."""
    par = ParSheet(evidence.variant, evidence.math, full=full_part(evidence))
    quick = [QUICK] if evidence.terms.is_quick else []
    origin = [f"Part of report {evidence.terms.report_id}.", *quick]
    return par_workbook(par, origin, list(_engine(evidence)))


def _clauses(rows: Sequence[ClauseRow]) -> Iterator[Section]:
    known = requirements()
    yield Section(
        "",
        [
            "Each requirement is put in our own words; check it against the current text. A "
            f"statistical row that fails gets one retest, on a fresh sample {RETEST_FACTOR} times "
            "as large, which then decides every row of that experiment. No retest excuses an "
            f"impossible outcome or a p-value under {BEYOND_CHANCE:g}.",
            "The last column says how well we know each requirement.",
            Facts([(each.label, each.meaning) for each in known.sources.values()]),
        ],
    )
    for name, title in {row.jurisdiction: row.jurisdiction_name for row in rows}.items():
        cells: list[list[Cell]] = [
            [
                row.clause.clause,
                row.clause.requirement,
                Marked(row.status, _TONES[row.status]),
                _evidence_for(row),
                known.sources[row.clause.source].label,
            ]
            for row in rows
            if row.jurisdiction == name
        ]
        yield Section(
            title,
            [Table(["Clause", "Requirement", "Result", "Evidence", "Source"], cells)],
        )
    yield Section("Known deviations", [Bullets(known.deviations)])
    yield Section("What no report of this kind can show", [Bullets(known.limits)])


def _evidence_for(row: ClauseRow) -> str:
    if len(row.answers) == 1:
        return row.answers[0].evidence
    runs = zip(("First test", "Retest"), row.answers, strict=True)
    both = " ".join(f"{name}: {answer.status}. {answer.evidence}" for name, answer in runs)
    if row.status != row.answers[-1].status:
        return f"{both} The retest does not excuse the first result."
    return both


def _rules(evidence: Evidence) -> Iterator[Section]:
    game = evidence.game
    usual = _limits(game.table, game.table.currency)
    limits = [f"The table's limits are {usual} for each {game.family.staked_on}."]
    limits += [
        f"On {wager}, they are {_limits(own, game.table.currency)}."
        for wager, own in game.table.limits.items()
    ]
    yield Section("", [Bullets([*game.rules.describe(), *limits])])
    if game.assumptions:
        yield Section("Assumptions", [Bullets([each.text for each in game.assumptions])])
    yield from full_part(evidence).other_readings_sections()


def _limits(limits: TableTerms | WagerLimits, currency: str) -> str:
    return f"{money(limits.min_bet, currency).text} to {money(limits.max_bet, currency).text}"


def _par_sheet(evidence: Evidence) -> Iterator[Section]:
    yield Section("", [*ParSheet(evidence.variant, evidence.math).headline(), evidence.math.method])
    yield from evidence.math.sections()
    yield from full_part(evidence).risk.sections()


def _strategy(evidence: Evidence) -> Iterator[Section]:
    words = evidence.math.required_strategy().in_words
    yield Section("", [f"The figures are for {words}. `audit advise` values any one hand."])
    yield from evidence.strategy_summary


def _engine(evidence: Evidence) -> Iterator[Section]:
    played = "that strategy" if evidence.math.strategy else "the game"
    yield Section(
        "",
        [
            f"The code that deals plays {played} on the production generator, at the top bet "
            "level. The analyser shares only the rules with it, so agreement checks both."
        ],
    )
    for title, run in zip(_titles(evidence.engine_runs), evidence.engine_runs, strict=True):
        yield replace(simulation_section(run.result), title=title)


def _generator(evidence: Evidence) -> Iterator[Section]:
    how = (
        "Each round of the sample has a generator of its own, from which the production code draws "
        f"{draw_sample(evidence.game.rules.draws).description}. "
        f"The raw bits are the first {BYTES_A_ROUND:,} bytes of "
        "many such generators, joined into sequences of a million for NIST SP 800-22."
    )
    design = "This is the design as stated. Confirming it is for the lab's review of the source."
    yield Section("", [design, Facts(_DESIGN), how])
    for title, run in zip(_titles(evidence.rng_runs), evidence.rng_runs, strict=True):
        first, *rest = rng_report(run).document().sections
        yield replace(first, title=title or "The sample")
        for each in rest:
            heading = each.title[:1].upper() + each.title[1:]
            yield replace(each, title=f"{title}: {each.title}" if title and heading else heading)


def _titles(runs: Sequence[object]) -> tuple[str, ...]:
    return ("First test", "Retest") if len(runs) > 1 else ("",)


def _checking(evidence: Evidence, software: Software) -> Iterator[Section]:
    terms = evidence.terms
    commands = [
        ("The files are as signed", "audit cert verify FOLDER --key root.pub"),
        ("The figures can be repeated", "audit cert verify FOLDER --key root.pub --rerun"),
        ("An installation is this build", "audit build verify FOLDER --key root.pub"),
        ("A log was dealt by it", "audit log verify --report FOLDER"),
    ]
    yield Section(
        "",
        [
            f"{ENVELOPE} is a signed in-toto statement of every other file. Get the issuer's root "
            "public key by a way that you trust, never from the folder.",
            Facts([(purpose, f"`{command}`") for purpose, command in commands]),
        ],
    )
    seed = (
        "The issuer gave the seed. It means little unless the lab chose it, or saw it chosen."
        if terms.seed_source == "given"
        else "The seed follows from the build and the math digest, so issuing again gives the same "
        "samples. Any edit of the build gives others; a lab rules that out with a seed of its own."
    )
    made_with = [
        ("Seed", terms.seed),
        ("Audit code", software.audit_digest),
        *software.versions.items(),
    ]
    yield Section("How it was made", [seed, Facts(made_with)])
