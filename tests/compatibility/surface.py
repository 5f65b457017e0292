"""Every command, flag, setting, route and field that a program may rely on, one to a line.

`python -m tests.compatibility.surface` records additions. It never removes a line.
"""

import re
import tempfile
from pathlib import Path

import typer.main
from pydantic import BaseModel

from api.app import create_app
from api.cli import build
from api.settings import Settings
from api.wiring import Application
from steering.procedures.model import Procedure

RECORD = Path(__file__).with_name("surface.txt")


def commands(command=None, name="pravograph"):
    command = command or typer.main.get_command(build())
    yield f"command {name}"
    for parameter in command.params:
        flags = [flag for flag in (*parameter.opts, *parameter.secondary_opts) if flag[0] == "-"]
        yield from (f"command {name} {flag}" for flag in flags or [parameter.name.upper()])
    for child_name, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{name} {child_name}")


def settings():
    """Names, with their fields."""
    for name, field in Settings.model_fields.items():
        if isinstance(field.default, BaseModel):
            section = type(field.default).model_fields
            yield from ((f"{name}.{key}", each) for key, each in section.items())
        else:
            yield name, field


def fields(prefix, schema):
    if kind := schema.get("type") or schema.get("$ref", "").rpartition("/")[2]:
        yield f"{prefix}: {kind}"
    yield from (f"{prefix} = {value}" for value in schema.get("enum", ()))
    for name, child in schema.get("properties", {}).items():
        yield from fields(f"{prefix}.{name}", child)
    for child in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from fields(prefix, child)
    if isinstance(schema.get("items"), dict):
        yield from fields(f"{prefix}[]", schema["items"])


def http(document):
    for name, shape in document["components"]["schemas"].items():
        yield from fields(f"shape {name}", shape)
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            yield route
            yield from (f"{route} ?{p['name']}" for p in operation.get("parameters", ()))
            bodies = {
                "takes": operation.get("requestBody"),
                "gives": operation["responses"].get("200"),
            }
            for verb, body in bodies.items():
                content = (body or {}).get("content", {}).get("application/json", {})
                yield from fields(f"{route} {verb}", content.get("schema", {}))


def procedure_file():
    schema = Procedure.model_json_schema()
    for name, shape in {"Procedure": schema, **schema["$defs"]}.items():
        yield from fields(f"procedure {name}", shape)


def current():
    with tempfile.TemporaryDirectory() as home:
        app = Application(Settings(home=home))
        document = create_app(app).openapi()
        app.runs.database.close()
    named = (f"setting {name}" for name, _ in settings())
    # Namesakes among the shapes get their modules' paths, which are no part of the surface.
    served = (re.sub(r"\b\w+__(?=[A-Z])|-(?:In|Out)put\b", "", line) for line in http(document))
    return {*commands(), *named, *served, *procedure_file()}


def recorded():
    return set(RECORD.read_text("utf-8").splitlines())


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in sorted(recorded() | current())), "utf-8")
