"""Correcting or striking a provision's triplet, and taking that back."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ingest.embedding import Embedding
from kg.errors import BadInputError, NotFoundError
from kg.law.act import Edition
from kg.law.provision import Provision
from kg.progress import silent
from kg.russian.morphology import plain
from kg.russian.words import clean
from kg.store import corrections, spaces, vectors, writer
from kg.store.corrections import Correction, Said
from kg.store.library import Library

if TYPE_CHECKING:
    from llama_index.core.embeddings import BaseEmbedding

_LONGEST = 600


class Corrector:
    def __init__(self, library: Library, embedder: "BaseEmbedding") -> None:
        self._library = library
        self._database = library.database
        self._embedder = embedder

    def correct(self, provision: Provision, shown: Said, corrected: Said | None) -> None:
        """`shown` is a triplet that the provision now has. With no `corrected` it is struck."""
        if shown not in corrections.stated_in(self._database, provision):
            raise NotFoundError(f"В {provision.citation} такой связи нет: обновите список.")
        corrected = corrected and Said(*map(_tidied, corrected))
        earlier = [
            each
            for each in corrections.made_in(self._database.kept, provision)
            if each.corrected == shown
        ]
        made = [
            Correction(
                act=provision.edition.act.id,
                article=provision.article.number,
                text=provision.text,
                extracted=extracted,
                corrected=corrected,
            )
            for extracted in [each.extracted for each in earlier] or [shown]
        ]
        self._exchange(provision, earlier, made)

    def restore(self, provision: Provision) -> None:
        if not (made := corrections.made_in(self._database.kept, provision)):
            raise NotFoundError(f"Связи в {provision.citation} не исправлялись.")
        self._exchange(provision, made, [])

    def _exchange(
        self, provision: Provision, old: Sequence[Correction], new: Sequence[Correction]
    ) -> None:
        kept = self._database.kept

        def change(tx: Any, editions: Sequence[Edition]) -> None:
            for correction in reversed(old):
                corrections.undo(tx, correction, editions)
            for correction in new:
                corrections.apply(tx, correction, editions)
            corrections.save(kept, [*(c for c in corrections.stored(kept) if c not in old), *new])

        names = entities_of([*(c.extracted for c in old), *(c.corrected for c in new)])
        space = spaces.require(self._database, self._embedder.model_name)
        lacking = vectors.new_entities(self._database, names)
        embedded = Embedding(self._embedder, silent).of_texts(lacking, "")
        writer.correct(self._library, provision.edition.act, change, embedded, space)


def entities_of(triplets: Iterable[Said | None]) -> set[str]:
    return {name for said in triplets if said for name in (said.subject, said.object)}


def _tidied(words: str) -> str:
    tidy = " ".join("".join(c if c.isprintable() else " " for c in plain(clean(words))).split())
    if not 0 < len(tidy) <= _LONGEST:
        raise BadInputError(f"В каждой части связи должно быть от 1 до {_LONGEST} знаков.")
    return tidy
