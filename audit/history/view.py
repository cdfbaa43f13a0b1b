"""The audit of a history as a document, and as JSON."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from audit.files.question import listed
from audit.history.fairness import view as fairness_view
from audit.history.findings import MAX_FINDINGS
from audit.history.money import shown
from audit.history.result import HistoryResult, MoneyTotals
from audit.render.figures import exact
from audit.render.model import Block, Bullets, Document, Facts, Figure, Section, Table
from audit.render.verdicts import banner
from audit.verdict import Verdict
from engine.words import counted

LINES_ON_A_TERMINAL, LINES_IN_A_REPORT = 20, 1_000
_TITLES = {Verdict.FAIL: "Wrong rounds", Verdict.INSUFFICIENT: "Rows that could not be checked"}


def history_document(result: HistoryResult, most_lines: int = LINES_IN_A_REPORT) -> Document:
    """Return the result as a document that lists up to `most_lines` of each kind of finding."""
    facts = Facts(
        [
            ("File", result.origin.name),
            ("SHA-256", result.sha256),
            ("Rules digest", result.game.digest.hex()),
        ]
    )
    opening = Section("", [banner(result.verdict, result.conclusion), facts])
    title = f"Check of a history of {result.game.name}"
    return Document(title, [opening, *history_sections(result, most_lines)])


def history_sections(
    result: HistoryResult, most_lines: int, full_list: str = "--json"
) -> list[Section]:
    """Return what follows the verdict: the lines named, the money, and how the file was read."""
    sections = [
        Section(title, list(_named_lines(result, verdict, most_lines, full_list)))
        for verdict, title in _TITLES.items()
        if result.tally.named.get(verdict)
    ]
    if result.money:
        sections.append(Section("Money", list(_money(result))))
    sections += fairness_view.sections(result.fairness, partial(_amount, result))
    return [*sections, Section("How the file was read", [Bullets(notes_of(result))])]


def _amount(result: HistoryResult, ticks: Fraction) -> Figure:
    """Return an amount that the statistics counted, which may add up several currencies."""
    first, *others = result.money
    value = round(ticks / result.reader.setup.money.ticks, first.decimals)
    return Figure(
        f"{shown(value, first.decimals)} in all currencies" if others else first.shown(value), value
    )


def _named_lines(
    result: HistoryResult, verdict: Verdict, most_lines: int, full_list: str
) -> Iterator[Block]:
    unit, count = result.origin.unit, result.tally.named[verdict]
    yield Table(
        ["Rounds", "Cause", f"{unit.capitalize()}s"],
        [
            (each.rounds, each.words, _first_lines(each.first_lines, each.rounds))
            for each in result.causes
            if each.verdict == verdict
        ],
    )
    findings = result.tally.findings[verdict][:most_lines]
    yield Table(
        [unit.capitalize(), "Round", "Finding"],
        [
            (Figure(str(each.line), each.line), each.round_id or "", each.detail)
            for each in findings
        ],
    )
    if count > len(findings):
        listing = "them all" if count <= MAX_FINDINGS else f"the first {MAX_FINDINGS:,}"
        yield f"These are the first {len(findings):,} of {count:,}; {full_list} lists {listing}."


def _first_lines(lines: Sequence[int], count: int) -> str:
    more = f" and {count - len(lines):,} more" if count > len(lines) else ""
    return ", ".join(map(str, lines)) + more


def _money(result: HistoryResult) -> Iterator[Block]:
    def figures(each: MoneyTotals) -> list[Figure]:
        amounts = (each.staked, each.paid, each.due, each.overpaid, each.underpaid)
        return [Figure(each.shown(amount), amount) for amount in amounts]

    columns = ["Staked", "Paid", "Due by the rules", "Overpaid", "Underpaid"]
    yield Table(columns, [figures(each) for each in result.money])
    if result.tally.settled < result.rounds:
        yield (
            f"These sums cover the {counted(result.tally.settled, 'round')} that could be played "
            "to the end. The rules give no payout for a round that breaks them, so such rounds are "
            "left out."
        )
    if result.tally.rounded:
        sums = "; ".join(
            f"{each.shown(each.rounded_up)} up and {each.shown(each.rounded_down)} down"
            for each in result.money
            if each.rounded_up or each.rounded_down
        )
        rounding = result.reader.setup.request.rounding
        rule = f'Only the rounding rule "{rounding}"' if rounding else "Either direction"
        yield (
            f"In {counted(result.tally.rounded, 'round')} the exact payout is not a whole number "
            f"of minor units (such as cents), and was rounded: in all, {sums}. {rule} was "
            "accepted."
        )


def notes_of(result: HistoryResult) -> list[str]:
    """Return sentences that say which columns and rows were read, and what each was taken for."""
    columns, remarks = result.reader.setup.columns, result.tally.remarks
    read = "; ".join(
        f"{role} from {listed([columns.headings[at] for at in places])}"
        for role, places in sorted(columns.by_role.items(), key=lambda item: item[1])
    )
    notes = [f"Columns read: {read}.", *result.readings]
    for places, words in ((columns.unread, "not read"), (columns.ignored, "ignored on request")):
        if headings := columns.headings_at(places):
            notes.append(f"Columns {words}: {listed(headings)}.")
    if result.unread_money:
        notes.append(
            f"If {listed(result.unread_money)} holds money that the stake and the win do not "
            "include, it must be added to one of them with the option --column, such as "
            "win=Win,Bonus. Otherwise the option --ignore-column leaves it out."
        )
    if remarks.count:
        notes.append(
            f"Titles, headings, totals and footers are not rounds, and were not checked: "
            f"{result.origin.unit}{'s' * (remarks.count > 1)} "
            f"{_first_lines(remarks.lines, remarks.count)}."
        )
    return notes


def history_json(result: HistoryResult) -> dict[str, object]:
    """Return the result as `audit history --json` prints it. Money is exact, in minor units."""
    return {
        "verdict": result.verdict,
        "conclusion": result.conclusion,
        "game": result.game.id,
        "rules_digest": result.game.digest.hex(),
        "file": result.origin.name,
        "sha256": result.sha256,
        "rounds": result.rounds,
        "wrong": result.tally.wrong,
        "unchecked": result.tally.unchecked,
        "causes": [
            {
                "cause": each.words,
                "verdict": each.verdict,
                "rounds": each.rounds,
                "first_lines": each.first_lines,
            }
            for each in result.causes
        ],
        "money": [
            {"currency": each.currency or None, "decimals": each.decimals}
            | {name: exact(getattr(each, name) * 10**each.decimals) for name in each._fields[2:]}
            for each in result.money
        ],
        "unread_money": result.unread_money,
        "not_shown": result.gaps,
        "notes": notes_of(result),
        "statistics": fairness_view.as_json(result.fairness),
        "findings_left_out": result.findings_left_out,
        "findings": [each._asdict() for each in result.findings],
    }
