"""The verifier page in a real browser, opened from a disk."""

import pytest

from audit.service.verifier.page import verifier_page
from tests.audit.service.verifier.bundles import HOSTILE, bundle_of, key_of
from tests.support.browser import browser, page  # noqa: F401
from tests.support.dealing import Casino


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("verifier") / "verifier.html"
    path.write_text(verifier_page(), encoding="utf-8")
    return path.as_uri()


@pytest.fixture(scope="module")
def tab(browser, address):  # noqa: F811
    """One for the module. At the end it must have asked for nothing, and met no error."""
    tab, incidents = browser.new_page(), []
    tab.on("request", lambda request: request.url == address or incidents.append(request.url))
    for event in ("console", "pageerror", "dialog"):  # a breach of the policy goes to the console
        tab.on(event, lambda incident: incidents.append(incident))
    tab.goto(address)
    yield tab
    tab.close()
    assert incidents == []


@pytest.fixture
def casino_for(tmp_path):
    opened = []

    def casino_for(game):
        opened.append(Casino(tmp_path / f"casino-{len(opened)}", game))
        return opened[-1]

    yield casino_for
    for casino in opened:
        casino.dealer.database.close()


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    """An honest bundle and its root key."""
    casino = Casino(tmp_path_factory.mktemp("sample"))
    bundle = bundle_of(casino, casino.play(player=HOSTILE))
    casino.dealer.database.close()
    return bundle, key_of(casino)
