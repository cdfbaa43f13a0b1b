"""Actual against theoretical RTP, as a page."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from audit.luck.line import Line
from audit.luck.view import confidence, frequency_blocks, mistake_sections, rtp, span
from audit.monitor.players import PlayerLuck
from audit.monitor.result import Group, Monitoring, Play
from audit.monitor.view.charts import course_chart, parts_chart
from audit.monitor.view.findings import (
    amount,
    conclusion,
    findings,
    findings_in_brief,
    part_names,
    sentence_of,
)
from audit.render.figures import p_value, percent, timestamp
from audit.render.model import Block, Bullets, Cell, Document, Facts, Marked, Section, Table
from audit.render.verdicts import VERDICT_TONES, banner, verdict_cell
from audit.verdict import Verdict

_TITLE = "RTP monitoring"
_DIGITS_OF_A_VERSION = 8
_TERMS_EXPLAINED = (
    "The actual RTP (return to player) is the win divided by the turnover: all that was paid, "
    "over all that was staked. The theoretical RTP is what the rules give on average, under the "
    "game's strategy. The expected RTP also allows for the players' own decisions, where those "
    "are known.",
    "The band is the range of actual RTPs that luck explains. A p-value is the chance that luck "
    "alone would give a result at least as extreme. The normal 95% band is the textbook one, for "
    "equal bets and best play; it is shown for comparison, and decides nothing.",
)


class MonitorPage(NamedTuple):
    """A result's sections: those that every reader needs, and details that a page may fold away."""

    overview: list[Section]  # a row for each game, if there are any
    outcome: Section
    log_findings: list[Section]
    details: list[list[Section]]  # for each game, and then for the run. The first has the title

    @property
    def summary(self) -> list[Section]:
        return [*self.overview, self.outcome, *self.log_findings]

    def document(self, ends_with_verdict: bool = False) -> Document:
        details = [section for sections in self.details for section in sections]
        if ends_with_verdict:
            return Document(_TITLE, [*self.overview, *self.log_findings, *details, self.outcome])
        return Document(_TITLE, [*self.summary, *details])


def monitor_document(result: Monitoring, with_charts: bool = False) -> Document:
    """Return the result as a document, which starts with a row for each game.

    One without charts is for a terminal, where the start scrolls away. It ends with the verdict.
    """
    return monitor_page(result, with_charts).document(ends_with_verdict=not with_charts)


def monitor_page(result: Monitoring, with_charts: bool) -> MonitorPage:
    """Return the row for each game, the verdict, any findings about the log, and the details."""
    splits, games = result.terms.splits, [(_title(each, result), each) for each in result.groups]
    log_findings = []
    if problems := result.log_findings:
        heading = Marked("Findings", VERDICT_TONES[problems[0].verdict])
        log_findings.append(Section("The log", [heading, Bullets([*map(sentence_of, problems)])]))
    details = [[*_sections(title, group, splits, with_charts)] for title, group in games]
    return MonitorPage(
        [_overview(games, splits)] if games else [],
        Section("", [banner(result.verdict, conclusion(result))]),
        log_findings,
        [*details, [_scope(result)]],
    )


def _title(group: Group, result: Monitoring) -> str:
    """Return the game's name and currency, and which rules it has if it has had several."""
    title = f"{group.game} in {group.currency}" if group.currency else group.game
    versions = sum((it.game, it.currency) == (group.game, group.currency) for it in result.groups)
    if versions > 1 and group.rules_digest:
        return f"{title}, rules {group.rules_digest[:_DIGITS_OF_A_VERSION]}"
    return title


def _overview(games: Sequence[tuple[str, Group]], splits: Sequence[str]) -> Section:
    def figures(line: Line | None) -> list[Cell]:
        if line is None:
            return ["", "", ""]
        return [line.tally.rounds, percent(line.actual, 2), percent(line.expected, 2)]

    rows: list[list[Cell]] = [
        [
            title,
            verdict_cell(group.verdict),
            *figures(group.total),
            findings_in_brief(group, splits) or "none",
        ]
        for title, group in games
    ]
    columns = ["Game", "Verdict", "Rounds", "Actual RTP", "Expected RTP", "Findings"]
    return Section("", [Table(columns, rows)])


