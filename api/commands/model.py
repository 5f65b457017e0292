"""The built-in chat model."""

import typer

from api.commands.common import JsonFlag, application, emit

commands = typer.Typer()
model = typer.Typer(help="The built-in chat model.", no_args_is_help=True)
commands.add_typer(model, name="model")

_STATES = {
    "absent": "Модель {model} не установлена: выполните pravograph model start.",
    "stopped": "Модель {model} ({runtime}) установлена в {weights} и остановлена; запуск: "
    "pravograph model start.",
    "starting": "Модель {model} ({runtime}) запускается: процесс {pid}.",
    "running": "Модель {model} ({runtime}) работает: {url}, процесс {pid}; остановка: "
    "pravograph model stop.",
    "dead": "Модель {model} ({runtime}) аварийно завершилась; следующий вопрос запустит её заново.",
}


@model.command()
def install(as_json: JsonFlag = False) -> None:
    """Download the weights and convert them. An interrupted download goes on."""
    installed = application().builtin_model.install()
    emit(installed, as_json, f"Модель установлена ({installed.runtime}): {installed.weights}")


@model.command()
def start(as_json: JsonFlag = False) -> None:
    """Install it if need be, and start it. Every command uses it until `model stop`."""
    builtin = application().builtin_model
    builtin.start()
    found = builtin.status()
    emit(found, as_json, _STATES[found.state].format_map(vars(found)))


@model.command()
def stop(as_json: JsonFlag = False) -> None:
    """Stop it and free its memory."""
    stopped = application().builtin_model.stop()
    text = "Модель остановлена." if stopped else "Модель не была запущена."
    emit({"stopped": stopped}, as_json, text)


@model.command()
def status(as_json: JsonFlag = False) -> None:
    """Say whether it is installed and running. It is not started."""
    app = application()
    found = app.builtin_model.status()
    own = " Отвечает не она, а ваш сервер (llm.url)." if app.settings.llm.url else ""
    emit(found, as_json, _STATES[found.state].format_map(vars(found)) + own)
