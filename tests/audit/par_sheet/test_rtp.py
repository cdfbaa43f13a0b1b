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
