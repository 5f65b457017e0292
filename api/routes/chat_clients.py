"""What chat clients send besides a user's questions."""

import json
import re
from textwrap import shorten

_TASK = re.compile(r"### Task:.*<(?:chat_history|text)>", re.DOTALL)
_FIRST_QUESTION = re.compile(r"<chat_history>\s*USER: (.+)")
# As `markdown` prints a fork's option: «- 1\) Да \[breach\]».
_OPTION = re.compile(r"^- (\d+)\\\) (.+) \\\[(.+)\\\]$", re.MULTILINE)


def housekeeping_reply(text: str) -> str | None:
    """Open WebUI asks the chat's model for a title, tags and follow-ups. None if it is a question.

    Each of its tasks reads its own key of the reply.
    """
    if not _TASK.match(text):
        return None
    asked = _FIRST_QUESTION.search(text)
    title = shorten(asked[1] if asked else "Правограф", 60, placeholder="…")
    reply = {"title": title, "tags": [], "follow_ups": [], "queries": [], "text": ""}
    return json.dumps(reply, ensure_ascii=False)


def option_chosen(our_reply: str, text: str) -> str | None:
    """The option that the text picks among those that the client was shown."""
    said = text.strip().rstrip(".)").casefold()
    for printed in _OPTION.findall(our_reply):
        number, words, option = (part.replace("\\", "") for part in printed)
        if said in (number, words.rstrip(".)").casefold(), option.casefold()):
            return str(option)
    return None
