"""The result of RNG tests: as a page, as JSON and as JUnit XML."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from xml.etree import ElementTree

from audit.randomness import working
from audit.randomness.pictures import p_value_chart, position_map
from audit.render.figures import p_value, stated_percent
from audit.render.model import (
    Block,
    Bullets,
    Cell,
    Document,
    Facts,
    Marked,
    Section,
    Table,
    printable,
)
from audit.render.verdicts import VERDICT_TONES, banner, verdict_cell
from audit.stats.base import Measurement
from audit.stats.battery import Reading
from audit.stats.judgement import Judgement
from audit.stats.nist.battery import BITS
from audit.verdict import Verdict, worst_of
from engine.words import counted

_MOST_ROWS_A_TEST = 6
_MOST_FINDINGS = 12
_MET = {Verdict.PASS: "met", Verdict.FAIL: "failed", Verdict.INSUFFICIENT: "not judged"}


@dataclass(frozen=True)
class Criterion:
    """A requirement that judges some of the tests together, at a confidence of its own."""

    name: str
    judgement: Judgement

    @property
    def measurements(self) -> list[Measurement]:
        return [each for reading in self.judgement.readings for each in reading.measurements]

    @property
    def least_p_value(self) -> float:
        return min((each.p_value for each in self.measurements), default=1)

    @property
    def in_words(self) -> str:
        return f"{self.name}, at {stated_percent(self.judgement.confidence)} confidence"

    def json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "verdict": self.judgement.verdict,
            "confidence": self.judgement.confidence,
            "level": self.judgement.level,
            "p_value_count": self.judgement.p_value_count,
            "least_p_value": self.least_p_value,
        }


@dataclass(frozen=True)
class RngReport:
    """The report of an RNG test, as a document, JSON or JUnit XML.

    Whatever fails one of its `criteria` is a failure throughout, even if `judgement` passes it.
    """

    title: str
    scope: Mapping[str, str | int]  # what was tested, by JSON key
    unit: str
    judgement: Judgement  # of all the tests together
    notes: Sequence[str] = ()
    criteria: Sequence[Criterion] = ()

    @property
    def verdict(self) -> Verdict:
        return Verdict.FAIL if self.failed_criteria else self.judgement.verdict

    @cached_property
    def failed_criteria(self) -> list[Criterion]:
        return [each for each in self.criteria if each.judgement.verdict == Verdict.FAIL]

    def document(self) -> Document:
        conclusion = Section("", [self.banner()])
        return Document(
            self.title, [Section("", self._scope()), *self.workings(), *self._lessons(), conclusion]
        )

    def banner(self) -> Marked:
        return banner(self.verdict, self._conclusion())

    def results(self) -> list[Block]:
        """Return the verdict and the reasons for it, without the tables of p-values."""
        blocks: list[Block] = [self.banner(), *self._scope()]
        if self.criteria:
            blocks.append(self._criteria_table())
        for each in self._lessons():
            blocks += [f"{each.title}:", *each.blocks]
        return blocks

    def summary(self) -> str:
        """Return the conclusion, and after a failure its plainest finding."""
        findings = self._findings()[:1] if self.verdict == Verdict.FAIL else []
        return " ".join([self._conclusion(), *findings])

    def workings(self) -> list[Section]:
        """Return the tables of p-values with their key, and the tests that were not run."""
        judgement, sections = self.judgement, []
        for data, group in groupby(judgement.readings, key=lambda reading: reading.data):
            readings = list(group)
            rows = [row for reading in readings for row in self._rows(reading)]
            if rows:
                table = Table(["Test", "Sample size", *working.COLUMNS, "Verdict"], rows)
                maps = [
                    position_map(data, each.place_scores) for each in readings if each.place_scores
                ]
                sections.append(Section(data if self._has_several_sets else "", [table, *maps]))
        if judgement.p_value_count:
            sections.append(Section("How to read the figures", [Bullets(self._legend())]))
        if chart := p_value_chart(judgement):
            sections.append(Section("The spread of p-values", [chart]))
        if not_run := self._not_run():
            sections.append(Section("Tests that did not run", [Bullets(not_run)]))
        return sections

    def json(self) -> dict[str, object]:
        judgement = self.judgement
        return {
            "verdict": self.verdict,
            "conclusion": self._conclusion(),
            **self.scope,
            "notes": list(self.notes),
            "confidence": judgement.confidence,
            "correction": "Bonferroni",
            "level": judgement.level,
            **({"criteria": [each.json() for each in self.criteria]} if self.criteria else {}),
            "sensitivity": judgement.sensitivities(),
            "unit": self.unit,
            "tests": [self._test_json(reading) for reading in judgement.readings],
        }

    def junit(self) -> bytes:
        """JUnit XML with a case for each test, and one for the verdict, which may be a doubt."""
        judgement = self.judgement
        suite = ElementTree.Element("testsuite", name=printable(self.title))
        properties = ElementTree.SubElement(suite, "properties")
        for key, value in {**self.scope, "confidence": judgement.confidence}.items():
            ElementTree.SubElement(properties, "property", name=key, value=printable(str(value)))

        def add_case(name: str, mark: str | None, message: str) -> None:
            case = ElementTree.SubElement(suite, "testcase", classname="audit.rng", name=name)
            if mark:
                ElementTree.SubElement(case, mark, message=printable(message))

        for reading in judgement.readings:
            if not reading.measurements:
                add_case(self._name(reading), "skipped", self._why_not_run(reading))
            else:
                findings = self._findings_of(reading)
                add_case(
                    self._name(reading), "failure" if findings else None, " ".join(findings[:3])
                )
        marks = {Verdict.FAIL: "failure", Verdict.INSUFFICIENT: "error"}
        add_case("verdict", marks.get(self.verdict), self._conclusion())

        counted = {
            "tests": "testcase",
            "failures": "failure",
            "errors": "error",
            "skipped": "skipped",
        }
        for attribute, tag in counted.items():
            suite.set(attribute, str(len(suite.findall(f".//{tag}"))))
        suites = ElementTree.Element("testsuites")
        suites.append(suite)
        ElementTree.indent(suites)
        return bytes(ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True)) + b"\n"

    @property
    def _has_several_sets(self) -> bool:
        return len({reading.data for reading in self.judgement.readings}) > 1

    def _scope(self) -> list[Block]:
        scope = [
            (key.replace("sha256", "SHA-256").replace("_", " "), value)
            for key, value in self.scope.items()
        ]
        facts = Facts([(label[0].upper() + label[1:], value) for label, value in scope])
        return [facts, *([Bullets(self.notes)] if self.notes else [])]

    def _criteria_table(self) -> Table:
        rows: list[list[Cell]] = [
            [
                each.name,
                stated_percent(each.judgement.confidence),
                each.judgement.p_value_count,
                p_value(each.least_p_value),
                p_value(each.judgement.level),
                Marked(_MET[each.judgement.verdict], VERDICT_TONES[each.judgement.verdict]),
            ]
            for each in self.criteria
        ]
        return Table(
            ["Judged by", "Confidence", "p-values", "Smallest", "Must exceed", "Result"], rows
        )

    def _lessons(self) -> list[Section]:
        """Return the faults found or, after a pass, the biases that could have been missed."""
        if self.verdict == Verdict.FAIL:
            return [Section("What is wrong", [Bullets(self._findings())])]
        if self.verdict == Verdict.PASS:
            sensitivities = Bullets(self.judgement.sensitivities())
            return [Section("How large a bias this sample could detect", [sensitivities])]
        return []

    def _verdict_on(self, measurement: Measurement) -> Verdict:
        judges = [
            each.judgement
            for each in self.failed_criteria
            if each.judgement.verdict_on(measurement) == Verdict.FAIL
            and any(measurement is judged for judged in each.measurements)
        ]
        return Verdict.FAIL if judges else self.judgement.verdict_on(measurement)

    def _findings_of(self, reading: Reading) -> list[str]:
        failed = (each for each in reading.measurements if self._verdict_on(each) == Verdict.FAIL)
        return [each.finding for each in failed]

    def _name(self, reading: Reading) -> str:
        return f"{reading.test} ({reading.data})" if self._has_several_sets else reading.test

    def _rows(self, reading: Reading) -> list[list[Cell]]:
        return [
            [
                label,
                each.sample,
                *working.cells(each),
                verdict_cell(self._verdict_on(each)),
            ]
            for label, each in _shown(reading)
        ]

    def _legend(self) -> list[str]:
        readings = self.judgement.readings
        return working.legend([each for reading in readings for _, each in _shown(reading)])

    def _why_not_run(self, reading: Reading) -> str:
        if reading.not_applicable:
            return f"not applicable. {reading.not_applicable.rstrip('.')}."
        # A report on both kinds of sample has a unit such as "shuffles or bits".
        unit = "bits" if reading.data == BITS else self.unit.removesuffix(" or bits")
        return f"the sample is too small. At least {reading.rows_needed:,} {unit} are needed."

    def _not_run(self) -> list[str]:
        """Return a line for each reason why tests did not run, naming those tests."""
        sets_of: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for reading in self.judgement.readings:
            if not reading.measurements:
                sets_of[reading.test, self._why_not_run(reading)].append(reading.data)
        tests_of: defaultdict[str, list[str]] = defaultdict(list)
        for (test, reason), sets in sets_of.items():
            where = f" ({', '.join(sets)})" if self._has_several_sets else ""
            tests_of[f"{where}: {reason}"].append(test)
        return ["; ".join(tests) + ending for ending, tests in tests_of.items()]

    def _findings(self) -> list[str]:
        """Each failed test's strongest finding. The essential tests, the plainest, come first."""
        judgement = self.judgement
        failed = [
            (min(reading.measurements, key=lambda each: each.p_value), reading)
            for reading in judgement.readings
            if self._findings_of(reading)
        ]
        failed.sort(key=lambda pair: (not pair[1].essential, pair[0].p_value))
        lines = [f"{self._name(reading)}: {worst.finding}" for worst, reading in failed]
        more = len(lines) - _MOST_FINDINGS
        return lines[:_MOST_FINDINGS] + ([f"{more} more of the tests failed."] if more > 0 else [])

    def _conclusion(self) -> str:
        judgement = self.judgement
        if failed := self.failed_criteria:
            return f"This sample failed {'; and '.join(each.in_words for each in failed)}."
        if judgement.verdict == Verdict.INSUFFICIENT:
            needs = [
                reading.rows_needed
                for reading in judgement.readings
                if reading.essential and not (reading.measurements or reading.not_applicable)
            ]
            if not needs:
                return (
                    "No verdict can be given, because none of the statistical tests applies to "
                    "this kind of data."
                )
            return (
                f"The sample is too small to judge: a pass needs at least {max(needs):,} "
                f"{self.unit}."
            )
        return (
            f"{self._what_was_found()}. To pass, each of the {judgement.p_value_count:,} p-values "
            f"had to exceed {judgement.level:.3g}."
        )

    def _what_was_found(self) -> str:
        """Return how many tests ran, how many found a bias, and how many had too little data."""
        judgement = self.judgement
        applicable = [each for each in judgement.readings if not each.not_applicable]
        ran = [each for each in applicable if each.measurements]
        tests = counted(len(ran), "statistical test")
        at = f"at {stated_percent(judgement.confidence)} confidence"
        found = f"No bias found {at} by {tests}"
        if failed := sum(judgement.verdict_on_test(each) == Verdict.FAIL for each in ran):
            found = f"Bias found {at} by {failed:,} of {tests}"
        if short := len(applicable) - len(ran):
            found += f"; the sample was too small for {short:,} more"
        return found

    def _test_json(self, reading: Reading) -> dict[str, object]:
        return {
            "name": self._name(reading),
            "test": reading.test,
            "data": reading.data,
            "verdict": worst_of(map(self._verdict_on, reading.measurements)),
            "not_applicable": reading.not_applicable,
            "essential": reading.essential,
            "sample": reading.sample,
            "sample_needed": None if reading.not_applicable else reading.rows_needed,
            "p_values": [measurement.p_value for measurement in reading.measurements],
            "findings": self._findings_of(reading),
            "measurements": [
                {
                    "name": measurement.name,
                    "verdict": self._verdict_on(measurement),
                    "sample": measurement.sample,
                    **working.as_json(measurement),
                }
                for measurement in reading.measurements
            ],
        }


def _shown(reading: Reading) -> list[tuple[str, Measurement]]:
    """The measurements that have a line in the table, each after its label."""
    measurements = reading.measurements
    if len(measurements) > _MOST_ROWS_A_TEST:
        worst = min(measurements, key=lambda each: each.p_value)
        return [(f"{reading.test}: smallest p of {len(measurements)}", worst)]
    if len(measurements) == 1:
        return [(reading.test, measurements[0])]
    return [(f"{reading.test}: {each.name}", each) for each in measurements]
