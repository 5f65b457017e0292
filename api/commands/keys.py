"""Access keys."""

from typing import Annotated

import typer

from api.commands.common import JsonFlag, application, emit, note
from steering.runs.roles import Role

commands = typer.Typer()
keys = typer.Typer(help="Access keys. Once one is issued, the server asks for a key.")
commands.add_typer(keys, name="keys", no_args_is_help=True)


@keys.command()
def issue(
    name: Annotated[str, typer.Argument(metavar="NAME")],
    role: Annotated[Role, typer.Option(help="What the key may do.")] = Role.READER,
    as_json: JsonFlag = False,
) -> None:
    """Make a key for a user, and print it once."""
    key, secret = application().keys.issue(name, role)
    note("Сохраните ключ: хранится только его хеш, и показать его снова нельзя.")
    emit({**dict(key), "key": secret}, as_json, secret)


@keys.command("list")
def list_keys(as_json: JsonFlag = False) -> None:
    """List the keys, without their secrets."""
    found = application().keys.all()
    lines = [f"{k.id}  {k.name}  {k.role}{'  отозван' if k.revoked else ''}" for k in found]
    emit(found, as_json, "\n".join(lines) or "Ключей нет.")


@keys.command()
def revoke(
    key: Annotated[str, typer.Argument(metavar="ID|NAME")], as_json: JsonFlag = False
) -> None:
    """Revoke one key, or all of a user's."""
    revoked = application().keys.revoke(key)
    emit(revoked, as_json, f"Отозвано ключей: {len(revoked)}.")


@keys.command()
def clear(as_json: JsonFlag = False) -> None:
    """Delete every key, so that a server on loopback asks for none again."""
    application().keys.clear()
    emit([], as_json, "Ключи удалены: на localhost вход снова не нужен.")
