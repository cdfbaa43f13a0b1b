"""Roulette, keno and wheels: every pocket, every number of catches, and every prize."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import cast

from audit.cert.evidence.proofs.dealing import Stacked
from audit.cert.evidence.proofs.proof import Finding, Proof, Subject
from audit.rtp.contract import GameMath
from audit.rtp.fixed_odds import FixedOddsMath
from audit.rtp.pay_table import PayLine, PayTable
from engine.catalog.game import Game
from engine.games.contract import Bet, Round, Stake
from engine.games.fixed_odds.rules import LOSE, FixedOddsBet
from engine.games.keno.rules import KenoRules
from engine.games.roulette.layout import placements, pocket_name
from engine.games.roulette.rules import RouletteRules

_MOST_TICKETS = 100_000
AT_THE_LEAST_STAKE = "Only one stake is tried: the smallest for which no pay needs rounding."


class Pays:
    """The analyser's line for each outcome of each wager."""

    def __init__(self, math: GameMath) -> None:
        tables = [each for each in math.wagers if isinstance(each, PayTable)]
        self.lines: dict[str, dict[str, PayLine]] = {
            table.name: {line.outcome: line for line in table.lines} for table in tables
        }

    def fault_in(self, bet: Bet, ended: Round, outcomes: Sequence[str]) -> str:
        """Say how the round was not settled as these outcomes, one for each stake, should be."""
        total = Fraction(0)
        for stake, (result,), outcome in zip(bet.stakes, ended.settlements, outcomes, strict=True):
            if not (line := self.lines[stake.wager].get(outcome)):
                return f"the engine settled {stake.place} as {outcome}, which the rules never give."
            total += (due := stake.amount * line.pay)
            if (result.outcome, result.staked) != (outcome, stake.amount) or result.paid != due:
                return (
                    f"the engine paid {result.paid:,} as {result.outcome} for {result.staked:,} on "
                    f"{stake.place}. The analyser pays {due} as {outcome} for {stake.amount:,}."
                )
        return "" if ended.paid == total else f"the engine paid {ended.paid:,} in all, not {total}."

    def fault_in_counts(self, stake: Stake, counts: Mapping[str, Fraction | int]) -> str:
        """Say which outcome of a stake the engine gives in more or fewer ways than the analyser."""
        for outcome, line in self.lines[stake.wager].items():
            if (count := counts.get(outcome, 0)) != line.combinations:
                return (
                    f"On {stake.place}, the engine gives {outcome} in {count} combinations, and "
                    f"the analyser in {line.combinations}."
                )
        return ""


def bet_on(game: Game, choices: Sequence[tuple[str, str]]) -> FixedOddsBet:
    """Return the least bet on each wager and what it is on. The table's limits do not bind it."""
    stakes = [{"wager": wager, "on": on, "amount": game.bet_unit(wager)} for wager, on in choices]
    return cast(FixedOddsBet, game.rules.read_bet({"stakes": stakes}))


def roulette_proofs(subject: Subject) -> Iterator[Proof]:
    game, rules, pays = subject.game, cast(RouletteRules, subject.game.rules), Pays(subject.math)
    places = [(wager, it.name) for wager in rules.pays for it in placements(wager, rules.zeros)]
    bet = bet_on(game, places)
    by_pocket = cast(FixedOddsMath[RouletteRules], subject.math).outcomes_together(bet)

    def findings() -> Iterator[Finding]:
        counts = {stake: Counter[str]() for stake in bet.stakes}
        for pocket, (analysed, _ways) in enumerate(by_pocket):
            outcomes = [
                each if each in pays.lines[stake.wager] else LOSE
                for stake, each in zip(bet.stakes, analysed, strict=True)
            ]
            fault = pays.fault_in(bet, game.deal(bet, Stacked([pocket])), outcomes)
            yield Finding(1, fault and f"With the ball in {pocket_name(pocket)}, {fault}")
            for stake, outcome in zip(bet.stakes, outcomes, strict=True):
                counts[stake][outcome] += 1
        yield from (Finding(0, pays.fault_in_counts(*each)) for each in counts.items())

    yield Proof(
        "Every pocket",
        f"The engine's pay for each of the {rules.draws[0].values} pockets, on each of the "
        f"{len(places)} places where a stake can be put.",
        f"{AT_THE_LEAST_STAKE} The engine and the analyser share the list of the pockets that each "
        "bet covers, so the proof checks only how many pockets a bet covers, not which.",
    ).found(findings())


def keno_proofs(subject: Subject) -> Iterator[Proof]:
    game, rules, pays = subject.game, cast(KenoRules, subject.game.rules), Pays(subject.math)

    def findings(wager: str, start: int) -> Iterator[Finding]:
        balls, picks = [*range(start, rules.balls), *range(start)], rules.picks(wager)
        ticket = " ".join(str(ball + 1) for ball in balls[:picks])
        bet = bet_on(game, [(wager, ticket)])
        for catches, line in enumerate(pays.lines[wager].values()):
            if line.combinations:
                drawn = balls[picks - catches :][: rules.drawn]
                fault = pays.fault_in(bet, game.deal(bet, Stacked(drawn)), [line.outcome])
                yield Finding(1, fault and f"With {catches} of the ticket's numbers drawn, {fault}")

    yield Proof(
        "Every number of catches",
        "The engine's pay for every possible number of catches (picked numbers that are drawn) on "
        f"each wager. This is done for {rules.balls} tickets of consecutive numbers, one starting "
        "at each ball.",
        f"Other tickets and draws, which are too many to try. {AT_THE_LEAST_STAKE} How often each "
        "number of catches comes is left to the simulation.",
    ).found(
        each
        for wager in rules.pays
        for start in range(rules.balls)
        for each in findings(wager, start)
    )


def wheel_proofs(subject: Subject) -> Iterator[Proof]:
    game, pays = subject.game, Pays(subject.math)
    bet, prizes = bet_on(game, [(game.usual_wager, "")]), pays.lines[game.usual_wager].values()
    ends = list(accumulate(prize.combinations for prize in prizes))
    is_whole = ends[-1] <= _MOST_TICKETS

    def findings() -> Iterator[Finding]:
        for prize, end in zip(prizes, ends, strict=True):
            held = range(end - prize.combinations, end)
            for ticket in held if is_whole else sorted({held[0], held[-1]}):
                fault = pays.fault_in(bet, game.deal(bet, Stacked([ticket])), [prize.outcome])
                yield Finding(1, fault and f"For ticket {ticket:,}, {fault}")

    tickets = f"each of the {ends[-1]:,} tickets" if is_whole else "the first and the last ticket"
    others = "" if is_whole else "The tickets between those, which are too many to try. "
    yield Proof(
        "Every prize",
        f"The engine's prize and pay for {tickets} of {'all' if is_whole else 'each of the'} "
        f"{len(ends):,} prizes. The engine picks a prize by drawing a numbered ticket, and each "
        "prize has as many tickets as its weight.",
        f"{others}Any stake but the smallest for which no pay needs rounding.",
    ).found(findings())
