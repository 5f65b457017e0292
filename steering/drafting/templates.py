"""DOCX templates, filled in a sandbox. What is not known stays a blank that can be seen."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from jinja2 import ChainableUndefined, TemplateError
from jinja2.sandbox import ImmutableSandboxedEnvironment

import data
from kg.errors import BadInputError, NotFoundError
from kg.russian.money import roubles
from steering.opinion.characters import printable
from steering.opinion.figures import printed_rows
from steering.runs.records.answer import Answer
from steering.runs.records.calculation import Worked
from steering.runs.records.events import StepFinished

SHIPPED = Path(data.__file__).parent / "templates"


class _Blank(ChainableUndefined):
    def __str__(self) -> str:
        return f"[________ {(self._undefined_name or '').replace('_', ' ')}]"

    __html__ = __str__


@dataclass(frozen=True)
class Templates:
    """The user's file replaces the shipped one of the same name."""

    user_dir: Path

    def path(self, name: str) -> Path:
        paths = (folder / f"{name}.docx" for folder in (self.user_dir, SHIPPED))
        if found := next((path for path in paths if path.is_file()), None):
            return found
        raise NotFoundError(f"Шаблона {name}.docx нет: положите его в {self.user_dir}.")

    def filled(self, answer: Answer, name: str) -> bytes:
        from docx.opc.exceptions import OpcError
        from docxtpl import DocxTemplate
        from lxml.etree import XMLSyntaxError

        offered = [paper.template for paper in answer.drafts]
        if name not in offered:
            there = ", ".join(offered) or "черновиков нет, они появляются в конце процедуры"
            raise NotFoundError(f"Черновика «{name}» в этом ответе нет. Есть: {there}.")
        path, file = self.path(name), io.BytesIO()
        sandbox = ImmutableSandboxedEnvironment(undefined=_Blank)
        try:
            template = DocxTemplate(path)
            template.render(_context(answer), sandbox, autoescape=True)
        except (TemplateError, TypeError, XMLSyntaxError, OpcError, BadZipFile, KeyError) as error:
            raise BadInputError(f"Шаблон {path.name} не читается: {error}") from error
        template.save(file)
        return file.getvalue()


def _context(answer: Answer) -> dict[str, Any]:
    def cite(citation: str) -> str:
        """A provision that this run did not read, in force, is marked."""
        return citation if citation in checked else f"{citation} [не сверено: проверьте ссылку]"

    steps = [event for event in answer.trace if isinstance(event, StepFinished)]
    doubted = {
        *(
            cited
            for claim in answer.unverified
            if claim.type == "Quote"
            for cited in claim.citations
        ),
        *(cited for step in steps for cited in step.changed),
    }
    checked = {cited for step in steps for cited in step.citations} - doubted
    values = {fact.name: fact.value for fact in answer.read_facts}
    values |= {each.name: _value(each) for each in answer.calculations}
    return {
        **{name: printable(value) for name, value in values.items() if name and value},
        "строки": {each.name: printed_rows(each.sum) for each in answer.calculations if each.sum},
        "маршрут": [step.step for step in steps],
        "норма": cite,
    }


def _value(worked: Worked) -> str:
    if worked.deadline:
        return worked.deadline.words
    if worked.sum:
        return roubles(worked.sum.total)
    return "; ".join(f"{'; '.join(fine.penalties)} ({fine.citation})" for fine in worked.fines)
