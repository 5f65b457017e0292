"""Text-to-Cypher: the model writes a query, and the read-only console runs it."""

from collections.abc import Iterator, Mapping
from typing import Any

from llama_index.core.llms import LLM
from pydantic import BaseModel, ConfigDict, Field

from kg.console.prompt_examples import BY_TITLE, EXAMPLES
from kg.console.running import SCHEMA_SUMMARY, Console
from kg.errors import BadInputError
from kg.store.library import StoredShelf
from retrieval.modes.base import ProvisionRetriever, Retrieved
from retrieval.modes.structured import ask_for
from retrieval.result import Hit

ATTEMPTS = 2
MAX_QUERY_CHARS = 600

_PROMPT = """\
Составь запрос Cypher (только чтение), который найдёт положения закона для ответа на вопрос.
Верни свойство key положений, лучшие первыми. Ищи только в редакциях из параметра $editions.
Имена Entity — строчными буквами, в именительном падеже, без «ё». Акты: {acts}.

Схема:
{schema}

{examples}

Вопрос: {question}"""


class UnusableQueryError(BadInputError):
    """None of the model's queries ran. Never the same as a query that found nothing."""


class _Written(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cypher: str = Field(min_length=1, max_length=MAX_QUERY_CHARS)


class CypherRetriever(ProvisionRetriever):
    def __init__(self, shelf: StoredShelf, k: int, console: Console, llm: LLM) -> None:
        super().__init__(shelf, k)
        self._console = console
        self._llm = llm

    def find(self, query: str) -> Retrieved:
        """If the graph's edges give nothing, the model is shown how to search the titles."""
        first = self._found(self._prompt(query, EXAMPLES))
        if first.hits:
            return first
        try:
            second = self._found(self._prompt(query, BY_TITLE))
        except UnusableQueryError:
            return first
        return Retrieved(second.hits, steps=(*first.steps, *second.steps))

    def _found(self, prompt: str) -> Retrieved:
        """A query that the console refuses goes back to the model, with the reason."""
        editions = [edition.key for edition in self.shelf.editions]
        steps: list[str] = []
        for _ in range(ATTEMPTS):
            written = ask_for(_Written, self._llm, "\n".join([prompt, *steps]))
            if written is None:
                steps.append("Запрос оборван на пределе длины: нужен более короткий.")
                continue
            try:
                result = self._console.run(written.cypher, {"editions": editions})
            except BadInputError as refusal:
                steps.append(f"Не выполнен: {' '.join(written.cypher.split())} — {refusal}")
                continue
            hits = self._hits(result.rows)
            rows = f"{len(result.rows)}{' (не все)' if result.truncated else ''}"
            outcome = f"Строк: {rows}; положений загруженных редакций: {len(hits)}."
            return Retrieved(hits, steps=(*steps, written.cypher, outcome))
        raise UnusableQueryError(
            f"Модель не составила запрос Cypher: выберите режим full. {steps[-1]}"
        )

    def _prompt(self, question: str, examples: Mapping[str, str]) -> str:
        return _PROMPT.format(
            acts=", ".join(sorted({edition.act.name for edition in self.shelf.editions})),
            schema=SCHEMA_SUMMARY,
            examples="\n\n".join(
                f"Вопрос: {asked}\n{_Written(cypher=cypher).model_dump_json()}"
                for asked, cypher in examples.items()
            ),
            question=question,
        )

    def _hits(self, rows: list[list[Any]]) -> list[Hit]:
        """Only keys are taken from the rows: the text, the date and the acts are the shelf's."""
        named = (self.shelf.provision(key) for key in dict.fromkeys(_keys(rows)))
        found = [provision for provision in named if provision and not provision.is_gone]
        return [Hit(provision, 1 / rank) for rank, provision in enumerate(found, 1)]


def _keys(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _keys(each)
