"""The manual holds together: its links lead somewhere, and nothing in it is out of reach."""

import re

import pytest

from tests.support.system import ROOT

PAGES = [ROOT / "README.md"] + [
    page for folder in ("docs", "hardware", "firmware") for page in sorted((ROOT / folder).glob("*.md"))
]


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def links(page):
    """Return the file and the anchor of each link or picture that stays in the repository."""
    found = re.findall(r'(?:\]\(|src=")(?!https?:)([^)"#]*)#?([^)"]*)', prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    broken = [
        f"{path.name}#{anchor}"
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_every_page_and_picture_is_linked():
    linked = {path for page in PAGES for path, _ in links(page) if path != page}
    assert {*PAGES[1:], *ROOT.glob("*/images/*")} - linked == set()
