"""Tokens, sign-ins, the headers that protect a browser, and the record of reads."""

import re
from hashlib import sha256

import pytest

from audit.service.auth.store import SIGN_IN_SECONDS, Access
from audit.service.callers import COOKIE, csrf_token
from audit.service.settings import MAX_BODY_BYTES
from engine.errors import UnavailableError
from engine.home import Home
from tests.audit.service.harness import Player, refusal, shared_service, sign_in, token_of
from tests.support.postgres import on_both_databases


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with shared_service(tmp_path_factory) as served:
        yield served


def test_signing_in_swaps_the_visitors_cookie_for_a_guarded_one(served):
    http = served.http()
    assert sign_in(http, "cutcard_wrong").status_code == 401
    visitors = http.cookies[COOKIE]
    response = sign_in(http, f" {served.tokens['regulator']}\n")
    attributes = set(response.headers["Set-Cookie"].lower().split("; ")[1:])
    assert attributes == {"httponly", "samesite=lax", "path=/", f"max-age={SIGN_IN_SECONDS}"}
    assert http.get("/v1/rounds").status_code == 200
    for shown in (
        {"Cookie": f"{COOKIE}={visitors}"},
        {"Cookie": f"{COOKIE}={served.tokens['regulator']}"},
        {"Authorization": f"Bearer {http.cookies[COOKIE]}"},
        {"Authorization": f"Basic {served.tokens['regulator']}"},
        {"Authorization": b"Bearer \xff"},
    ):
        assert refusal(served.http().get("/v1/rounds", headers=shown)) == (401, "unauthenticated")


def test_the_cookie_is_secure_behind_a_tls_proxy(served):
    response = served.http().get("/sign-in", headers={"X-Forwarded-Proto": "https"})
    assert "Secure" in response.headers["Set-Cookie"].split("; ")


def test_a_sign_in_leads_only_to_a_page_of_ours(served):
    http = served.http()
    for wanted in ("/rounds?player=a", "//a.invalid", "/\\a.invalid", "/\t/a", "http://a.invalid"):
        location = sign_in(http, served.tokens["tester"], next=wanted).headers["Location"]
        assert location == (wanted if "rounds" in wanted else "/")


def test_a_cookie_changes_nothing_without_its_csrf_token(served):
    tester, http = Player(served, token_of(served, "tester").only_player, "tester"), served.http()
    assert http.post("/sign-in", data={"token": served.tokens["tester"]}).status_code == 403
    sign_in(http, served.tokens["tester"])
    cookie = http.cookies[COOKIE]
    for wrong in (b"", csrf_token("another"), csrf_token(""), b"\xff"):
        headers = {"X-CSRF-Token": wrong}
        response = http.post("/v1/rounds", json=tester.terms(), headers=headers)
        assert refusal(response) == (403, "forbidden")
        assert http.post("/sign-out", headers=headers).status_code == 403
    headers = {"X-CSRF-Token": csrf_token(cookie)}
    assert http.post("/v1/rounds", json=tester.terms(), headers=headers).status_code == 200
    assert http.post("/sign-out", data={"csrf": csrf_token(cookie)}).status_code == 303
    headers["Cookie"] = f"{COOKIE}={cookie}"
    assert http.post("/v1/rounds", json=tester.terms(), headers=headers).status_code == 401


def test_a_sign_in_form_from_another_site_changes_no_sign_in(served):
    sign_in(signed_in := served.http(), served.tokens["regulator"])
    for http in (signed_in, served.http()):
        response = http.post("/sign-in", data={"token": served.tokens["tester"], "csrf": "x"})
        assert (response.status_code, "Set-Cookie" in response.headers) == (403, False)
    assert signed_in.get("/v1/rounds").status_code == 200


def test_only_a_browser_that_follows_a_link_gets_a_page_from_the_api(served):
    path, html = f"/v1/rounds/{'0' * 32}/bundle", {"Accept": "text/html, */*"}
    browsers = html | {"Upgrade-Insecure-Requests": "1"}
    assert served.http().get(path, headers=browsers).headers["Location"].startswith("/sign-in?")
    for headers in ({}, html, browsers | {"Authorization": "Bearer wrong"}):
        assert refusal(served.http().get(path, headers=headers)) == (401, "unauthenticated")


