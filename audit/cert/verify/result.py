"""The result of checking a report."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from audit.cert.folder import Assessment, ChangedFilesError, FalseReportError, Report
from audit.cert.terms import AssessmentTerms
from audit.cert.verify.trusted import trusted_report
from audit.render.figures import timestamp
from audit.render.model import Block, Bullets, Document, Facts, Section
from audit.render.verdicts import banner, checks_table
from audit.verdict import Check, Verdict, worst_of
from audit.verify.mismatch import MismatchError
from engine.build import build_digest
from engine.home import Home

_SIGNED = Check(
    "signature",
    Verdict.PASS,
    "It was signed by a report key that the trusted root key vouches for.",
)
_WHOLE = Check("files", Verdict.PASS, "Every file is as signed, and there is no other.")


@dataclass
class Checked:
    """The checks made on a report's folder, and the report itself if it is genuine."""

    folder: Path
    checks: list[Check]
    report: Report | Assessment | None = None
    files: dict[str, list[str]] = field(default_factory=dict)  # that differ, by how

    @property
    def verdict(self) -> Verdict:
        """The worst verdict of the checks. Without `require_pass`, it is on genuineness alone."""
        return worst_of(check.verdict for check in self.checks)

    @property
    def conclusion(self) -> str:
        if self.report is None or self.verdict != Verdict.PASS:
            return next(check.detail for check in self.checks if check.verdict == self.verdict)
        kind = "assessment"
        if isinstance(self.report, Report):
            kind = "quick report" if self.report.predicate.terms.is_quick else "report"
        others = " Others' signatures on it were not checked." * bool(
            self.report.unchecked_signatures
        )
        return f"The {kind} is genuine. Its {_own_verdict(self.report)}{others}"

    @property
    def notes(self) -> list[str]:
        """What these checks have not shown."""
        if self.report is None:
            return []
        done = {check.name for check in self.checks}
        notes = [
            "A folder cannot show when it was made, or that its key has since been retired; the "
            "issuer's log can show the second."
        ]
        if self.report.unchecked_signatures:
            notes.append(
                "The envelope also holds signatures by other keys "
                f"({self.report.unchecked_signatures}), which were not checked."
            )
        if "all figures" not in done:
            which = "statistical figures" if "exact figures" in done else "figures"
            how = "" if "submitted files" in done else "; --rerun does that"
            notes.append(f"The {which} and the pages were not made again{how}.")
        if isinstance(self.report, Assessment):
            return notes
        if self.report.predicate.terms.seed_source == "given":
            notes.append("The issuer gave the seed, and may have tried others.")
        if self.report.predicate.terms.build != build_digest():
            notes.append(
                "This installation is not the examined build; `audit build verify` says how."
            )
        return notes

    def require_pass(self) -> None:
        """Add the report's own verdict on the game as one more check."""
        if self.report:
            stated = self.report.predicate.verdict
            detail = f"The report's {_own_verdict(self.report)}"
            self.checks.append(Check("own verdict", stated, detail))

    def document(self) -> Document:
        blocks: list[Block] = [_facts(self.report)] if self.report else []
        sections: list[list[Block]] = [
            blocks,
            [checks_table(self.checks), Bullets(self.notes)],
            [banner(self.verdict, self.conclusion)],
        ]
        return Document(f"Check of {self.folder}", [Section("", each) for each in sections if each])

    def json(self) -> dict[str, object]:
        return {
            "verdict": self.verdict,
            "conclusion": self.conclusion,
            "checks": msgspec.to_builtins(self.checks),
            **{kind: self.files.get(kind, []) for kind in ("changed", "missing", "extra")},
            "notes": self.notes,
            "report": msgspec.to_builtins(self.report.predicate) if self.report else None,
        }


def _own_verdict(report: Report | Assessment) -> str:
    subject = "submission" if isinstance(report, Assessment) else "game"
    return f"own verdict on the {subject} is: {report.predicate.verdict}."


def _facts(report: Report | Assessment) -> Facts:
    terms = report.predicate.terms
    when = [
        ("Jurisdictions", ", ".join(terms.jurisdictions)),
        ("Issued", timestamp(terms.issued_at)),
    ]
    if isinstance(terms, AssessmentTerms):
        details = terms.details
        product = ("Product", f"{details.product}, version {details.version}")
        facts = [("Lab", details.lab), ("Client", details.client), product, *when]
    else:
        digests = [("Rules digest", terms.rules_digest), ("Build", terms.build)]
        facts = [("Game", terms.game), *when, *digests]
    return Facts([("Report", report.predicate.report_id), *facts])


def check_report(folder: Path, home: Home, key_file: Path | None) -> Checked:
    """Check a report's signature, its files, and that it agrees with itself."""
    try:
        return Checked(folder, [_SIGNED, _WHOLE], trusted_report(folder, home, key_file))
    except ChangedFilesError as error:
        return Checked(
            folder, [_SIGNED, Check("files", Verdict.FAIL, str(error))], files=error.found
        )
    except FalseReportError as error:
        return Checked(folder, [_SIGNED, _WHOLE, Check("contents", Verdict.FAIL, str(error))])
    except MismatchError as error:
        return Checked(folder, [Check("signature", Verdict.FAIL, str(error))])
