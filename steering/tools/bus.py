"""The one way to call a tool. An irreversible one runs only under a grant, and only once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import sqlalchemy as sql
from pydantic import BaseModel, JsonValue

from kg.errors import BadInputError, ConflictError, NotFoundError, PravographError, UnavailableError
from steering.runs import audit_chain, tables
from steering.runs.audit_chain import RecordKind
from steering.runs.database import RunDatabase
from steering.runs.records.claims import ActionIntent
from steering.runs.roles import Role, User
from steering.runs.store import is_id, new_id, require_conversation_id
from steering.runs.tool_calls import TOOLS_CONVERSATION, record_call
from steering.tools import grants
from steering.tools.grants import AWAITING_REVIEW, Grant, GrantStatus
from steering.tools.tool import (
    Arguments,
    FaultCode,
    IrreversibleTool,
    OutcomeUnknownError,
    Proposal,
    ReadingTool,
    Tool,
    ToolError,
    ToolSpec,
)

_STALE = "Предмет запроса изменился после подачи: подайте запрос заново."
_TAKEN_UP = "Пользователь подал этот запрос сам."


class ToolResult(BaseModel):
    tool: str
    version: int
    # None until the tool has run.
    output: JsonValue
    # Of an irreversible tool.
    grant: Grant | None = None
    # Of a reading tool: erasing this conversation erases the call.
    conversation_id: str | None = None


class ToolBus:
    def __init__(
        self, tools: Iterable[Tool[Any]], database: RunDatabase, offered: Sequence[str] = ()
    ) -> None:
        self._tools = {tool.name: tool for tool in tools}
        self._offered = offered
        self._database = database

    def specs(self) -> list[ToolSpec]:
        return [tool.spec for tool in self._tools.values()]

    def call(
        self,
        name: str,
        arguments: JsonValue,
        caller: User,
        version: int | None = None,
        conversation_id: str | None = None,
    ) -> ToolResult:
        """Run a reading tool, or ask for a grant. Repeating a call finds the grant that it got."""
        tool = self._tool(name, version)
        if isinstance(tool, IrreversibleTool):
            _require(caller, tool.asked_by)
        parsed = tool.parse(arguments)
        with _structured():
            if isinstance(tool, IrreversibleTool):
                grant = self._request(tool, parsed, caller.name)
                return ToolResult(tool=name, version=tool.version, output=grant.output, grant=grant)
            assert isinstance(tool, ReadingTool)
            conversation_id = conversation_id or TOOLS_CONVERSATION
            require_conversation_id(conversation_id)
            output = tool.read(parsed).model_dump(mode="json")
        details = {"tool": name, "version": tool.version, "arguments": parsed, "output": output}
        with self._database.writing() as connection:
            record_call(connection, caller.name, conversation_id, details)
        return ToolResult(
            tool=name, version=tool.version, output=output, conversation_id=conversation_id
        )

    def perform(self, name: str, arguments: JsonValue, caller: User) -> Grant:
        """A person's direct order: the request and its approval in one, or else an error."""
        tool = self._irreversible(name, None)
        _require(caller, tool.granted_by)
        parsed = tool.parse(arguments)
        # A repeated order to remove what is gone is an error, not an echo of the first.
        tool.propose(parsed, caller.name)
        grant = self.approve(self._request(tool, parsed, caller.name).id, caller)
        if grant.status is not GrantStatus.DONE:
            raise ConflictError(grant.error or f"Запрос {grant.id}: {grant.status.title_ru}.")
        return grant

    def offers(self, run_id: str) -> dict[str, dict[str, Any]]:
        """The tools that this run's model may propose, with their arguments' schemas."""
        schemas = {name: self._irreversible(name, None).offer(run_id) for name in self._offered}
        return {name: schema for name, schema in schemas.items() if schema}

    def propose(self, intents: Iterable[ActionIntent], run_id: str, owner: str) -> None:
        """Ask the run's owner for a grant for each action that was on offer. Nothing runs.

        An intent that the tool would refuse gets no grant: it stays in the answer alone.
        """
        for intent in intents:
            if intent.tool in self.offers(run_id):
                with suppress(BadInputError):
                    self._ask_owner(intent, run_id, owner)

    def queue(self, caller: User) -> list[Grant]:
        """What waits for this reviewer, oldest first."""
        unsettled = tables.grants.c.status.in_([*AWAITING_REVIEW, GrantStatus.RUNNING])
        with self._database.reading() as connection:
            found = grants.select(connection, unsettled)
        waiting = (g for g in found if g.status in AWAITING_REVIEW and _may_see(caller, g))
        return [self._previewed(grant) for grant in waiting]

    def decided(self, caller: User, offset: int, limit: int) -> list[Grant]:
        """What no longer waits, the latest decision first."""
        with self._database.reading() as connection:
            found = grants.select(connection, tables.grants.c.status.not_in(AWAITING_REVIEW))
        seen = (g for g in found if g.status not in AWAITING_REVIEW and _may_see(caller, g))
        return sorted(seen, key=lambda g: g.updated_at, reverse=True)[offset : offset + limit]

    def of_run(self, run_id: str) -> list[Grant]:
        with self._database.reading() as connection:
            return grants.select(connection, tables.grants.c.run_id == run_id)

    def grant(self, grant_id: str, caller: User) -> Grant:
        with self._database.reading() as connection:
            return _find(connection, grant_id, caller)

    def approve(self, grant_id: str, caller: User, comment: str = "") -> Grant:
        """Runs the tool, unless it has run or is running."""
        seen = self.grant(grant_id, caller)
        tool = self._irreversible(seen.tool, seen.version)
        _require(caller, tool.granted_by)
        with self._database.writing() as connection:
            grant = _find(connection, grant_id, caller)
            if grant.status in (GrantStatus.REJECTED, GrantStatus.VOID):
                raise ConflictError(f"Разрешение {grant_id} уже {grant.status.title_ru}.")
            if grant != seen or grant.status not in AWAITING_REVIEW:
                return grant
            decision = {"decided_by": caller.name, "by_policy": False, "comment": comment}
            grant = grants.save(connection, grant, status=GrantStatus.RUNNING, **decision)
        return self._run(tool, grant)

    def reject(self, grant_id: str, caller: User, comment: str = "") -> Grant:
        return self._close(grant_id, caller, comment, AWAITING_REVIEW, GrantStatus.REJECTED)

    def confirm(self, grant_id: str, caller: User, comment: str = "") -> Grant:
        """A person has learnt that a call of unknown outcome was done. Nothing runs."""
        return self._close(grant_id, caller, comment, [GrantStatus.UNKNOWN], GrantStatus.DONE)

    def _close(
        self,
        grant_id: str,
        caller: User,
        comment: str,
        open_in: Sequence[GrantStatus],
        status: GrantStatus,
    ) -> Grant:
        _require(caller, Role.REVIEWER)
        with self._database.writing() as connection:
            grant = _find(connection, grant_id, caller)
            _require(caller, self._irreversible(grant.tool, None).granted_by)
            if grant.status not in open_in:
                raise ConflictError(f"Разрешение {grant_id} уже {grant.status.title_ru}.")
            decision = {"decided_by": caller.name, "by_policy": False, "comment": comment}
            error = None if status is GrantStatus.DONE else grant.error
            return grants.save(connection, grant, status=status, error=error, **decision)

    def _previewed(self, grant: Grant) -> Grant:
        """Words that have changed since the request will not be sent, and are not shown."""
        tool = self._irreversible(grant.tool, None)
        with suppress(BadInputError):
            proposal = tool.propose(tool.parse(grant.arguments), grant.owner)
            if proposal.target == grant.target:
                return grant.model_copy(update={"preview": proposal.preview})
        return grant.model_copy(update={"error": grant.error or _STALE})

    def _ask_owner(self, intent: ActionIntent, run_id: str, owner: str) -> None:
        tool = self._irreversible(intent.tool, None)
        arguments = tool.parse(intent.arguments)
        exact, proposal = arguments.model_dump(mode="json"), tool.propose(arguments, owner)
        if proposal.run_id not in (None, run_id):
            return
        grant = _new_grant(tool, exact, proposal, owner)
        with self._database.writing() as connection:
            earlier = grants.select(connection, *_same_call(tool, exact, owner))
            if not (earlier and _standing(connection, tool, earlier[-1], proposal)):
                summary = f"Предложено моделью. {grant.summary}"
                grants.save(connection, grant, by_model=True, run_id=run_id, summary=summary)

    def _request(self, tool: IrreversibleTool[Any], arguments: Arguments, owner: str) -> Grant:
        exact = arguments.model_dump(mode="json")
        same_call = _same_call(tool, exact, owner)
        try:
            proposal = tool.propose(arguments, owner)
        except NotFoundError:
            # The first call may be the very reason why there is nothing to act on.
            with self._database.reading() as connection:
                earlier = grants.select(connection, *same_call)
            if earlier and earlier[-1].status is GrantStatus.DONE:
                return earlier[-1]
            raise
        with self._database.writing() as connection:
            earlier = grants.select(connection, *same_call)
            grant = _standing(connection, tool, earlier[-1], proposal) if earlier else None
            if grant and grant.by_model and grant.status is GrantStatus.PENDING:
                grants.save(connection, grant, status=GrantStatus.VOID, error=_TAKEN_UP)
                grant = None
            if grant is None:
                grant = grants.save(connection, _new_grant(tool, exact, proposal, owner))
                if not proposal.allowed_by_policy:
                    return grant
                grant = grant.model_copy(update={"by_policy": True})
            elif grant.status is not GrantStatus.FAILED:
                return grant
            grant = grants.save(connection, grant, status=GrantStatus.RUNNING)
        return self._run(tool, grant)

    def _run(self, tool: IrreversibleTool[Any], grant: Grant) -> Grant:
        """Only the caller that set the grant running gets here."""
        arguments = tool.parse(grant.arguments)
        try:
            if not _still_applies(tool, arguments, grant):
                return self._settle(grant, GrantStatus.VOID, error=_STALE)
            output = tool.act(arguments, grant).model_dump(mode="json")
        except OutcomeUnknownError as error:
            return self._settle(grant, GrantStatus.UNKNOWN, error=str(error))
        except PravographError as error:
            return self._settle(grant, GrantStatus.FAILED, error=str(error))
        except BaseException:
            self._settle(grant, GrantStatus.UNKNOWN, error="Выполнение прервано.")
            raise
        return self._settle(grant, GrantStatus.DONE, output=output)

    def _settle(
        self, grant: Grant, status: GrantStatus, output: JsonValue = None, error: str | None = None
    ) -> Grant:
        outcome = {"status": status, "output": output, "error": error}
        with self._database.writing() as connection:
            if grants.select(connection, tables.grants.c.id == grant.id):
                return grants.save(connection, grant, **outcome)
            # Its run was erased meanwhile, and the claims in the grant must not come back.
            audit_chain.append(connection, RecordKind.GRANT, grant.id, outcome)
            return grant.model_copy(update=outcome)

    def _tool(self, name: str, version: int | None) -> Tool[Any]:
        if name not in self._tools:
            known = ", ".join(self._tools)
            raise ToolError(FaultCode.UNKNOWN_TOOL, f"Такого инструмента нет. Есть: {known}.")
        tool = self._tools[name]
        if version not in (None, tool.version):
            message = f"У инструмента {name} нет версии {version}; текущая — {tool.version}."
            raise ToolError(FaultCode.UNSUPPORTED_VERSION, message)
        return tool

    def _irreversible(self, name: str, version: int | None) -> IrreversibleTool[Any]:
        tool = self._tool(name, version)
        assert isinstance(tool, IrreversibleTool)
        return tool


