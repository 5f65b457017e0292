"""A procedure's YAML file, read with its line numbers and written back."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from kg.errors import BadInputError
from kg.yaml_text import doubtful_words, lost_words
from steering.procedures.model import FORMAT, Approval, Procedure
from steering.procedures.problems import Fault, InvalidProcedureError, Problem, shape_faults

MAX_BYTES = 500_000
# Of the YAML. A level of steps takes two.
MAX_DEPTH = 64

Place = tuple[str | int, ...]
Shape = TypeVar("Shape", bound=BaseModel)

# The fields that take any words, so that nothing else would notice some missing.
_PROSE = frozenset(
    {"title", "description", "examples", "instruction", "directive", "text", "query"}
    | {"condition", "conclusion", "question", "source", "term", "by", "reason", "ask"}
)

_CAUSES = {
    "missing": "обязательное поле не заполнено",
    "extra_forbidden": "такого поля нет в формате, проверьте название и отступ",
    "string_pattern_mismatch": "допустимы только буквы, цифры, дефис и точка, без пробелов",
    "string_type": "нужен текст; если в нём есть «: » или он начинается с «{{», нужны кавычки",
    "string_too_short": "обязательное поле не заполнено",
    "string_too_long": "допустимо не больше {max_length} знаков",
    "int_parsing": "нужно целое число",
    "bool_parsing": "нужно true или false",
    "date_from_datetime_parsing": "нужна дата в виде ГГГГ-ММ-ДД",
    "tuple_type": "нужен список, каждый элемент с дефиса",
    "model_type": "нужны поля вида «имя: значение»",
    "too_long": "допустимо не больше {max_length} элементов",
    "too_short": "список пуст",
    "greater_than_equal": "значение должно быть не меньше {ge}",
    "less_than_equal": "значение должно быть не больше {le}",
    "value_error": "{error}",
    "literal_error": "допустимы значения {expected}",
}


@dataclass(frozen=True)
class ProcedureFile:
    """A procedure as written. Only a linked one can run: see `Catalog.link`."""

    written: Procedure
    origin: str
    text: str = field(repr=False)
    lines: Mapping[Place, int] = field(repr=False)
    steps: Mapping[str, Place] = field(repr=False)
    # Comments that may have been meant as text.
    doubts: tuple[Problem, ...] = ()

    def line(self, step_id: str | None, *place: str | int) -> int:
        """For example `line("notice", "knowledge", "cite", 0)` or `line(None, "acts", 1)`.

        A step that came in by `use` is at the line of that `use`.
        """
        if step_id is None:
            return _nearest_line(self.lines, place)
        if step_id not in self.steps:
            return self.line(step_id.rpartition("/")[0] or None, "use")
        return _nearest_line(self.lines, (*self.steps[step_id], *place))

    def refuse(self, faults: Iterable[Fault]) -> None:
        problems = [Problem(self.line(fault.step, fault.field), fault.message) for fault in faults]
        if problems:
            raise InvalidProcedureError(self.origin, problems, self.written.id)

    def text_with(self, approval: Approval) -> str:
        """The file with this approval in place of any other, and the author's comments kept."""
        root = yaml.compose(self.text, yaml.SafeLoader)
        assert isinstance(root, yaml.MappingNode)
        last_key = root.value[-1][0]
        body = self.text[: last_key.start_mark.index] if last_key.value == "approval" else self.text
        is_plain = not root.flow_style and root.start_mark.column == 0 and "\n..." not in body
        if not is_plain or (self.written.approval and last_key.value != "approval"):
            body = dump(self.written.model_copy(update={"approval": None}))
        return f"{body.rstrip()}\n\n{_as_yaml({'approval': _fields(approval)})}"


def read(path: Path) -> ProcedureFile:
    return parse(_text_of(path), str(path))


def read_as(shape: type[Shape], path: Path) -> tuple[Shape, Callable[..., int]]:
    """Another kind of file that is written as a procedure is, with what gives a field's line."""
    reader = _Reader(str(path), _text_of(path))
    written = reader.typed(shape)
    if reader.problems:
        raise InvalidProcedureError(str(path), reader.problems)
    return written, lambda *place: _nearest_line(reader.lines, place)


