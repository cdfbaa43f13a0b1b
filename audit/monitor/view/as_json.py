"""Actual against theoretical RTP, as JSON."""

from collections.abc import Sequence

import msgspec

from audit.luck.line import Line
from audit.luck.view import frequencies_json, mistakes_json
from audit.monitor.result import Group, Monitoring, Play
from audit.monitor.view.findings import conclusion, findings, part_names
from audit.randomness.view import RngReport
from audit.render.figures import exact, timestamp


def monitor_json(result: Monitoring) -> dict[str, object]:
    terms = result.terms
    return {
        "verdict": result.verdict,
        "conclusion": conclusion(result),
        "source": result.source,
        "mode": result.mode,
        "since": None if terms.since is None else timestamp(terms.since),
        "before": None if terms.before is None else timestamp(terms.before),
        "confidence": terms.confidence,
        "checks": terms.checks,
        "left_out": dict(result.left_out),
        "notes": list(result.notes),
        "log": msgspec.to_builtins(result.accounting),
        "groups": [_group(group, terms.splits) for group in result.groups],
    }


def _group(group: Group, splits: Sequence[str]) -> dict[str, object]:
    return {
        "game": group.game,
        "rules_digest": group.rules_digest,
        "currency": group.currency or None,
        "decimals": group.shown_decimals,
        **(_line(group, group.total) if group.total else {"rounds": 0}),
        "verdict": group.verdict,
        "findings": findings(group, splits),
        "notes": list(group.notes),
        "unsound_rounds": group.unsound_rounds,
        "unsound_examples": msgspec.to_builtins(group.examples),
        "parts": [
            dict(zip(splits, part_names(group, splits, part), strict=True))
            | _line(group, line)
            | {"verdict": line.verdict}
            for part, line in group.parts.items()
        ],
        **(_play(group, group.play) if group.play else {}),
    }


def _line(group: Group, line: Line) -> dict[str, object]:
    play, scale = group.play, 10 ** (group.shown_decimals - group.decimals)
    tally, (low, high), (normal_low, normal_high) = line.tally, line.band, line.conventional_band
    return {
        "rounds": tally.rounds,
        "turnover": tally.turnover * scale,
        "win": tally.win * scale,
        "actual_rtp": exact(line.actual),
        "theoretical_rtp": exact(line.theoretical),
        "expected_rtp": exact(line.expected),
        "decision_cost": exact(tally.cost) if play else None,
        "luck": exact(tally.luck) if play else None,
        "band": {"confidence": 1 - line.level, "low": low, "high": high, "verdict": line.verdict},
        "p_value": line.p_value,
        "normal_band": {"confidence": 0.95, "low": normal_low, "high": normal_high},
    }


def _play(group: Group, play: Play) -> dict[str, object]:
    return {
        "rounds_with_approximate_cost": play.inexact_rounds,
        "mistakes": mistakes_json(play.mistakes),
        "players": play.player_count,
        "flagged_players": [each._asdict() for each in group.flagged_players],
        "frequencies": frequencies_json(play.frequencies, group.verdict_on_outcome),
        "rng": RngReport("", {}, "rounds", group.cards).json(),
    }
