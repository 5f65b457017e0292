"""What became of a file: the counts, and everything that a person should check."""

from enum import StrEnum

from pydantic import BaseModel, Field

_SHOWN = 15
_EXCERPT = 110


class ProblemKind(StrEnum):
    NUMBERING = "numbering"
    BOOKMARKS = "bookmarks"
    UNPLACED = "unplaced"
    REQUISITES = "requisites"
    READING = "reading"


class Problem(BaseModel, frozen=True):
    kind: ProblemKind
    message: str
    page: int | None = None

    def __str__(self) -> str:
        return self.message + (f" (с. {self.page})" if self.page else "")


class Shares(BaseModel, frozen=True):
    """What the characters of the act's text became. Together they make 1."""

    provisions: float = 0
    notes: float = 0
    furniture: float = 0
    lost: float = 0

    def __str__(self) -> str:
        return (
            f"в положениях {self.provisions:.1%}, в примечаниях {self.notes:.1%}, "
            f"в заголовке, подписях и пометках издателя {self.furniture:.1%}, "
            f"не загружено {self.lost:.1%}"
        ).replace(".", ",")


class Report(BaseModel):
    act: str = ""
    edition: str = ""
    pages: int | None = None
    articles: int = 0
    # Every unit of the tree, by its kind.
    counts: dict[str, int] = Field(default_factory=dict)
    repealed: int = 0
    notes: int = 0
    cautions: int = 0
    # Of a publisher's file. Our own Markdown is loaded whole or refused.
    characters: int = 0
    shares: Shares | None = None
    problems: list[Problem] = Field(default_factory=list)
    # Worth knowing, but nothing to mend.
    remarks: list[str] = Field(default_factory=list)
    # Recognised, and no part of any provision: the title block, signatures, headers and footers.
    set_aside: list[str] = Field(default_factory=list)

    def add(self, kind: ProblemKind, message: str, page: int | None = None) -> None:
        self.problems.append(Problem(kind=kind, message=message, page=page))

    def lines(self) -> list[str]:
        counts = ", ".join(f"{kind} — {count}" for kind, count in self.counts.items())
        lines = [
            f"{self.act}, ред. от {self.edition}: {counts}.",
            f"Утратили силу: {self.repealed}; примечаний: {self.notes}; "
            f"предупреждений: {self.cautions}; "
            f"строк заголовка, подписей и колонтитулов: {len(self.set_aside)}.",
            *([f"Знаков: {self.characters}; {self.shares}."] if self.shares else []),
            *self.remarks,
            *(f"Проверьте: {problem}" for problem in self.problems[:_SHOWN]),
        ]
        if len(self.problems) > _SHOWN:
            lines.append(f"Ещё замечаний: {len(self.problems) - _SHOWN}; весь список даёт --json.")
        return lines if self.problems else [*lines, "Замечаний нет."]


def excerpt(text: str) -> str:
    return f"«{text}»" if len(text) <= _EXCERPT else f"«{text[:_EXCERPT]}…»"
