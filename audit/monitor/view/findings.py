"""What monitoring found, in sentences and figures. The page and the JSON share them."""

from collections.abc import Iterator, Sequence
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
_FEW = "too few rounds"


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
        opening = (
            f"In these {rounds:,} {kind}s, luck explains the difference between the actual and "
            "the theoretical RTP."
        )
        if cost > 0:
            opening = (
                f"In these {rounds:,} {kind}s, players' decisions lowered the RTP by "
                f"{most}{points(cost)}, and luck explains the rest of its difference from theory."
            )
        return f"{opening} A fault that lowers the RTP by about {points(reach)} could go unseen."
    worst = [group for group in result.groups if group.verdict == result.verdict]
    sentences = [sentence_of(each) for each in problems[:1]]
    if len(worst) > 1 and {findings_in_brief(it, result.terms.splits) for it in worst} == {_FEW}:
        games = ", ".join(dict.fromkeys(group.game for group in worst))
        needed = f"a pass needs {FEWEST_ROUNDS:,} under one set of rules"
        return " ".join([*sentences, f"There are too few rounds to judge {games}; {needed}."])
    for group in worst:
        first, *others = findings(group, result.terms.splits)
        sentences += [f"{group.game}: {first}", *others[: bool(group.play and group.examples)]]
    return " ".join(sentences)


def sentence_of(finding: Finding) -> str:
    """Return a finding in words, after the ID of any round that it concerns."""
    return f"Round {finding.round_id}: {finding.detail}" if finding.round_id else finding.detail


def findings(group: Group, splits: Sequence[str]) -> list[str]:
    """Return what stands between the group and a pass, in sentences, the plainest first."""
    return [sentence for _kind, sentence in _findings(group, splits)]


def findings_in_brief(group: Group, splits: Sequence[str]) -> str:
    """Return a few words for each kind of finding, to go in the group's row of a table."""
    return "; ".join(dict.fromkeys(kind for kind, _sentence in _findings(group, splits)))


def _findings(group: Group, splits: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield each finding's kind and its sentence."""
    if group.examples:
        count, kind = group.unsound_rounds, "rounds fail their checks"
        subject = "1 round does" if count == 1 else f"{count:,} rounds do"
        yield kind, f"{subject} not agree with the {'seeds and ' if group.play else ''}rules."
        yield from ((kind, sentence_of(each)) for each in group.examples[:_ALARMS_SHOWN])
    for player in group.flagged_players[:_ALARMS_SHOWN]:
        sentence = f"The player {player.player} is too lucky: chance does not explain their wins."
        yield "a player is too lucky", sentence
    lines = {"": group.total} | {
        f" for {', '.join(part_names(group, splits, part))}": line
        for part, line in group.parts.items()
    }
    outside = [(at, line) for at, line in lines.items() if line and line.verdict == Verdict.FAIL]
    yield from (_outside(group, where, line) for where, line in outside[:_ALARMS_SHOWN])
    for name in group.odd_frequencies:
        assert group.play
        yield "an outcome's frequency is off", odd_frequency(name, group.play.frequencies[name])
    for test in group.cards.readings:
        yield from (("an RNG test failed", each) for each in group.cards.findings(test)[:1])
    if group.obstacle:
        yield "cannot be judged", group.obstacle.detail
    elif (rounds := group.tally.rounds) < FEWEST_ROUNDS:
        played = "1 round is" if rounds == 1 else f"{rounds:,} rounds are"
        yield _FEW, f"{played} too few; a pass needs {FEWEST_ROUNDS:,}."
    elif group.total and group.total.is_too_wide:
        yield "luck could hide a fault", _too_wide(group, group.total, splits)


def _outside(group: Group, where: str, line: Line) -> tuple[str, str]:
    is_low = line.actual < sum(line.band) / 2  # a rare jackpot puts the mean above the band
    sentence = (
        f"The RTP{where} is {rtp(line.actual).text}, {'below' if is_low else 'above'} its band: "
        f"luck explains only {span(line.band)}."
    )
    if is_low and not group.play:
        sentence += " This file cannot tell poor play from a faulty game."
    return f"RTP too {'low' if is_low else 'high'}{' in some part' if where else ''}", sentence


def _too_wide(group: Group, total: Line, splits: Sequence[str]) -> str:
    is_lumpy = group.tally.spread.concentration * FEWEST_ROUNDS > 1 and "stake" not in splits
    remedy = (
        "A few large bets outweigh the rest, so try splitting the rounds by stake (--by stake)."
        if is_lumpy
        else "It needs more rounds."
    )
    return (
        f"Luck alone could give any RTP from {span(total.band)}, and that band is too wide to "
        f"judge by. {remedy}"
    )
