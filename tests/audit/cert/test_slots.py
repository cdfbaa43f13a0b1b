"""A report on a slot."""

from types import SimpleNamespace

import pytest

from audit.cert.clauses.answers import Status, rtp_floor
from audit.rtp.variant import Variant
from tests.audit.cert.reports import issue
from tests.support.games import game_with


@pytest.mark.slow
def test_a_report_on_the_shipped_slot_passes_and_speaks_of_slots(tmp_path, audit):
    issued = issue("lighthouse", tmp_path)
    page = (issued.folder / "report.html").read_text()
    assert issued.code == 0
    assert "With free spins, its odds are not computed exactly." in page
    assert not [words for words in ("resplits", "best play") if words in page]
    assert audit("cert", "verify", issued.folder, "--key", issued.key, "--rerun-exact").code == 0


@pytest.mark.parametrize(
    ("cap", "floor", "status"),
    [(500, 96, Status.PASS), (5, 85, Status.NOT_TESTED), (5, 97, Status.FAIL)],
)
def test_an_rtp_that_the_cap_may_take_below_a_minimum_does_not_pass(cap, floor, status):
    game = game_with("lighthouse", cap=cap)
    evidence = SimpleNamespace(game=game, math=Variant(game).analyse())
    assert rtp_floor(evidence, SimpleNamespace(floor=floor)).status == status