def _scope(result: Monitoring) -> Section:
    terms = result.terms
    period = [
        f"{word} {timestamp(time)}"
        for word, time in (("from", terms.since), ("before", terms.before))
        if time is not None
    ]
    runs = f"{terms.checks:,} runs" if terms.checks > 1 else "this one run"
    facts: list[tuple[str, Cell]] = [
        ("Source", result.source),
        ("Period", " and ".join(period) or "all of it"),
        ("Confidence", f"{100 * terms.confidence:g}% for all the tests together, over {runs}"),
    ]
    if result.mode:
        left_out = ", ".join(f"{count:,} {why}" for why, count in result.left_out.items() if count)
        counted = f"finished rounds in {result.mode} mode"
        facts += [("Counted", counted), ("Left out", left_out or "none")]
    if result.accounting:
        facts.append(("Root key", result.accounting.root_key or "none was given"))
    blocks: list[Block] = [Facts(facts), Bullets(result.notes), *_TERMS_EXPLAINED]
    return Section("What was examined, and how", blocks)


def _sections(
    title: str, group: Group, splits: Sequence[str], with_charts: bool
) -> Iterator[Section]:
    blocks: list[Block] = []
    if found := findings(group, splits):
        blocks += [Marked("Findings", VERDICT_TONES[group.verdict]), Bullets(found)]
    if group.total:
        blocks.append(_summary(group, group.total))
    if with_charts and (course := group.course):
        blocks.append(course_chart(title, course))
    yield Section(title, [*blocks, Bullets(group.notes)])
    if group.parts:
        yield _parts(title, group, splits, with_charts)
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
        ("Expected RTP", f"{rtp(line.expected).text}, after the cost of decisions"),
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
            (
                "Normal 95% band",
                f"{span((low, high))}; the RTP is {side} it, which decides nothing",
            ),
            ("Verdict", verdict_cell(group.verdict)),
        ]
    )


def _parts(title: str, group: Group, splits: Sequence[str], with_charts: bool) -> Section:
    """Return the section on the parts, in two tables since one would be wider than a page."""
    parts = [(part_names(group, splits, part), line) for part, line in group.parts.items()]
    headings = [*map(str.capitalize, splits)]
    judged = Table(
        [*headings, "Verdict", "Rounds", "Actual", "Expected", "Band from", "Band to"],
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
        *([parts_chart(title, splits, by_name)] if with_charts else []),
        judged,
        f"Each of these bands has a confidence of {confidence(parts[0][1])}, so that testing many "
        "parts does not add false alarms. The next table gives each part's amounts, and its "
        "normal 95% band for comparison only.",
        amounts,
    ]
    return Section(f"By {' and '.join(splits)}", blocks)


def _players(group: Group, play: Play) -> Section:
    def table(heading: str, players: Sequence[PlayerLuck], verdict: Verdict) -> Table:
        rows: list[list[Cell]] = [
            [
                each.player,
                each.rounds,
                amount(group, Fraction(each.luck)),
                percent(each.luck / each.bets, 1, signed=True),
                p_value(each.raw_p_value),
                p_value(each.p_value),
                verdict_cell(verdict),
            ]
            for each in players
        ]
        return Table([heading, "Rounds", "Luck", "Of bets", "Raw p", "p", "Verdict"], rows)

    method = (
        "A player's luck is what they won beyond the average for their bets and decisions. It is "
        "tested over all their rounds, and at each size of bet. To allow for testing everyone, "
        f"p is the raw p-value times the number of players ({play.player_count:,}), up to 1."
    )
    if flagged := group.flagged_players:
        return Section("Players", [table("Too lucky", flagged, Verdict.FAIL), method])
    lowest = p_value(min(each.p_value for each in play.luckiest)).text
    found = f"No player was found to be too lucky for chance. The lowest p was {lowest}."
    luckiest = max(play.luckiest, key=lambda each: each.luck)
    if luckiest.luck <= 0:
        return Section("Players", [f"{found} No player had good luck overall.", method])
    heading = "Luckiest" if play.player_count > 1 else "Only player"
    return Section("Players", [found, table(heading, [luckiest], Verdict.PASS), method])


def _cards(group: Group, play: Play) -> Section:
    cards = group.cards
    ran = [each for each in cards.readings if each.measurements]
    short = sum(not (each.measurements or each.not_applicable) for each in cards.readings)
    sentence = (
        f"From each round's seeds, the RNG tests took {play.sampled}. "
        f"Their verdict: {cards.verdict}. Tests that ran: {len(ran)}. Tests with too little data "
        f"to run: {short}."
    )
    if ran:
        least = min(each.p_value for test in ran for each in test.measurements)
        sentence += (
            f" The lowest p-value was {p_value(least).text}; a test fails at {cards.level:.3g} "
            "or below."
        )
    outcomes = frequency_blocks(play.frequencies, group.verdict_on_outcome)
    return Section("Outcomes and draws", [*outcomes, sentence])
