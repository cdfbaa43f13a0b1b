from datetime import date
from decimal import Decimal

import pytest
import rfc8785
from hypothesis import given
from hypothesis import strategies as st

from engine.canonical import NotCanonicalError, encode
from engine.games.events import Settled

KEYS = st.text(st.characters(codec="ascii"), max_size=4)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(1 - 2**53, 2**53 - 1) | st.text(max_size=20),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@pytest.mark.slow
@given(VALUES)
def test_agrees_with_the_rfc8785_package(value):
    assert encode(value) == rfc8785.dumps(value)


def test_escapes_key_order_and_the_largest_integers_agree_too():
    value = {chr(code): chr(code) for code in reversed(range(128))}
    value |= {"": "\x80\u2028\ufeff\uffff\U0001f0a1", "aa": [2**53 - 1, 1 - 2**53]}
    assert encode(value) == rfc8785.dumps(value)


def test_a_structs_tag_is_sorted_among_its_fields():
    assert encode(Settled("seat 1", "win", 10, 20)) == (
        b'{"event":"settled","on":"seat 1","outcome":"win","paid":20,"staked":10}'
    )


@pytest.mark.parametrize(
    "value",
    [
        *(1.0, float("nan"), Decimal("1.5"), 2**53, -(2**53)),
        *({"é": 1}, {1: 2}, {None: 2}, "\ud800", b"seed", date(2020, 1, 1), range(3)),
    ],
    ids=ascii,
)
def test_what_is_outside_the_subset_is_refused_at_any_depth(value):
    for holder in (value, {"a": [{"b": (value,)}]}, Settled("seat 1", "win", 10, value)):
        with pytest.raises(NotCanonicalError):
            encode(holder)


def test_the_limit_is_65_535_bytes():
    assert len(encode("x" * 65_533)) == 65_535
    with pytest.raises(NotCanonicalError, match="longer"):
        encode("é" * 32_767)
