"""Known play, laid out at random: the reader returns exactly that play, or refuses."""

import csv
import io
from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

from audit.monitor.operator_export.model import Hints
from audit.monitor.operator_export.reader import read_export
from engine.errors import InputError

FILES = 400
STAKES = ["Stake", "Bet", "Bet Amount", "wager_amount", "Coin in", "Einsatz", "Bet (EUR)"]
WINS = ["Win", "Payout", "Amount Won", "winAmount", "Coin out", "Paid"]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%b %d, %Y", "%Y-%m-%dT%H:%M:%SZ", "%d.%m.%y %H:%M", "%Y%m%d"]
PAYS = [0] * 6 + [1, 1, 2, Decimal("0.5"), 7]


def play(random, are_sums):
    """Rows of rounds, stake and win."""
    for _ in range(random.randint(20, 60)):
        bets = [random.choice([1, 2, 5, 250]) * Decimal("0.2")] * random.randint(80, 99)
        bets = bets if are_sums else bets[:1]
        yield len(bets), sum(bets), sum(bet * random.choice(PAYS) for bet in bets)


def export(random, rows, are_sums):
    """The file's text, the options that it needs, and whether it holds a trap."""
    marks = str.maketrans(",.", random.choice([",.", ".,", " ,", "'."]))
    money_form = random.choice(["{:.2f}", "{:,.2f}", "€{:,.2f}", "{:.2f} EUR"])
    date_form, step = random.choice(DATES), timedelta(seconds=86_400 if are_sums else 4_177)

    def money(amounts):
        return [money_form.format(amount).translate(marks) for amount in amounts]

    rounds, stakes, wins = zip(*rows, strict=True)
    profits = [win - stake for stake, win in zip(stakes, wins, strict=True)]
    ratios = [
        f"{win / stake:.2f}".translate(marks) for stake, win in zip(stakes, wins, strict=True)
    ]
    derived = {
        "ggr": ("GGR", money(-profit for profit in profits)),
        "profit": ("Profit", money(profits)),
        **({} if are_sums else {"multiplier": ("Multiplier", ratios)}),
    }
    extras = [
        ("Date", [f"{datetime(2026, 1, 1) + at * step:{date_form}}" for at in range(len(rows))]),
        (random.choice(["Player", "Site"]), [f"Name, {random.randrange(9)}" for _ in rows]),
        ("Balance", money(random.randrange(9_000) for _ in rows)),
        (random.choice(["ID", "Round", "No."]), range(1, len(rows) + 1)),
        *derived.values(),
    ]
    columns = dict(random.sample(extras, random.randint(0, 4)))
    columns[random.choice(STAKES)], options, is_trap = money(stakes), {}, False
    if (source := random.choice(["win", "win", "win", "mislabelled", *derived])) in derived:
        options[source], columns[derived[source][0]] = derived[source]
    elif source == "win":
        columns[random.choice(WINS)] = money(wins)
    else:
        columns["Profit"], is_trap = money(profits), True
        columns[random.choice(WINS)] = random.choice([ratios, money(profits)])
    if are_sums and random.random() < 0.6:
        columns[random.choice(["Rounds", "Games played", "Spins"])] = rounds
    else:
        is_trap |= are_sums

    headings = random.sample([*columns], len(columns))
    text = io.StringIO()
    csv.writer(text, delimiter=random.choice(",;\t|")).writerows(
        [
            *random.choice([[], [["Casino Nord"], []], [["Report for", "January 2026"]]]),
            headings,
            *zip(*(columns[heading] for heading in headings), strict=True),
            *random.choice([[], [["Generated on 02.02.2026"]]]),
        ]
    )
    return text.getvalue(), options, is_trap


@pytest.mark.slow
def test_the_reader_returns_the_play_or_refuses(saved):
    fair = refused = 0
    for seed in range(FILES):
        random, are_sums = Random(seed), seed % 2
        rows = list(play(random, are_sums))
        text, options, is_trap = export(random, rows, are_sums)
        fair += not is_trap
        try:
            (takings,) = read_export(saved(text), Hints(columns=options)).by_currency
        except InputError:
            refused += not is_trap
            continue
        rounds = [1] * len(takings.stakes) if takings.rounds is None else takings.rounds.tolist()
        stakes, wins = (
            [Fraction(amount, 10**takings.decimals) for amount in column.tolist()]
            for column in (takings.stakes, takings.wins)
        )
        assert list(zip(rounds, stakes, wins, strict=True)) == rows, seed
    assert refused <= fair / 10
