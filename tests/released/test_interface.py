"""Every command, option, route, field, metric and Python name of each release is still there."""

from typing import Annotated

import pytest
import typer

from tests.released import RELEASES
from tests.released.interface import command_lines, metric_lines, python_lines, route_lines
from tests.support.serving import serving

pytestmark = pytest.mark.slow


def test_nothing_released_is_gone(casino):
    with serving(casino) as served:
        openapi = served.http().get("/openapi.json").json()
        metrics = served.http("operator").get("/metrics").text
    now = {*command_lines(), *python_lines(), *route_lines(openapi), *metric_lines(metrics)}
    for release in RELEASES:
        released = (release / "interface.txt").read_text().splitlines()
        assert [line for line in released if line not in now] == []


def test_an_option_that_starts_to_need_a_value_is_caught():
    def lines_with(kind, default):
        app = typer.Typer(add_completion=False)

        @app.command()
        def rtp(full: Annotated[kind, typer.Option("--full")] = default): ...

        return {*command_lines(typer.main.get_command(app))}

    assert lines_with(bool, False) - lines_with(str, "") == {"audit --full"}
