"""A slot's part of the PAR sheet."""

from collections import Counter
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from math import sqrt

from audit.render.figures import number, one_in, percent
from audit.render.model import Block, Cell, Chart, Facts, Section, Series, Table, text_of
from audit.rtp.pay_bands import MOST_LISTED, band_of
from audit.rtp.pay_table import pay_figure
from audit.rtp.slot.analysis import SlotAnalysis
from audit.rtp.slot.free_spins import AwardingSpin, FreeSpins
from audit.rtp.slot.spin import Spin
from engine.games.slot.rules import SlotRules

_LEFT_OUT = "left out: too many different wins to count"


def sections(analysis: SlotAnalysis) -> list[Section]:
    base, feature = analysis.base, analysis.free_spins
    base_reels, *free_reels = reel_sections(analysis)
    sections = [
        _summary(analysis),
        _parts(analysis),
        base_reels,
        _combinations(analysis, analysis.paid, Fraction(1), "Winning combinations of a paid spin"),
        *_wins(analysis),
    ]
    if feature:
        sections.append(_free_spins(feature))
    if feature and analysis.free is not base:
        title = "Winning combinations of the free spins"
        sections += [
            *free_reels,
            _combinations(analysis, feature.free, feature.a_round, title),
        ]
    return sections


def reel_sections(analysis: SlotAnalysis) -> list[Section]:
    """Return the symbols on the base reels, and on those of the free spins if they differ."""
    sections = [_symbols(analysis, analysis.base, "Symbols on each reel")]
    if analysis.free_spins and analysis.free is not analysis.base:
        sections.append(_symbols(analysis, analysis.free, "Symbols on each free-spin reel"))
    return sections


def spread_sections(analysis: SlotAnalysis) -> list[Section]:
    """Return the figures that depend on which wins come together."""
    return [_summary(analysis), *_wins(analysis)]


def with_role(rules: SlotRules, symbol: str) -> str:
    """Return a symbol's name, which says so if it is the wild or the scatter."""
    return symbol + {rules.wild: " (wild)", rules.scatter: " (scatter)"}.get(symbol, "")


def cap_loss(feature: FreeSpins) -> str:
    """Say what the cap on free spins takes from the RTP."""
    if not (points := 100 * feature.most_lost_to_cap):
        return "nothing from the RTP"
    rounded_up = Context(3, ROUND_CEILING).divide(points.numerator, points.denominator).normalize()
    return (
        f"at most {rounded_up:{'f' if rounded_up >= 1e-06 else 'e'}} percentage points from the RTP"
    )


def _summary(analysis: SlotAnalysis) -> Section:
    variance, hits, largest = analysis.variance, analysis.hit_frequency, analysis.largest_base_win
    top = _LEFT_OUT
    if largest:
        credits, bets = largest[0], largest[0] / analysis.rules.bet
        top = f"{pay_figure(credits).text} credits ({float(bets):,.10g} bets), {_odds(largest[1])}"
    facts: list[tuple[str, Cell]] = [
        ("Hit frequency", _LEFT_OUT if hits is None else _chance(hits)),
        ("Variance", _LEFT_OUT if variance is None else number(variance)),
        ("Standard deviation", _LEFT_OUT if variance is None else number(sqrt(variance), 4)),
        ("Largest base win", top),
        ("Cycle", f"{analysis.base.reels.cycle:,} combinations of stops"),
    ]
    note = (
        "A hit is a paid spin that pays something. The cycle is the number of ways in which the "
        "reels can stop."
    )
    if analysis.free_spins:
        note += (
            " A base win is the win of the paid spin alone, without its free spins. The variance "
            "is for a bet of 1, and includes the free spins."
        )
    else:
        note += " The variance is for a bet of 1."
    return Section("Summary", [Facts(facts), note])


def _parts(analysis: SlotAnalysis) -> Section:
    runs, has_scatter = analysis.rules.pays_by, analysis.rules.scatter is not None
    parts = {runs.capitalize(): analysis.base.rtp_of_runs}
    if has_scatter:
        parts["Scatters"] = analysis.base.rtp_of_scatters
    if feature := analysis.free_spins:
        times = feature.a_round * feature.free.multiplier
        parts[f"Free spins: {runs}"] = times * analysis.free.rtp_of_runs
        parts["Free spins: scatters"] = times * analysis.free.rtp_of_scatters
    rows: list[list[Cell]] = [[name, percent(rtp)] for name, rtp in parts.items()]
    total: list[Cell] = ["Total", percent(sum(parts.values(), Fraction(0)))]
    return Section("Where the RTP comes from", [Table(["Wins", "Part of the RTP"], rows, total)])


def _symbols(analysis: SlotAnalysis, spin: Spin, title: str) -> Section:
    rules, counts = analysis.rules, spin.reels.symbol_counts
    rows: list[list[Cell]] = [
        [with_role(rules, symbol), *(reel[symbol] for reel in counts)] for symbol in spin.symbols
    ]
    headings = ["Symbol", *(f"Reel {reel}" for reel in range(1, len(counts) + 1))]
    return Section(title, [Table(headings, rows, ["Stops", *(reel.total() for reel in counts)])])


