"""A plugin that makes each exact analysis once in a test process, however many commands ask for it.

Only pure functions are remembered, by all of their arguments. A test that plants a fault in an
analyser, or compares one analysis with its repetition, must take the `fresh_analyses` fixture.
"""

import pickle
from collections import OrderedDict

import pytest

_KEPT = 32  # of each kind; an analysis holds megabytes


class _Memory:
    def __init__(self):
        self.is_on = True

    def remembering(self, function, key):
        kept = OrderedDict()

        def remembered(*arguments, **options):
            if not self.is_on:
                return function(*arguments, **options)
            name = key(*arguments, **options)
            # The arguments are kept too, so that no other object can take over an id in a key.
            entry = kept.pop(name, None) or (function(*arguments, **options), arguments)
            kept[name] = entry
            if len(kept) > _KEPT:
                kept.popitem(last=False)
            return entry[0]

        return remembered


def _by_rules_and_strategy(rules, strategy):
    return rules, pickle.dumps(strategy)


def _by_analysis(analysis, with_splits, exactly=True):
    return id(analysis), with_splits, exactly


@pytest.fixture(scope="session", autouse=True)
def _memory():
    from audit.rtp.blackjack import charting, ways_to_play
    from audit.rtp.blackjack import game_math as blackjack
    from audit.rtp.video_poker import game_math as poker

    memory = _Memory()
    with pytest.MonkeyPatch.context() as patch:
        for modules, name, key in [
            ([ways_to_play, charting], "analyse", _by_rules_and_strategy),
            ([ways_to_play], "derive_chart", lambda rules, analysis: (rules, id(analysis))),
            ([blackjack], "net_win_chances", _by_analysis),
            ([poker], "DrawTables", lambda rules: rules),
            ([poker], "analyse", lambda rules, coins, tables: (rules, coins, id(tables))),
        ]:
            remembered = memory.remembering(getattr(modules[0], name), key)
            for module in modules:
                patch.setattr(module, name, remembered)
        yield memory


@pytest.fixture
def fresh_analyses(_memory, monkeypatch):
    monkeypatch.setattr(_memory, "is_on", False)
