"""The key rate's history: the shipped table, and the user's continuation of it."""

from collections.abc import Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path

import yaml
from pydantic import Field

from kg.errors import BadInputError
from steering.calculations.grounds import DATA
from steering.calculations.requests import Percent
from steering.private_files import open_private
from steering.procedures.loading import read_as
from steering.procedures.model import Frozen


class RateTable(Frozen):
    format: int = Field(1, ge=1, le=1)
    source: str
    known_until: date
    rates: dict[date, Percent]

    def on(self, day: date) -> Decimal:
        if day > self.known_until:
            raise BadInputError(
                f"Ключевая ставка известна по {self.known_until:%d.%m.%Y}. Укажите ставку, которая "
                f"действует с {self.known_until + timedelta(days=1):%d.%m.%Y}, и каждое её "
                "изменение (key_rates) или дополните таблицу: pravograph calc rate."
            )
        if day < min(self.rates):
            raise BadInputError(f"Таблица ключевой ставки начинается {min(self.rates):%d.%m.%Y}.")
        return self.rates[max(since for since in self.rates if since <= day)]

    def continued(self, rates: Mapping[date, Decimal], until: date, source: str) -> "RateTable":
        """Whoever continues it vouches that the rate had no other change up to `until`."""
        return RateTable(
            source=f"{self.source}; {source}",
            known_until=max(self.known_until, until),
            rates={**self.rates, **rates},
        )


class KeyRates:
    def __init__(self, user_file: Path) -> None:
        self._file = user_file

    def table(self) -> RateTable:
        shipped, own = _shipped(), self._own()
        return shipped.continued(own.rates, own.known_until, own.source) if own else shipped

    def extend(self, rates: Mapping[date, Decimal], until: date) -> RateTable:
        if until > date.today() or any(since > until for since in rates):
            raise BadInputError("Ставка известна не дальше сегодняшнего дня и не раньше её начала.")
        own = self._own() or RateTable(source="ваши дополнения", known_until=until, rates={})
        written = RateTable(source=own.source, known_until=until, rates={**own.rates, **rates})
        self._file.parent.mkdir(parents=True, exist_ok=True)
        draft = self._file.with_suffix(".new")
        with open_private(draft, "wb") as file:
            file.write(yaml.safe_dump(written.model_dump(mode="json"), allow_unicode=True).encode())
        draft.replace(self._file)
        return self.table()

    def _own(self) -> RateTable | None:
        return read_as(RateTable, self._file)[0] if self._file.exists() else None


@cache
def _shipped() -> RateTable:
    return read_as(RateTable, DATA / "key-rate.yaml")[0]
