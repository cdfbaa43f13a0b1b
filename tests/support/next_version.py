"""A trial version 3 of records, added as a release would add a real one.

A trial version 3 of video poker has one new rule, `announce_deal`, which shows a new kind of event.
"""

from functools import reduce
from operator import or_
from typing import ClassVar, get_args

import msgspec
from msgspec.structs import asdict, astuple, replace

from audit.rtp import families as analysers
from engine.games import families
from engine.games.contract import Family
from engine.games.events import Event, FaceDown
from engine.games.video_poker import play
from engine.games.video_poker.rules import PokerRules, PokerSections, RuleKeys, make_rules
from engine.ledger import records
from tests.support.games import game_with


class Announced(FaceDown, frozen=True, tag="announced"):
    since: ClassVar[int] = 3


class _WiderDeal(records.Deal, frozen=True, kw_only=True, tag="deal"):
    shown: tuple[Event | Announced, ...]


class _Decoder:
    """Stands in for adding `Announced` to the `Event` union, which cannot be done after import."""

    _kinds = tuple(
        _WiderDeal if kind is records.Deal else kind for kind in get_args(records.Record)
    )

    def decode(self, body):
        record = msgspec.json.decode(body, type=reduce(or_, self._kinds))
        return records.Deal(**asdict(record)) if isinstance(record, _WiderDeal) else record


class _Keys(RuleKeys):
    announce_deal: bool = False


class _Sections(PokerSections):
    rules: _Keys


class _Announcing(PokerRules, frozen=True):
    @property
    def semantics(self):
        return 3

    def sections(self):
        sections = super().sections()
        return sections | {"rules": sections["rules"] | {"announce_deal": True}}


def _make_rules(sections):
    rules = make_rules(sections)
    return _Announcing(*astuple(rules)) if sections.rules.announce_deal else rules


def _deal(rules, bet, cards):
    dealt = play.deal(rules, bet, cards)
    return replace(dealt, events=(*dealt.events, Announced(play.PLAYER)))


def add_next_version(monkeypatch):
    key = ("video-poker", 3)
    monkeypatch.setitem(families.FAMILIES, key, Family(*key, _Sections, _make_rules, _deal))
    monkeypatch.setitem(analysers._MODULES, key, analysers._MODULES["video-poker", 1])
    monkeypatch.setattr(records, "NEWEST_VERSION", 3)
    monkeypatch.setattr(records, "_DECODER", _Decoder())


_NEXT_EVENT = "EVENTS_BY_VERSION.push({ announced: { to: TEXT } });"
_NEXT_FAMILY = """{
    EVENT_TEXTS.announced = ({ to }) => `the deal to ${to} is announced`;
    const second = FAMILIES.get("video-poker").get(2);
    const rules = ({ announce_deal, ...others }, path) => {
        Form.oneOf(true)(announce_deal, path);
        second.tables.rules(others, path);
    };
    const play = (game, bet, table) => {
        const ask = table.ask.bind(table);
        table.ask = (...question) => {
            table.show({ event: "announced", to: "player" });
            return ask(...question);
        };
        return second.play(game, bet, table);
    };
    const tables = { ...second.tables, rules };
    registerFamily("video-poker", 3, { ...second, tables, requireValid() {}, play });
}"""


def with_next_version(script):
    """The same additions to the verifier page's script."""
    events = "const EVENT = "
    assert script.count(events) == 1
    script = script.replace(events, f"{_NEXT_EVENT}\n{events}")
    return script + _NEXT_FAMILY


def play_both_versions(casino):
    """A round in each version of records, in one log."""
    replies = []
    for is_announced in (False, True):
        casino.game = game_with("mega-jack", announce_deal=is_announced)
        casino.dealer.offer(casino.game)
        replies.append(casino.play())
    return replies