def _same_call(
    tool: Tool[Any], arguments: JsonValue, owner: str
) -> tuple[sql.ColumnElement[bool], ...]:
    binding = grants.binding_of(tool.name, tool.version, arguments)
    return tables.grants.c.binding == binding, tables.grants.c.owner == owner


def _standing(
    connection: sql.Connection, tool: IrreversibleTool[Any], last: Grant, proposal: Proposal
) -> Grant | None:
    """The last grant for this same call, if it still speaks for it."""
    if last.status in (GrantStatus.PENDING, GrantStatus.FAILED) and last.target != proposal.target:
        grants.save(connection, last, status=GrantStatus.VOID, error=_STALE)
        return None
    if last.by_model and last.status is GrantStatus.REJECTED:
        return None
    is_over = tool.repeatable and last.status in (GrantStatus.DONE, GrantStatus.REJECTED)
    return None if is_over or last.status is GrantStatus.VOID else last


def _still_applies(tool: IrreversibleTool[Any], arguments: Arguments, grant: Grant) -> bool:
    try:
        return tool.propose(arguments, grant.owner).target == grant.target
    except NotFoundError:
        return False


def _new_grant(
    tool: Tool[Any], arguments: dict[str, JsonValue], proposal: Proposal, owner: str
) -> Grant:
    return Grant(
        id=new_id(),
        tool=tool.name,
        version=tool.version,
        arguments=arguments,
        target=proposal.target,
        summary=proposal.summary,
        doubts=proposal.doubts,
        owner=owner,
        run_id=proposal.run_id,
        status=GrantStatus.PENDING,
        created_at=tables.now(),
        updated_at=tables.now(),
    )


def _find(connection: sql.Connection, grant_id: str, caller: User) -> Grant:
    found = grants.select(connection, tables.grants.c.id == grant_id) if is_id(grant_id) else []
    if found and _may_see(caller, found[0]):
        return found[0]
    raise NotFoundError("Разрешение не найдено.")


def _may_see(caller: User, grant: Grant) -> bool:
    """A model cannot show a reviewer what its user has not chosen to."""
    is_reviewer = caller.role.includes(Role.REVIEWER) and not grant.by_model
    return is_reviewer or grant.owner == caller.name


def _require(caller: User, role: Role) -> None:
    if not caller.role.includes(role):
        raise ToolError(FaultCode.FORBIDDEN, f"Это может только {role.title_ru} ({role}).")


@contextmanager
def _structured() -> Iterator[None]:
    try:
        yield
    except NotFoundError as error:
        raise ToolError(FaultCode.NOT_FOUND, str(error)) from error
    except UnavailableError as error:
        raise ToolError(FaultCode.UNAVAILABLE, str(error)) from error
    except PravographError as error:
        raise ToolError(FaultCode.REFUSED, str(error)) from error
