"""A trial version 2 of video poker and of records, added as a release would add a real one.

Its one new rule, `announce_deal`, makes the deal show a new kind of event.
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
from engine.games.video_poker.rules import DrawRules, PokerRules, PokerSections, make_rules
from engine.ledger import records
from tests.support.games import game_with


class Announced(FaceDown, frozen=True, tag="announced"):
    since: ClassVar[int] = 2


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


class _Draw(DrawRules):
    announce_deal: bool = False


class _Sections(PokerSections):
    rules: _Draw


class _Rules(PokerRules, frozen=True):
    @property
    def semantics(self):
        return 2 if self.draw.announce_deal else 1

    def sections(self):
        sections = super().sections()
        if self.semantics == 1:
            del sections["rules"]["announce_deal"]
        return sections


def _make_rules(sections):
    return _Rules(*astuple(make_rules(sections)))


def _deal(rules, bet, cards):
    dealt = play.deal(rules, bet, cards)
    return replace(dealt, events=(*dealt.events, Announced(play.PLAYER)))


def add_next_version(monkeypatch, with_new_event=True):
    key, deal = ("video-poker", 2), _deal if with_new_event else play.deal
    monkeypatch.setitem(families.FAMILIES, key, Family(*key, _Sections, _make_rules, deal))
    monkeypatch.setitem(analysers._MODULES, key, analysers._MODULES["video-poker", 1])
    monkeypatch.setattr(records, "NEWEST_VERSION", 2)
    monkeypatch.setattr(records, "_DECODER", _Decoder())


_NEXT_EVENT = "EVENTS_BY_VERSION.push({ announced: { to: TEXT } });"
_NEXT_FAMILY = """{
    EVENT_TEXTS.announced = ({ to }) => `the deal to ${to} is announced`;
    const first = FAMILIES.get("video-poker").get(1);
    const rules = ({ announce_deal, ...others }, path) => {
        Form.oneOf(true)(announce_deal, path);
        first.tables.rules(others, path);
    };
    const play = (game, bet, table) => {
        const ask = table.ask.bind(table);
        table.ask = (...question) => {
            table.show({ event: "announced", to: "player" });
            return ask(...question);
        };
        return first.play(game, bet, table);
    };
    registerFamily("video-poker", 2, { ...first, tables: { ...first.tables, rules }, play });
}"""


def with_next_version(script):
    """The same additions to the verifier page's script."""
    events = "const EVENT = "
    assert script.count(events) == 1
    script = script.replace(events, f"{_NEXT_EVENT}\n{events}")
    return script + _NEXT_FAMILY


def play_both_versions(casino):
    """A round of each version, in one log."""
    replies = []
    for is_announced in (False, True):
        casino.game = game_with("mega-jack", announce_deal=is_announced)
        casino.dealer.offer(casino.game)
        replies.append(casino.play())
    return replies
