"""Who must, may or may not do what, as one sentence of a provision has it."""

from dataclasses import dataclass
from enum import StrEnum


class Modality(StrEnum):
    """The values are stored."""

    MUST = "обязан"
    MAY = "вправе"
    MUST_NOT = "не вправе"
    NEED_NOT = "не обязан"
    # «орган ведет реестр»: a duty or a power, with no modal word.
    DOES = "осуществляет"


@dataclass(frozen=True)
class Duty:
    provision_key: str
    # In lower case and the singular, or a body's everyday name. Empty in a ban on everyone.
    party: str
    # The rest are the provision's own words.
    who: str
    modality: Modality
    action: str
    deadline: str
    condition: str
