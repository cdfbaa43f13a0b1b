"""A claimed RTP, judged at the precision to which it was stated."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from audit.render.figures import percent
from audit.rtp.contract import GameMath
from audit.verdict import Verdict
from engine.catalog.game import Game
from engine.errors import InputError

NOTES_NOT_APPLIED = (
    "The RTP is for the pays in the game file only. The submitted paytable also has text that may "
    "change a pay, which was not applied; the game's assumptions quote it."
)


@dataclass(frozen=True)
class Claim:
    """An RTP that someone states, and the number of decimals to which they state it."""

    rtp: Fraction
    places: int  # of the percentage

    @classmethod
    def read(cls, text: str) -> Self:
        """Read a percentage such as 99.54. One under 2 needs a % sign, as it may be a fraction."""
        match = re.fullmatch(r"([0-9]{1,12})(?:[.,]([0-9]{1,40}))?\s*(%?)", text.strip())
        if not match:
            raise InputError(f"--claimed takes a percentage such as 99.54, not {text!r}.")
        whole, decimals, sign = match.groups(default="")
        percentage = Fraction(f"{whole}.{decimals or 0}")
        if percentage < 2 and not sign:
            raise InputError(
                "--claimed takes a percentage, and this looks like a fraction; write "
                f"{float(100 * percentage):g} or, if you do mean so little, {text}%."
            )
        return cls(percentage / 100, len(decimals))

    @property
    def text(self) -> str:
        return percent(self.rtp, self.places).text

    @property
    def _last_digit(self) -> Fraction:
        return Fraction(1, 100 * 10**self.places)

    def matches(self, rtp: Fraction) -> bool:
        """Return whether `rtp` is within half of the claim's last digit."""
        return abs(rtp - self.rtp) <= self._last_digit / 2

    def _is_cut_short(self, rtp: Fraction) -> bool:
        return 0 < rtp - self.rtp < self._last_digit

    def _doubt(self, math: GameMath) -> str | None:
        """Say so if the claim fits the exact RTP or that of the game as dealt, but not both."""
        least = math.rtp - math.most_lost_to_cap
        may_hold = self.matches(min(max(self.rtp, least), math.rtp))
        if not may_hold or (self.matches(least) and self.matches(math.rtp)):
            return None
        places = max(6, self.places)
        return (
            f"The claim of {self.text} cannot be judged. The exact RTP is "
            f"{percent(math.rtp, places).text}, but that assumes no limit on free spins. A real "
            f"round has a cap on them, which may lower the RTP to {percent(least, places).text}."
        )

    def verdict(self, game: Game, math: GameMath) -> Verdict:
        """Return whether the claim holds, which a game that lacks some of its pays cannot show."""
        if game.omissions or self._doubt(math):
            return Verdict.INSUFFICIENT
        return Verdict.PASS if self.matches(math.rtp) else Verdict.FAIL

    def other_matches(self, math: GameMath) -> list[str]:
        """Return the other bases, wagers and strategies for which the claim would hold."""
        others = math.other_rtps() | {each.basis: each.rtp for each in math.wagers[1:]}
        if not self.matches(math.rtp):  # since each strategy needs an analysis of its own
            others |= _by_basis(math.other_strategies())
            if not (self._is_cut_short(math.rtp) or any(map(self.matches, others.values()))):
                others |= _by_basis(math.strategies_near(self.rtp))
        return [basis for basis, rtp in others.items() if self.matches(rtp)]

    def conclusion(self, game: Game, math: GameMath) -> str:
        """Say whether the claim holds, and if it does not, what it may have meant."""
        rounded = f"{percent(math.rtp, self.places).text} {math.basis}"
        if game.omissions:
            return (
                f"The claim of {self.text} cannot be judged, because part of the paytable was left "
                f"out of this game file. Without that part, the RTP is {rounded}."
            )
        if doubt := self._doubt(math):
            return doubt
        if self.matches(math.rtp):
            rtp = percent(math.rtp, max(6, self.places)).text
            holds = (
                f"The claim of {self.text} holds: the exact RTP, {rtp} {math.basis}, rounds to it."
            )
            if self.places == 0:
                holds += " The claim has no decimals, so it was checked only to the nearest 1%."
            if game.unapplied_notes:
                holds += f" {NOTES_NOT_APPLIED}"
            others = [f"{each.name} ({percent(each.rtp).text})" for each in math.wagers[1:]]
            if not others:
                return holds
            return f"{holds} It does not cover the game's other wagers: {', '.join(others)}."
        sentences = [
            (
                f"The claim of {self.text} does not hold: rounded to the same number of decimals, "
                f"the exact RTP is {rounded}."
            )
        ]
        if others := self.other_matches(math):
            sentences.append(f"The claim does match the RTP {', and '.join(others)}.")
        if self._is_cut_short(math.rtp):
            sentences.append("It would match if the RTP were truncated instead of rounded.")
        return " ".join(sentences)


def _by_basis(strategies: dict[str, Fraction]) -> dict[str, Fraction]:
    return {f"under the {name} strategy": rtp for name, rtp in strategies.items()}
