"""Small submissions, written by the tests."""

from functools import cache
from random import Random

import tomlkit

from engine.catalog.files import game_text, load_game
from tests.support.example_submission import deals
from tests.support.seeded_histories import history, write

REPORT = {"lab": "Example Lab", "client": "Example Studio", "product": "Jacks", "version": "2.1"}
GAME = {"file": "game.toml", "claimed": "99.54"}
DEALS = {"file": "deals.csv", "kind": "decks"}
HANDS = {"file": "hands.csv"}


@cache
def fair_deals(seed="deals"):
    return deals(10_000, Random(seed))


def hands():
    return history(load_game("mega-jack"), 50, Random("hands"))


def submit(folder, report=None, **tables):
    """Write a submission with these tables, beside honest files that they may name."""
    folder.mkdir(exist_ok=True)
    (folder / "game.toml").write_text(game_text("mega-jack"))
    (folder / "deals.csv").write_text(fair_deals())
    write(folder / "hands.csv", hands())
    path = folder / "submission.toml"
    path.write_text(tomlkit.dumps({"report": REPORT | (report or {}), **tables}))
    return path


def statuses(results):
    """Each row's status by its clause. Of two rows with one clause, the first counts."""
    return {row["clause"]: row["status"] for row in reversed(results["clauses"])}
