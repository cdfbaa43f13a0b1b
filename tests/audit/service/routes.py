"""Every route, and who may use it. A route that is not declared here fails the tests."""

from fastapi.routing import iter_route_contexts

from audit.service.app import create_app

PUBLIC = None
OPERATOR, REGULATOR, TESTER = {"operator"}, {"regulator"}, {"tester"}

ALLOWED = {
    "POST /v1/rounds": OPERATOR | TESTER,
    "POST /v1/rounds/{round_id}/deal": OPERATOR | TESTER,
    "POST /v1/rounds/{round_id}/actions": OPERATOR | TESTER,
    "POST /v1/rounds/{round_id}/resume": OPERATOR | TESTER,
    "GET /v1/open-rounds": OPERATOR | TESTER,
    "GET /v1/rounds": REGULATOR,
    "GET /v1/rounds/{round_id}": REGULATOR | TESTER,
    "GET /v1/rounds/{round_id}/bundle": OPERATOR | REGULATOR | TESTER,
    "GET /v1/money": OPERATOR,
    "GET /v1/proofs/consistency": REGULATOR,
    "GET /v1/proofs/inclusion": REGULATOR,
    "GET /v1/log/records": REGULATOR,
    "GET /v1/monitor": REGULATOR,
    "GET /v1/games/{game_id}/rtp": REGULATOR | TESTER,
    "GET /v1/games": PUBLIC,
    "GET /v1/games/{game_id}": PUBLIC,
    "GET /v1/rules/{digest}": PUBLIC,
    "GET /v1/keys": PUBLIC,
    "GET /v1/checkpoint": PUBLIC,
    "POST /v1/build/verify": OPERATOR | REGULATOR,
    "GET /healthz": PUBLIC,
    "GET /metrics": OPERATOR | REGULATOR,
    "GET /openapi.json": PUBLIC,
    "HEAD /openapi.json": PUBLIC,
    "GET /": OPERATOR | REGULATOR | TESTER,
    "GET /find": REGULATOR,
    "GET /rounds": REGULATOR,
    "GET /rounds/{round_id}": REGULATOR | TESTER,
    "GET /games": REGULATOR | TESTER,
    "GET /games/{game_id}": REGULATOR | TESTER,
    "GET /games/{game_id}/par": REGULATOR | TESTER,
    "GET /monitor": REGULATOR,
    "GET /log": OPERATOR | REGULATOR,
    "POST /log/check": REGULATOR,
    "GET /table": TESTER,
    "GET /table/{game_id}": TESTER,
    "GET /table/{game_id}/statement": TESTER,
    "GET /verifier": PUBLIC,
    "GET /page.css": PUBLIC,
    "GET /static": PUBLIC,
    "GET /sign-in": PUBLIC,
    "POST /sign-in": PUBLIC,
    "POST /sign-out": PUBLIC,
}


def routes_of(service):
    contexts = iter_route_contexts(create_app(service).routes)
    return {f"{method} {each.path}" for each in contexts for method in each.methods or ["GET"]}


def request_for(route, terms, round_id, seed, action):
    """A well-formed request, about a round that was opened on these terms."""
    method, pattern = route.split()
    names = {"round_id": round_id, "game_id": "blackjack-classic", "digest": terms["rules_digest"]}
    details = {
        "POST /v1/rounds": {"json": terms},
        "POST /v1/rounds/{round_id}/deal": {"json": {"client_seed": seed}},
        "POST /v1/rounds/{round_id}/actions": {"json": {"seq": 2, "action": action}},
        "GET /v1/open-rounds": {"params": {"player": terms["player"]}},
        "GET /v1/proofs/inclusion": {"params": {"index": 0}},
        "GET /find": {"params": {"id": round_id}},
        "GET /v1/monitor": {"params": {"game": names["game_id"]}},
        "GET /monitor": {"params": {"game": names["game_id"]}},
        "GET /static": {"url": "/static/console.css"},
    }
    return {"method": method, "url": pattern.format(**names)} | details.get(route, {})
