"""`fetch` and `update`: the portal's editions into the graph, with one result for each act."""

from collections.abc import Iterator, Sequence
from datetime import date

from pydantic import BaseModel

from api.affected import Affected, affected
from api.loading import LoadedAct
from api.schemas import EditionOut
from api.wiring import Application
from ingest.portal.client import BadReplyError, Portal, PortalDownError
from ingest.portal.downloading import download
from ingest.portal.editions import InForce, Standing
from ingest.portal.finding import Listed, acts_named, may_be_listed, search_act, search_name
from kg.citations.act_names import select_editions
from kg.citations.printing import described
from kg.errors import AmbiguousError, BadInputError, NotFoundError
from kg.law.act import Act, Edition
from kg.progress import Progress
from kg.store.catalogue import applying, histories
from kg.store.diff import Comparison, changes
from steering.runs.roles import User

_FAILURES = (BadInputError, BadReplyError, PortalDownError)
_WORDS = {
    Standing.CURRENT: "загружена действующая редакция",
    Standing.NEWER: "на портале есть новая редакция, действует с {day}",
    Standing.UNSURE: "на портале редакция, действующая с {day}; по датам не видно, та ли это, "
    "что загружена",
    Standing.REPEALED: "по сведениям портала акт утратил силу",
    Standing.SKIPPED: "не проверяется: {reason}",
    Standing.ABSENT: "не проверен: среди сводных текстов портала его нет",
    Standing.FAILED: "не проверен",
}


class PortalResult(BaseModel):
    act: str
    # What the library held before, and how that stands to the portal's edition.
    held: EditionOut | None = None
    status: Standing | None = None
    summary: str = ""
    # The day from which the portal's edition in force applies, and the days of those to come.
    in_force_from: date | None = None
    upcoming: list[date] = []
    loaded: LoadedAct | None = None
    affected: Affected | None = None
    error: str | None = None
    candidates: list[str] = []


class Updater:
    """One command's visit to the portal. An act that fails changes nothing and stops no other."""

    def __init__(self, app: Application, user: User, progress: Progress, replace: bool) -> None:
        self._portal = Portal(app.settings.portal)
        self._app, self._user, self._progress, self._replace = app, user, progress, replace
        self._down: PortalDownError | None = None

    def fetch(self, names: Sequence[str]) -> Iterator[PortalResult]:
        for name in dict.fromkeys(names):
            loaded = [edition.act for edition in self._app.library.editions()]
            try:
                acts: Sequence[Act | str] = acts_named(name, loaded)
            except BadInputError as error:
                yield self._failed(PortalResult(act=name), error)
                continue
            for act in acts or [name]:
                result = PortalResult(act=act if isinstance(act, str) else described(act))
                try:
                    listed = self._find(act)
                    result.act = described(listed.act)
                    self._load(result, listed, self._check(result, listed))
                except _FAILURES as error:
                    self._failed(result, error)
                yield result

    def update(self, names: Sequence[str], load: bool) -> Iterator[PortalResult]:
        """The names are checked at once, and the portal is asked as the results are read."""
        editions = self._app.library.editions()
        named = [edition for name in names for edition in select_editions(name, editions)]
        acts = {edition.act.id: edition.act for edition in named or editions}
        return (self._update(act, load) for act in acts.values())

    def _update(self, act: Act, load: bool) -> PortalResult:
        result, held = PortalResult(act=described(act)), self._held(act)
        result.held = EditionOut.of(held) if held else None
        if not may_be_listed(act):
            cause = "таких актов на портале нет" if act.adopted else "неизвестна дата принятия"
            return _with_status(result, Standing.SKIPPED, cause)
        if held is None:
            cause = "загружена только выдержка; получите с портала весь акт"
            return _with_status(result, Standing.SKIPPED, cause)
        try:
            try:
                listed = self._find(act)
            except NotFoundError:
                return _with_status(result, Standing.ABSENT)
            current = self._check(result, listed)
            if load and result.status and result.status.is_loadable:
                self._load(result, listed, current)
        except _FAILURES as error:
            self._failed(result, error)
        return result

    def _find(self, wanted: Act | str) -> Listed:
        if self._down:
            raise self._down
        self._progress(f"{wanted if isinstance(wanted, str) else wanted.name}: поиск на портале")
        if isinstance(wanted, str):
            return search_name(self._portal, wanted)
        return search_act(self._portal, wanted)

    def _check(self, result: PortalResult, listed: Listed) -> InForce:
        current = InForce.of(listed.card, self._portal.redactions(listed.card))
        result.in_force_from, result.upcoming = current.redaction.day, current.upcoming
        if held := self._held(listed.act):
            result.held = EditionOut.of(held)
            _with_status(result, current.standing_of(held))
        return current

    def _load(self, result: PortalResult, listed: Listed, current: InForce) -> None:
        library, held = self._app.library, self._held(listed.act)
        limits = self._app.settings.ingest
        found = download(self._portal, listed, current, limits, self._progress)
        loaded = self._app.loader.load(found.statute, self._replace, self._progress)
        details = {"outcome": loaded.outcome, "embedded": loaded.embedded}
        result.loaded = LoadedAct.of(loaded.edition, report=found.report, **details)
        result.summary = result.loaded.summary
        standing = self._held(listed.act)
        if standing and standing.key != loaded.edition.key:
            result.summary += f" Ответы по-прежнему даёт более поздняя {standing.dates}."
        elif held and held.key != loaded.edition.key and held in library.editions():
            self._progress(f"{listed.act.name}: сравнение редакций")
            differences = changes(library.articles(held), library.articles(loaded.edition))
            comparison = Comparison(held, loaded.edition, list(differences))
            result.affected = affected(self._app, comparison, self._user)

    def _held(self, act: Act) -> Edition | None:
        """The whole text that answers today."""
        whole = (e for e in self._app.library.editions() if e.act.id == act.id and not e.excerpt)
        history = next(iter(histories(whole).values()), None)
        return (applying(history, date.today()) or history[0]) if history else None

    def _failed(self, result: PortalResult, error: Exception) -> PortalResult:
        if isinstance(error, PortalDownError):
            self._down = error
        result.error = f"{result.act}: {str(error).removesuffix('.')}."
        result.candidates = list(error.candidates) if isinstance(error, AmbiguousError) else []
        return result if result.status else _with_status(result, Standing.FAILED)


def _with_status(result: PortalResult, status: Standing, reason: str = "") -> PortalResult:
    day = f"{result.in_force_from:%d.%m.%Y}" if result.in_force_from else ""
    held = f" (ред. от {result.held.edition:%d.%m.%Y})" if result.held else ""
    result.status = status
    result.summary = f"{result.act}{held}: {_WORDS[status].format(day=day, reason=reason)}."
    return result
