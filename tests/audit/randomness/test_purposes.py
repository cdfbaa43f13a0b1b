"""Every statistical test has its sentence for a report's appendix."""

from importlib import import_module
from pkgutil import walk_packages

import audit.stats
from audit.randomness.purposes import PURPOSES
from audit.stats.base import OutcomeTest
from audit.stats.draws.frequency import Position
from audit.stats.nist.base import BitTest
from audit.stats.shape import Shape


def descendants(kind):
    ours = [each for each in kind.__subclasses__() if each.__module__.startswith("audit.")]
    return [*ours, *(lower for each in ours for lower in descendants(each))]


def test_every_test_has_one_sentence_and_no_sentence_lacks_its_test():
    for module in walk_packages(audit.stats.__path__, "audit.stats."):
        import_module(module.name)
    kinds = [*descendants(OutcomeTest), *descendants(BitTest)]
    named = {kind: vars(kind)["name"] for kind in kinds if "name" in vars(kind)}
    assert [kind for kind, name in named.items() if not isinstance(name, str)] == [Position]
    del named[Position]
    by_shape = {Position(Shape(52, 1, 52, is_cards=cards), ()).name for cards in (True, False)}
    assert PURPOSES.keys() == {*named.values(), *by_shape}
    assert all(each.endswith(".") and ". " not in each for each in PURPOSES.values())
