"""A JSON schema as a GBNF grammar, for vLLM.

Its own translation allows no escape, and so no quote, in a string with a length bound, and allows
any amount of whitespace, which greedy decoding can loop on. Patterns and the bounds of numbers are
left to whoever validates the reply.
"""

import json
from typing import Any

Schema = dict[str, Any]

_COMMON = r"""
char ::= [^"\\\x00-\x1f] | "\\" ["\\/nt]
string ::= "\"" char* "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,15})
number ::= integer ("." [0-9]{1,16})?
boolean ::= "true" | "false"
null ::= "null"
date ::= "\"" [0-9]{4} "-" [0-9]{2} "-" [0-9]{2} "\""
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
value ::= string | number | boolean | null | object | "[" (value (", " value)*)? "]"
"""


def grammar_of(schema: Schema) -> str:
    rules = _Rules(schema)
    root = rules.expression(schema)
    named = "".join(f"{name} ::= {body}\n" for name, body in rules.bodies.items())
    return f"root ::= {root}\n{named}{_COMMON.lstrip()}"


class _Rules:
    def __init__(self, whole: Schema) -> None:
        self._whole = whole
        self._referred: dict[str, str] = {}
        self.bodies: dict[str, str] = {}

    def expression(self, schema: Schema) -> str:
        match schema:
            case {"$ref": str(reference)}:
                return self._reference(reference)
            case {"const": value}:
                return _literal(_json(value))
            case {"enum": values}:
                return _either([_literal(_json(value)) for value in values])
            case {"anyOf": options} | {"oneOf": options}:
                return _either([self.expression(option) for option in options])
            case {"type": [*kinds]}:
                return _either([self.expression(schema | {"type": kind}) for kind in kinds])
            case {"format": "date"}:
                return "date"
            case {"type": "string"}:
                length = _times(schema.get("minLength", 0), schema.get("maxLength"))
                return rf'"\"" char{length} "\""'
            case {"type": "array"}:
                return self._array(schema)
            case {"properties": dict()}:
                return self._object(schema)
        return str(schema.get("type", "value"))

    def _rule(self, schema: Schema, reference: str = "") -> str:
        name = self._referred[reference] = f"part{len(self.bodies)}"
        # Named before it is written, since a definition may refer to itself.
        self.bodies[name] = ""
        self.bodies[name] = self.expression(schema)
        return name

    def _reference(self, reference: str) -> str:
        target = self._whole
        for step in reference.split("/")[1:]:
            target = target[step]
        return self._referred.get(reference) or self._rule(target, reference)

    def _array(self, schema: Schema) -> str:
        least, most = schema.get("minItems", 0), schema.get("maxItems")
        if most == 0:
            return '"[]"'
        item = self._rule(schema.get("items", {}))
        more = "" if most == 1 else f' (", " {item}){_times(max(least - 1, 0), most and most - 1)}'
        return f'"[" ({item}{more}){"" if least else "?"} "]"'

    def _object(self, schema: Schema) -> str:
        fields = [
            (
                f"{_literal(f'{_json(name)}: ')} {self._rule(part)}",
                name in schema.get("required", ()),
            )
            for name, part in schema["properties"].items()
        ]
        later = [f'(", " {field}){"" if is_required else "?"}' for field, is_required in fields]
        # No comma comes before whichever field is written first.
        ways = []
        for place, (field, is_required) in enumerate(fields):
            ways.append(" ".join([field, *later[place + 1 :]]))
            if is_required:
                return f'"{{" {_either(ways)} "}}"'
        return f'"{{" {_either(ways)}? "}}"' if ways else '"{}"'


def _times(least: int, most: int | None) -> str:
    return f"{{{least},{'' if most is None else most}}}"


def _either(options: list[str]) -> str:
    return f"({' | '.join(options)})"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _literal(text: str) -> str:
    """GBNF quotes text as JSON does."""
    return _json(text)
