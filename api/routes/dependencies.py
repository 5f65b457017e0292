"""What a route is handed."""

from typing import Annotated

from fastapi import Depends, Query, Request

from api.wiring import Application


def _application(request: Request) -> Application:
    application: Application = request.app.state.application
    return application


App = Annotated[Application, Depends(_application)]
Offset = Annotated[int, Query(ge=0, le=1_000_000)]
