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
    "The report was signed by a key that your trusted root key vouches for.",
)
_WHOLE = Check(
    "files",
    Verdict.PASS,
    "Every signed file is unchanged, and nothing was added, apart from any system files.",
)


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
        """What was checked, what was found, and what was not checked."""
        worst = next(check.detail for check in self.checks if check.verdict == self.verdict)
        if self.report is None or self.verdict == Verdict.FAIL:
            return worst
        kind = "assessment"
        if isinstance(self.report, Report):
            kind = "quick report" if self.report.predicate.terms.is_quick else "report"
        sentences = [
            f"The {kind} is genuine: it is unchanged since it was signed, {self._repeated}.",
            f"Its {_own_verdict(self.report)}" if self.verdict == Verdict.PASS else worst,
        ]
        if self.report.unchecked_signatures:
            sentences.append("Others' signatures on it were not checked.")
        if self.report.system_files:
            sentences.append("The folder also holds unsigned system files, named in the notes.")
        return " ".join(sentences)

    @property
    def _repeated(self) -> str:
        """How much of the report came out the same when it was computed again."""
        verdicts = {check.name: check.verdict for check in self.checks}
        if verdicts.get("all figures") == Verdict.PASS:
            what = "figures and pages" if verdicts["pages"] == Verdict.PASS else "figures"
            return f"and all its {what} came out the same when they were computed again"
        if verdicts.get("exact figures") == Verdict.PASS:
            return (
                "and its exact figures came out the same, but its other figures were not confirmed"
            )
        return "but its figures were not confirmed by computing them again"

    @property
    def notes(self) -> list[str]:
        """What these checks have not shown."""
        if self.report is None:
            return []
        done = {check.name for check in self.checks}
        notes = [
            "This check cannot confirm the report's date. Nor can it tell whether the key that "
            "signed the report has since been retired; only the issuer's log shows that."
        ]
        if self.report.system_files:
            notes.append(
                "These files have names that an operating system or an office program gives to its "
                f"own files: {', '.join(self.report.system_files)}. They were not examined, are "
                "not covered by the signature, and are not part of the report."
            )
        if self.report.unchecked_signatures:
            notes.append(
                "The statement also carries signatures by other keys "
                f"({self.report.unchecked_signatures}), which were not checked."
            )
        if "all figures" not in done:
            which = "statistical figures" if "exact figures" in done else "figures"
            how = "" if "submitted files" in done else " To do that, add --rerun."
            notes.append(f"The {which} and the pages were not computed again.{how}")
        if isinstance(self.report, Assessment):
            return notes
        if self.report.predicate.terms.seed_source == "given":
            notes.append(
                "The issuer chose the seed of the tests, and could have tried other seeds."
            )
        if self.report.predicate.terms.build != build_digest():
            notes.append(
                "This installation is not the build of cutcard that the report examined. "
                "`audit build verify` lists the files that differ."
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
            "system_files": list(self.report.system_files) if self.report else [],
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