def _text_of(path: Path) -> str:
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadInputError(f"Не удалось прочитать {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        problem = Problem(1, "файл не в кодировке UTF-8, сохраните его в ней.")
        raise InvalidProcedureError(str(path), [problem]) from error


def parse(text: str, origin: str = "процедура") -> ProcedureFile:
    reader = _Reader(origin, text)
    written = reader.typed(Procedure)
    doubts = tuple(reader.doubts)
    file = ProcedureFile(written, origin, reader.text, reader.lines, reader.steps, doubts)
    faults = [Problem(file.line(f.step, f.field), f.message) for f in shape_faults(written)]
    if problems := [*reader.problems, *faults]:
        raise InvalidProcedureError(origin, problems, written.id)
    return file


def dump(procedure: Procedure) -> str:
    return _as_yaml(_fields(procedure))


def _fields(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", exclude_defaults=True)


def _as_yaml(data: dict[str, Any]) -> str:
    return yaml.safe_dump(data, allow_unicode=True, sort_keys=False, width=100)


class _Reader:
    """Leaves every scalar a string for the model to type: YAML would make `id: no` a boolean."""

    def __init__(self, origin: str, text: str) -> None:
        self.origin = origin
        # Text pasted from a word processor looks the same, so it must mean and hash the same.
        self.text = unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")
        self.lines: dict[Place, int] = {(): 1}
        self.steps: dict[str, Place] = {}
        self.problems: list[Problem] = []
        self.doubts: list[Problem] = []
        self._seen: set[int] = set()

    def typed(self, shape: type[Shape]) -> Shape:
        data = self._read()
        try:
            return shape.model_validate(data)
        except ValidationError as error:
            problems = [*self.problems, *_schema_problems(error, self.lines)]
            stated_id = data["id"] if isinstance(data.get("id"), str) else ""
            raise InvalidProcedureError(self.origin, problems, stated_id) from error

    def _read(self) -> dict[str, Any]:
        text = self.text
        if len(text.encode(errors="replace")) > MAX_BYTES:
            raise self._fatal(1, f"файл больше {MAX_BYTES // 1000} КБ, разделите процедуру.")
        try:
            root = yaml.compose(text, yaml.SafeLoader)
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            advice = "проверьте отступы (только пробелы) и кавычки"
            if "escape" in f"{error.problem}":
                advice = "в двойных кавычках \\ начинает особый знак, возьмите текст в одинарные"
            raise self._fatal(line, f"ошибка YAML ({error.problem}): {advice}.") from error
        except yaml.reader.ReaderError as error:
            line = text.count("\n", 0, error.position) + 1
            raise self._fatal(line, "в тексте есть управляющий символ, удалите его.") from error
        except RecursionError as error:
            raise self._fatal(1, "слишком глубокая вложенность.") from error
        if not isinstance(root, yaml.MappingNode):
            raise self._fatal(1, "это не процедура: нужны поля format, id, title и stages.")
        return self._mapping(root, ())

    def _value(self, node: yaml.Node, place: Place) -> Any:
        line = self.lines.setdefault(place, node.start_mark.line + 1)
        if id(node) in self._seen:
            raise self._fatal(line, "ссылки YAML (*имя) не поддерживаются, используйте use.")
        if len(place) > MAX_DEPTH:
            raise self._fatal(line, "слишком глубокая вложенность.")
        self._seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, place)
        if isinstance(node, yaml.SequenceNode):
            return [self._value(item, (*place, i)) for i, item in enumerate(node.value)]
        return node.value

    def _mapping(self, node: yaml.MappingNode, place: Place) -> dict[str, Any]:
        data: dict[str, Any] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            name = key.value if isinstance(key, yaml.ScalarNode) else "?"
            if (*place, name) in self.lines:
                self.problems.append(Problem(line, f"поле {name} указано дважды."))
                continue
            self.lines[*place, name] = line
            if node.flow_style and data and value.end_mark.index == key.end_mark.index:
                cause = "запятая внутри {…} начинает новое поле, возьмите текст в кавычки"
                self.problems.append(Problem(line, f"«{name}»: {cause}."))
            if name in _PROSE:
                self._check_prose(key, value)
            if value.tag == "tag:yaml.org,2002:null":
                continue
            data[name] = self._value(value, (*place, name))
            if name == "id" and place and isinstance(data[name], str):
                self._note_step(data[name], place, line)
        return data

    def _check_prose(self, key: yaml.Node, value: yaml.Node) -> None:
        for node in value.value if isinstance(value, yaml.SequenceNode) else [value]:
            if not isinstance(node, yaml.ScalarNode):
                continue
            line = node.end_mark.line + 1
            if cause := lost_words(key, node, self.text):
                self.problems.append(Problem(line, f"{key.value}: {cause}."))
            elif cause := doubtful_words(key, node, self.text):
                self.doubts.append(Problem(line, f"{key.value}: {cause}."))

    def _note_step(self, step_id: str, place: Place, line: int) -> None:
        if (first := self.steps.setdefault(step_id, place)) != place:
            message = f"идентификатор «{step_id}» уже занят в строке {self.lines[*first, 'id']}."
            self.problems.append(Problem(line, message))

    def _fatal(self, line: int, message: str) -> InvalidProcedureError:
        return InvalidProcedureError(self.origin, [Problem(line, message)])


def _schema_problems(error: ValidationError, lines: Mapping[Place, int]) -> list[Problem]:
    details = error.errors()
    if any(d["loc"] == ("format",) and d["type"] == "less_than_equal" for d in details):
        message = f"эта версия программы читает формат {FORMAT}; для более нового обновите её."
        return [Problem(lines["format",], message)]
    # A list whose only item is broken is also reported as empty.
    real = [d for d in details if d["type"] != "too_short" or not d["input"]]
    return [Problem(_nearest_line(lines, detail["loc"]), _worded(detail)) for detail in real]


def _worded(detail: ErrorDetails) -> str:
    name = next((part for part in reversed(detail["loc"]) if isinstance(part, str)), "")
    cause = _CAUSES.get(detail["type"], "недопустимое значение").format(**detail.get("ctx", {}))
    return f"{name}: {cause}."


def _nearest_line(lines: Mapping[Place, int], place: Place) -> int:
    while place not in lines:
        place = place[:-1]
    return lines[place]
