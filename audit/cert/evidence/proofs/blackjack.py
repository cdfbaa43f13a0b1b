"""Blackjack: every round of some small shoes, insurance, and every deal of the side bets.

A real shoe has far too many orders to try. A small one takes the engine and the analyser through
the same code, under the same rules.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import chain, islice, product, repeat
from typing import cast

import numpy as np

from audit.cert.evidence.proofs.dealing import Stacked, every_play
from audit.cert.evidence.proofs.proof import Finding, Proof, Subject
from audit.rtp.blackjack.analysis import analyse
from audit.rtp.blackjack.chart import LINES, UP_CARDS, ChartLine, StrategyChart
from audit.rtp.blackjack.distribution import net_win_chances
from audit.rtp.blackjack.side_bets import line_of_each_deal, ways_in_shoe
from audit.rtp.blackjack.strategy import BlackjackStrategy
from engine.cards import ACE, CARD_NAMES, JOKER, RANK_LETTERS, TEN, Card, names_of, rank_of
from engine.catalog.game import Game
from engine.games.blackjack.rules import INSURANCE_ODDS, INSURE, BlackjackRules
from engine.games.blackjack.side_bet_rules import NO_LINE
from engine.games.contract import Bet, Round

# Each holds enough points that no round can empty it. Between them they reach soft hands, doubles,
# surrenders, resplit aces and eights, and splits of unlike tens.
_SHOES = (
    {"A": 4, "9": 3, "T": 16},
    {"A": 2, "5": 1, "6": 1, "8": 2, "T": 16},
    {"3": 1, "8": 5, "T": 16},
    {"9": 2, "T": 8, "K": 8},
    {"A": 1, "2": 1, "4": 1, "7": 2, "T": 16},
)
# Few ranks, and high ones, since no card runs out.
_INFINITE_DECKS = ({"A": 1, "T": 2}, {"6": 1, "T": 1}, {"8": 2, "T": 1}, {"T": 1, "K": 2})
_MOST_ROUNDS_A_SHOE = 200_000
_ACE, _KING, _NINE = map(CARD_NAMES.index, ("As", "Ks", "9s"))


def proofs(subject: Subject) -> Iterator[Proof]:
    game, rules = subject.game, cast(BlackjackRules, subject.game.rules)
    yield from _small_shoes(subject)
    yield Proof(
        "Insurance",
        "The engine's pay on insurance, for every rank of the player's two cards and of the "
        "dealer's second card.",
        "Other suits and stakes, several seats, and hands that do not stand.",
    ).found(_insure(game, *ranks) for ranks in product(range(0, JOKER, 4), repeat=3))
    if rules.side_bets:
        proof = Proof(
            "Every deal of the side bets",
            "The outcome and the pay that the engine gives each side bet, for every two cards of a "
            "seat with every up card that the real shoe can deal, both with and without a dealer's "
            "blackjack.",
            "Other stakes, several seats, and hands that do not stand.",
        )
        findings = subject.workers.map(partial(check_side_bets, game), range(JOKER))
        yield proof.left_out() if subject.is_quick else proof.found(findings)


def _small_shoes(subject: Subject) -> Iterator[Proof]:
    game = subject.game
    shoes = _SHOES if game.rules.draws[0].copies else _INFINITE_DECKS
    tried = shoes[:1] if subject.is_quick else shoes
    findings = dict(enumerate(subject.workers.map(partial(_check_both_ways, game), tried)))
    if done := [tried[at] for at, each in findings.items() if each]:
        yield _shoe_proof(game, "Every round of small shoes", done).found(
            filter(None, findings.values())
        )
    if too_long := [tried[at] for at, each in findings.items() if not each]:
        why = (
            f"Under these rules, each of these shoes can deal more than {_MOST_ROUNDS_A_SHOE:,} "
            "different rounds, which is too many to try."
        )
        yield _shoe_proof(game, "Every round of other small shoes", too_long).left_out(why)
    if untried := shoes[len(tried) :]:
        yield _shoe_proof(game, "Every round of more small shoes", untried).left_out()


def _shoe_proof(game: Game, name: str, shoes: Sequence[dict[str, int]]) -> Proof:
    listed = "; ".join(", ".join(f"{n} of {rank}" for rank, n in it.items()) for it in shoes)
    replaced = "" if game.rules.draws[0].copies else ", drawn with replacement"
    whole = "" if _resplits(game) else ", and the chance of each net win,"
    return Proof(
        name,
        "Every sequence of cards for one seat, under this game's rules, from each of these small "
        f"shoes{replaced}: {listed}. Each shoe is played twice: by its best strategy, and by a "
        f"strategy that splits every pair. The mean win and stake{whole} must equal the analyser's "
        "exactly.",
        "The real shoe, which has too many orders to try, and any hand that these cards or "
        "strategies cannot make. The real shoe and several seats are left to the simulation.",
    )


def _reckless_move(line: ChartLine) -> str:
    if line.kind == "pair":
        return "P"
    if line.kind == "soft":
        return {19: "Ds", 20: "S"}.get(line.number, "H")
    return {11: "D", 13: "D", 16: "R"}.get(line.number, "H" if line.number < 17 else "S")


def reckless_strategy() -> BlackjackStrategy:
    """Return a strategy that reaches what the best one avoids: split tens, doubles that bust."""
    moves = {(line, up): _reckless_move(line) for line in LINES for up in UP_CARDS}
    return StrategyChart(moves).strategy()


def _check_both_ways(game: Game, shoe: dict[str, int]) -> Finding | None:
    by_rank = [shoe.get(rank, 0) for rank in RANK_LETTERS]
    best = check_shoe(game, by_rank, None)
    if not best or best.fault:
        return best
    reckless = check_shoe(game, by_rank, reckless_strategy())
    return reckless and Finding(best.rounds + reckless.rounds, reckless.fault)


def check_shoe(
    game: Game, by_rank: Sequence[int], strategy: BlackjackStrategy | None, seats: int = 1
) -> Finding | None:
    """Play every round of a shoe with so many of each rank. Return None if they are too many."""
    rules, unit = cast(BlackjackRules, game.rules), game.bet_unit()
    analysis, bet = analyse(rules, strategy, by_rank), rules.read_bet({"seats": [unit] * seats})
    shoe = {4 * rank: count for rank, count in enumerate(by_rank) if count}
    plays = every_play(game, bet, analysis.strategy.choose, shoe)
    ends = Counter(
        (tuple(_staked_and_paid(played.final)), chance)
        for played, chance in islice(plays, _MOST_ROUNDS_A_SHOE + 1)
    )
    if (rounds := ends.total()) > _MOST_ROUNDS_A_SHOE:
        return None
    for seat in range(seats):
        by_net, mean_stake = defaultdict[Fraction, Fraction](Fraction), Fraction(0)
        for (totals, chance), count in ends.items():
            staked, paid = totals[seat]
            net = Fraction(paid - staked, unit)
            by_net[net] += count * chance
            mean_stake += count * chance * staked / unit
        mean_net = sum(net * chance for net, chance in by_net.items())
        compared = [
            ("mean net win", mean_net, analysis.net),
            ("mean stake", mean_stake, analysis.staked),
        ]
        if not _resplits(game):
            exact = defaultdict(Fraction, net_win_chances(analysis, with_splits=True))
            compared += [
                (f"chance of a net win of {net}", by_net[net], exact[net])
                for net in sorted({*by_net, *exact})
            ]
        for figure, dealt, analysed in compared:
            if dealt != analysed:
                return Finding(
                    rounds,
                    f"On a small shoe, the {figure} is {dealt} for the engine, and {analysed} "
                    "for the analyser.",
                )
    return Finding(rounds)


def _resplits(game: Game) -> bool:
    return cast(BlackjackRules, game.rules).max_split_hands > 2


def _staked_and_paid(ended: Round) -> Iterator[tuple[int, int]]:
    for results in ended.settlements:
        yield sum(each.staked for each in results), sum(each.paid for each in results)


def _standing(game: Game, bet: Bet, cards: Sequence[Card], insures: bool = False) -> Round:
    """The round in which the player stands, and kings follow these cards."""
    chance = Stacked(chain(cards, repeat(_KING)))
    state = game.deal(bet, chance)
    while state.turn:
        is_insuring = insures and INSURE in state.turn.actions
        state = state.act(INSURE if is_insuring else state.stand_pat(), chance)
    return state


def _insure(game: Game, first: Card, second: Card, dealers: Card) -> Finding:
    stake, cards = game.bet_unit() // 2, (first, _ACE, second, dealers)
    bet = game.rules.read_bet({"seats": [2 * stake]})
    (results,) = _standing(game, bet, cards, insures=True).settlements
    settled = [(each.staked, each.paid) for each in results if each.on.endswith("insurance")]
    due = stake * (1 + INSURANCE_ODDS) if TEN <= rank_of(dealers) < ACE else 0
    if settled == [(stake, due)]:
        return Finding(1)
    return Finding(
        1,
        f"With the cards {' '.join(names_of(cards))}, insurance of {stake} should be paid {due}. "
        f"The engine took a stake of {sum((it for it, _ in settled))} and paid "
        f"{sum((it for _, it in settled))}.",
    )


def check_side_bets(game: Game, up: Card) -> Finding:
    """Deal every hand against one up card, with a stake on each side bet."""
    rules = cast(BlackjackRules, game.rules)
    bet = rules.read_bet(rules.level_bet(game.bet_unit(), 1, None, rules.wagers))
    tables = [
        (each, [*each.pays, (NO_LINE, Fraction(0))], line_of_each_deal(each)[up].tolist())
        for each in rules.side_bets
    ]
    deals = np.argwhere(ways_in_shoe(rules)[up]).tolist()
    for rounds, (first, second, has_blackjack) in enumerate(deals, 1):
        completing = _KING if rank_of(up) == ACE else _ACE
        cards = first, up, second, completing if has_blackjack else _NINE
        _hand, *sides = _standing(game, bet, cards).settlements
        for (side_bet, lines, places), (result,) in zip(tables, sides, strict=True):
            line, pay = lines[places[first][second][has_blackjack]]
            if (result.outcome, result.paid) != (line, side_bet.unit * pay):
                return Finding(
                    rounds,
                    f"With the cards {' '.join(names_of(cards))}, the engine paid {result.paid:,} "
                    f"as {result.outcome} for {side_bet.unit} on {side_bet.title}. The analyser "
                    f"pays {side_bet.unit * pay} as {line}.",
                )
    return Finding(len(deals))
