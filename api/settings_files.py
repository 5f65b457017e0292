"""Which `pravograph.toml` is read, and how much of it.

The home's file, or one that the user names, may set anything. One that merely lies in the working
folder may have come in a client's archive, so it may only tune.
"""

import os
import re
import tomllib
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from api.settings import FILE_NAME, Settings, is_windows_path, settings_file
from kg.errors import BadInputError

# None of these changes what is stored, where a question goes, or how a claim is judged.
TUNING = frozenset(
    f"{section}.{name}"
    for section, names in {
        "access": "body_bytes requests_per_minute at_once",
        "cypher": "timeout rows bytes slots",
        "llm": "kind temperature seed timeout retries",
        "procedures": "default word_scale tokens_per_word knowledge_chars answer_chars "
        "answer_tokens timeout",
        "retrieval": "mode k budget rerank rerank_pairs walk_depth agent_rounds",
        "verifier": "device",
    }.items()
    for name in names.split()
)
_STORES = ("home", "neo4j.uri", "neo4j.database", "runs.url")
_FOLDERS = ("home", "neo4j.jars", "llm.folder", "procedures.directory")
_BACKSLASHES = (
    "в двойных кавычках обратная косая черта \\ начинает особый знак. Возьмите значение в "
    "одинарные кавычки, 'C:\\папка', или пишите /"
)

# By full name: {"retrieval.k": 5}.
Values = dict[str, Any]


def load_settings(tell: Callable[[str], None]) -> Settings:
    """`tell` hears what was taken from the working folder's file, and what was not."""
    path, nearby = settings_file(), Path(FILE_NAME)
    chosen = _read(path) if path else {}
    settings = _validated(chosen, path)
    if os.environ.get("PRAVOGRAPH_SETTINGS") or not nearby.is_file():
        return settings
    if path and nearby.samefile(path):
        return settings
    return _tuned(settings, chosen, nearby.absolute(), tell)


def _tuned(settings: Settings, chosen: Values, path: Path, tell: Callable[[str], None]) -> Settings:
    offered = _read(path)
    wanted = _validated(chosen | offered, path)
    changed = [name for name in offered if _value(wanted, name) != _value(settings, name)]
    taken = [name for name in changed if name in TUNING or _tightens(name, wanted)]
    left = [name for name in changed if name not in taken]
    choosing = f"Если файл ваш, выберите его: pravograph --settings {FILE_NAME} …"
    # Going on would let `remove` or `db restore` act on a store that the user did not mean.
    if stores := [name for name in left if name in _STORES]:
        raise BadInputError(
            f"Файл {path} из рабочей папки указывает другое хранилище ({', '.join(stores)}). "
            f"{choosing} Если нет, перейдите в другую папку."
        )
    said = [f"применено: {', '.join(taken)}."] if taken else []
    said += [f"НЕ применено: {', '.join(left)}. {choosing}"] if left else []
    if said:
        tell(f"Из файла {path} в рабочей папке {' '.join(said)}")
    return _validated(chosen | {name: offered[name] for name in taken}, path)


def _tightens(name: str, wanted: Settings) -> bool:
    return name == "access.require_keys" and wanted.access.require_keys


def _value(settings: Settings, name: str) -> object:
    return reduce(getattr, name.split("."), settings)


def _read(path: Path) -> Values:
    try:
        text = path.read_text("utf-8-sig")
        document = tomllib.loads(text)
    except OSError as error:
        raise BadInputError(f"Настройки не прочитаны ({path}): {error.strerror}.") from error
    except tomllib.TOMLDecodeError as error:
        raise BadInputError(f"Настройки не прочитаны ({path}): {_cause(error, text)}.") from error
    except (UnicodeDecodeError, RecursionError) as error:
        raise BadInputError(f"Настройки не прочитаны ({path}): нужен TOML в UTF-8.") from error
    values: Values = {}
    for key, value in document.items():
        if key not in Settings.model_fields:
            raise BadInputError(_refusal(key, "такой настройки нет", path))
        inner = value.items() if isinstance(value, dict) else [("", value)]
        values |= {f"{key}.{name}" if name else key: each for name, each in inner}
    # An empty folder is unset, as an empty variable is.
    given = {name: value for name, value in values.items() if value != "" or name not in _FOLDERS}
    return {name: _as_meant(name, value, path) for name, value in given.items()}


def _cause(error: tomllib.TOMLDecodeError, text: str) -> str:
    place = re.search(r"at line (\d+)", str(error))
    number = int(place[1]) if place else text.rstrip().count("\n") + 1
    line = text.split("\n")[number - 1]
    if "\\" in line:
        return f"строка {number}: {_BACKSLASHES}"
    if re.search("[\xa0“”]|= *«", line):
        return f"строка {number}: замените неразрывные пробелы и фигурные кавычки обычными"
    return f'{error}. Файл должен быть TOML: имя = "значение"'


def _as_meant(name: str, value: object, path: Path) -> object:
    if not isinstance(value, str):
        return value
    # "C:\temp\new" is sound TOML, and holds a tab and a line break.
    if re.search(r"[\x00-\x1f]", value) and not name.endswith("_prefix"):
        raise BadInputError(_refusal(name, _BACKSLASHES, path))
    if name in _FOLDERS and not value.startswith("~") and not is_windows_path(value):
        return path.parent / value
    return value


def _validated(values: Values, path: Path | None) -> Settings:
    sections: dict[str, Any] = {}
    for name, value in values.items():
        section, _, key = name.partition(".")
        if key and isinstance(sections.setdefault(section, {}), dict):
            sections[section][key] = value
        else:
            sections[section] = value
    try:
        return Settings(**sections)
    except ValidationError as error:
        fault = error.errors()[0]
        cause = "такой настройки нет" if fault["type"] == "extra_forbidden" else fault["msg"]
        name = ".".join(map(str, fault["loc"]))
        raise BadInputError(_refusal(name, cause.removeprefix("Value error, "), path)) from error
    except ValueError as error:
        raise BadInputError(f"Переменные PRAVOGRAPH_* не прочитаны: {error}.") from error


def _refusal(name: str, cause: str, path: Path | None) -> str:
    variable = f"PRAVOGRAPH_{name.replace('.', '_').upper()}"
    return f"Настройка {name}: {cause}. Исправьте {path or FILE_NAME} или переменную {variable}."
