"""A report's first page, and the document that it opens."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from audit.cert.statement import ENVELOPE
from audit.render.model import Block, Cell, Document, Facts, Logo, Marked, Section

NOT_A_CERTIFICATE = (
    "This report is evidence for a test lab, made by software. It is not a certificate: only an "
    "accredited lab can issue one."
)
HOW_IT_IS_SIGNED = (
    f"The file {ENVELOPE} is a signed statement, in the in-toto format, that gives the SHA-256 "
    "hash of every other file of this report. To check it, you need the issuer's root public key, "
    "called root.pub below. Get that key from a source that you trust, and never from the report's "
    "folder."
)
_ABBREVIATIONS = (
    "RTP is the return to player: the share of all stakes that a game pays back in the long run. "
    "A PAR (probability and accounting report) sheet sets out a game's odds and pays. RNG is the "
    "random number generator."
)


class Examined(NamedTuple):
    """One thing that was examined."""

    what: str  # such as "RNG sample"
    description: str  # such as "decks.csv: 10,000 decks of 52 cards"
    sha256: str = ""  # if it is a file


@dataclass(frozen=True)
class Cover:
    """All that a reader should know who reads only the first page."""

    title: str
    subtitle: str
    report_id: str
    opening: Sequence[Block]  # the headline, and then whatever qualifies it
    facts: Sequence[tuple[str, Cell]]
    examined: Sequence[Examined]
    scope: str = ""  # what was not examined
    logo: Logo | None = None

    def sections(self) -> list[Section]:
        """Return the first page without its title, which is also what a terminal shows."""
        examined = [
            pair
            for each in self.examined
            for pair in ((each.what, each.description), ("SHA-256", each.sha256))
            if pair[1]
        ]
        scope = [self.scope] if self.scope else []
        return [
            Section("", [*self.opening, NOT_A_CERTIFICATE, Marked(_ABBREVIATIONS, "faint")]),
            Section("", [Facts(self.facts)]),
            Section("What was examined", [Facts(examined), *scope]),
        ]

    def document(self, parts: Mapping[str, Iterable[Section]]) -> Document:
        """Return the whole report: this cover, the contents, and the parts under their titles.

        A part with no sections is left out.
        """
        body: list[Section] = []
        for title, (first, *rest) in _with_sections(parts):
            opening, rest = (Section("", []), [first, *rest]) if first.title else (first, rest)
            body += [replace(opening, title=title, is_part=True, starts_page=not body), *rest]
        sections = [*self.sections(), *body]
        return Document(self.title, sections, self.subtitle, self.report_id, True, self.logo)


def _with_sections(parts: Mapping[str, Iterable[Section]]) -> list[tuple[str, list[Section]]]:
    return [(title, listed) for title, sections in parts.items() if (listed := list(sections))]
