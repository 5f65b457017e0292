"""Questions with the articles that answer them."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, field_validator, model_validator

from evaluation.rows import Row, read_rows
from kg.citations.act_names import find_acts
from kg.law.provision import Provision
from retrieval.options import MAX_QUERY_CHARS

_ARTICLE = re.compile(r"\d+(?:[.-]\d+)*")
_COLUMNS = (
    ("act", "акт", "закон", "кодекс", "нормативный акт", "нпа", "law"),
    ("article", "статья", "статьи", "номер статьи", "№ статьи", "ст."),
)
_CITES = re.compile(r"\bст(?:\.|ать\w+) ?\d|-фз\b|к рф\b", re.IGNORECASE)
_TEXT = ConfigDict(frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True)


class Gold(BaseModel):
    model_config = _TEXT

    act: str = Field(min_length=1)
    article: str

    @field_validator("act")
    @classmethod
    def _as_loaded(cls, act: str) -> str:
        """«тк рф» and «Трудовой кодекс» are the act that is loaded as «ТК РФ»."""
        named = [mention for mention in find_acts(act) if mention.known and mention.text == act]
        return named[0].known[0].act.name if named else re.sub("-фз$", "-ФЗ", act)

    @field_validator("article")
    @classmethod
    def _is_number(cls, article: str) -> str:
        # A spreadsheet turns 4 into 4.0.
        article = re.sub(r"^ст(?:атья|\.)? ?|[.,]0$|\.$", "", article, flags=re.IGNORECASE)
        if not _ARTICLE.fullmatch(article):
            raise ValueError(
                f"«{article}» — не номер статьи: напишите его как 21 или 10.2-1, а несколько "
                "номеров разделите точкой с запятой"
            )
        return article

    @classmethod
    def of(cls, provision: Provision) -> "Gold":
        act, article = provision.edition.act.name, provision.article.number
        return cls.model_construct(act=act, article=article)


class GoldQuestion(BaseModel):
    """No gold means that the loaded acts do not answer it."""

    model_config = _TEXT

    id: str
    question: str = Field(
        min_length=1,
        max_length=MAX_QUERY_CHARS,
        validation_alias=AliasChoices("question", "вопрос"),
    )
    gold: tuple[Gold, ...] = ()
    # Citations of provisions that must all be in the context, separated by semicolons in a table.
    needs: tuple[str, ...] = Field((), validation_alias=AliasChoices("needs", "нужны"))
    evidence: str | None = Field(None, validation_alias=AliasChoices("evidence", "отрывок"))
    answer: str | None = Field(None, validation_alias=AliasChoices("answer", "ответ"))

    @field_validator("needs", mode="before")
    @classmethod
    def _needs_from_cell(cls, needs: object) -> object:
        return list(filter(str.strip, needs.split(";"))) if isinstance(needs, str) else needs

    @model_validator(mode="before")
    @classmethod
    def _gold_from_cells(cls, row: dict[str, Any]) -> dict[str, Any]:
        """A table has no lists: its gold is two columns, JSON, or citations as lawyers write."""
        gold = row.get("gold")
        act, articles = (next(filter(None, map(row.get, names)), None) for names in _COLUMNS)
        if isinstance(gold, str):
            return row | {"gold": json.loads(gold) if gold.startswith("[") else _cited(gold)}
        if gold is None and (act or articles):
            numbers = re.split(r" ?; ?|, ", " ".join(str(articles or "").split()))
            return row | {"gold": [{"act": act, "article": number} for number in numbers]}
        known = {*cls.model_fields, "вопрос", "нужны", "отрывок", "ответ"}
        # With no gold the row would count as one to be declined.
        numbered = (name for name in row.keys() - known if _CITES.search(str(row[name])))
        if gold is None and (stray := next(numbered, None)):
            raise ValueError(f"столбец «{stray}» не понят: назовите его gold, акт или статья")
        return row


@dataclass(frozen=True)
class QuestionSet:
    name: str
    questions: list[GoldQuestion]


def read_questions(paths: Sequence[Path], limit: int | None = None) -> list[QuestionSet]:
    sets = read_sets(paths, GoldQuestion, limit)
    return [QuestionSet(name, questions) for name, questions in sets.items()]


def read_sets(paths: Sequence[Path], model: type[Row], limit: int | None) -> dict[str, list[Row]]:
    """One set a file."""
    return {name: spaced(read_rows(path, model), limit) for name, path in named(paths).items()}


def named(paths: Sequence[Path]) -> dict[str, Path]:
    stems = Counter(path.stem for path in paths)
    return {path.stem if stems[path.stem] == 1 else str(path): path for path in paths}


def spaced(rows: list[Row], limit: int | None) -> list[Row]:
    """A limit takes evenly spaced rows, since files are often sorted by article."""
    count = min(limit or len(rows), len(rows))
    return [rows[place * len(rows) // count] for place in range(count)]


def _cited(text: str) -> list[dict[str, str]]:
    found = []
    for piece in filter(str.strip, " ".join(text.split()).split(";")):
        plain = re.fullmatch(
            rf"\s*(.+?)(?<![\s:,])[\s:,]+(?:ст(?:\.|атья)\s*)?({_ARTICLE.pattern})\s*", piece
        )
        turned = re.fullmatch(rf"\s*ст(?:\.|атья)\s*({_ARTICLE.pattern})\s+(.+?)\s*", piece)
        if turned:
            found.append({"act": turned[2], "article": turned[1]})
        elif plain:
            found.append({"act": plain[1], "article": plain[2]})
        else:
            raise ValueError(f"не понята ссылка «{piece.strip()}»: напишите «ст. 70 ТК РФ»")
    return found
