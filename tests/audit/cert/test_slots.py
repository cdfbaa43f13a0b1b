"""A report on a slot."""

import pytest

from tests.audit.cert.reports import issue


@pytest.mark.slow
def test_a_report_on_the_shipped_slot_passes_and_speaks_of_slots(tmp_path, audit):
    issued = issue("lighthouse", tmp_path)
    page = (issued.folder / "report.html").read_text()
    assert issued.code == 0
    assert "the pay of" in page
    assert "Reel 1" in page
    assert not [
        it for it in ("resplits", "strategy", "Shuffles", "olumn 1", "bet level") if it in page
    ]
    assert audit("cert", "verify", issued.folder, "--key", issued.key, "--rerun-exact").code == 0
