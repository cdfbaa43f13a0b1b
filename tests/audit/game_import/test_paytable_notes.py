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
        "Hand,Pay,Notes\nRoyal Flush,250,4000 at five coins\nFlush,6\n",
        "Hand,Payout,Return at max bet\nRoyal Flush,250,4000\nFlush,6,30\n",
    ],
)
def test_a_note_about_a_pay_is_warned_of_and_stays_with_the_game(tmp_path, text):
    result = imported(tmp_path, text)
    assert "was not applied" in result.warnings[-1]
    assert result.warnings[-1] in [assumption.text for assumption in result.game.assumptions]
