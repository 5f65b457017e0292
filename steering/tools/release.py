"""Sending an opinion out, to the one address that the operator has configured."""

import hashlib
import hmac
from typing import Any, Literal

import httpx
from pydantic import BaseModel, Field

from kg.errors import BadInputError, UnavailableError
from kg.store.library import Library
from steering.opinion.formats import Format, export, plain
from steering.opinion.lapsed import overtaken
from steering.opinion.layout import opinion_blocks
from steering.runs.audit_chain import sha256
from steering.runs.records.answer import Answer, EditionUsed, Question, Status
from steering.runs.records.claims import Claim, Verdict
from steering.runs.store import MAX_ID_CHARS, RunStore
from steering.tools.grants import Doubt, Grant, Preview
from steering.tools.options import ToolsOptions
from steering.tools.tool import Arguments, IrreversibleTool, OutcomeUnknownError, Proposal

_OVERTAKEN = "После этого ответа норма изменилась, заменена или удалена: задайте вопрос заново."


class ReleaseArguments(Arguments):
    run_id: str = Field(min_length=1, max_length=MAX_ID_CHARS)


class Delivery(BaseModel):
    http_status: int
    body_sha256: str


class Release(BaseModel):
    """The webhook's body. It holds none of the model's reasoning."""

    format: Literal[1] = 1
    grant_id: str
    # None where policy granted it.
    approved_by: str | None
    run_id: str
    owner: str
    question: Question
    status: Status
    direct: bool
    claims: tuple[Claim, ...]
    editions: tuple[EditionUsed, ...]
    markdown: str


class ReleaseOpinion(IrreversibleTool[ReleaseArguments]):
    """Post one of your finished opinions to the configured webhook."""

    name, arguments, output = "release_opinion", ReleaseArguments, Delivery
    repeatable = False
    purpose_ru = "отправить это заключение получателю"

    def __init__(self, runs: RunStore, library: Library, options: ToolsOptions) -> None:
        self._library = library
        self._runs = runs
        self._options = options

    def offer(self, run_id: str) -> dict[str, Any] | None:
        schema = super().offer(run_id) if self._options.webhook_url else None
        return schema and schema | {"properties": {"run_id": {"const": run_id}}}

    def propose(self, arguments: ReleaseArguments, owner: str) -> Proposal:
        url = self._options.webhook_url
        if url is None:
            raise BadInputError(
                "Адрес для отправки заключений не задан: укажите tools.webhook_url."
            )
        answer = self._opinion(arguments, owner)
        doubts = tuple(
            Doubt(claim=claim, sources=tuple(e for e in answer.sources if e.label in claim.sources))
            for claim in answer.unverified
        )
        return Proposal(
            summary=f"Отправить заключение на {url.host}. Утверждений: {len(answer.claims)}, "
            f"из них не подтверждено: {len(doubts)}.",
            target=sha256(f"{url}\n{answer.text}"),
            run_id=answer.run_id,
            doubts=doubts,
            preview=Preview(question=answer.question.text, text=plain(opinion_blocks(answer))),
            allowed_by_policy=self._options.release_verified and not (doubts or answer.failure),
        )

    def act(self, arguments: ReleaseArguments, grant: Grant) -> Delivery:
        answer = self._opinion(arguments, grant.owner)
        release = Release(
            grant_id=grant.id,
            approved_by=grant.decided_by,
            owner=grant.owner,
            markdown=export(answer, Format.MARKDOWN).decode(),
            **answer.model_dump(
                include={"run_id", "question", "status", "direct", "claims", "editions"}
            ),
        )
        body = release.model_dump_json().encode()
        status = self._post(body, grant.id)
        return Delivery(http_status=status, body_sha256=hashlib.sha256(body).hexdigest())

    def _opinion(self, arguments: ReleaseArguments, owner: str) -> Answer:
        answer = self._runs.answer(arguments.run_id, owner)
        if answer.status not in (Status.ANSWERED, Status.NEEDS_REVIEW) or not answer.claims:
            raise BadInputError(f"Отправлять нечего: итог запуска — «{answer.status.title_ru}».")
        # The model's own questions are words that neither the verifier nor a reviewer has read.
        return self._as_of_now(answer).model_copy(update={"open_questions": ()})

    def _as_of_now(self, answer: Answer) -> Answer:
        """The law may have changed since the run, and a verdict of that day must not go out."""
        law = [entry for entry in answer.sources if entry.source]
        shelf = self._library.shelf(answer.question.as_of, repealed=True) if law else None
        gone = {entry.label for entry in law if shelf and overtaken(entry, shelf)}
        stale = {"verdict": Verdict.OUTDATED, "reason": _OVERTAKEN, "propositions": ()}
        claims = tuple(
            claim.model_copy(update=stale) if claim.verified and gone & {*claim.sources} else claim
            for claim in answer.claims
        )
        if claims == answer.claims:
            return answer
        # With other words it is another opinion, which no earlier grant covers.
        text = f"{answer.text}\n\n{_OVERTAKEN}"
        return answer.model_copy(
            update={"claims": claims, "status": Status.NEEDS_REVIEW, "text": text}
        )

    def _post(self, body: bytes, key: str) -> int:
        options = self._options
        headers = {"Content-Type": "application/json", "Idempotency-Key": key}
        if secret := options.webhook_secret:
            signature = hmac.new(secret.get_secret_value().encode(), body, "sha256").hexdigest()
            headers["X-Pravograph-Signature"] = f"sha256={signature}"
        doubt = "Заключение могло дойти: уточните у получателя, прежде чем одобрять повторно."
        try:
            # Straight to the configured address: no proxy from the environment, and no redirect.
            with (
                httpx.Client(timeout=options.webhook_timeout, trust_env=False) as client,
                client.stream("POST", str(options.webhook_url), content=body, headers=headers) as r,
            ):
                status = r.status_code
        except (httpx.ConnectError, httpx.ConnectTimeout) as error:
            raise UnavailableError("Получатель недоступен: проверьте tools.webhook_url.") from error
        except httpx.HTTPError as error:
            raise OutcomeUnknownError(f"Получатель не ответил. {doubt}") from error
        if httpx.codes.is_success(status):
            return status
        if httpx.codes.is_client_error(status) or status == httpx.codes.SERVICE_UNAVAILABLE:
            raise UnavailableError(f"Получатель не принял заключение: HTTP {status}.")
        raise OutcomeUnknownError(f"Получатель ответил HTTP {status}. {doubt}")
