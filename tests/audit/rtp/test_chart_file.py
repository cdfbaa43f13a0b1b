import random
import re

import pytest

from audit.rtp.blackjack.chart import LEGEND, LINES, MOVES, PAIR_MOVES, UP_CARDS, ChartLine
from audit.rtp.blackjack.chart_file import read_chart
from audit.rtp.blackjack.chart_labels import read_lines
from audit.rtp.blackjack.hands import ACE, TEN
from engine.errors import InputError
from tests.support.saved_files import write_workbook

HEADER = ["hand", *"23456789TA"]

# Basic strategy as people print it, with d for double or else stand.
PRINTED = {
    "hard <=8": "HHHHHHHHHH",
    "hard 9": "HDDDDHHHHH",
    "hard 10": "DDDDDDDDHH",
    "hard 11": "DDDDDDDDDH",
    "hard 12": "HHSSSHHHHH",
    "hard 13-16": "SSSSSHHHHH",
    "hard 17+": "SSSSSSSSSS",
    "soft 13-14": "HHHDDHHHHH",
    "soft 15-16": "HHDDDHHHHH",
    "soft 17": "HDDDDHHHHH",
    "soft 18": "SddddSSHHH",
    "soft >=19": "SSSSSSSSSS",
    "pair 2-3": "PPPPPP----",
    "pair 4": "---PP-----",
    "pair 5": "----------",
    "pair 6": "PPPPP-----",
    "pair 7": "PPPPPP----",
    "pair 8": "PPPPPPPPPP",
    "pair 9": "PPPPP-PP--",
    "pair T": "----------",
    "pair A": "PPPPPPPPPP",
}


def as_text(rows, delimiter=","):
    return "".join(delimiter.join(row) + "\n" for row in rows)


def printed(changes=None):
    rows = PRINTED | (changes or {})
    return as_text([HEADER, *([label, *moves] for label, moves in rows.items() if moves)])


def row_of(chart, kind, number):
    return " ".join(chart.moves[ChartLine(kind, number), up] for up in UP_CARDS)


# Arbitrary moves, so that a cell read into the wrong place shows.
_choose = random.Random(1).choice
ARBITRARY = {
    (line, up): _choose(list(PAIR_MOVES if line.kind == "pair" else MOVES))
    for line in LINES
    for up in UP_CARDS
}
EXPORTED = [HEADER, *([str(line), *(ARBITRARY[line, up] for up in UP_CARDS)] for line in LINES)]

RESAVED = {
    "as exported": as_text(EXPORTED),
    "lower case": as_text([*EXPORTED, [f'"{LEGEND}"']]).lower(),
    "upper case": as_text([*EXPORTED, [f'"{LEGEND}"']]).upper(),
    "10 for T": as_text(EXPORTED).replace("T", "10"),
    "columns reversed": as_text(row[::-1] for row in EXPORTED),
    "rows reversed": as_text([HEADER, *EXPORTED[:0:-1]]),
    "titles": as_text([["My chart"], [], ["", "Dealer"], *EXPORTED, ["H", "Hit"], [LEGEND]], ";"),
    "synonyms": re.sub(r"\b([DR])\b", r"\1h", as_text(EXPORTED)),
    "blank for -": as_text(EXPORTED).replace("-", ""),
    "guarded -": as_text(EXPORTED).replace("-", "'-"),
}


@pytest.mark.parametrize("form", RESAVED)
def test_an_exported_chart_survives_resaving(saved, form):
    assert read_chart(saved(RESAVED[form])).moves == ARBITRARY


def test_a_workbook_with_numeric_headings(tmp_path):
    rows = [["Chart"], ["hand", *range(2, 11), "A"], *EXPORTED[1:]]
    path = write_workbook(tmp_path / "chart.xlsx", {"Chart": rows}, corner=(2, 1))
    assert read_chart(path).moves == ARBITRARY


def test_a_printed_chart(saved):
    chart = read_chart(saved(printed()))
    assert len(chart.moves) == len(LINES) * len(UP_CARDS)
    assert row_of(chart, "soft", 18) == "S Ds Ds Ds Ds S S H H H"
    assert row_of(chart, "soft", 17) == "H D D D D H H H H H"
    assert row_of(chart, "hard", 14) == "S S S S S H H H H H"
    assert row_of(chart, "pair", 3) == "P P P P P P - - - -"
    assert row_of(chart, "soft", 12) == "H H H H H H H H H H"


def test_sections_give_bare_numbers_their_kind(saved):
    rows = []
    for kind, heading in {"hard": "Hard totals", "soft": "Soft hands", "pair": "Pairs"}.items():
        rows.append([heading, *HEADER[1:]])
        rows += [[label[5:], *moves] for label, moves in PRINTED.items() if kind in label]
    assert read_chart(saved(as_text(rows))) == read_chart(saved(printed()))


@pytest.mark.parametrize(
    ("label", "kind", "numbers"),
    [
        ("Hard 13 to 16", "hard", [13, 14, 15, 16]),
        ("hard 6 or less", "hard", [4, 5, 6]),
        ("hard \u22646", "hard", [4, 5, 6]),
        ("hard <6", "hard", [4, 5]),
        ("hard >19", "hard", [20, 21]),
        ("hard_11", "hard", [11]),
        ("16", "hard", [16]),
        ("A,2-3", "soft", [13, 14]),
        ("2,2-3,3", "pair", [2, 3]),
        ("H16", "hard", [16]),
        ("A,7", "soft", [18]),
        ("A-7", "soft", [18]),
        ("A2-A4", "soft", [13, 14, 15]),
        ("A,8+", "soft", [19, 20, 21]),
        ("8,8", "pair", [8]),
        ("10-10", "pair", [TEN]),
        ("AA", "pair", [ACE]),
        ("Pair of Aces", "pair", [ACE]),
        ("pair of 8's", "pair", [8]),
        *[(label, "", []) for label in ("18s", "10,6", "hard 22", "hard A,7", "pair 8+", "soft 7")],
    ],
)
def test_labels(label, kind, numbers):
    assert read_lines(label, None) == [ChartLine(kind, number) for number in numbers]


