"""Schemathesis against the OpenAPI document. CUTCARD_TEST_EXAMPLES makes the run longer."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.audit.service.harness import Player, quick_analyses, shared_service
from tests.audit.service.routes import ALLOWED

pytestmark = pytest.mark.slow

EXAMPLES = int(os.environ.get("CUTCARD_TEST_EXAMPLES", 10))
ROUTES = [route for route in ALLOWED if route.split()[1].startswith(("/v1/", "/health", "/metr"))]
# Not that valid data is accepted: a bet can fit the schema and still break a game's rules.
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
    checks.negative_data_rejection,
]


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with quick_analyses(), shared_service(tmp_path_factory, max_open_rounds=10**6) as served:
        yield served


@pytest.fixture(scope="module")
def schema(served):
    """Without tokens, which the tests add: one left out on purpose would be put back."""
    document = served.http().get("/openapi.json").json()
    for operations in document["paths"].values():
        for operation in operations.values():
            operation.pop("security", None)
    return schemathesis.openapi.from_dict(document)


@pytest.fixture(scope="module")
def real(served):
    """Names that exist, which chance would never find."""
    step = Player(served, "p").awaiting("hit")
    digest = step["rules_digest"]
    return {"round_id": step["round_id"], "digest": digest, "game_id": "blackjack-classic"}


def test_the_document_has_the_api_and_says_what_needs_a_token(served):
    documented = {
        f"{method.upper()} {path}": "security" in operation
        for path, operations in served.http().get("/openapi.json").json()["paths"].items()
        for method, operation in operations.items()
    }
    assert documented == {route: bool(ALLOWED[route]) for route in ROUTES}


@pytest.mark.parametrize("route", ROUTES)
def test_replies_conform_to_the_document(served, schema, real, route, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    method, path = route.split()
    role = min(ALLOWED[route] or ["operator"])
    headers = {"Authorization": f"Bearer {served.tokens[role]}"}
    modes = map(schema[path][method].as_strategy, schemathesis.GenerationMode)

    @settings(
        max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    @given(st.one_of(*modes), st.booleans())
    def check(case, is_real):
        if is_real and case.meta.generation.mode.is_positive:
            case.path_parameters = {name: real[name] for name in case.path_parameters}
            if route == "POST /v1/rounds":
                case.body["rules_digest"] = real["digest"]
        response = case.call(base_url=served.url, headers=headers, timeout=120)
        case.validate_response(response, checks=CHECKS)

    check()
