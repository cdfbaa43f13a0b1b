from fractions import Fraction

import pytest


def value(exact):
    return Fraction(exact["fraction"])


# Each figure was computed by an independent exact program; the poker one is also published.
@pytest.mark.parametrize(
    ("game", "rtp"),
    [
        ("mega-jack", Fraction(1653526326983, 1661102543100)),
        (
            "blackjack-3-hand",
            1
            - Fraction(
                297936295493112670759587527743722509, 54920976884639434111968669712187079360
            ),
        ),
        (
            "blackjack-classic",
            1
            - Fraction(
                8035675270732196454911848177807243930028,
                1627261985224512531016871801401687832368875,
            ),
        ),
    ],
)
def test_the_three_games_exactly_and_with_no_state(audit, home, game, rtp):
    result = audit("rtp", game, "--json").json
    assert value(result["rtp"]) == rtp
    assert abs(Fraction(result["rtp"]["decimal"]) - rtp) < 1e-19
    assert result["assumptions"]
    assert not home.exists()


def test_mega_jack_says_first_that_its_pays_are_assumed(audit):
    text = audit("rtp", "mega-jack").text
    assert text.index("99.543904% of the bet at 5 coins") < text.index("gives no pay amounts")
    assert text.index("gives no pay amounts") < text.index("royal flush 4,000 493,512,264")
    assert "4 98.373457%" in text


def test_a_lower_coin_level(audit):
    result = audit("rtp", "mega-jack", "--coins", 3, "--json").json
    assert value(result["rtp"]) == Fraction(35523565111, 36110924850)
    assert sum(each["combinations"] for each in result["outcomes"]) == 19_933_230_517_200


def test_blackjack_names_both_denominators(audit):
    text = audit("rtp", "blackjack-classic").text
    assert "99.506184% of the initial bet" in text
    assert "RTP of the total staked 99.561889%" in text
    assert "Total 100.000000%" in text


SIDE_BETS = ("rtp", "blackjack-side-bets", "--set", "max_split_hands=1")


def test_a_change_is_shown_on_each_wager(audit):
    command = (*SIDE_BETS, "--set", "mixed_pair=13/2")
    main, pairs, three, _ladies = audit(*command, "--json").json["wagers"]
    assert (main["name"], value(main["difference"]) < 0) == ("main", True)
    assert (value(pairs["rtp"]), value(pairs["difference"])) == (
        Fraction(78, 83),
        Fraction(-8, 415),
    )
    assert (value(pairs["hit_frequency"]), value(three["difference"])) == (Fraction(31, 415), 0)
    assert "perfect_pairs 93.975904% 6.024096% 15.406010 -1.927711" in audit(*command).text


def test_a_side_bet_can_be_added_to_a_game(audit):
    run = audit("rtp", "blackjack-classic", "--set", "side_bets.perfect_pairs.mixed_pair=14")
    assert "perfect_pairs 104.578313% -4.578313% 13.547301 new" in run.text
    assert "returns 100% or more of a Perfect Pairs bet" in run.text


def test_a_claim_is_of_the_main_bet_and_says_so(audit):
    held = audit("rtp", "blackjack-side-bets", "--claimed", "99.51", "--json")
    assert held.code == 0
    assert "not cover the game's other wagers: perfect_pairs (95.9036" in held.json["conclusion"]
    assert len(held.json["claim"]["wagers_not_covered"]) == 3
    other = audit("rtp", "blackjack-side-bets", "--claimed", "96.30")
    assert (other.code, "does match the RTP of a 21+3 bet" in other.text) == (1, True)


@pytest.mark.slow
def test_the_sheet_says_why_its_hit_rate_is_below_its_hit_frequency(audit):
    text = " ".join(audit("rtp", "plinko", "--full").out.split())
    assert "Hit frequency 100.000000%" in text
    assert "Hit rate (win or push) 38.769531%" in text
    assert "a pay of less than the bet counts as a loss" in text
