"""A plugin that gives each test the same entropy, clock and examples on every run.

Programs that a test starts, other than by forking, keep the real entropy and clock.
"""

import os
import random
import secrets
import time
from contextlib import contextmanager
from functools import partial

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

from audit.play import client
from engine.dealer import clock_guard, custody, keyring, sealing
from engine.dealer.dealer import Dealer
from tests.support.dealing import START

_REAL_TIME_NS = time.time_ns


class Streams:
    """One for each purpose, so that drawing another key does not change the cards."""

    def __init__(self):
        self._name, self._streams, self._forks = "collection", {}, 0

    def draw(self, purpose, size):
        fresh = random.Random(f"{self._name}/{purpose}")
        return self._streams.setdefault(purpose, fresh).randbytes(size)

    @contextmanager
    def named(self, name):
        outer = self._name, self._streams, self._forks
        self._name, self._streams, self._forks = name, {}, 0
        try:
            yield
        finally:
            self._name, self._streams, self._forks = outer

    def count_fork(self):
        self._forks += 1

    def branch(self):
        """Or a child would repeat its siblings' seeds, which stops a dealer."""
        self._name, self._streams = f"{self._name}/fork {self._forks}", {}


class _Overlay:
    """A module with some names replaced, for one importer alone."""

    def __init__(self, module, **replaced):
        vars(self).update(replaced, _module=module)

    def __getattr__(self, name):
        return getattr(self._module, name)


_streams = Streams()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_streams.count_fork, after_in_child=_streams.branch)


def pytest_configure(config):
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    _seed_entropy(patch)
    patch.setattr(time, "time_ns", lambda: START * 1_000_000)
    # The stopwatch stands still with the clock, and there is nothing to learn by watching them.
    patch.setattr(clock_guard, "time", _Overlay(time, monotonic_ns=lambda: time.time_ns()))
    patch.setattr(clock_guard, "PROBATION_MS", 0)
    _seed_hypothesis(patch)


def _seed_entropy(patch):
    def token_hex(size):
        return _streams.draw("origins", size).hex()

    patch.setattr(custody, "secrets", _Overlay(secrets, token_hex=token_hex))
    patch.setattr(keyring, "os", _Overlay(os, urandom=partial(_streams.draw, "keys")))
    patch.setattr(sealing, "os", _Overlay(os, urandom=partial(_streams.draw, "nonces")))
    patch.setattr(client, "os", _Overlay(os, urandom=partial(_streams.draw, "client seeds")))
    seeds = partial(_streams.draw, "server seeds")
    defaults = tuple(seeds if each is os.urandom else each for each in Dealer.__init__.__defaults__)
    patch.setattr(Dealer.__init__, "__defaults__", defaults)


def _seed_hypothesis(patch):
    # It mixes in constants from the modules loaded so far, which depends on the tests run before.
    patch.setattr(providers, "is_local_module_file", lambda _path: False, raising=False)
    settings.register_profile(
        "seeded",
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    settings.load_profile("seeded")


def _name_of(node):
    """Without its file, so that moving a test does not change its cards."""
    return node.nodeid.partition("::")[2]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    with _streams.named(_name_of(item)):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef, request):
    """A shared fixture must not depend on, or draw from, whichever test needs it first."""
    if request.scope == "function":
        return (yield)
    with _streams.named(f"{_name_of(request.node)}/{fixturedef.argname}/{request.param_index}"):
        return (yield)


@pytest.fixture
def real_clock(monkeypatch):
    """For a test that shares a log with another program."""
    monkeypatch.setattr(time, "time_ns", _REAL_TIME_NS)
