"""Every route, with every role, by token and by cookie, and with none that is in force."""

import pytest

from audit.service.callers import COOKIE, csrf_token
from tests.audit.service.harness import Player, quick_analyses, shared_service, token_of
from tests.audit.service.routes import ALLOWED, PUBLIC, request_for, routes_of
from tests.support.serving import ROLES

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with quick_analyses(), shared_service(tmp_path_factory) as served:
        yield served


@pytest.fixture(scope="module")
def about(served):
    """A round of the tester's, which every role that may use a route may see."""
    tester = Player(served, token_of(served, "tester").only_player, "tester")
    opened = tester.post("", terms := tester.terms("mega-jack"))
    tester.act(tester.deal(opened), "hold:1")
    return terms, opened["round_id"], tester.seed_of(opened), "hold:1"


@pytest.fixture(scope="module")
def revoked(served):
    """Each was used a moment before, so that a cache would still hold it."""
    access, shown = served.service.access, []
    for role in ROLES:
        token, secret = access.create(role, None, served.casino.now)
        both = [{"Authorization": f"Bearer {secret}"}, cookie_for(served, token)]
        assert [served.http().get("/", headers=each).status_code for each in both] == [200, 200]
        access.revoke(token.id, served.casino.now)
        shown += both
    return shown


def cookie_for(served, token):
    cookie = served.service.access.sign_in(token, served.casino.now)
    return {"Cookie": f"{COOKIE}={cookie}", "X-CSRF-Token": csrf_token(cookie)}


def test_every_route_is_declared(served):
    assert routes_of(served.service) == set(ALLOWED)


@pytest.mark.parametrize("route", ALLOWED)
def test_a_route_answers_those_whom_it_is_for(served, about, revoked, route):
    http, request, allowed = served.http(), request_for(route, *about), ALLOWED[route]

    def outcome(headers):
        http.cookies.clear()
        response = http.request(**request, headers=headers)
        goes_to_sign_in = response.headers.get("Location", "").startswith("/sign-in")
        is_sent_away = goes_to_sign_in and route != "POST /sign-out"
        if is_sent_away or response.status_code >= 400:
            assert about[0]["player"] not in response.text
            return 401 if is_sent_away else response.status_code
        return 200

    def expected(role, has_cookie):
        if route in (
            "POST /sign-in",
            "POST /sign-out",
        ):  # which need a CSRF token, and nothing else
            return 403 if not has_cookie else 401 if route == "POST /sign-in" else 200
        return 200 if allowed is PUBLIC or role in allowed else 403 if role else 401

    callers = [(None, headers) for headers in ({}, *revoked)]
    for role in ROLES:
        callers.append((role, {"Authorization": f"Bearer {served.tokens[role]}"}))
        callers.append((role, cookie_for(served, token_of(served, role))))
    assert [(role, outcome(headers)) for role, headers in callers] == [
        (role, expected(role, "Cookie" in headers)) for role, headers in callers
    ]
