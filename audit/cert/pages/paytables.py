"""Every pay of a game, as its rules hold it. A family registers the class of its rules here."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import singledispatch
from itertools import zip_longest

from audit.render.model import Cell, Section, Table
from audit.rtp.pay_bands import in_bands
from audit.rtp.pay_table import pay_figure
from audit.rtp.video_poker.sheet import coins_in_words
from engine.games.blackjack.rules import INSURANCE_ODDS, BlackjackRules
from engine.games.contract import MAIN_WAGER, Rules
from engine.games.fixed_odds.rules import FixedOddsRules
from engine.games.keno.rules import KenoRules
from engine.games.pays import as_odds
from engine.games.slot.rules import Reels, SlotRules
from engine.games.video_poker.categories import hand_in_words
from engine.games.video_poker.rules import PokerRules
from engine.games.wheel.rules import WheelRules

MOST_PRIZES_PRINTED = 500
_TITLE = "Paytable"
_MOST_COLUMNS = 10
_FOR_A_BET_OF_1 = "Each pay is for a bet of 1, and includes the stake."


@singledispatch
def paytable_sections(rules: Rules) -> Iterator[Section]:
    """Yield the whole paytable of these rules."""
    raise TypeError(f"No paytable is registered for {type(rules).__name__}.")


@paytable_sections.register
def _video_poker(rules: PokerRules) -> Iterator[Section]:
    levels = map(coins_in_words, range(1, rules.max_coins + 1))
    lines = zip(rules.categories, rules.pays, strict=True)
    rows: list[list[Cell]] = [[hand_in_words(hand.name), *pays] for hand, pays in lines]
    note = (
        "Pays are in coins, and include the stake. A hand is paid by the first row of the table "
        "that it matches. Any other hand pays nothing."
    )
    yield Section(_TITLE, [note, *_narrowed(["Hand", *levels], rows)])


@paytable_sections.register
def _blackjack(rules: BlackjackRules) -> Iterator[Section]:
    main = {"blackjack": 1 + rules.blackjack_odds, "win": Fraction(2), "push": Fraction(1)}
    if rules.surrender != "none":
        main["surrender"] = Fraction(1, 2)
    pays = [("Main bet", outcome, pay) for outcome, pay in main.items()]
    pays.append(("Insurance", "dealer's blackjack", Fraction(1 + INSURANCE_ODDS)))
    pays += [(bet.title, line, pay) for bet in rules.side_bets for line, pay in bet.pays]
    yield _by_wager(pays)


@paytable_sections.register
def _fixed_odds(rules: FixedOddsRules) -> Iterator[Section]:
    yield _by_wager([(wager, *line) for wager, pays in rules.pays.items() for line in pays.items()])


def _by_wager(pays: Sequence[tuple[str, str, Fraction]]) -> Section:
    rows: list[list[Cell]] = [
        [wager, hand_in_words(outcome), pay_figure(pay), as_odds(pay)]
        for wager, outcome, pay in pays
    ]
    note = f"{_FOR_A_BET_OF_1} Any other outcome pays nothing."
    return Section(_TITLE, [note, Table(["Wager", "Outcome", "Pays", "As odds"], rows)])


@paytable_sections.register
def _keno(rules: KenoRules) -> Iterator[Section]:
    columns: list[list[Cell]] = [[*map(pay_figure, it.values())] for it in rules.pays.values()]
    by_catches = enumerate(zip_longest(*columns, fillvalue=""))
    rows: list[list[Cell]] = [[catches, *pays] for catches, pays in by_catches]
    yield Section(_TITLE, [_FOR_A_BET_OF_1, *_narrowed(["Catches", *rules.pays], rows)])


@paytable_sections.register
def _wheel(rules: WheelRules) -> Iterator[Section]:
    prizes = list(zip(rules.weights, rules.pays[MAIN_WAGER].values(), strict=True))
    if len(prizes) <= MOST_PRIZES_PRINTED:
        rows: list[list[Cell]] = [
            [number, weight, pay_figure(pay)] for number, (weight, pay) in enumerate(prizes, 1)
        ]
        yield Section(_TITLE, [_FOR_A_BET_OF_1, Table(["Prize", "Weight", "Pays"], rows)])
        return
    rows = [
        [name, len(band), sum(weights), pay_figure(min(pays)), pay_figure(max(pays))]
        for name, band in in_bands(prizes, lambda prize: prize[1]).items()
        for weights, pays in [zip(*band, strict=True)]
    ]
    note = (
        f"This is a summary, since {len(prizes):,} prizes are too many to print. The game file "
        f"lists every one. {_FOR_A_BET_OF_1}"
    )
    table = Table(["Band", "Prizes", "Total weight", "Lowest pay", "Highest pay"], rows)
    yield Section(_TITLE, [note, table])


@paytable_sections.register
def _slot(rules: SlotRules) -> Iterator[Section]:
    reels = range(1, len(rules.base) + 1)
    roles = {rules.wild: " (wild)", rules.scatter: " (scatter)"}
    rows: list[list[Cell]] = [
        [symbol + roles.get(symbol, ""), *map(pay_figure, rules.credits_for(symbol))]
        for symbol in rules.pays
    ]
    note = (
        f"Pays are in credits, for a spin that costs {rules.bet:,}. Each is for one "
        f"{'line' if rules.lines else 'way'}."
    )
    if rules.scatter in rules.pays:
        note += (
            " The scatter is paid once for each spin, by the number of scatters anywhere in the "
            "window."
        )
    table = Table(["Symbol", *(f"{count} of a kind" for count in reels)], rows)
    yield Section(_TITLE, [note, table])
    if rules.lines:
        rows = [[number, *(row + 1 for row in line)] for number, line in enumerate(rules.lines, 1)]
        note = "Each payline runs through one row of each reel. Row 1 is the top of the window."
        yield Section("Lines", [note, Table(["Line", *(f"Reel {each}" for each in reels)], rows)])
    yield _strips("Reel strips", rules.base)
    if rules.free != rules.base:
        yield _strips("Reel strips of the free spins", rules.free)


def _strips(title: str, reels: Reels) -> Section:
    by_stop = enumerate(zip_longest(*reels, fillvalue=""))
    headings = ["Stop", *(f"Reel {number}" for number in range(1, len(reels) + 1))]
    note = (
        "A stop is a position on a reel strip, and every stop is equally likely. The window shows "
        "the symbol at the stop that is drawn in its top row, and the following symbols below it. "
        "After its last stop, a strip starts again from its first."
    )
    return Section(title, [note, Table(headings, [[stop, *each] for stop, each in by_stop])])


def _narrowed(headings: Sequence[str], rows: Sequence[Sequence[Cell]]) -> list[Table]:
    """The table in pieces that fit a page. Each repeats the first column."""
    return [
        Table(
            [headings[0], *headings[at : at + _MOST_COLUMNS]],
            [[row[0], *row[at : at + _MOST_COLUMNS]] for row in rows],
        )
        for at in range(1, len(headings), _MOST_COLUMNS)
    ]
