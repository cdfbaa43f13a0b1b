"""The PAR sheet of a game, around the part that its family supplies."""

from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from audit.par_sheet.break_even import break_even_json, break_even_section
from audit.par_sheet.claim import Claim
from audit.render.figures import decimal, exact, number, percent
from audit.render.model import Block, Bullets, Cell, Document, Facts, Marked, Section, Table
from audit.render.verdicts import banner, warning_lines
from audit.rtp.break_even import BreakEven
from audit.rtp.contract import GameMath, Wager
from audit.rtp.variant import Variant
from audit.verdict import Verdict, worst_of

if TYPE_CHECKING:
    from audit.par_sheet.full_part import FullPart


@dataclass(frozen=True)
class ParSheet:
    """A game's exact figures, with any claim and full part, as a document or as JSON."""

    variant: Variant
    math: GameMath
    base: GameMath | None = None  # of the game before any changes
    claim: Claim | None = None
    full: "FullPart | None" = None
    break_even: BreakEven | None = None

    @property
    def verdict(self) -> Verdict | None:
        """The worse verdict of the claim and the simulation, or None if there is neither."""
        verdicts = [self.claim.verdict(self.variant.game, self.math)] if self.claim else []
        verdicts += [self.full.check.verdict] if self.full else []
        return worst_of(verdicts) if verdicts else None

    def document(self) -> Document:
        game, math = self.variant.game, self.math
        sections = [Section("", self.headline())]
        if self.break_even:
            sections.append(break_even_section(game, self.break_even))
        sections += self.assumptions_sections()
        if len(math.wagers) > 1:
            sections.append(self._wagers_section())
        sections += [*math.sections(), Section("Rules", [Bullets(game.rules.describe())])]
        if self.full:
            sections += self.full.sections()
        if self.claim:
            sections.append(Section("The claim", [self.claim_verdict(self.claim)]))
        return Document(self.variant.title, sections)

    def assumptions_sections(self) -> list[Section]:
        """Return a section of the game's assumptions, if it has any."""
        texts = [assumption.text for assumption in self.variant.game.assumptions]
        title = "Assumptions of the game before the changes" if self.variant.base else "Assumptions"
        return [Section(title, [Bullets(texts)])] if texts else []

    def claim_verdict(self, claim: Claim) -> Marked:
        game = self.variant.game
        return banner(claim.verdict(game, self.math), claim.conclusion(game, self.math))

    def json(self) -> dict[str, object]:
        game, math = self.variant.game, self.math
        document: dict[str, object] = {
            **self.variant.json(),
            "strategy": math.strategy.name if math.strategy else None,
            "assumptions": [assumption.text for assumption in game.assumptions],
            "warnings": self.warnings(),
            "rtp": exact(math.rtp),
            "rtp_total_staked": exact(math.rtp_total_staked),
            "wagers": list(map(self._wager_json, math.wagers)),
            **math.json(),
            **(self.full.json() if self.full else {}),
            **(break_even_json(game, self.break_even) if self.break_even else {}),
        }
        document |= self._change_json(math.wagers[0])
        if self.claim:
            document["conclusion"] = self.claim.conclusion(game, math)
            document["claim"] = {
                "verdict": self.claim.verdict(game, math),
                "rtp": exact(self.claim.rtp),
                "conclusion": document["conclusion"],
                "also_matches": self.claim.other_matches(math),
                "wager": math.wagers[0].name,
                "wagers_not_covered": [each.name for each in math.wagers[1:]],
            }
        return document | ({"verdict": self.verdict} if self.verdict else {})

    def _wager_json(self, wager: Wager) -> dict[str, object]:
        variance, full = wager.variance, self.full if wager is self.math.wagers[0] else None
        if variance is None and full and isinstance(full.risk.variance.value, Fraction):
            variance = full.risk.variance.value
        return {
            "name": wager.name,
            "rtp": exact(wager.rtp),
            "variance": None if variance is None else exact(variance),
            **self._change_json(wager),
            **wager.json(),
        }

    def base_rtp(self, wager: Wager) -> Fraction | None:
        """The wager's RTP before the changes, if there are any and the base game has it."""
        wagers = self.base.wagers if self.base else ()
        return next((each.rtp for each in wagers if each.name == wager.name), None)

    def _change_json(self, wager: Wager) -> dict[str, object]:
        if (before := self.base_rtp(wager)) is None:
            return {}
        return {"base_rtp": exact(before), "difference": exact(wager.rtp - before)}

    def headline(self) -> list[Block]:
        """Return the opening of the sheet: the RTP, its strategy and any warnings."""
        math = self.math
        facts: list[tuple[str, Cell]] = [
            ("RTP", Marked(f"{percent(math.rtp).text} {math.basis}", "strong")),
            ("Exactly", exact(math.rtp)["fraction"]),
        ]
        if (before := self.base_rtp(math.wagers[0])) is not None:
            points = decimal(100 * (math.rtp - before), 6, signed=True)
            base = percent(before).text
            facts.append(
                ("Difference", f"{points} percentage points from the unchanged game's {base}")
            )
        facts.append(("Rules digest", self.variant.game.digest.hex()))
        return [Facts(facts), *self.scope(), *warning_lines(self.warnings())]

    def scope(self) -> list[str]:
        """Say which strategy the figures are exact for, and if the game is incomplete."""
        strategy, is_incomplete = self.math.strategy, bool(self.variant.game.omissions)
        if strategy is None:
            how = "exact for this incomplete game" if is_incomplete else "calculated, not simulated"
            return [f"The RTP (return to player) is {how}."]
        scope = "this incomplete game, with " if is_incomplete else ""
        return [
            (
                f"The RTP (return to player) is exact for {scope}the {strategy.name} strategy: "
                f"{strategy.in_words}."
            )
        ]

    def warnings(self) -> list[str]:
        variant = self.variant
        warnings = [*variant.warnings, *variant.game.rules.warnings(), *self.math.warnings()]
        rtps = {each.basis: each.rtp for each in self.math.wagers} | self.math.other_rtps()
        if generous := [basis for basis, rtp in rtps.items() if rtp >= 1]:
            warnings.append(f"The game returns 100% or more {generous[0]}: the house has no edge.")
        return warnings

    def _wagers_section(self) -> Section:
        headings = ["Wager", "RTP", "House edge", "Variance"]
        rows: list[list[Cell]] = [
            [
                each.name,
                percent(each.rtp),
                percent(1 - each.rtp),
                "see the full PAR sheet" if each.variance is None else number(each.variance),
            ]
            for each in self.math.wagers
        ]
        if self.base:
            headings.append("Difference, in points")
            for row, each in zip(rows, self.math.wagers, strict=True):
                before = self.base_rtp(each)
                row += ["new" if before is None else number(100 * (each.rtp - before), signed=True)]
        return Section("Wagers", [Table(headings, rows)])
