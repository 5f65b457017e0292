"""What a parsed statute means for the graph: a new edition, the stored one, or a conflict."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from dataclasses import replace as changed
from enum import StrEnum

from ingest.deriving import Deriver
from ingest.markdown.parsing import parse_markdown
from ingest.markdown.writing import write_markdown
from ingest.rebuilding import derive_again, markdown_for
from ingest.reconciling import is_former_name, is_fragment
from ingest.refreshing import merged, refreshed
from kg.citations.numbering import articles_of, edition_of
from kg.errors import ConflictError
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.law.tree import Statute
from kg.progress import Progress, silent
from kg.store import sources, writer
from kg.store.disk import DiskFullError
from kg.store.library import Library
from kg.store.sources import UNKNOWN_FILE, Source


class Outcome(StrEnum):
    LOADED = "loaded"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"
    # The same words, with other notes or pages: another publisher's copy of what is stored.
    SAME_TEXT = "same_text"
    # The same words, with a repeal, a day of effect or a warning that was not known.
    UPDATED = "updated"
    # The same file, which this release reads better or a better extractor has read.
    REREAD = "reread"


@dataclass(frozen=True)
class Loaded:
    edition: Edition
    outcome: Outcome
    # How many texts went through the embedding model.
    embedded: int = 0


@dataclass(frozen=True)
class Origin:
    # The same for the same act of the same file with the same options, however it is read.
    file: str = UNKNOWN_FILE
    # The file itself gave the day of effect. Typed by the user, it names a text of its own.
    states_day: bool = False


_NO_FILE = Origin()


class Loader:
    def __init__(self, library: Library, deriver: Deriver) -> None:
        self._library = library
        self._deriver = deriver

    def load(
        self,
        statute: Statute,
        replace: bool = False,
        progress: Progress = silent,
        origin: Origin = _NO_FILE,
    ) -> Loaded:
        self._rename_former(statute, origin.file, progress)
        statute = self._with_extent(statute, replace)
        edition, articles, file = edition_of(statute), articles_of(statute), origin.file
        known = sources.stored(self._library.database.read)
        stored = {e: known.get(e.key, Source()) for e in self._library.editions()}
        earlier = next((e for e, source in stored.items() if file and file in source.files), None)
        twin = self._twin(edition, articles, list(stored), replace and origin.states_day)
        if twin is None and earlier and earlier.act.id == edition.act.id:
            twin = earlier
        if twin and not replace:
            loaded = self._load_again(statute, twin, stored[twin], file, progress)
        else:
            outcome = Outcome.REPLACED if twin else Outcome.LOADED
            loaded = self._write(statute, [file], twin, outcome, progress)
        if earlier and earlier != twin and list(stored[earlier].files) == [file]:
            # The file was taken for another act or edition before.
            writer.remove(self._library, [earlier])
        if loaded.outcome is Outcome.LOADED:
            self._mark_fragments(loaded.edition, articles, progress)
        return loaded

    def _rename_former(self, statute: Statute, file: str, progress: Progress) -> None:
        """Editions that were stored under a name that told less move to the act's full one."""
        editions = self._library.editions()
        for former in (e for e in editions if is_former_name(e.act, statute.act)):
            source = sources.stored(self._library.database.read).get(former.key, Source())
            if file and list(source.files) == [file]:
                continue
            renamed = changed(self._stored_statute(former), act=statute.act)
            twin = next((e for e in editions if e.key == edition_of(renamed).key), None)
            if twin is None:
                self._deriver.write(renamed, source.files, progress)
            elif _letters(self._library.articles(twin)) != _letters(articles_of(renamed)):
                continue
            writer.remove(self._library, [former])

    def _with_extent(self, statute: Statute, replace: bool) -> Statute:
        """The first articles of an act look whole, until they are set beside all of it."""
        wholes = [e for e in self._wholes(statute.act.id) if e.amended <= statute.amended]
        if statute.excerpt or not wholes or (replace and wholes[-1].amended == statute.amended):
            return statute
        # The last one may be this very text, taken for a whole before.
        articles = articles_of(statute)
        is_part = any(is_fragment(articles, self._library.articles(e)) for e in wholes[-2:])
        return changed(statute, excerpt=is_part)

    def _mark_fragments(
        self, edition: Edition, articles: Sequence[Provision], progress: Progress
    ) -> None:
        """The same where the fragment was loaded first."""
        for later in () if edition.excerpt else self._wholes(edition.act.id):
            if later.amended > edition.amended and is_fragment(
                self._library.articles(later), articles
            ):
                source = sources.stored(self._library.database.read).get(later.key, Source())
                marked = changed(self._stored_statute(later), excerpt=True)
                self._deriver.write(marked, source.files, progress, replacing=later)

    def _wholes(self, act_id: str) -> list[Edition]:
        own = (e for e in self._library.editions() if e.series == act_id)
        return sorted(own, key=lambda edition: edition.amended)

    def _stored_statute(self, edition: Edition) -> Statute:
        [statute] = parse_markdown(markdown_for(self._library, edition))
        return statute

    def _load_again(
        self, statute: Statute, twin: Edition, source: Source, file: str, progress: Progress
    ) -> Loaded:
        edition, articles = edition_of(statute), articles_of(statute)
        files = [*source.files, file] if file and file not in source.files else source.files
        if edition.digest in (twin.digest, source.tree):
            found = changed(source, files=files, tree=edition.digest)
            return self._leave(twin, source, found, Outcome.UNCHANGED, progress, statute)
        held = self._library.articles(twin)
        if file and list(source.files) == [file]:
            return self._write(statute, files, twin, Outcome.REREAD, progress)
        if _wording(held) != _wording(articles):
            if file and file in source.files:
                both = merged(statute, twin, held)
                return self._write(both, [UNKNOWN_FILE, file], twin, Outcome.REREAD, progress)
            # An unknown file may be this one, read worse then; or a correction, which must stay.
            may_be_reread = file and source.files[0] == UNKNOWN_FILE
            if not (may_be_reread and _letters(held) == _letters(articles)):
                raise ConflictError(
                    f"{edition.act.name} в редакции от {edition.amended:%d.%m.%Y} уже загружен "
                    "с другим текстом: замените его с --replace или, если это другой текст той "
                    "же даты, укажите день его вступления в силу в --effective."
                )
            files = source.files
        if fresh := refreshed(statute, twin, held):
            return self._write(fresh, files, twin, Outcome.UPDATED, progress)
        return self._leave(twin, source, changed(source, files=files), Outcome.SAME_TEXT, progress)

    def _leave(
        self,
        twin: Edition,
        source: Source,
        found: Source,
        outcome: Outcome,
        progress: Progress,
        statute: Statute | None = None,
    ) -> Loaded:
        """The stored text stands. `found` is what is now known of its source."""
        if found != source:
            markdown = write_markdown(statute) if statute else markdown_for(self._library, twin)
            # Only a later release needs this record, so a full disk must not stop `serve FILE`.
            with suppress(DiskFullError):
                writer.restate(self._library, twin, found, markdown)
        if found.stale or self._deriver.would_improve(found):
            written = derive_again(self._library, self._deriver, twin, found, progress)
            return Loaded(written.edition, Outcome.REREAD, written.embedded)
        return Loaded(twin, outcome)

    def _write(
        self,
        statute: Statute,
        files: Sequence[str],
        twin: Edition | None,
        outcome: Outcome,
        progress: Progress,
    ) -> Loaded:
        written = self._deriver.write(statute, files, progress, replacing=twin)
        return Loaded(written.edition, outcome, written.embedded)

    def _twin(
        self,
        edition: Edition,
        articles: Sequence[Provision],
        stored: Sequence[Edition],
        any_undated: bool,
    ) -> Edition | None:
        """The stored edition that this one would stand in for.

        The same text with and without its day of effect is one edition: kept side by side, the
        undated copy would answer for the days before that day.
        """
        same_date = [
            e for e in stored if (e.series, e.amended) == (edition.series, edition.amended)
        ]
        restated = (
            other
            for other in same_date
            if (any_undated and other.effective is None)
            or (
                None in (other.effective, edition.effective)
                and _wording(self._library.articles(other)) == _wording(articles)
            )
        )
        return next((e for e in same_date if e.key == edition.key), None) or next(restated, None)


def _wording(articles: Sequence[Provision]) -> list[tuple[str, str, str, bool]]:
    return [(p.id, p.title, p.text, p.repealed) for article in articles for p in article.walk()]


def _letters(articles: Sequence[Provision]) -> str:
    """The printed letters and digits, however they are divided into units."""
    units = (provision for article in articles for provision in article.walk())
    printed = "".join(("" if p.positional else p.number) + p.title + p.text for p in units)
    return "".join(filter(str.isalnum, printed))
