"""Known draws, laid out at random: the command reads exactly those, or asks."""

import json
from collections import Counter
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.stats.sources.base import Source
from engine.cards import CARD_NAMES
from tests.support.draws import suggested

ROWS = 80
START = datetime(2024, 1, 3, 20, 15)


def dated(style):
    return lambda row, _random: format(START + timedelta(days=3 * row), style)


# Columns that hold no outcome, and then columns that must be asked about.
HARMLESS = [
    *(("Date", dated(style)) for style in ("%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%d-%b-%Y")),
    ("When", dated("%Y-%m-%dT%H:%M:%SZ")),
    ("Time", dated("%H:%M")),
    ("Machine", lambda _row, random: random.choice(["Merlin", "Arthur"])),
    ("Code", lambda row, _random: f"R-{1000 + row}"),
]
DOUBTFUL = [
    ("Draw", lambda row, _random: row + 1),
    ("Obs", lambda row, _random: 5000 - row),
    ("Seat", lambda row, _random: row % 10 + 1),
    ("Won", lambda _row, random: random.randrange(2)),
    ("Paid", lambda _row, random: random.randrange(10**3, 10**6)),
    ("Stake", lambda _row, random: f"{random.randrange(1, 90)}.50"),
    ("Ticket", lambda _row, random: f"x{random.getrandbits(40):x}"),
]
LABELS = ["", "", "{n}. {day:%d.%m.%Y} ", "{day:%Y-%m-%d %H:%M} ", "Draw {n}: ", "result="]
SPELLINGS = [str, str.upper, lambda name: name[::-1], lambda name: name.replace("T", "10")]


@st.composite
def files(draw):
    """A file's text, the options that declare it, its rows, and whether a column is doubtful."""
    random = draw(st.randoms(use_true_random=True))
    length, is_cards = draw(st.integers(1, 7)), draw(st.booleans())
    rows = [random.sample(range(52 if is_cards else 45), length) for _ in range(ROWS)]
    if is_cards:
        spell, options = draw(st.sampled_from(SPELLINGS)), "--kind decks"
        words = [[spell(CARD_NAMES[card]) for card in row] for row in rows]
    else:
        style = draw(st.sampled_from(["{}", "{:02}"]))
        options = "--kind numbers --range 1-45 --no-replacement"
        words = [[style.format(value + 1) for value in row] for row in rows]
    extras = draw(
        st.lists(st.sampled_from(HARMLESS + DOUBTFUL), max_size=4, unique_by=lambda each: each[0])
    )
    before = draw(st.integers(0, len(extras)))
    form = draw(st.sampled_from([",", ";", "\t", "|", " ", "json", "jsonl"]))
    within = draw(st.sampled_from([None, " ", ","])) if form != " " else None
    is_headed = draw(st.booleans())
    label = "" if is_headed or form.startswith("json") else draw(st.sampled_from(LABELS))

    records = []
    for at, row in enumerate(words):
        row = [label.format(n=at + 1, day=START + timedelta(days=at)) + row[0], *row[1:]]
        cells = [(name, str(make(at, random))) for name, make in extras]
        outcomes = [(f"N{place + 1}", word) for place, word in enumerate(row)]
        cells[before:before] = [("Drawn", within.join(row))] if within else outcomes
        records.append(dict(cells))
    if form == "json":
        text = json.dumps({"draws": records}, indent=draw(st.sampled_from([None, 1])))
    elif form == "jsonl":
        text = "\n".join(map(json.dumps, records))
    else:
        table = [list(records[0])] * is_headed + [list(each.values()) for each in records]
        lines = [
            form.join(f'"{cell}"' if form == "," and form in cell else cell for cell in cells)
            for cells in table
        ]
        title = draw(st.sampled_from([[], ["Results of the draws", ""], ["# Exported in 2026"]]))
        text = draw(st.sampled_from(["\n", "\r\n"])).join(title + lines)
    return text, options, rows, any(each in DOUBTFUL for each in extras)


@pytest.mark.slow
def test_the_data_is_read_exactly_at_once_or_by_the_suggested_command(audit, saved, monkeypatch):
    tested, asked = [], Counter()

    def record(source, chunks):
        rows = (source.symbols(chunk, None)[0].tolist() for chunk in chunks)
        tested[:] = [row for chunk in rows for row in chunk]
        return []

    monkeypatch.setattr(Source, "measure", record)  # the statistics are tested elsewhere

    @settings(max_examples=300, derandomize=True, deadline=None, database=None)
    @given(files())
    def check(file):
        text, options, rows, is_doubtful = file
        tested.clear()
        run = audit("rng", "test", saved(text), *options.split(), "--json")
        asked[is_doubtful, run.code == 2] += 1
        if run.code == 2:
            run = audit(*suggested(run))
        assert tested == rows, run.err or run.json["notes"]

    check()
    assert asked[False, False] >= 50
    assert asked[False, True] <= asked[False, False] / 20
