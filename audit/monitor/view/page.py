"""Actual against theoretical RTP, as a page."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from audit.luck.line import Line
from audit.luck.view import confidence, frequency_blocks, mistake_sections, rtp, span
from audit.monitor.result import Group, Monitoring, Play
from audit.monitor.view.charts import course_chart, parts_chart
from audit.monitor.view.findings import amount, conclusion, findings, part_names, sentence_of
from audit.render.figures import p_value, percent, timestamp
from audit.render.model import Block, Bullets, Cell, Document, Facts, Marked, Section, Table
from audit.render.verdicts import VERDICT_TONES, banner, verdict_cell
from audit.verdict import Verdict


def monitor_document(result: Monitoring, with_charts: bool = False) -> Document:
    """Return the result as a page. The verdict comes first with charts, and otherwise last."""
    terms, verdict = result.terms, result.verdict
    period = [
        f"{word} {timestamp(time)}"
        for word, time in (("from", terms.since), ("before", terms.before))
        if time is not None
    ]
    runs = f", shared among {terms.checks:,} checks" if terms.checks > 1 else ", for one check"
    facts: list[tuple[str, Cell]] = [
        ("Source", result.source),
        ("Period", " and ".join(period) or "all of it"),
        ("Confidence", f"{100 * terms.confidence:g}% for all tests together{runs}"),
    ]
    if result.mode:
        left_out = ", ".join(f"{count:,} {why}" for why, count in result.left_out.items() if count)
        facts += [("Rounds", f"{result.mode}, finished"), ("Left out", left_out or "none")]
    if result.accounting:
        facts.append(("Root key", result.accounting.root_key or "none was given"))
    outcome = Section("", [banner(verdict, conclusion(result))])
    sections = [Section("", [Facts(facts), Bullets(result.notes)])]
    if problems := result.log_findings:
        heading = Marked("Findings", VERDICT_TONES[problems[0].verdict])
        sections.append(Section("The log", [heading, Bullets([*map(sentence_of, problems)])]))
    for group in result.groups:
        sections += _sections(group, terms.splits, with_charts)
    return Document("RTP monitoring", [outcome, *sections] if with_charts else [*sections, outcome])


def _sections(group: Group, splits: Sequence[str], with_charts: bool) -> Iterator[Section]:
    title = f"{group.game} in {group.currency}" if group.currency else group.game
    blocks: list[Block] = [_summary(group, group.total)] if group.total else []
    if found := findings(group, splits):
        blocks += [Marked("Findings", VERDICT_TONES[group.verdict]), Bullets(found)]
    if with_charts and (course := group.course):
        blocks.append(course_chart(course))
    yield Section(title, [*blocks, Bullets(group.notes)])
    if group.parts:
        yield _parts(group, splits, with_charts)
    if group.play and group.total:
        mistakes, inexact_rounds = group.play.mistakes, group.play.inexact_rounds
        yield from mistake_sections(mistakes, inexact_rounds, partial(amount, group))
        yield _players(group, group.play)
        yield _cards(group, group.play)


def _summary(group: Group, line: Line) -> Facts:
    tally = line.tally

    def with_share(money: Fraction) -> str:
        return f"{amount(group, money).text}, or {rtp(line.share(money)).text} of turnover"

    decisions: list[tuple[str, Cell]] = [
        ("Cost of decisions", with_share(tally.cost)),
        ("Expected RTP", f"{rtp(line.expected).text}, for those decisions"),
    ]
    low, high = line.conventional_band
    side = "inside" if low <= line.actual <= high else "outside"
    return Facts(
        [
            *([("Rules digest", group.rules_digest)] if group.rules_digest else []),
            ("Rounds", tally.rounds),
            ("Turnover", amount(group, tally.turnover)),
            ("Win", amount(group, tally.win)),
            ("Actual RTP", rtp(line.actual)),
            ("Theoretical RTP", f"{rtp(line.theoretical).text} of turnover"),
            *(decisions if group.play and group.play.has_decisions else []),
            *([("Luck", with_share(tally.luck))] if group.play else []),
            (f"{confidence(line)} band", f"{span(line.band)}; p = {p_value(line.p_value).text}"),
            ("Normal 95% band", f"{span((low, high))}; {side}, but not judged"),
            ("Verdict", verdict_cell(group.verdict)),
        ]
    )


def _parts(group: Group, splits: Sequence[str], with_charts: bool) -> Section:
    """Return the section on the parts, in two tables since one would be wider than a page."""
    parts = [(part_names(group, splits, part), line) for part, line in group.parts.items()]
    headings = [*map(str.capitalize, splits)]
    judged = Table(
        [*headings, "Verdict", "Rounds", "Actual", "Expected", "Low", "High"],
        [
            [
                *names,
                verdict_cell(line.verdict),
                line.tally.rounds,
                *(percent(each, 2) for each in (line.actual, line.expected, *line.band)),
            ]
            for names, line in parts
        ],
    )
    amounts = Table(
        [*headings, "Turnover", "Win", "Normal low", "Normal high"],
        [
            [
                *names,
                *(amount(group, each) for each in (line.tally.turnover, line.tally.win)),
                *(percent(each, 2) for each in line.conventional_band),
            ]
            for names, line in parts
        ],
    )
    by_name = {", ".join(names): line for names, line in parts}
    blocks: list[Block] = [
        *([parts_chart(splits, by_name)] if with_charts else []),
        judged,
        f"Each of these bands is at {confidence(parts[0][1])}, to allow for their number. The "
        "normal 95% bands, beside the amounts below, are not judged.",
        amounts,
    ]
    return Section(f"By {' and '.join(splits)}", blocks)


def _players(group: Group, play: Play) -> Section:
    flagged = group.flagged_players
    rows: list[list[Cell]] = [
        [
            each.player,
            each.rounds,
            amount(group, Fraction(each.luck)),
            percent(each.luck / each.bets, 1, signed=True),
            p_value(each.raw_p_value),
            p_value(each.p_value),
            verdict_cell(Verdict.FAIL if flagged else Verdict.PASS),
        ]
        for each in flagged or play.luckiest[:1]
    ]
    columns = [
        "Too lucky" if flagged else "Luckiest",
        "Rounds",
        "Luck",
        "Of bets",
        "Raw p",
        "p",
        "Verdict",
    ]
    note = f"p is raw p multiplied by the number of players, {play.player_count:,}, up to 1."
    return Section("Players", [Table(columns, rows), note])


def _cards(group: Group, play: Play) -> Section:
    cards = group.cards
    ran = [each for each in cards.readings if each.measurements]
    short = sum(not (each.measurements or each.not_applicable) for each in cards.readings)
    least = min((each.p_value for test in ran for each in test.measurements), default=1)
    sentence = (
        f"From each round's seeds, the RNG tests took {play.sampled}. Their verdict: "
        f"{cards.verdict}. {len(ran)} tests ran, and {short} lacked data. The least p-value was "
        f"{p_value(least).text}, and had to exceed {cards.level:.3g}."
    )
    outcomes = frequency_blocks(play.frequencies, group.verdict_on_outcome)
    return Section("Outcomes and draws", [*outcomes, sentence])
