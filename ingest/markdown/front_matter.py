"""The requisites that open each act in the Markdown form."""

from datetime import date, datetime

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ingest.markdown.syntax import VERSION
from kg.errors import BadInputError
from kg.law.act import Act, ActKind
from kg.law.tree import Statute
from kg.yaml_text import lost_words


class FrontMatter(BaseModel):
    model_config = ConfigDict(extra="forbid")

    pravograph: int
    act: str = Field(min_length=1)
    kind: ActKind
    issuer: str = ""
    adopted: date | None = None
    number: str = ""
    code_part: int | None = None
    edition: date
    effective: date | None = None
    repealed: bool = False
    repealed_from: date | None = None
    repealed_by: date | None = None
    ocr: bool = False
    excerpt: bool = False
    fetched_from: str = ""
    fetched_at: datetime | None = None

    @classmethod
    def of(cls, statute: Statute) -> "FrontMatter":
        act = statute.act
        return cls(
            pravograph=VERSION,
            act=act.name,
            kind=act.kind,
            issuer=act.issuer,
            adopted=act.adopted,
            number=act.number,
            code_part=act.code_part,
            edition=statute.amended,
            effective=statute.effective,
            repealed=statute.repealed,
            repealed_from=statute.repealed_from,
            repealed_by=statute.repealed_by,
            ocr=statute.ocr,
            excerpt=statute.excerpt,
            fetched_from=statute.fetched_from,
            fetched_at=statute.fetched_at,
        )

    @classmethod
    def parse(cls, text: str) -> "FrontMatter":
        try:
            # Every value as typed: YAML would read the number 010 as 8.
            fields = yaml.load(text, yaml.BaseLoader)
            if fields["pravograph"] != str(VERSION):
                raise BadInputError(
                    f"Markdown записан в формате {fields['pravograph']}, а эта версия программы "
                    f"читает формат {VERSION}: обновите программу"
                )
            root = yaml.compose(text, yaml.BaseLoader)
            for key, value in root.value if root else ():
                is_text = key.value in ("act", "issuer", "number") and isinstance(
                    value, yaml.ScalarNode
                )
                if is_text and (cause := lost_words(key, value, text)):
                    raise BadInputError(f"поле «{key.value}» в реквизитах: {cause}")
            return cls.model_validate(fields)
        except (yaml.YAMLError, TypeError) as error:
            raise BadInputError(
                "реквизиты между «---» не читаются: нужны строки «поле: значение»"
            ) from error
        except ValidationError as error:
            name = error.errors()[0]["loc"][0]
            raise BadInputError(
                f"поле «{name}» в реквизитах пропущено, неизвестно или неверно "
                "(даты пишутся как 2024-08-08)"
            ) from error

    def dump(self) -> str:
        fields = self.model_dump(exclude_defaults=True) | {"kind": self.kind.value}
        unshared = {k: v.replace() if isinstance(v, date) else v for k, v in fields.items()}
        return yaml.safe_dump(unshared, allow_unicode=True, sort_keys=False, width=10_000)

    def statute(self) -> Statute:
        act = Act(self.kind, self.adopted, self.number, "", self.act, self.code_part, self.issuer)
        statute = Statute(act, self.edition, [], self.effective, self.repealed, self.ocr)
        statute.repealed_from, statute.repealed_by = self.repealed_from, self.repealed_by
        statute.excerpt = self.excerpt
        statute.fetched_from, statute.fetched_at = self.fetched_from, self.fetched_at
        return statute
