"""Every command that reads someone else's text file takes --encoding, and says what it used."""

from random import Random

import pytest

from audit.rtp.blackjack.chart import LINES

RANDOM = Random(1)
PAYS = "Royal Flush;800\nStraight Flush;50\nQuads;25\nFull House;9\nFlush;6\nJacks or Better;1\n"
CHART = "hand,2,3,4,5,6,7,8,9,T,A\n" + "".join(
    f"{line}{(',-' if line.kind == 'pair' else ',S') * 10}\n" for line in LINES
)
GAME = ("blackjack-classic", "--set", "decks=1")
# What follows a title in Russian, and the command without the file's name.
CASES = {
    "numbers": (
        "".join(f"{RANDOM.randint(1, 6)}\n" for _ in range(300)),
        ("rng", "test", "--kind", "numbers", "--range", "1-6"),
    ),
    "bits": (f"{RANDOM.getrandbits(2000):b}\n", ("rng", "test", "--kind", "bits")),
    "paytable": (PAYS, ("games", "import")),
    "export": ("stake;win\n1;0\n1;2\n", ("monitor", "slots", "--rtp", 95, "--sd", 3, "--file")),
    "rtp": (CHART, ("rtp", *GAME, "--strategy")),
    "strategy": (CHART, ("strategy", *GAME, "--strategy")),
    "simulate": (CHART, ("simulate", *GAME, "--rounds", 100, "--workers", 1, "--strategy")),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_an_encoding_is_stated_whether_assumed_or_named(audit, saved, case):
    body, command = CASES[case]
    path = saved(f"Выгрузка\n{body}".encode("cp1251"))
    assumed, named = audit(*command, path, "--json"), audit(*command, path, "--encoding", "cp1251")
    assert "assumed to be Windows-1252. If it is not, name its encoding" in str(assumed.json)
    assert "was read as cp1251" in " ".join((named.out + named.err).split())
    unknown = audit(*command, path, "--encoding", "base64")
    assert unknown.code == 2
    assert "is not a text encoding" in unknown.err


def test_garbled_headings_come_with_the_remedy(audit, saved):
    path = saved("Ставка;Выигрыш\n1;0\n1;2\n".encode("cp1251"))
    columns = ("--column", "stake=Ставка", "--column", "win=Выигрыш")
    command = ("monitor", "slots", "--rtp", 95, "--sd", 3, "--file", path, *columns)
    refused = audit(*command)
    assert refused.code == 2
    assert "--encoding" in refused.err
    assert 'in 2 rows: "Ставка" as stake' in audit(*command, "--encoding", "cp1251").text


def test_a_japanese_lottery(audit, saved):
    rows = "".join(f"{RANDOM.randint(1, 6)},{RANDOM.randint(1, 9)}\n" for _ in range(300))
    path = saved(f"数字1,数字2\n{rows}".encode("shift_jis"))
    command = ("rng", "test", path, "--kind", "numbers", "--range", "1-6", "--column", "数字1")
    refused = audit(*command)
    assert refused.code == 2
    assert "--encoding" in refused.err
    assert "300 numbers from 1 to 6" in audit(*command, "--encoding", "shift_jis").text


def test_bytes_have_no_encoding(audit, saved):
    path = saved(RANDOM.randbytes(1000))
    run = audit("rng", "test", path, "--kind", "bits", "--format", "binary", "--encoding", "utf-8")
    assert run.code == 2
    assert "Leave out --encoding" in run.err
