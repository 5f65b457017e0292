"""Deriving the graph again from the kept Markdown. Each edition is one transaction, so an
interrupted rebuild loses nothing, and the next one goes on from where it was.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from filelock import FileLock

from ingest.deriving import Deriver, Written
from ingest.embedding import Embedding
from ingest.markdown.parsing import parse_markdown
from ingest.markdown.writing import write_markdown
from ingest.reembedding import reembed
from ingest.structure.cautions import label_typed_notes
from kg.citations.numbering import edition_of
from kg.errors import BadInputError
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.law.tree import Article, Statute, Unit, UnitKind
from kg.progress import Progress
from kg.store import sources, spaces, writer
from kg.store.library import Library
from kg.store.sources import UNKNOWN_FILE, Derived, Source, current_versions


@dataclass
class Rebuilt:
    editions: list[Edition] = field(default_factory=list)
    # Those of them that the graph had lost.
    recovered: list[Edition] = field(default_factory=list)
    # Kept files that could not be read.
    errors: list[str] = field(default_factory=list)


class Rebuilder:
    def __init__(self, library: Library, deriver: Deriver, lock: Path, progress: Progress) -> None:
        """The library's database must be one that does not wait for `catch_up`."""
        self._library = library
        self._database = library.database
        self._deriver = deriver
        self._lock = FileLock(lock)
        self._progress = progress

    def catch_up(self) -> None:
        """Derive again what an earlier release made otherwise, and refill a graph that was lost."""
        with self._lock:
            stale = [pair for pair in self._stored() if pair[1].stale]
            for edition, source in self._counted("Обновление графа для этой версии", stale):
                if source.stale != {Derived.TREE} or not self._reads_the_same(edition, source):
                    self._derive(edition, source)
            if sources.is_unfilled(self._database.read):
                for error in self._recover().errors:
                    self._progress(error)

    def rebuild(self) -> Rebuilt:
        with self._lock:
            self.keep_copies()
            is_resumed = any(source.queued for _, source in self._stored())
            if not (is_resumed or sources.is_unfilled(self._database.read)):
                with self._database.transaction() as tx:
                    sources.queue_all(tx)
            writer.drop_incomplete(self._library)
            space = spaces.stored(self._database)
            if space and space.model != self._deriver.fitting_embedder.model_name:
                self.reembed()
            due = [pair for pair in self._stored() if pair[1].queued or pair[1].stale]
            done = [self._derive(*pair) for pair in self._counted("Сборка графа", due)]
            rebuilt = self._recover()
            return replace(rebuilt, editions=[*done, *rebuilt.recovered])

    def reembed(self) -> int:
        """To the configured model. Returns the number of editions."""
        with self._lock:
            reembed(self._library, Embedding(self._deriver.embedder, self._progress))
            return len(self._library.editions())

    def keep_missing_copies(self) -> None:
        """For a start, which must not read every file."""
        if len(self._database.kept.editions()) < len(self._library.editions()):
            self.keep_copies()

    def keep_copies(self) -> None:
        """Write the kept files that are missing, or differ from what the graph was made of."""
        for edition, source in self._stored():
            if not self._database.kept.holds(edition.key, source.checksum):
                self._database.kept.keep(edition.key, markdown_for(self._library, edition))

    def _stored(self) -> list[tuple[Edition, Source]]:
        known = sources.stored(self._database.read)
        return [(e, known[e.key]) for e in self._library.editions() if e.key in known]

    def _counted(
        self, step: str, pairs: Sequence[tuple[Edition, Source]]
    ) -> Iterator[tuple[Edition, Source]]:
        for done, pair in enumerate(pairs):
            self._progress(step, done, len(pairs))
            yield pair

    def _reads_the_same(self, edition: Edition, source: Source) -> bool:
        """If so, that is recorded, and no model is needed."""
        statute, is_same = _read_again(self._library, edition, source)
        if is_same:
            found = replace(source, tree=edition_of(statute).digest, versions=current_versions())
            writer.restate(self._library, edition, found, write_markdown(statute))
        return is_same

    def _derive(self, edition: Edition, source: Source) -> Edition:
        return derive_again(self._library, self._deriver, edition, source, self._progress).edition

    def _recover(self) -> Rebuilt:
        """Load the kept editions that the graph lacks."""
        rebuilt, kept = Rebuilt(), self._database.kept
        held = {kept.path(edition.key) for edition in self._library.editions()}
        lost = [path for path in kept.editions() if path not in held]
        for done, path in enumerate(lost):
            self._progress("Восстановление графа из сохранённых текстов", done, len(lost))
            try:
                statute = _parsed(path.read_text("utf-8"))
            except (BadInputError, ValueError) as error:
                rebuilt.errors.append(f"{path} не читается ({error}): загрузите этот акт заново.")
                continue
            if (place := kept.path(edition_of(statute).key)) not in held:
                held.add(place)
                written = self._deriver.write(statute, [UNKNOWN_FILE], self._progress)
                rebuilt.recovered.append(written.edition)
                if place != path:
                    path.unlink()
        with self._database.transaction() as tx:
            sources.mark_filled(tx)
        return rebuilt


def derive_again(
    library: Library, deriver: Deriver, edition: Edition, source: Source, progress: Progress
) -> Written:
    statute, is_same = _read_again(library, edition, source)
    digest = edition.digest if is_same else None
    return deriver.write(statute, source.files, progress, replacing=edition, digest=digest)


def _read_again(library: Library, edition: Edition, source: Source) -> tuple[Statute, bool]:
    """The edition as this release reads its Markdown, and whether that is as it was stored."""
    markdown, before = sources.markdown_of(library.database.read, edition), source.tree
    if markdown is None:
        stored = _statute_of(edition, library.articles(edition))
        markdown, before = write_markdown(stored), edition_of(stored).digest
    statute = _parsed(markdown)
    return statute, edition_of(statute).digest == before


def markdown_for(library: Library, edition: Edition) -> str:
    return sources.markdown_of(library.database.read, edition) or write_markdown(
        _statute_of(edition, library.articles(edition))
    )


def _parsed(markdown: str) -> Statute:
    [statute] = parse_markdown(markdown)
    label_typed_notes(statute)
    return statute


def _statute_of(edition: Edition, provisions: Sequence[Provision]) -> Statute:
    """Format 1 kept no Markdown. Its trees hold all of it but the plain notes on the whole act."""
    articles = [
        Article(**vars(_unit(top)), title=top.title, divisions=top.divisions) for top in provisions
    ]
    # A warning on the whole act is stored on each of its articles.
    everywhere = [
        caution
        for caution in articles[0].cautions
        if len(articles) > 1 and all(caution in article.cautions for article in articles)
    ]
    for article in articles:
        article.cautions = [caution for caution in article.cautions if caution not in everywhere]
    preamble = articles.pop(0) if articles[0].kind is UnitKind.PREAMBLE else None
    return Statute(
        edition.act,
        edition.amended,
        articles,
        edition.effective,
        edition.repealed,
        edition.ocr,
        preamble,
        cautions=everywhere,
        repealed_from=edition.repealed_from,
        repealed_by=edition.repealed_by,
        excerpt=bool(edition.excerpt),
    )


def _unit(provision: Provision) -> Unit:
    return Unit(
        provision.kind,
        provision.number,
        provision.text,
        provision.positional,
        provision.repealed,
        provision.page,
        list(provision.notes),
        list(provision.cautions),
        [_unit(child) for child in provision.children],
    )
