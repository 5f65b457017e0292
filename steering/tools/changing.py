"""The tools that change what every later answer rests on: the acts and the procedures."""

from datetime import date

from pydantic import BaseModel, Field

from kg.law.act import Edition
from kg.store import writer
from kg.store.library import Library, dated_editions
from steering.procedures.catalog import Catalog
from steering.runs.audit_chain import sha256
from steering.runs.roles import Role
from steering.tools.grants import Grant
from steering.tools.tool import Arguments, IrreversibleTool, Proposal


class RemoveArguments(Arguments):
    act: str = Field(min_length=1, max_length=1000, description="A name, an id or an edition key.")
    edition: date | None = Field(None, description="Only the edition of this date.")


class Removed(BaseModel):
    editions: list[str]


class RemoveAct(IrreversibleTool[RemoveArguments]):
    """Remove an act, or one edition of it, from the graph. Past runs stay readable."""

    name, arguments, output = "remove_act", RemoveArguments, Removed
    granted_by = Role.ADMIN
    purpose_ru = "удалить акт из библиотеки"

    def __init__(self, library: Library) -> None:
        self._library = library

    def propose(self, arguments: RemoveArguments, owner: str) -> Proposal:
        editions = self._editions(arguments)
        names = "; ".join(f"{e.act.name} «{e.act.title}», {e.dates}" for e in editions)
        target = sha256(" ".join(f"{edition.key} {edition.digest}" for edition in editions))
        return Proposal(f"Удалить: {names}.", target)

    def act(self, arguments: RemoveArguments, grant: Grant) -> Removed:
        editions = self._editions(arguments)
        writer.remove(self._library, editions)
        return Removed(editions=[edition.key for edition in editions])

    def _editions(self, arguments: RemoveArguments) -> list[Edition]:
        return dated_editions(self._library, arguments.act, arguments.edition)


class PublishArguments(Arguments):
    draft: str = Field(min_length=1, max_length=200, description="The draft procedure's id.")


class Published(BaseModel):
    id: str
    digest: str


class PublishProcedure(IrreversibleTool[PublishArguments]):
    """Approve a draft procedure, in the name of whoever grants this, and let it run."""

    name, arguments, output = "publish_procedure", PublishArguments, Published
    # Its refusals name the drafts.
    asked_by = Role.REVIEWER
    purpose_ru = "опубликовать черновик процедуры"

    def __init__(self, library: Library, catalog: Catalog) -> None:
        self._library = library
        self._catalog = catalog

    def propose(self, arguments: PublishArguments, owner: str) -> Proposal:
        procedure = self._catalog.link(self._catalog.draft(arguments.draft))
        summary = f"Опубликовать процедуру «{procedure.title}» ({procedure.id})"
        if any(published.id == procedure.id for published in self._catalog.all()):
            summary += " взамен действующей"
        return Proposal(f"{summary}.", procedure.digest)

    def act(self, arguments: PublishArguments, grant: Grant) -> Published:
        assert grant.decided_by, "policy never grants a publication"
        draft, shelf = self._catalog.draft(arguments.draft), self._library.shelf()
        procedure = self._catalog.publish(draft, grant.decided_by, shelf)
        return Published(id=procedure.id, digest=procedure.digest)