def _combinations(
    analysis: SlotAnalysis, awarding: AwardingSpin, a_round: Fraction, title: str
) -> Section:
    rules, spin, times = analysis.rules, awarding.spin, a_round * awarding.multiplier
    runs = [*spin.combinations, *spin.scatter_combinations]
    rows: list[list[Cell]] = [
        [
            each.symbol + (f", wild x{rules.wild_multiplier}" if each.is_multiplied else ""),
            each.length,
            pay_figure(analysis.in_credits(each.pay)),
            each.combinations,
            one_in(spin.chance(each.combinations)),
            percent(times * spin.rtp_of(each)),
        ]
        for each in runs
    ]
    rtp = percent(times * sum(map(spin.rtp_of, runs), Fraction(0)))
    table = Table(
        ["Symbol", "Length", "Pays", "Combinations", "1 in", "Part of the RTP"],
        rows,
        ["Total", "", "", sum(each.combinations for each in runs), "", rtp],
    )
    return Section(title, [table, _how_to_add_up(analysis, awarding, a_round)])


def _how_to_add_up(analysis: SlotAnalysis, awarding: AwardingSpin, a_round: Fraction) -> str:
    rules, lines = analysis.rules, len(analysis.rules.lines)
    counted = "on one line" if lines else "once for each way that wins"
    factors = f", times the {lines:,} lines" if lines > 1 else ""
    sentences = [
        (
            f"Pays are in credits. Combinations are counted {counted}, out of the cycle of "
            f"{awarding.spin.reels.cycle:,}. A row's part of the RTP is its pay times its "
            f"combinations{factors}, divided by the cycle and by the bet of {rules.bet:,}."
        )
    ]
    if awarding.spin.scatter_combinations:
        once = ", so its rows are not multiplied by the lines" if lines > 1 else ""
        sentences.append(f"The scatter is counted in the whole window{once}.")
    if awarding is not analysis.paid:
        sentences.append(
            f"Each part is then multiplied by {number(a_round, 8).text}, the mean number of free "
            f"spins for each paid spin, and by the multiplier of {awarding.multiplier}."
        )
    if lines and rules.wild:
        sentences.append(
            "If wilds let a line make two wins with the same pay, it is counted as the longer one."
        )
    return " ".join(sentences)


def _wins(analysis: SlotAnalysis) -> list[Section]:
    spin, in_bets = analysis.base, analysis.paid.in_bets
    if (wins := spin.wins) is None:
        return []
    spins, won, is_banded = Counter[str](), Counter[str](), len(wins) > MOST_LISTED
    for win, count in wins.items():
        bets = in_bets(win)
        name = band_of(bets).removeprefix("pays ") if is_banded else pay_figure(bets).text
        spins[name] += count
        won[name] += count * win
    parts = {name: in_bets(total) / spin.reels.cycle for name, total in won.items()}
    rows: list[list[Cell]] = [
        [name, count, percent(chance), one_in(chance), percent(parts[name])]
        for name, count in spins.items()
        for chance in [spin.chance(count)]
    ]
    rtp = percent(sum(parts.values(), Fraction(0)))
    table = Table(
        ["Win, in bets", "Combinations", "Probability", "1 in", "Part of the RTP"],
        rows,
        ["Total", spins.total(), percent(spin.chance(spins.total())), "", rtp],
    )
    blocks: list[Block] = [table]
    if is_banded:
        blocks.append(f"The {len(wins):,} different wins are grouped by size.")
    names = [name for name, total in won.items() if total]
    chart = Chart(
        "How often a paid spin wins each amount, and what that adds to the RTP",
        "Win, in bets",
        "Share",
        names,
        [
            Series("Probability", [float(spin.chance(spins[name])) for name in names], "bars"),
            Series("Part of the RTP", [float(parts[name]) for name in names], "bars", "violet"),
        ],
        y_is_share=True,
    )
    return [Section("Distribution of base wins", [*blocks, chart])]


def _free_spins(feature: FreeSpins) -> Section:
    paid, free = feature.paid, feature.free
    facts: list[tuple[str, Cell]] = [
        ("Triggered", _chance(paid.chance_of_award)),
        ("Retriggered, in each free spin", _chance(free.chance_of_award)),
        ("Mean length", f"{number(feature.mean_length).text} free spins"),
        ("Mean win of one free spin", f"{number(free.mean_win).text} bets"),
        ("Mean win of the feature", f"{number(feature.mean_length * free.mean_win).text} bets"),
        ("Part of the RTP", percent(feature.rtp)),
    ]
    rows: list[list[Cell]] = [
        [scatters, award, spins, percent(paid.spin.chance(spins)), one_in(paid.spin.chance(spins))]
        for scatters, award in enumerate(paid.awards)
        for spins in [paid.spin.scatter_counts.get(scatters, 0)]
        if award
    ]
    table = Table(["Scatters", "Free spins", "Combinations", "Probability", "1 in"], rows)
    note = (
        "These figures assume that there is no limit on free spins. A real round plays at most "
        f"{feature.cap}, and that cap is proven to take {cap_loss(feature)}."
    )
    return Section("Free spins", [Facts(facts), table, note])


def _chance(chance: Fraction) -> str:
    return f"{percent(chance).text}, or {_odds(chance)}" if chance else "never"


def _odds(chance: Fraction) -> str:
    return f"1 in {text_of(one_in(chance))}"
