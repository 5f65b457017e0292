"""`export`."""

from pathlib import Path
from typing import Annotated

import typer

from api.commands.answers import ActsOption, write_new
from api.commands.common import AsOf, JsonFlag, application, emit
from kg.errors import BadInputError

commands = typer.Typer()


@commands.command()
def export(
    file: Annotated[Path, typer.Argument(help="A new .graphml file, or .xml for Akoma Ntoso.")],
    acts: ActsOption = None,
    as_of: AsOf = None,
    as_json: JsonFlag = False,
) -> None:
    """Save the graph of the law in force, or one act, for other programs."""
    from kg.store.exchange import akoma_ntoso, graphml

    if file.suffix.lower() not in (".graphml", ".xml"):
        raise BadInputError("Файл должен оканчиваться на .graphml или, для Akoma Ntoso, на .xml.")
    shelf = application().library.shelf(as_of, acts or ())
    if file.suffix.lower() == ".graphml":
        content = graphml(shelf)
    elif len(shelf.editions) == 1:
        content = akoma_ntoso(shelf.editions[0], shelf.articles(shelf.editions[0]))
    else:
        raise BadInputError(
            "В Akoma Ntoso выгружается один акт или одна часть кодекса: укажите --act."
        )
    write_new(file, [content])
    emit({"file": file}, as_json, f"Сохранено: {file}")
