"""A logo in the HTML and the PDF."""

import io
from base64 import b64encode

import pytest
from PIL import Image
from pypdf import PdfReader

from audit.render.html import document_html
from audit.render.logo import MAX_LOGO_BYTES, read_logo
from audit.render.model import Document
from audit.render.pdf import document_pdf
from engine.errors import InputError

RED = (255, 0, 0, 255)


def picture(kind, size=(90, 30), mode="RGB"):
    file = io.BytesIO()
    Image.new(mode, size, "red").save(file, kind)
    return file.getvalue()


def svg(inside='<rect width="90" height="30" fill="red"/>'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30">{inside}</svg>'.encode()


def middle_of(image):
    return image.convert("RGBA").getpixel((image.width // 2, image.height // 2))


@pytest.mark.parametrize("content", [picture("PNG"), picture("JPEG"), svg()], ids=len)
def test_a_logo_is_in_both_pages_and_the_same_each_time(content):
    first, second = (Document("Report", [], logo=read_logo(content, "logo")) for _ in range(2))
    pdf = document_pdf(first)
    (embedded,) = PdfReader(io.BytesIO(pdf)).pages[0].images
    assert middle_of(embedded.image) == pytest.approx(RED, abs=2)
    assert embedded.image.width / embedded.image.height == pytest.approx(3, abs=0.02)
    assert b64encode(first.logo.png).decode() in document_html(first)
    assert (pdf, document_html(first)) == (document_pdf(second), document_html(second))


def test_only_the_pixels_of_an_svg_reach_the_page():
    logo = read_logo(svg('<script>alert(1)</script><rect width="90" height="30" fill="red"/>'), "")
    assert b"alert" not in logo.png
    assert middle_of(Image.open(io.BytesIO(logo.png))) == RED


def test_an_svg_cannot_bring_in_another_file(tmp_path, monkeypatch):
    (tmp_path / "other.png").write_bytes(picture("PNG"))
    monkeypatch.chdir(tmp_path)
    for link in ("other.png", tmp_path / "other.png"):
        with pytest.raises(InputError, match="cannot be drawn"):
            read_logo(svg(f'<image href="{link}" width="90" height="30"/>'), "logo.svg")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "must be a PNG, JPEG or SVG"),
        (picture("GIF"), "must be a PNG, JPEG or SVG"),
        (picture("PNG")[:-30], "cannot be drawn"),
        (svg()[:-3], "cannot be drawn"),
        (picture("PNG", (6000, 5000), "1"), "at most 25,000,000 pixels"),
        (svg(" " * MAX_LOGO_BYTES), "at most 2 MB"),
    ],
    ids=["empty", "gif", "cut png", "cut svg", "many pixels", "many bytes"],
)
def test_a_bad_logo_is_refused_by_name(content, message):
    with pytest.raises(InputError, match=f"^lab-logo: .*{message}"):
        read_logo(content, "lab-logo")
