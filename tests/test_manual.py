"""The README's output is real, and the manual's links lead somewhere."""

import re

from tests.support.checkout import ROOT

LINK = re.compile(r'(?:\]\(|<img src=")(?!http)([^)#"]*)#?([^)"]*)[)"]')


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text("utf-8"), re.MULTILINE)
    return {"", *(re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings)}


def broken_links(page):
    for name, anchor in LINK.findall(page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page.name}: {name}#{anchor}"


def test_the_readme_shows_real_output(audit):
    (shown,) = re.findall(r"```text\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)
    assert " ".join(shown.split()) in audit("rtp", "mega-jack").text


def test_every_link_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    assert [link for page in pages for link in broken_links(page)] == []


def test_a_broken_link_is_caught(tmp_path):
    (page := tmp_path / "a.md").write_text("# A `b`\n[](#a-b) [](a.md#c) [](d.md)")
    assert [*broken_links(page)] == ["a.md: a.md#c", "a.md: d.md#"]
