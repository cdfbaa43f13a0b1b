"""`audit games schema`, as another implementation of JSON Schema reads it."""

import tomllib

import jsonschema_rs
import pytest

from engine.catalog.files import game_text, shipped_ids
from engine.errors import InputError
from tests.support.example_files import BLACKJACK, POKER


@pytest.fixture
def schema(audit):
    return jsonschema_rs.validator_for(audit("games", "schema").json)


def test_the_schema_takes_every_shipped_game(schema):
    for game_id in shipped_ids():
        schema.validate(tomllib.loads(game_text(game_id)))


@pytest.mark.parametrize(
    "text",
    [
        BLACKJACK.replace("decks", "dekcs"),
        BLACKJACK.replace("decks = 8", "decks = 9"),
        BLACKJACK.replace("decks = 8", 'decks = "8"'),
        BLACKJACK.replace('"3:2"', '"3/2"'),
        BLACKJACK.replace('"blackjack"', '"video-poker"'),
        BLACKJACK + "[pays]\nflush = 6",
        BLACKJACK + '[table]\ncurrency = "euro"',
        BLACKJACK + "[[assumptions]]",
        POKER.replace("flush = 6", "flush = -6"),
        POKER.replace("[1, 5, 10]", "[]"),
        POKER.replace("id =", "#"),
    ],
    ids=range(11),
)
def test_the_schema_refuses_the_keys_that_the_loader_refuses(schema, load, text):
    assert not schema.is_valid(tomllib.loads(text))
    with pytest.raises(InputError):
        load(text)


def test_an_editor_is_offered_the_names_of_hands(audit):
    poker = next(
        each for each in audit("games", "schema").json["oneOf"] if "poker" in each["title"]
    )
    assert {"royal_flush", "jacks_or_better"} <= poker["properties"]["pays"]["properties"].keys()
