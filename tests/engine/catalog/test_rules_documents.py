import hashlib
import pickle

import pytest
import rfc8785

from engine.catalog.files import load_game, shipped_ids
from engine.catalog.game import game_from_document
from engine.errors import InputError, UnsupportedError
from tests.support.example_files import BLACKJACK, POKER
from tests.support.games import game_with
from tests.support.random_rules import BLACKJACK_CHOICES


@pytest.mark.parametrize("game_id", shipped_ids())
def test_the_digest_is_the_hash_of_the_framed_document(game_id):
    game = load_game(game_id)
    parts = (b"cutcard/v1/rules", rfc8785.dumps(game.document))
    framed = b"".join(len(part).to_bytes(2, "big") + part for part in parts)
    assert game.digest == hashlib.sha256(framed).digest()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Mega Jack", "Another Title"),
        ("jacks_or_better = 1", 'jacks_or_better = 1\n[[assumptions]]\ntext = "Words."'),
        ("[rules]", '[table]\ncurrency = "EUR"\n[rules] # a default, and a comment'),
        ("full_house = 9\nflush = 6", "flush = 6\nfull_house = 9"),
        ("full_house = 9", "full_house = [9, 18, 27, 36, 45]"),
        ("[1, 5, 10]", "[10, 1, 5]"),
    ],
)
def test_digests_ignore_display_text_and_layout(load, old, new):
    assert old in POKER
    game, other = load(POKER), load(POKER.replace(old, new))
    assert (other.digest, other.math_digest) == (game.digest, game.math_digest)


def assert_all_digests_differ(games):
    assert len({game.digest for game in games}) == len(games)
    assert len({game.math_digest for game in games}) == len(games)


def test_digests_move_with_every_blackjack_rule():
    base = {
        **load_game("blackjack-classic").rules.model_dump(exclude={"side_bets"}),
        "peek": "ace-and-ten",
    }
    assert set(BLACKJACK_CHOICES) == set(base)
    changes = [
        {key: value}
        for key, values in BLACKJACK_CHOICES.items()
        for value in values
        if value != base[key]
    ]
    assert_all_digests_differ(
        [game_with("blackjack-classic", **{**base, **change}) for change in [{}, *changes]]
    )


def test_digests_move_with_every_poker_rule_and_pay():
    changes = [{}, {"wild": "deuces"}, {"min_hold": 1}, {"max_hold": 4}, {"hands": [1]}]
    for name, line in load_game("mega-jack").document["pays"].items():
        changes += [{name: [*line[:at], line[at] + 1, *line[at + 1 :]]} for at in range(5)]
    assert_all_digests_differ([game_with("mega-jack", **change) for change in changes])


@pytest.mark.parametrize(
    "term",
    [
        *("min_bet = 4", "max_bet = 100", 'currency = "USD"'),
        *("deal_deadline_seconds = 9", "play_deadline_seconds = 9"),
    ],
)
def test_a_table_term_moves_the_rules_digest_but_not_the_math_digest(load, term):
    game, other = load(BLACKJACK), load(f"{BLACKJACK}[table]\n{term}")
    assert other.digest != game.digest
    assert other.math_digest == game.math_digest


@pytest.mark.parametrize("game_id", shipped_ids())
def test_a_shipped_game_is_rebuilt_from_its_document(game_id):
    game = load_game(game_id)
    rebuilt = game_from_document(game.document)
    assert (rebuilt.rules, rebuilt.table, rebuilt.digest) == (game.rules, game.table, game.digest)


@pytest.mark.parametrize(
    "change", [{"semantics": 99}, {"semantics": True}, {"family": "no-such-family"}, {"family": []}]
)
def test_a_document_of_an_unknown_family_or_version_is_unsupported(change):
    with pytest.raises(UnsupportedError, match="upgrade"):
        game_from_document({**load_game("mega-jack").document, **change})


@pytest.mark.parametrize(
    "change",
    [{"table": {}}, {"pays": {"flush": 6}}, {"name": "Mega Jack"}, {"game": 7}, {"rules": []}],
)
def test_a_document_that_this_release_would_not_write_is_refused(change):
    with pytest.raises(InputError):
        game_from_document({**load_game("mega-jack").document, **change})


@pytest.mark.parametrize("game_id", shipped_ids())
def test_a_game_can_be_sent_to_another_process(game_id):
    game = load_game(game_id)
    assert pickle.loads(pickle.dumps(game)).document == game.document
