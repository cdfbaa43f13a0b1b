import pytest

from audit.narration import tell, tell_choice
from engine.games.contract import Turn
from engine.games.events import Settled
from engine.games.video_poker.categories import hand_in_words


def asked(*actions):
    return Turn("seat 2", (), actions, 0)


@pytest.mark.parametrize(
    ("action", "turn", "words"),
    [
        ("hit", asked("hit", "stand"), "hits on seat 2"),
        ("stand", None, "stands"),
        ("double", asked("hit", "double"), "doubles on seat 2"),
        ("split", asked("hit", "split"), "splits the pair on seat 2"),
        ("surrender", asked("surrender", "decline"), "surrenders on seat 2"),
        ("insure", asked("insure", "decline"), "takes insurance on seat 2"),
        ("decline", asked("insure", "decline"), "declines insurance on seat 2"),
        ("decline", asked("surrender", "decline"), "declines early surrender on seat 2"),
        ("decline", None, "declines the offer"),
        ("hold:14", asked("hold:14"), "holds cards 1, 4"),
        ("hold:3", None, "holds card 3"),
        ("hold:none", None, "holds no cards"),
        ("fold", None, 'chooses "fold"'),
    ],
)
def test_every_choice_has_natural_words(action, turn, words):
    assert tell_choice(action, turn) == words


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("four_deuces_with_a", "four deuces with an ace"),
        ("four_aces_with_k", "four aces with a king"),
        ("four_5_to_k", "four 5s to kings"),
        ("four_2_to_4_with_a_to_4", "four 2s to 4s with any ace to 4"),
        ("five 6 to k", "five 6s to kings"),
        ("t_or_better", "10s or better"),
        ("jacks_or_better", "jacks or better"),
        ("four_of_a_kind", "four of a kind"),
        ("five_wilds", "five wilds"),
        ("banker_win", "banker win"),
    ],
)
def test_a_hand_is_named_as_people_say_it(name, words):
    assert hand_in_words(name) == words


def test_a_settlement_names_its_hand_so():
    settled = Settled(on="hand 1", outcome="four_5_to_k", staked=100, paid=2500)
    assert tell(settled, "EUR") == "hand 1: four 5s to kings; staked 1.00 EUR, paid 25.00 EUR"
