"""The manual's pages and their examples."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("README*.md"), ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language, pages=PAGES):
    fence = re.compile(rf"^```(?:{language})\n(.*?)^```", re.M | re.S)
    return [block for page in pages for block in fence.findall(page.read_text("utf-8"))]
