"""A statute as Markdown."""

from ingest.markdown.front_matter import FrontMatter
from ingest.markdown.syntax import CAUTION_WORDS, REPEALED, UNIT_WORDS, escape
from ingest.structure.markers import DIVISION_LEVELS, division_level
from kg.law.tree import Article, Caution, Divisions, Statute, Unit


def write_markdown(statute: Statute) -> str:
    writer = _Writer()
    writer.add(f"---\n{FrontMatter.of(statute).dump()}---")
    writer.add(f"# {escape(statute.act.title)}".strip())
    writer.remarks(statute.notes, statute.cautions, "")
    for article in filter(None, (statute.preamble, *statute.articles)):
        writer.article(article)
    return "\n\n".join(writer.paragraphs) + "\n"


class _Writer:
    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self._divisions = Divisions()
        self._page: int | None = None

    def add(self, paragraph: str) -> None:
        self.paragraphs.append(paragraph)

    def article(self, article: Article) -> None:
        self._headings(article.divisions)
        label = f"{article.kind.capitalize()} {article.number}".strip()
        label = f"*{label}*" if article.positional else label
        title = f". {escape(article.title)}" if article.title else ""
        self.add(f"### {label}{title}{self._marks(article)}")
        if article.text:
            self.add(escape(article.text, opens_line=True))
        self._inside(article, "")

    def remarks(self, notes: list[str], cautions: list[Caution], indent: str) -> None:
        lines = [escape(note, opens_line=True) for note in notes]
        for caution in cautions:
            starts = f" с {caution.starts:%d.%m.%Y}" if caution.starts else ""
            lines.append(f"**{CAUTION_WORDS[caution.kind]}{starts}:** {escape(caution.text)}")
        if lines:
            self.add(f"\n{indent}>\n".join(f"{indent}> {line}" for line in lines))

    def _inside(self, unit: Unit, indent: str) -> None:
        self.remarks(unit.notes, unit.cautions, indent)
        for child in unit.children:
            stress = "*" if child.positional else "**"
            label = f"{UNIT_WORDS[child.kind]} {child.number}".strip()
            text = f" {escape(child.text)}" if child.text else ""
            self.add(f"{indent}- {stress}{label}{stress}{text}{self._marks(child)}")
            self._inside(child, indent + "  ")

    def _marks(self, unit: Unit) -> str:
        marks = f" {REPEALED}" if unit.repealed else ""
        if unit.page != self._page:
            self._page = unit.page
            marks += f" <!-- с. {unit.page or '?'} -->"
        return marks

    def _headings(self, divisions: Divisions) -> None:
        before, self._divisions = self._divisions, divisions
        if divisions.annex != before.annex:
            title = f": {escape(divisions.annex_title)}" if divisions.annex_title else ""
            self.add(f"# Приложение {divisions.annex}{title}")
            before = Divisions()
        changed = False
        for level in DIVISION_LEVELS:
            heading = getattr(divisions, level)
            if heading != getattr(before, level) or (changed and heading):
                if heading or not changed:
                    self.add(
                        f"## {escape(heading)}{_level_mark(heading, level)}".replace("##  ", "## ")
                    )
                changed = True


def _level_mark(heading: str, level: str) -> str:
    """Only for a heading whose own words do not tell its level."""
    return "" if division_level(heading) == level else f" <!-- {level} -->"
