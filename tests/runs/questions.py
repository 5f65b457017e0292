"""Questions and replies that several test modules share."""

import json
import re

from steering.runs.records.answer import Question
from tests.support.own_laws import LOSS, NOTICE


def ask(app, text=LOSS, conversation=None, on_event=None, **fields):
    return app.consultant.ask(Question(text=text, **fields), "anna", conversation, on_event)


def saying(*claims, questions=()):
    """A scripted model's answer: (type, text) pairs that cite the prompt's ч. 3.1 ст. 9."""

    def reply(prompt):
        labels = re.findall(rf"\[(L\d+)\] [^\n]*{NOTICE}", prompt)[:1]
        said = [{"type": kind, "text": text, "sources": labels} for kind, text in claims]
        return json.dumps({"claims": said, "open_questions": list(questions)})

    return reply
