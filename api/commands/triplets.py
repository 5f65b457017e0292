"""A provision's triplets, and the user's corrections of them."""

from typing import TYPE_CHECKING, Annotated

import typer

from api.commands.common import AsOf, JsonFlag, application, emit, note
from kg.errors import BadInputError
from kg.law.triplet import EXTRACTED

if TYPE_CHECKING:
    from datetime import date

    from api.wiring import Application
    from kg.law.provision import Provision
    from kg.store.corrections import Said

commands = typer.Typer()
triplets = typer.Typer(help="Read, correct or strike what was extracted from a provision.")
commands.add_typer(triplets, name="triplets", no_args_is_help=True)

Cited = Annotated[str, typer.Argument(metavar="CITATION")]
Number = Annotated[int, typer.Argument(metavar="N", min=1, help="As `triplets show` numbers it.")]


@triplets.command()
def show(citation: Cited, as_of: AsOf = None, as_json: JsonFlag = False) -> None:
    """List the provision's own triplets."""
    _show(*_opened(citation, as_of), as_json)


@triplets.command()
def correct(
    citation: Cited,
    number: Number,
    subject: Annotated[str | None, typer.Option(help="In the nominative.")] = None,
    predicate: Annotated[str | None, typer.Option(help="With its «не» and modal word.")] = None,
    target: Annotated[str | None, typer.Option("--object", help="In the nominative.")] = None,
    as_of: AsOf = None,
    as_json: JsonFlag = False,
) -> None:
    """Reword a triplet, in every edition where the provision has these words."""
    given = {"subject": subject, "predicate": predicate, "object": target}
    if not (changed := {name: words for name, words in given.items() if words is not None}):
        raise BadInputError("Укажите, что исправить: --subject, --predicate или --object.")
    app, provision = _opened(citation, as_of)
    shown = _numbered(app, provision, number)
    app.corrector.correct(provision, shown, shown._replace(**changed))
    _show(app, provision, as_json)


@triplets.command()
def strike(citation: Cited, number: Number, as_of: AsOf = None, as_json: JsonFlag = False) -> None:
    """Remove a triplet that the provision does not state."""
    app, provision = _opened(citation, as_of)
    app.corrector.correct(provision, _numbered(app, provision, number), None)
    _show(app, provision, as_json)


@triplets.command()
def restore(citation: Cited, as_of: AsOf = None, as_json: JsonFlag = False) -> None:
    """Take back every correction of the provision's triplets."""
    app, provision = _opened(citation, as_of)
    app.corrector.restore(provision)
    _show(app, provision, as_json)


def _opened(citation: str, as_of: "date | None") -> tuple["Application", "Provision"]:
    app = application()
    first, *others = app.library.look_up(citation, as_of)
    if others:
        raise BadInputError(f"«{citation}» называет несколько норм: укажите одну.")
    return app, first


def _numbered(app: "Application", provision: "Provision", number: int) -> "Said":
    from kg.store.corrections import stated_in

    stated = stated_in(app.database, provision)
    if number > len(stated):
        raise BadInputError(f"В {provision.citation} связей: {len(stated)}; см. triplets show.")
    return stated[number - 1]


def _show(app: "Application", provision: "Provision", as_json: bool) -> None:
    from kg.store import corrections

    stated = corrections.stated_in(app.database, provision)
    made = corrections.made_in(app.kept, provision)
    corrected = {each.corrected for each in made}
    struck = [each.extracted for each in made if not each.corrected]
    lines = [
        *(
            f"{number}. {' — '.join(said)}{' (исправлено)' * (said in corrected)}"
            for number, said in enumerate(stated, 1)
        ),
        *(f"Вычеркнуто: {' — '.join(said)}" for said in struck),
    ]
    data = {
        "citation": provision.citation,
        "triplets": [said._asdict() | {"corrected": said in corrected} for said in stated],
        "struck": [said._asdict() for said in struck],
        "notice": EXTRACTED,
    }
    emit(data, as_json, "\n".join(lines) or f"В {provision.citation} своих связей нет.")
    note(EXTRACTED)
