"""Read the clauses of the specification from the pages of the docs."""

import re
from pathlib import Path

DOCS_DIRECTORY = Path(__file__).resolve().parents[2] / "docs"
PAGES = sorted(DOCS_DIRECTORY.glob("*.md"), key=lambda page: (page.stem != "spec", page))


def read_clauses():
    """Return the title of each clause by its identifier, in the order of the docs."""
    text = "".join(page.read_text("utf-8") for page in PAGES)
    clauses = re.findall(r"^\*\*([A-Z]\d+) (.+?)\.\*\*", text, re.MULTILINE)
    assert len(dict(clauses)) == len(clauses), "two clauses have the same identifier"
    return dict(clauses)
