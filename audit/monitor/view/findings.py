"""What monitoring found, in sentences and figures. The page and the JSON share them."""

from collections.abc import Sequence
from fractions import Fraction

from audit.luck.line import FEWEST_ROUNDS, Line
from audit.luck.view import odd_frequency, points, rtp, span
from audit.monitor.parts import DAY_MS, Part, highest_in_class
from audit.monitor.result import Group, Monitoring
from audit.render.figures import decimal, moment
from audit.render.model import Figure
from audit.verdict import Verdict
from audit.verify.log.result import Finding

_ALARMS_SHOWN = 5


def part_names(group: Group, splits: Sequence[str], part: Part) -> list[str]:
    """Return a part's name under each split: its range of stakes, its channel or its date."""

    def name(split: str, value: int | str) -> str:
        if isinstance(value, str):
            return value
        if split == "day":
            return moment(value * DAY_MS).date().isoformat()
        ends = dict.fromkeys([value, highest_in_class(value)])
        return " to ".join(amount(group, end).text for end in ends)

    return list(map(name, splits, part))


def amount(group: Group, minor_units: Fraction | int) -> Figure:
    """Return an amount of the group's currency, written in major units."""
    value = Fraction(minor_units, 10**group.decimals)
    whole, point, fraction = decimal(abs(value), group.shown_decimals).partition(".")
    return Figure(f"{'-' if round(minor_units) < 0 else ''}{int(whole):,}{point}{fraction}", value)


def conclusion(result: Monitoring) -> str:
    """Say what was found, and on a pass, what shortfall could have gone unseen."""
    return f"{_what_was_found(result)} {result.caveat}".rstrip()


def _what_was_found(result: Monitoring) -> str:
    kind = "demo round" if result.mode == "demo" else "round"
    problems = [each for each in result.log_findings if each.verdict == result.verdict]
    if not (result.groups or problems):
        return f"There is no finished {kind} to judge."
    if result.verdict == Verdict.PASS:
        rounds = sum(group.tally.rounds for group in result.groups)
        lines = [group.total for group in result.groups if group.total]
        reach, cost = (
            max(line.reach for line in lines),
            max(line.share(line.tally.cost) for line in lines),
        )
        most = "up to " * (len(lines) > 1)
        opening = f"These {rounds:,} {kind}s are within luck of theory."
        if cost > 0:
            opening = (
                f"Players' decisions cost {most}{points(cost)} in these {rounds:,} {kind}s, and "
                "the rest is within luck."
            )
        return f"{opening} A shortfall of about {points(reach)} could have gone unseen."
    worst = [group for group in result.groups if group.verdict == result.verdict]
    sentences = [sentence_of(each) for each in problems[:1]]
    for group in worst:
        first, *others = findings(group, result.terms.splits)
        sentences += [f"{group.game}: {first}", *others[: bool(group.play and group.examples)]]
    return " ".join(sentences)


def sentence_of(finding: Finding) -> str:
    """Return a finding in words, after the ID of any round that it concerns."""
    return f"Round {finding.round_id}: {finding.detail}" if finding.round_id else finding.detail


def findings(group: Group, splits: Sequence[str]) -> list[str]:
    """What stands between the group and a pass, the plainest first."""
    found = []
    if group.examples:
        count = group.unsound_rounds
        subject = "1 round does" if count == 1 else f"{count:,} rounds do"
        found.append(f"{subject} not agree with the {'seeds and ' if group.play else ''}rules.")
        found += map(sentence_of, group.examples[:_ALARMS_SHOWN])
    for player in group.flagged_players[:_ALARMS_SHOWN]:
        found.append(f"The player {player.player} is too lucky for the decisions made.")
    lines = {"": group.total} | {
        f" for {', '.join(part_names(group, splits, part))}": line
        for part, line in group.parts.items()
    }
    outside = [(at, line) for at, line in lines.items() if line and line.verdict == Verdict.FAIL]
    found += [_outside(group, where, line) for where, line in outside[:_ALARMS_SHOWN]]
    for name in group.odd_frequencies:
        assert group.play
        found.append(odd_frequency(name, group.play.frequencies[name]))
    found += [each for test in group.cards.readings for each in group.cards.findings(test)[:1]]
    if group.obstacle:
        found.append(group.obstacle.detail)
    elif group.tally.rounds < FEWEST_ROUNDS:
        played = "1 round is" if group.tally.rounds == 1 else f"{group.tally.rounds:,} rounds are"
        found.append(f"{played} too few; a pass needs {FEWEST_ROUNDS:,}.")
    elif group.total and group.total.is_too_wide:
        is_lumpy = group.tally.spread.concentration * FEWEST_ROUNDS > 1 and "stake" not in splits
        remedy = (
            "a few large bets dominate, so try --by stake" if is_lumpy else "it needs more rounds"
        )
        found.append(f"The band, {span(group.total.band)}, is too wide to judge by; {remedy}.")
    return found


def _outside(group: Group, where: str, line: Line) -> str:
    is_low = line.actual < sum(line.band) / 2  # a rare jackpot puts the mean above the band
    sentence = (
        f"The RTP{where} is {rtp(line.actual).text}, {'below' if is_low else 'above'} its band"
    )
    cause = (
        " This file cannot tell poor play from a faulty game." if is_low and not group.play else ""
    )
    return f"{sentence} of {span(line.band)}.{cause}"
