import re

import pytest

from rng import drbg
from rng.drbg import MAX_REQUEST_BYTES, HmacDrbg
from rng.errors import GeneratorError


def nist_cases(path):
    for case in path.read_text().split("COUNT = ")[1:]:
        fields = {}
        for name, value in re.findall(r"^(\w+) = ?([0-9a-f]*)$", case, re.MULTILINE):
            fields.setdefault(name, []).append(bytes.fromhex(value))
        yield fields


@pytest.mark.parametrize("name", ["no_reseed_sha512.rsp", "pr_false_sha512.rsp"])
def test_every_nist_case(test_data, name):
    cases = list(nist_cases(test_data / "vectors/hmac-drbg" / name))
    assert len(cases) == 240
    for case in cases:
        generator = HmacDrbg(*case["EntropyInput"], *case["Nonce"], *case["PersonalizationString"])
        if "EntropyInputReseed" in case:
            generator.reseed(*case["EntropyInputReseed"], *case["AdditionalInputReseed"])
        outputs = [generator.generate(256, extra) for extra in case["AdditionalInput"]]
        assert outputs[1:] == case["ReturnedBits"]


def test_the_lazy_stream_is_exactly_one_full_request():
    inputs = (bytes(range(48)), b"a nonce of sixteen", b"personal")
    assert b"".join(HmacDrbg.stream(*inputs)) == HmacDrbg(*inputs).generate(MAX_REQUEST_BYTES)


def test_a_request_need_not_fill_a_block():
    assert (
        HmacDrbg(bytes(32), bytes(16)).generate(65)
        == HmacDrbg(bytes(32), bytes(16)).generate(128)[:65]
    )


def test_the_standards_limits_hold(monkeypatch):
    with pytest.raises(GeneratorError, match="32 bytes of entropy"):
        HmacDrbg(bytes(31), bytes(16))
    with pytest.raises(GeneratorError, match="nonce of at least 16 bytes"):
        HmacDrbg(bytes(32), bytes(15))
    generator = HmacDrbg(bytes(32), bytes(16))
    with pytest.raises(GeneratorError, match="at most 65536"):
        generator.generate(MAX_REQUEST_BYTES + 1)
    monkeypatch.setattr(drbg, "RESEED_INTERVAL", 1)
    generator.generate(1)
    with pytest.raises(GeneratorError, match="reseeded"):
        generator.generate(1)
    generator.reseed(bytes(32))
    assert len(generator.generate(1)) == 1


def test_a_request_may_be_empty_but_not_negative():
    generator = HmacDrbg(bytes(32), bytes(16))
    assert generator.generate(0) == b""
    with pytest.raises(GeneratorError, match="for one request"):
        generator.generate(-1)


def test_the_reseed_interval_is_the_standards_and_counts_requests(monkeypatch):
    assert drbg.RESEED_INTERVAL == 1 << 48
    monkeypatch.setattr(drbg, "RESEED_INTERVAL", 3)
    generator = HmacDrbg(bytes(32), bytes(16))
    for _ in range(3):
        generator.generate(1)
    with pytest.raises(GeneratorError, match="reseeded"):
        generator.generate(1)


def test_an_input_left_out_is_an_empty_one():
    short, full = HmacDrbg(bytes(32), bytes(16)), HmacDrbg(bytes(32), bytes(16), b"")
    short.reseed(bytes(32))
    full.reseed(bytes(32), b"")
    assert short.generate(64) == full.generate(64, b"")
