import pytest

from audit.game_import.paytable.importer import Choices, import_paytable
from engine.errors import InputError

LEVELS = "Hand,1,2\nRoyal Flush,250,500\nFlush,6,12\n"


def imported(tmp_path, text):
    (tmp_path / "pays.csv").write_text(text)
    return import_paytable(
        tmp_path / "pays.csv", Choices(basis="per-coin" if "Pay" in text else None)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LEVELS + "Jacks or beter,push,push\n", "Unknown hand"),
        ("Paytable,9/6,8/5\nFull House,9,8\nFlush,6,5\n", "different paytables"),
        ("53-card deck\n" + LEVELS, "may have wild cards"),
        ("Poker con comodin\n" + LEVELS, "may have wild cards"),
        ("Hand,Net win\nRoyal Flush,799\nFlush,5\n", "do not include the stake"),
        ("Hand,Pays (to 1)\nRoyal Flush,799\nFlush,5\n", "do not include the stake"),
    ],
)
def test_text_that_changes_the_table_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        imported(tmp_path, text)


@pytest.mark.parametrize(
    "text",
    [
        "Hand,Pay\nRoyal Flush,250\nFlush,6\nNote: Royal pays 4000 at max bet\n",
        "Hand,Pay\nRoyal Flush,250\nFlush,6\nNote: bonus of 4000\n",
        "Hand,Pay\nRoyal Flush,250\nFlush,6\nNote: top pay 4000\n",
        "Hand,Pay,Notes\nRoyal Flush,250,4000 at five coins\nFlush,6\n",
        "Hand,Payout,Return at max bet\nRoyal Flush,250,4000\nFlush,6,30\n",
    ],
)
def test_a_note_about_a_pay_is_warned_of_and_stays_with_the_game(tmp_path, text):
    result = imported(tmp_path, text)
    assert "was not applied" in result.warnings[-1]
    assert result.warnings[-1] in [assumption.text for assumption in result.game.assumptions]


NOTES = [
    "Royal pays half on weekdays",
    "All wins doubled on Fridays",
    "Am Freitag zahlt das Spiel nur die Haelfte",
    "Le vendredi, chaque gain, sauf un, compte double",
    "星期五的所有奖金只支付一半",
    "VIP奖金在星期五只支付一半",
]


@pytest.mark.parametrize("note", NOTES)
@pytest.mark.parametrize("kind", ["poker, above", "poker, below", "wheel", "slot"])
def test_a_passing_claim_says_that_a_note_was_not_applied(audit, saved, kind, note):
    def claim_with(line):
        game, options = saved("", "game.toml"), ["--force"]
        table = {
            "poker, above": line + LEVELS,
            "poker, below": LEVELS + line,
            "wheel": "Pay,Weight\n0,1\n2,1\n" + line,
            "slot": "Reel 1,Reel 2,Reel 3\nA,A,B\nB,B,A\nBLANK,A,A\n",
        }[kind]
        if kind == "slot":
            pays = saved("Symbol,3\nA,5\nB,9\n" + line, "pays.csv")
            options += ["--paytable", pays, "--ways", "--rows", 1, "--bet", 1]
        run = audit("games", "import", saved(table), "-o", game, "--json", *options)
        assert run.code == 0, run.err
        claimed = f"{100 * float(run.json['rtp']['decimal']):.4f}%"
        return audit("rtp", game, "--claimed", claimed, "--json").json

    with_note, without = claim_with(f'"{note}"\n'), claim_with("")
    assert "was not applied" in with_note["conclusion"]
    assert note in str(with_note["assumptions"])
    assert (without["verdict"], "was not applied" in without["conclusion"]) == ("pass", False)
