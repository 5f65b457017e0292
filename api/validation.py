"""What is wrong with a request, in Russian."""

from collections.abc import Mapping, Sequence
from typing import Any

_FAULTS = {
    "missing": "не указано",
    "extra_forbidden": "такого поля нет",
    "json_invalid": "это не JSON",
    "string_too_short": "не может быть пустым",
    "string_too_long": "длиннее {max_length} знаков, сократите",
    "too_short": "нужно не меньше {min_length}",
    "too_long": "не больше {max_length}",
    "greater_than": "должно быть больше {gt}",
    "greater_than_equal": "не меньше {ge}",
    "less_than_equal": "не больше {le}",
    "decimal_max_places": "не больше {decimal_places} знаков после запятой",
    "enum": "допустимо одно из: {expected}",
    "literal_error": "допустимо одно из: {expected}",
    "value_error": "{error}",
}
# By the first word of pydantic's name for the fault.
_TYPES = {
    "date": "нужна существующая дата, например 2024-08-08",
    "int": "нужно целое число",
    "float": "нужно число",
    "decimal": "нужно число",
    "finite": "нужно число",
    "bool": "нужно true или false",
    "string": "нужен текст",
    "list": "нужен список",
    "tuple": "нужен список",
    "dict": "нужен объект JSON",
    "model": "нужен объект JSON",
}
# What the pages call the fields that a user fills.
_LABELS = {
    "question": "Вопрос",
    "text": "Текст",
    "query": "Запрос",
    "q": "Запрос",
    "cite": "Ссылка",
    "as_of": "На дату",
    "title": "Название",
    "note": "Заметка",
    "comment": "Комментарий",
    "name": "Имя файла",
    "act": "Акт",
    "acts": "Акты",
    "edition": "Редакция от",
    "effective": "Действует с",
    "parameters": "Параметры",
    "start": "День события",
    "period": "Срок",
    "amount": "Сумма",
    "first_day": "Первый день",
    "last_day": "Последний день",
}


def worded(faults: Sequence[Mapping[str, Any]], *, for_page: bool) -> str:
    """A program is told the field's path, and a person its label."""
    lines = (f"{_field(fault['loc'], for_page)}: {_cause(fault)}" for fault in faults)
    return f"Неверный запрос. {'; '.join(dict.fromkeys(lines))}."


def _field(path: Sequence[object], for_page: bool) -> str:
    if not for_page:
        return ".".join(map(str, path))
    return next(
        (f"«{_LABELS[str(name)]}»" for name in reversed(path) if name in _LABELS), "Значение"
    )


def _cause(fault: Mapping[str, Any]) -> str:
    if wording := _FAULTS.get(fault["type"]):
        return wording.format_map(fault.get("ctx", {})).replace("' or '", "', '").rstrip(".")
    return _TYPES.get(fault["type"].partition("_")[0], "значение не подходит")
