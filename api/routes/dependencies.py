"""What a route is handed."""

from typing import Annotated

from fastapi import Depends, Request

from api.wiring import Application


def _application(request: Request) -> Application:
    application: Application = request.app.state.application
    return application


App = Annotated[Application, Depends(_application)]
