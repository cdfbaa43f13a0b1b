"""Documents that are hard to show."""

import io

import pypdf

from audit.render.model import (
    Band,
    Bullets,
    Chart,
    Document,
    Facts,
    Figure,
    HeatMap,
    Marked,
    Section,
    Series,
    Table,
)

HOSTILE = '"><script>x()</script> #import "a" $x$ ] *b* \\ &lt; {0} \x1b[2J'
SHOWN = HOSTILE.replace("\x1b", "\\x1b")
DIGEST = "0123456789abcdef" * 4
FRACTION = "1234567890" * 10 + "/" + "9876543210" * 10


def everywhere(text):
    """The text in each place that can hold any."""
    chart = Chart(text, text, text, [text], [Series(text, [1])], [Band(text, [0], [2])], note=text)
    blocks = [
        text,
        Marked(text, "bad"),
        Facts([(text, text)]),
        Bullets([text]),
        Table([text, text], [[text, Marked(text, "good")]], [text, text]),
        chart,
        HeatMap(text, text, text, [text], [text], [[3.5]], note=text),
    ]
    return Document(text, [Section(text, blocks, is_part=True)], text, text, has_contents=True)


def lab_report():
    wide = Table(
        [f"Heading {column}" for column in range(10)],
        [[10**9 + 10 * row + column for column in range(10)] for row in range(120)],
        ["Total", *[10**10] * 9],
    )
    codes = Table(["Digest", "Exactly"], [[DIGEST, Figure(FRACTION, 0.125)]])
    sections = [
        Section("Summary", [Marked("PASS: All is well.", "good"), Facts([("RTP", FRACTION)])]),
        Section("Games", [], starts_page=True, is_part=True),
        Section("Codes", [codes, "W" * 200]),
        Section("Counts", [wide]),
        Section("Shuffle", ["Fair."], starts_page=True, is_part=True),
    ]
    return Document("Evaluation", sections, "Of two things", "CC-0042", has_contents=True)


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in read_pdf(pdf).pages]


def read_pdf(pdf):
    return pypdf.PdfReader(io.BytesIO(pdf))


def unspaced(text):
    return "".join(text.split())
