"""The offences that punish a duty without citing it: data/offences.yaml."""

from collections import defaultdict
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from kg.citations.resolving import look_up
from kg.errors import BadInputError
from kg.law.provision import Provision
from kg.law.shelf import Shelf
from kg.russian.cues import has_any


def listed_offences(party: str, shelf: Shelf) -> dict[str, list[Provision]]:
    """By the key of each provision that the party's duty stands in."""
    found = defaultdict(list)
    for row in _rows():
        # An act that is not loaded, or an edition that lacks the provision, leaves the row unused.
        with suppress(BadInputError):
            (offence,) = look_up(f"{row['offence']} КоАП РФ", shelf)
            if party.startswith(row["party"]) and has_any([row["says"]], offence.text):
                for duty in (p for citation in row["of"] for p in look_up(citation, shelf)):
                    for unit in duty.walk():
                        found[unit.key].append(offence)
    return dict(found)


@cache
def _rows() -> list[dict[str, Any]]:
    return list(yaml.safe_load(files("data").joinpath("offences.yaml").read_text("utf-8")))
