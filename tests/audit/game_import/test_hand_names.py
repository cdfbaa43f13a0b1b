import pytest

from audit.game_import.paytable.hand_names import read_hands

NAMES = {
    "royal_flush": "ROYAL FLUSH|Royal|Natural Royal|Royal Flush (no deuces)|Royal Flush*"
    "|Natural Royal Flush (no deuces)|Royal with no wild cards",
    "wild_royal_flush": "Wild Royal|Royal Flush with Deuces|Joker Royal|Royal flush (wild)",
    "five_of_a_kind": "5 of a Kind|Five-of-a-kind",
    "five_wilds": "5 wilds|Five Wild Cards|Four Deuces + Joker|4 7s and a Joker",
    "five_aces": "Five Aces|5 Aces|5 A's|Five of a kind (aces)",
    "five_3_to_5": "Five 3s, 4s, 5s|Five 3s-5s|5 3-5|5 of a Kind - 3,4,5|5 3's, 4's or 5's",
    "five_6_to_k": "Five 6s thru Ks|5 6s-Kings|Five Sixes through Kings",
    "straight_flush": "Straight Flush|straight-flush|Str. Flush",
    "four_of_a_kind": "4 of a kind|Quads|4-of-a-Kind|4OAK|Other four of a kind",
    "four_deuces": "Four Deuces|4 2s|4 Deuces",
    "four_aces": "Four Aces|4 Aces|Quad aces|Four of a kind (aces)|4 A's",
    "four_2_to_4": "Four 2s, 3s, 4s|4 2's, 3's or 4's|Four 2-4|Four 2-3-4|4 of a Kind - 2s-4s",
    "four_5_to_k": "4 5s-Ks|Four 5s thru Kings|Four Fives through Kings|Four 5\u2013K",
    "four_j_to_k": "Four J, Q, K|Four K-J",
    "four_aces_with_2_to_4": "Four Aces w/ 2,3,4|4 Aces + 2-4|Four Aces with a 2, 3 or 4 kicker",
    "four_2_to_4_with_a_to_4": "Four 2s-4s w/ A-4|4 2s,3s,4s w/A,2,3,4|Four 2-4 with ace, 2, 3, 4",
    "four_deuces_with_a": "Four Deuces with an Ace|4 deuces w/ Ace|Four 2s + A|4 Deuces w/A",
    "full_house": "Full House|FullHouse",
    "three_of_a_kind": "3 of a kind|Trips",
    "two_pair": "Two Pairs|2 Pair|two-pair",
    "jacks_or_better": "Jacks or Better|Pair of Jacks+|J+|Pair (Jacks or better)|Jacks-or-Better",
    "tens_or_better": "10s or better|Pair of Tens or Higher",
    "nothing": "Nothing|All other|High card",
}


@pytest.mark.parametrize("name", NAMES)
def test_everyday_names(name):
    labels = [name, *NAMES[name].split("|")]
    assert {label: read_hands(label) for label in labels} == dict.fromkeys(labels, (name,))


@pytest.mark.parametrize(
    "label",
    [
        *("Pair", "Pair of Jacks", "Sequential Royal", "Royal Flush in spades", "5-K"),
        *("Four Aces and 2-4", "Four Aces 2,3,4", "Four Aces, 2s", "Four A-J", "Four 2, 4"),
        *("Four Kings with a 2", "Four 2-4 with a 2, 3 or 4"),
        *(
            "Four Wilds",
            "Five Aces with 2",
            "4 to a Royal",
            "Four to a flush",
            "4K",
            "4 000",
            "4-5",
            "4.5",
        ),
    ],
)
def test_a_doubtful_name_is_not_guessed(label):
    assert read_hands(label) == ()


@pytest.mark.parametrize(
    ("label", "hands"),
    [
        *(
            (label, {"four_aces", "four_eights"})
            for label in ("Four Aces or Eights", "4 Aces/8s", "Four 8s & Aces", "Quads (A or 8)")
        ),
        ("Four 2s-6s, 9s-Ks", {"four_2_to_6", "four_9_to_k"}),
        ("Four 2-4 or 9", {"four_2_to_4", "four_nines"}),
    ],
)
def test_ranks_with_gaps_are_several_hands(label, hands):
    assert set(read_hands(label)) == hands


@pytest.mark.parametrize(
    ("label", "hands"),
    [
        ("Pair (J, Q, K, A)", ("jacks_or_better",)),
        ("Pair 10s-Aces", ("tens_or_better",)),
        ("Pair of Kings or Aces", ("kings_or_better",)),
        ("Pair of Jacks or Aces", ()),
        ("Pair J-K", ()),
        ("Pair A-4", ()),
    ],
)
def test_pairs_listed_up_to_aces_are_the_lowest_or_better(label, hands):
    assert read_hands(label) == hands