def test_a_sign_in_ends_by_itself(served, monkeypatch):
    sign_in(http := served.http(), served.tokens["regulator"])
    for elapsed, status in ((1000 * SIGN_IN_SECONDS - 1, 200), (1000 * SIGN_IN_SECONDS, 401)):
        monkeypatch.setattr(served.service, "clock", lambda it=elapsed: served.casino.now + it)
        assert http.get("/v1/rounds").status_code == status


def test_every_kind_of_response_carries_the_strict_headers(served):
    http = served.http()
    paths = ("/sign-in", "/rounds", "/v1/rounds", "/v1/games", "/page.css", "/static/%00", "/no")
    others = [
        http.post("/v1/rounds", content=b"x" * (MAX_BODY_BYTES + 1)),
        http.get("/", headers={"Host": "["}),
    ]
    for response in [*map(http.get, paths), *others]:
        assert response.status_code < 500
        policy = response.headers["Content-Security-Policy"]
        assert {"default-src 'none'", "frame-ancestors 'none'"} <= set(policy.split("; "))
        assert not re.search(r"unsafe|\*|http", policy)
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Cache-Control"] == "no-store"
        assert "Server" not in response.headers


def test_a_regulators_reads_are_recorded_whole_and_no_others(served, audit, monkeypatch):
    asked = ["/v1/rounds?" + "player=pad&" * 200 + "player=a1", f"/v1/rounds/{'0' * 32}", "/rounds"]
    for path in asked:
        served.http("regulator").get(path)
    served.http("operator").get("/metrics")
    monkeypatch.setenv("CUTCARD_HOME", str(served.casino.home.folder))
    reads = audit("tokens", "reads", "--limit", 3, "--json").json["reads"]
    assert [each["request"] for each in reversed(reads)] == [f"GET {path}" for path in asked]
    assert {each["token_id"] for each in reads} == {token_of(served, "regulator").id}


def test_a_read_that_cannot_be_recorded_is_not_answered(served, monkeypatch):
    def fail(*_arguments):
        raise UnavailableError("The disk is full.")

    monkeypatch.setattr(Access, "record_read", fail)
    assert refusal(served.http("regulator").get("/v1/rounds")) == (503, "unavailable")


def test_secrets_are_stored_only_as_hashes(served):
    sign_in(http := served.http(), served.tokens["tester"])
    stored = b"".join(each.read_bytes() for each in served.casino.home.folder.glob("*.sqlite3*"))
    for secret in (*served.tokens.values(), http.cookies[COOKIE]):
        assert secret[-64:].encode() not in stored
        assert sha256(secret.encode()).hexdigest().encode() in stored


@on_both_databases
def test_audit_tokens_creates_lists_and_revokes(audit, database_url):
    def holder(secret):
        with Access(Home.from_environment()) as access:
            return access.holders([secret]).get(secret)

    assert "no tokens yet" in audit("tokens").out
    created = audit("tokens", "create", "--role", "operator", "--name", "backend")
    secret = created.out.strip()
    assert (holder(secret).role, holder(secret).name) == ("operator", "backend")
    assert secret not in created.err + audit("tokens").out + audit("tokens", "--json").out
    assert audit("tokens", "create", "--role", "tester", "--name", "backend").code == 2
    assert audit("tokens", "create", "--role", "admin").code == 2
    assert audit("tokens", "revoke", "backend").code == 0
    assert holder(secret) is None
    assert audit("tokens", "revoke", "backend").code == 2
    again = audit("tokens", "create", "--role", "tester", "--name", "backend", "--json").json
    assert holder(again["token"]).id == again["id"]
    assert audit("tokens", "revoke", again["id"], "--json").json["role"] == "tester"
    listed = audit("tokens", "list", "--json").json["tokens"]
    assert [bool(each["revoked_at"]) for each in listed] == [True, True]


@pytest.mark.parametrize("name", ["a?b=c#d", "100%25 é @:", "\udcff"])
def test_tokens_stay_in_a_home_with_an_odd_name(tmp_path, name):
    with Access(Home(tmp_path / name)) as access:
        access.create("tester", None, 0)
    assert [*tmp_path.rglob("*")] == [tmp_path / name, tmp_path / name / "access.sqlite3"]
