"""The result of RNG tests: as a page, as JSON and as JUnit XML."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from xml.etree import ElementTree

from audit.randomness import working
from audit.randomness.pictures import p_value_chart, position_map
from audit.render.model import Bullets, Cell, Document, Facts, Section, Table, printable
from audit.render.verdicts import banner, verdict_cell
from audit.stats.base import Measurement
from audit.stats.battery import Reading
from audit.stats.judgement import Judgement
from audit.verdict import Verdict

_MOST_ROWS_A_TEST = 6
_MOST_FINDINGS = 12


@dataclass(frozen=True)
class RngReport:
    """The report of an RNG test, as a document, JSON or JUnit XML."""

    title: str
    scope: Mapping[str, str | int]  # what was tested, by JSON key
    unit: str
    judgement: Judgement
    notes: Sequence[str] = ()

    def document(self) -> Document:
        judgement, verdict = self.judgement, self.judgement.verdict
        scope = [
            (key.replace("sha256", "SHA-256").replace("_", " "), value)
            for key, value in self.scope.items()
        ]
        facts = Facts([(label[0].upper() + label[1:], value) for label, value in scope])
        sections = [Section("", [facts, *([Bullets(self.notes)] if self.notes else [])])]
        for data, group in groupby(judgement.readings, key=lambda reading: reading.data):
            readings = list(group)
            rows = [row for reading in readings for row in self._rows(reading)]
            if rows:
                table = Table(["Test", "Sample", *working.COLUMNS, "Verdict"], rows)
                maps = [
                    position_map(data, each.place_scores) for each in readings if each.place_scores
                ]
                sections.append(Section(data if self._has_several_sets else "", [table, *maps]))
        if judgement.p_value_count:
            sections.append(Section("How to read the figures", [Bullets(self._legend())]))
        if chart := p_value_chart(judgement):
            sections.append(Section("The spread of p-values", [chart]))
        if not_run := self._not_run():
            sections.append(Section("Not run", [Bullets(not_run)]))
        if verdict == Verdict.FAIL:
            sections.append(Section("What is wrong", [Bullets(self._findings())]))
        elif verdict == Verdict.PASS:
            sensitivities = Bullets(judgement.sensitivities())
            sections.append(Section("What this sample could have shown", [sensitivities]))
        conclusion = banner(verdict, self._conclusion())
        return Document(self.title, [*sections, Section("", [conclusion])])

    def json(self) -> dict[str, object]:
        judgement = self.judgement
        return {
            "verdict": judgement.verdict,
            "conclusion": self._conclusion(),
            **self.scope,
            "notes": list(self.notes),
            "confidence": judgement.confidence,
            "correction": "Bonferroni",
            "level": judgement.level,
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
                findings = judgement.findings(reading)
                add_case(
                    self._name(reading), "failure" if findings else None, " ".join(findings[:3])
                )
        marks = {Verdict.FAIL: "failure", Verdict.INSUFFICIENT: "error"}
        add_case("verdict", marks.get(judgement.verdict), self._conclusion())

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

    def _name(self, reading: Reading) -> str:
        return f"{reading.test} ({reading.data})" if self._has_several_sets else reading.test

    def _rows(self, reading: Reading) -> list[list[Cell]]:
        return [
            [
                label,
                each.sample,
                *working.cells(each),
                verdict_cell(self.judgement.verdict_on(each)),
            ]
            for label, each in _shown(reading)
        ]

    def _legend(self) -> list[str]:
        readings = self.judgement.readings
        return working.legend([each for reading in readings for _, each in _shown(reading)])

    def _why_not_run(self, reading: Reading) -> str:
        if reading.not_applicable:
            return f"does not apply: {reading.not_applicable.rstrip('.')}."
        return f"needs {reading.rows_needed:,} {self.unit}."

    def _not_run(self) -> list[str]:
        """A line for each reason, and for each choice of data sets that it holds for."""
        sets_of: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for reading in self.judgement.readings:
            if not reading.measurements:
                sets_of[reading.test, self._why_not_run(reading)].append(reading.data)
        tests_of: defaultdict[str, list[str]] = defaultdict(list)
        for (test, reason), sets in sets_of.items():
            where = f" ({', '.join(sets)})" if self._has_several_sets else ""
            tests_of[f"{where}: {reason}"].append(test)
        return [", ".join(tests) + ending for ending, tests in tests_of.items()]

    def _findings(self) -> list[str]:
        """Each failed test's strongest finding. The essential tests, the plainest, come first."""
        judgement = self.judgement
        failed = [
            (min(reading.measurements, key=lambda each: each.p_value), reading)
            for reading in judgement.readings
            if judgement.findings(reading)
        ]
        failed.sort(key=lambda pair: (not pair[1].essential, pair[0].p_value))
        lines = [f"{self._name(reading)}: {worst.finding}" for worst, reading in failed]
        more = len(lines) - _MOST_FINDINGS
        return lines[:_MOST_FINDINGS] + ([f"{more} more failed."] if more > 0 else [])

    def _conclusion(self) -> str:
        judgement = self.judgement
        if judgement.verdict == Verdict.INSUFFICIENT:
            needs = [
                reading.rows_needed
                for reading in judgement.readings
                if reading.essential and not (reading.measurements or reading.not_applicable)
            ]
            if not needs:
                return "No test could judge this data."
            return f"Too little data to judge; a pass needs {max(needs):,} {self.unit}."
        found = "No bias found" if judgement.verdict == Verdict.PASS else "Bias found"
        return (
            f"{found} at {100 * judgement.confidence:g}% confidence. Each of the "
            f"{judgement.p_value_count:,} p-values had to exceed {judgement.level:.3g}."
        )

    def _test_json(self, reading: Reading) -> dict[str, object]:
        judgement = self.judgement
        return {
            "name": self._name(reading),
            "test": reading.test,
            "data": reading.data,
            "verdict": judgement.verdict_on_test(reading),
            "not_applicable": reading.not_applicable,
            "essential": reading.essential,
            "sample": reading.sample,
            "sample_needed": None if reading.not_applicable else reading.rows_needed,
            "p_values": [measurement.p_value for measurement in reading.measurements],
            "findings": judgement.findings(reading),
            "measurements": [
                {
                    "name": measurement.name,
                    "verdict": judgement.verdict_on(measurement),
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
        return [(f"{reading.test}: least of {len(measurements)}", worst)]
    if len(measurements) == 1:
        return [(reading.test, measurements[0])]
    return [(f"{reading.test}: {each.name}", each) for each in measurements]