def test_a_legend_settles_what_a_small_d_means(saved):
    legend = "D double else hit; d double else stand; P split\n"
    chart = read_chart(saved(legend + printed({"soft 17": "HddddHHHHH"})))
    assert row_of(chart, "soft", 17) == "H Ds Ds Ds Ds H H H H H"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (printed().lower(), 'line 12: It is unclear whether "d" for soft 18'),
        (printed({"hard 11": "dDDDDDDDDH"}), 'line 5: It is unclear whether "d"'),
        ((printed() + "D double or hit; d double or stand").upper(), "write Dh or Ds"),
        (printed({"hard 12": "", "pair 5": ""}), "no row for hard 12, pair 5;"),
        (printed({"hard 16": "SSSSSHHHRH"}), "hard 16 against T is R here, but H on line 7"),
        (printed({"hard 12": "HHSSXHHHHH"}), 'line 6: The move for hard 12 against 6 is "X"'),
        (printed({"hard 12": "PHSSSHHHHH"}), 'hard 12 against 2 is "P"'),
        (printed({"hard 12": ["", *"HSSSHHHHH"]}), "hard 12 against 2 is blank"),
        (printed({"pair A": "PPP"}), '"pair A" do not line up'),
        (printed({"pair 4": "----PP-----"}), '"pair 4" do not line up'),
        (printed({"hard 16 (late)": [""] * 8 + ["S", ""]}), 'Unknown hand "hard 16 (late)"'),
        (printed().replace(",T,A", ",T"), "line 1: The header has no column for A"),
        (printed().partition("\n")[2], "line 1: These moves have no header"),
        ("", "holds no strategy chart"),
    ],
    ids=lambda value: value[:40].partition("\n")[0],
)
def test_refusals(saved, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_chart(saved(text))


@pytest.mark.parametrize(
    "legend",
    [
        "D = Double (if not allowed, stand on soft 18 and hit the rest)",
        "D = Double (do not stand)",
        "S = Split; P = Pass (stand)",
    ],
)
def test_a_legend_that_cannot_be_followed_is_refused(saved, legend):
    with pytest.raises(InputError, match="cutcard cannot follow"):
        read_chart(saved(as_text([*EXPORTED, [f'"{legend}"']])))


def published(header, hard, soft, pair, words):
    """PRINTED with a row for each line, no sections, and other spellings."""
    rows = [header]
    for label, moves in PRINTED.items():
        for kind, number, _cards in read_lines(label, None):
            card = {ACE: "A", TEN: "T"}.get(number, number)
            names = {"hard": hard.format(number), "pair": pair.format(card)}
            if kind != "soft" or number > 12:
                name = names.get(kind, soft.format(number - 11, number))
                rows.append([name, *(words.get(move, move) for move in moves)])
    return as_text(rows, ";")


IN_WORDS = {"H": "Hit", "S": "Stay", "D": "Double down/hit", "d": "Double down/stand", "P": "Split"}
UP_IN_WORDS = ["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Ace"]


@pytest.mark.parametrize(
    "form",
    [
        (HEADER, "{}", "A{}", "{0}{0}", {"d": "Ds"}),
        (["Your hand", *UP_IN_WORDS], "{}", "Ace-{}", "{0}, {0}", IN_WORDS),
        (["", *"23456789", "10/J/Q/K", "A"], "{}", "A,{}", "{}s", {"P": "Y", "-": "N"}),
        (
            ["Player", *(f"Dealer {up}" for up in HEADER[1:])],
            *("Hard {}", "A-{}", "Pair of {}s"),
            {"D": "Double if allowed, otherwise hit", "d": "Dbl (else stand)", "-": "Don't split"},
        ),
    ],
)
def test_charts_as_people_publish_them(saved, form):
    assert read_chart(saved(published(*form))) == read_chart(saved(printed()))


@pytest.mark.parametrize(
    ("soft", "words", "cause"),
    [
        ("{1}", {}, r"for hard \d+ against \d is H here, but S on line"),
        ("{1}s", {}, 'Unknown hand "13s"'),
        ("A{}", {"D": "Hit/double"}, 'is "Hit/double"'),
        ("A{}", {"P": "Y/N"}, 'is "Y/N"'),
    ],
)
def test_a_published_chart_is_never_guessed_at(saved, soft, words, cause):
    with pytest.raises(InputError, match=cause):
        read_chart(saved(published(HEADER, "{}", soft, "{0}{0}", words)))


def test_p_stands_for_pair_as_h_does_for_hard(saved):
    short = re.sub(r"(?m)^(h|s|p)(?:ard|oft|air) ", r"\1", printed())
    assert read_chart(saved(short)).moves == read_chart(saved(printed())).moves


@pytest.mark.parametrize("cell", ["Ph", "Y/N"])
def test_a_split_that_depends_on_the_rules_is_explained(saved, cell):
    with pytest.raises(InputError, match="only if a double is allowed after a split"):
        read_chart(saved(printed({"pair 4": ["-", "-", "-", cell, *"P-----"]})))


@pytest.mark.parametrize(
    "legend",
    ["Ds = Double after split", "Ds: double or hit", "Dh double else stand", "Rs = Resplit"],
)
def test_a_legend_that_contradicts_a_code_is_refused(saved, legend):
    with pytest.raises(InputError, match="cutcard cannot follow"):
        read_chart(saved(f"{legend}\n{printed()}"))
