"""The text of the law that a procedure was written on, and a named person's approval of it."""

import hashlib
from collections.abc import Mapping, Sequence
from datetime import date

from kg.citations.resolving import look_up
from kg.errors import BadInputError
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from steering.procedures.model import Approval, Procedure


def approve(linked: Procedure, by: str, shelf: Shelf) -> Approval:
    """Every citation must resolve: nobody can approve against a text that is not there."""
    if not by.strip():
        raise BadInputError("Назовите того, кто утверждает процедуру.")
    if linked.expert_questions:
        raise BadInputError(
            "В процедуре остались вопросы к эксперту: решите их и удалите из expert_questions."
        )
    return Approval(by=by, day=date.today(), digest=linked.digest, provisions=hashes(linked, shelf))


def hashes(linked: Procedure, shelf: Shelf) -> dict[str, str]:
    return {cite: text_hash(look_up(cite, shelf)) for cite in linked.citations}


def has_changed(wording: Mapping[str, str], citation: str, found: Sequence[Provision]) -> bool:
    """Whether the citation names other words than those it was approved or written on."""
    return wording.get(citation) not in (None, text_hash(found))


def text_hash(provisions: Sequence[Provision]) -> str:
    """Of letters and digits alone, so that another publisher's typography is no change."""
    texts = (text for p in provisions for text in (*(x.text for x in p.lead_ins), p.full_text))
    letters = "".join(filter(str.isalnum, "".join(texts).lower().replace("ё", "е")))
    return hashlib.sha256(letters.encode()).hexdigest()[:16]
