"""Moving a store to another embedding model. It is searched by the old one until the end."""

from ingest.embedding import Embedding
from kg.store import spaces, vectors
from kg.store.library import Library
from kg.store.spaces import Space

# An interruption loses at most this much work.
_PER_WRITE = 2048


def reembed(library: Library, embedding: Embedding) -> None:
    database = library.database
    dimensions, old = embedding.dimensions, spaces.stored(database)
    if old is None:
        return
    new = old.beside(embedding.model.model_name)
    database.require_room(vectors.size_of(vectors.count(database), dimensions))
    spaces.begin(database, new)
    # Acts that are loaded meanwhile get the old model's vectors, and take another round.
    while True:
        _fill_provisions(library, embedding, new, dimensions)
        _fill_entities(library, embedding, new, dimensions)
        embedding.progress("Построение индекса")
        spaces.index(database, new, dimensions)
        with database.transaction() as tx:
            spaces.hold(tx, new)
            if vectors.is_filled(tx, new):
                spaces.change_over(tx, new, dimensions)
                break
    spaces.clear(database, old)


def _fill_provisions(library: Library, embedding: Embedding, space: Space, dimensions: int) -> None:
    lacking = vectors.provisions_lacking(library.database.read, space)
    for edition in (edition for edition in library.editions() if edition.key in lacking):
        units = (p for article in library.articles(edition) for p in article.walk())
        due = [p for p in units if p.key in lacking[edition.key]]
        for start in range(0, len(due), _PER_WRITE):
            step = f"{edition.act.name}: векторы положений, осталось {len(due) - start}"
            embedded = embedding.of_provisions(due[start : start + _PER_WRITE], {}, step)
            size = vectors.size_of(sum(map(len, embedded.values())), dimensions)
            with library.database.transaction(size) as tx:
                spaces.hold(tx, space)
                # Its text may have been replaced while the model read it.
                if edition in library.editions():
                    vectors.write_provision_vectors(tx, embedded, space)


def _fill_entities(library: Library, embedding: Embedding, space: Space, dimensions: int) -> None:
    names = vectors.entities_lacking(library.database.read, space)
    for start in range(0, len(names), _PER_WRITE):
        step = f"Векторы понятий, осталось {len(names) - start}"
        found = embedding.of_texts(names[start : start + _PER_WRITE], step)
        with library.database.transaction(vectors.size_of(len(found), dimensions)) as tx:
            vectors.write_entity_vectors(tx, found, space)
