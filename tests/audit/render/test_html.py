# ruff: noqa: F811
import re

import pytest

from audit.render.html import document_html, sections_html, stylesheet
from audit.render.model import Marked, Section, Table
from audit.render.palette import TONE_COLOURS
from tests.audit.render.samples import FRACTION, HOSTILE, SHOWN, everywhere, lab_report
from tests.support.browser import browser, page  # noqa: F401

pytestmark = pytest.mark.slow

A4_TEXT_WIDTH = 657  # in CSS pixels


@pytest.fixture
def show(page, tmp_path):
    def show(document):
        file = tmp_path / "report.html"
        file.write_text(document_html(document), encoding="utf-8")
        page.goto(file.as_uri())
        return file.as_uri()

    return show


def test_a_fragment_has_headings_at_its_level_and_nothing_that_a_policy_forbids():
    sections = [*lab_report().sections, *everywhere("text").sections]
    fragment = sections_html(sections, heading_level=3)
    assert re.findall(r"<h(\d)", fragment) == ["3", "3", "4", "4", "3", "3"]
    assert not re.search(r"style|<script| id=", re.sub('base64,[^"]*', "", fragment))


def test_only_a_grid_of_short_toned_cells_is_a_strategy_chart():
    moves = Table(["hand", "2", "3"], [["hard 9", Marked("H", "bad"), Marked("D", "blue")]])
    verdicts = Table(["Test", "n", "Verdict"], [["runs", 5, Marked("pass", "good")]])
    assert '<td class="move tone-blue">D</td>' in sections_html([Section("", [moves])])
    assert "move" not in sections_html([Section("", [verdicts])])


def test_the_stylesheet_has_the_colours_of_the_pictures():
    for tone, colour in TONE_COLOURS.items():
        variable = re.search(rf"\.tone-{tone} {{ --tone: var\((.+?)\)", stylesheet())[1]
        assert f"{variable}: {colour};" in stylesheet()


def test_hostile_text_stays_text_and_nothing_is_fetched(page, show):
    def elements():
        return page.evaluate("[...document.querySelectorAll('*')].map(e => e.tagName)")

    show(everywhere("harmless"))
    harmless, requests, complaints = elements(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    address = show(everywhere(HOSTILE))

    assert (requests, complaints) == ([address], [])
    assert elements() == harmless
    assert page.title() == SHOWN
    assert page.locator("img").evaluate_all("all => all.map(e => e.naturalWidth > 0)") == [True] * 2
    assert set(page.locator("h1, p, dt, dd, ul li, th, td").all_text_contents()) == {SHOWN}


def test_the_policy_admits_the_stylesheet_and_no_script(page, show):
    show(lab_report())
    assert page.locator("td.number").first.evaluate("e => getComputedStyle(e).textAlign") == "right"
    page.evaluate(
        """document.body.append(
            Object.assign(document.createElement("script"), {text: "document.title = 'ran'"}))"""
    )
    assert page.title() == "Evaluation"


def test_the_contents_link_to_what_follows_them(page, show):
    show(lab_report())
    links = page.locator("nav a").all()
    assert [link.inner_text() for link in links] == ["1 Games", "Codes", "Counts", "2 Shuffle"]
    for link in links:
        heading = page.locator(f"{link.get_attribute('href')} > :first-child")
        assert heading.inner_text() == link.inner_text()


def test_on_a_phone_only_tables_scroll_and_a_keyboard_can_move_them(page, show):
    page.set_viewport_size({"width": 360, "height": 700})
    show(lab_report())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("dd").inner_text() == FRACTION
    table = page.get_by_role("group", name="Table: Counts")
    table.press("ArrowRight")
    for _frame in range(300):
        if table.evaluate("e => new Promise(requestAnimationFrame).then(() => e.scrollLeft)"):
            return
    pytest.fail("The table did not scroll.")


def test_in_print_everything_fits_the_page(page, show):
    page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 900})
    page.emulate_media(media="print")
    show(lab_report())
    assert page.evaluate("document.documentElement.scrollWidth") == A4_TEXT_WIDTH
