"""The fictional act that `serve --sample` shows."""

from importlib.resources import files
from pathlib import Path

from api.wiring import Application
from steering.runs.records.answer import Question
from steering.runs.roles import LOCAL

FILE = Path(str(files("data") / "sample" / "fictional-act.md"))
QUESTION = "В какой срок пользователь должен уведомить прокатчика об утрате зонта?"


def demonstration(app: Application) -> str:
    answer = app.consultant.ask(Question(text=QUESTION), LOCAL.name)
    return f"\nВопрос: {QUESTION}\n\n{answer.text}\n"
