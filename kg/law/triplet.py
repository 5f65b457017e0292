"""The ontology: entities, and what provisions say about them."""

from dataclasses import dataclass, field

# Goes with triplets wherever they are shown or exported.
EXTRACTED = "Связи извлечены из текста программой и могут быть неточны: сверяйтесь с нормой."


@dataclass(frozen=True)
class Triplet:
    """Subject and object are entity names: lower case, nominative, one for all inflections."""

    subject: str
    predicate: str
    object: str
    provision_key: str


@dataclass
class Ontology:
    """What an extractor finds in one edition."""

    triplets: list[Triplet] = field(default_factory=list)
    # Provision key to entity names.
    mentions: dict[str, set[str]] = field(default_factory=dict)
    definitions: dict[str, set[str]] = field(default_factory=dict)
    # To the bodies that it leaves a rule to.
    delegations: dict[str, set[str]] = field(default_factory=dict)
    # «далее - ПДн»: a short name to the full one, valid in this act.
    aliases: dict[str, str] = field(default_factory=dict)

    @property
    def entities(self) -> set[str]:
        named = {name for triplet in self.triplets for name in (triplet.subject, triplet.object)}
        return named.union(
            *self.mentions.values(), *self.definitions.values(), *self.delegations.values()
        )
