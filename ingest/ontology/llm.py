"""The ontology of one edition, with its triplets proposed by a chat model."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol

from llama_index.core.llms import CompletionResponse, LLMMetadata
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import from_json

from ingest.ontology import rules
from ingest.ontology.grounding import grounded
from ingest.ontology.mentions import add_mentions
from ingest.ontology.reading import in_force, whole_sentences
from ingest.ontology.statements import Statement
from kg.errors import UnavailableError
from kg.law.provision import Provision
from kg.law.triplet import Ontology
from kg.progress import Progress, silent
from kg.russian.clauses import ITEM_BREAK

BATCH = 16
MAX_TOKENS = 600
# A longer provision is asked about a few sentences at a time.
_PIECE_CHARS = 1500
_CACHE_FORMAT = "v1"

_INSTRUCTION = """\
Выпиши из нормы права триплеты: кто (subject), что делает, обязан или вправе делать (predicate), \
с чем или с кем (object). Бери только слова нормы. Сохраняй в predicate «не», «обязан», «вправе», \
«может». Если триплетов нет, верни пустой список.

Норма: Арендатор не вправе передавать имущество.
{"triplets": [{"subject": "арендатор", "predicate": "не вправе передавать", "object": "имущество"}]}

Норма: """


class BatchingLlm(Protocol):
    """A LlamaIndex LLM that can also answer several prompts in one request."""

    @property
    def metadata(self) -> LLMMetadata: ...

    def complete_batch(
        self, prompts: Sequence[str], *, json_schema: dict[str, Any], max_tokens: int
    ) -> list[CompletionResponse]: ...


class _Proposal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    subject: str = Field(max_length=120)
    predicate: str = Field(max_length=60)
    object: str = Field(max_length=120)


class _Reply(BaseModel):
    model_config = ConfigDict(extra="forbid")

    triplets: list[_Proposal] = Field(max_length=8)


class LlmExtractor:
    def __init__(self, llm: BatchingLlm, cache_dir: Path, max_tokens: int = MAX_TOKENS) -> None:
        self._llm = llm
        self._cache = cache_dir / _CACHE_FORMAT
        self._max_tokens = max_tokens

    def extract(self, articles: Sequence[Provision], progress: Progress = silent) -> Ontology:
        """Definitions and aliases still come from the rules."""
        ontology = rules.extract(articles)
        ontology.triplets = [t for t in ontology.triplets if t.predicate in rules.DEFINING]
        provisions = in_force(articles)
        pieces = [(p, piece) for p in provisions for piece in _pieces(whole_sentences(p))]
        # No tokenizer spends much more than a token on a character.
        room = self._llm.metadata.context_window - self._max_tokens
        asked = [(provision, piece) for provision, piece in pieces if len(_prompt(piece)) <= room]
        replies = self._replies([_prompt(piece) for _, piece in asked], progress)
        kept, proposed = [], 0
        for provision, piece in asked:
            for proposal in replies[_prompt(piece)].triplets:
                proposed += 1
                if found := grounded(Statement(**proposal.model_dump()), piece):
                    kept.append(rules.triplet_of(found, provision))
        progress(
            f"Модель предложила триплетов: {proposed}; подтверждено текстом: {len(kept)}; "
            f"отрывков длиннее окна модели: {len(pieces) - len(asked)}"
        )
        ontology.triplets = list(dict.fromkeys([*ontology.triplets, *kept]))
        add_mentions(ontology, provisions)
        return ontology

    def _replies(self, prompts: Sequence[str], progress: Progress) -> dict[str, _Reply]:
        """Each batch is kept as it comes, so an interrupted load goes on from where it was."""
        replies = {prompt: reply for prompt in prompts if (reply := self._cached(prompt))}
        wanted = [prompt for prompt in dict.fromkeys(prompts) if prompt not in replies]
        self._cache.mkdir(parents=True, exist_ok=True)
        for start in range(0, len(wanted), BATCH):
            progress("Триплеты моделью", len(replies), len(replies) + len(wanted) - start)
            batch = wanted[start : start + BATCH]
            responses = self._llm.complete_batch(
                batch, json_schema=_Reply.model_json_schema(), max_tokens=self._max_tokens
            )
            for prompt, response in zip(batch, responses, strict=True):
                replies[prompt] = _parsed(response)
                self._path(prompt).write_text(replies[prompt].model_dump_json(), encoding="utf-8")
        return replies

    def _cached(self, prompt: str) -> _Reply | None:
        try:
            return _Reply.model_validate_json(self._path(prompt).read_bytes())
        except (FileNotFoundError, ValidationError):
            # A file that was cut short as it was written is asked for again.
            return None

    def _path(self, prompt: str) -> Path:
        request = json.dumps([self._llm.metadata.model_name, self._max_tokens, prompt])
        return self._cache / f"{hashlib.sha256(request.encode()).hexdigest()}.json"


def _pieces(sentences: Sequence[str]) -> Iterator[list[str]]:
    piece: list[str] = []
    for sentence in sentences:
        if piece and sum(map(len, piece)) + len(sentence) > _PIECE_CHARS:
            yield piece
            piece = []
        piece.append(sentence)
    if piece:
        yield piece


def _prompt(piece: Sequence[str]) -> str:
    return _INSTRUCTION + " ".join(piece).replace(f" {ITEM_BREAK}", ":")


def _parsed(response: CompletionResponse) -> _Reply:
    try:
        if not response.additional_kwargs.get("cut_off"):
            return _Reply.model_validate_json(response.text)
        # The triplets before the cut are whole.
        begun = from_json(response.text, allow_partial=True).get("triplets", [])
        fields = _Proposal.model_fields.keys()
        return _Reply(triplets=[each for each in begun if each.keys() == fields])
    except (ValueError, AttributeError, TypeError) as error:
        raise UnavailableError(
            "Сервер модели ответил не по схеме JSON: проверьте его командой pravograph doctor."
        ) from error
