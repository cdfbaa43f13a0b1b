import os
import subprocess
import sys

import pytest

from audit.render.model import Bullets, Chart, Document, Facts, HeatMap, Section, Table
from audit.render.pdf import document_pdf
from tests.audit.render.samples import (
    DIGEST,
    FRACTION,
    HOSTILE,
    SHOWN,
    everywhere,
    lab_report,
    pages_of,
    read_pdf,
    unspaced,
)
from tests.support.checkout import ROOT

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def report():
    return document_pdf(lab_report())


def test_another_process_at_another_time_writes_the_same_bytes(report):
    program = (
        "import sys; from audit.render.pdf import document_pdf; "
        "from tests.audit.render import samples; "
        "sys.stdout.buffer.write(document_pdf(samples.lab_report()))"
    )
    elsewhere = os.environ | {"TZ": "Asia/Tokyo", "SOURCE_DATE_EPOCH": "86400"}
    assert (
        subprocess.check_output([sys.executable, "-c", program], env=elsewhere, cwd=ROOT) == report
    )
    assert "/CreationDate" not in read_pdf(report).metadata


def test_every_page_is_a4_and_says_where_it_belongs(report):
    pages = pages_of(report)
    for number, text in enumerate(pages, start=1):
        assert text.startswith(("Evaluation", "CC-0042 Evaluation"))
        assert text.endswith(f"CC-0042 page {number} of {len(pages)}")
    assert {tuple(map(round, page.mediabox)) for page in read_pdf(report).pages} == {
        (0, 0, 595, 842)
    }


def test_the_contents_and_bookmarks_follow_the_outline(report):
    first, contents, *rest = pages_of(report)
    assert "PASS: All is well." in first
    listed = unspaced(contents).replace(".", "")
    assert f"Contents1Games3Codes3Counts32Shuffle{len(rest) + 2}" in listed

    def titles(entries):
        return [titles(each) if isinstance(each, list) else each.title for each in entries]

    bookmarks = ["Summary", "Contents", "1 Games", ["Codes", "Counts"], "2 Shuffle"]
    assert titles(read_pdf(report).outline) == bookmarks


def test_a_long_table_repeats_its_headings_and_breaks_no_number(report):
    pages = [text for text in pages_of(report) if "1,000,00" in text]
    assert len(pages) > 1
    assert all("Heading 9" in text for text in pages)
    words = " ".join(pages).split()
    assert {f"{10**9 + cell:,}" for cell in range(1200)} <= set(words)
    assert words.count("Total") == 1


def test_long_codes_wrap_with_nothing_added(report):
    first, _contents, codes, *_rest = pages_of(report)
    for text, code in ((first, FRACTION), (codes, FRACTION), (codes, "W" * 200)):
        assert code not in text
        assert code in unspaced(text)
    assert DIGEST in unspaced(codes)


def test_hostile_text_stays_text():
    pdf = document_pdf(everywhere(HOSTILE))
    assert unspaced("".join(pages_of(pdf))).count(unspaced(SHOWN)) >= 25
    assert read_pdf(pdf).metadata.title == SHOWN


def test_empty_things_are_no_error():
    blocks = ["", Facts([]), Bullets([]), Table([], []), Table([""], []), Table(["a"], [])]
    blocks += [Chart("", "", "", [], []), HeatMap("", "", "", [], [], [])]
    for sections in ([], [Section("", blocks, starts_page=True, is_part=True)]):
        assert len(pages_of(document_pdf(Document("", sections, has_contents=True)))) <= 2
