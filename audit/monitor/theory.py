"""What theory expects of a game, and the analyses that say so."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from math import sqrt
from typing import Self

import numpy as np

from audit.luck.bands.spread import Spread
from audit.rtp.appraisal import Appraiser
from audit.rtp.contract import GameMath
from audit.rtp.families import game_math
from audit.rtp.variant import Variant
from audit.stats.shape import Reals
from audit.verify.trust import logged_game
from engine.catalog.game import Game
from engine.errors import InputError
from engine.ledger.signing import Entry

_MOST_UNCERTAIN_RTP = Fraction(1, 10**5)


@dataclass(frozen=True)
class Theory:
    """A game's expected RTP, and how widely the result of one round spreads."""

    game: str
    rules_digest: str | None
    rtp: Fraction  # of the total staked
    deviation: float  # in initial bets
    notes: Sequence[str]
    stake_a_bet: Fraction = Fraction(1)  # with doubles and splits
    luck: tuple[Reals, Reals] | None = None  # its sizes and their chances, if they are known
    fixed_returns: frozenset[Fraction] | None = None
    # If nobody said which wager a file is of, those it could be of. The first is assumed.
    possible_wagers: Sequence[str] = ()

    @classmethod
    def of(cls, game: Game, math: GameMath) -> Self:
        by_net, left_out = math.net_wins()
        nets, chances = (np.array([*map(float, each)]) for each in (by_net, by_net.values()))
        sizes = nets - chances @ nets
        edge, edge_of_stakes = math.rtp - 1, math.rtp_total_staked - 1
        return cls(
            game=game.id,
            rules_digest=game.digest.hex(),
            rtp=math.rtp_total_staked,
            deviation=sqrt(chances @ sizes**2),
            notes=[left_out] if left_out else [],
            stake_a_bet=edge / edge_of_stakes if edge else Fraction(1),
            luck=(sizes, chances),
            fixed_returns=math.fixed_returns(),
        )

    @classmethod
    def of_named_game(
        cls, name: str, coins: int | None, several_hands: bool, wager: str | None = None
    ) -> Self:
        """Return a game's theory under best play, with notes on what that assumes of a file."""
        variant = Variant.load(name, coins=coins).about(wager)
        if variant.game.omissions:
            raise InputError(
                f"The paytable of {name} is incomplete, so play cannot be judged against it. Give "
                "the real game's RTP and standard deviation with --rtp and --sd. "
                f"{' '.join(variant.game.omissions)}"
            )
        math = variant.analyse()
        try:
            if math.most_lost_to_cap > _MOST_UNCERTAIN_RTP:
                raise InputError(
                    f"{name} limits how long a round can last, and that limit may change its RTP "
                    "noticeably."
                )
            theory = cls.of(variant.game, math)
        except InputError as error:
            raise InputError(
                f"{error} Instead, give the game's RTP and standard deviation with --rtp and --sd."
            ) from None
        of_play = [
            "Players are assumed to follow the best strategy, which returns "
            f"{100 * float(math.rtp):.4f}% {math.basis}. Their mistakes lower that.",
            (
                "Each round is taken as one hand or seat. If a round holds several, luck explains "
                "a narrower band of RTPs than is shown."
            ),
        ]
        notes = [
            *(of_play if math.strategy else []),
            *_other_wagers_left_out(math),
            *(each.text for each in variant.game.assumptions),
            *theory.notes,
        ]
        fixed_returns = None if several_hands else theory.fixed_returns
        # In a game with decisions, every round has a stake on the first wager.
        is_in_doubt = wager is None and math.strategy is None and len(math.wagers) > 1
        possible = [each.name for each in math.wagers] if is_in_doubt else []
        return replace(theory, notes=notes, fixed_returns=fixed_returns, possible_wagers=possible)

    @classmethod
    def stated(cls, name: str, rtp: Fraction, deviation: float) -> Self:
        """Return the theory of a game known only by its stated RTP and standard deviation."""
        note = (
            f"The RTP, and the standard deviation of {deviation:g}, were taken as given and not "
            "checked. The band that luck explains comes from the normal approximation, so a fair "
            "game with rare large prizes goes above it more often than the confidence suggests."
        )
        return cls(name, None, rtp, deviation, [note])

    def spread(self, stakes: Reals, rounds: Reals) -> Spread:
        """Return the spread of luck of so many rounds at each total stake."""
        bets = stakes / float(self.stake_a_bet)
        if self.luck is None:
            return Spread(normal_variance=float(rounds @ (self.deviation * bets) ** 2))
        # Gathering the bets on the grid first keeps this small however many differ.
        gathered, (sizes, chances) = Spread.of(bets, rounds), self.luck
        return Spread.of(
            np.outer(gathered.sizes, sizes).ravel(), np.outer(gathered.rates, chances).ravel()
        ).from_bets(bets, rounds)


def _other_wagers_left_out(math: GameMath) -> list[str]:
    note = (
        f"Every stake is taken to be on the wager {math.wagers[0].name}. If the file includes "
        "money bet on another of the game's wagers, the expected RTP and the band do not apply."
    )
    return [note] if len(math.wagers) > 1 else []


@lru_cache(maxsize=2)
def appraiser_of(rules: Entry, digest: str) -> Appraiser:
    """Return the appraiser for a logged record of rules."""
    return _math_of(rules, digest).appraiser()


@lru_cache
def theory_of(rules: Entry, digest: str) -> Theory:
    """Return the theory for a logged record of rules."""
    return Theory.of(logged_game(rules, digest), _math_of(rules, digest))


@lru_cache(maxsize=2)
def _math_of(rules: Entry, digest: str) -> GameMath:
    game = logged_game(rules, digest)
    return game_math(game.family.name, game.rules)
