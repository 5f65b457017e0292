import json
from datetime import date

import pytest
from llama_index.core.llms import CompletionResponse

from kg.citations.numbering import articles_of
from kg.law.act import Act, ActKind
from kg.law.tree import Article, Statute, Unit, UnitKind

ACT = Act(ActKind.FEDERAL_LAW, date(2020, 1, 1), "1-ФЗ", "Об аренде лодок", "1-ФЗ")


@pytest.fixture
def article():
    """One article of a made-up act: a part, and its items."""

    def build(text, *items, title="", repealed=False):
        points = [Unit(UnitKind.POINT, str(n), item) for n, item in enumerate(items, 1)]
        part = Unit(UnitKind.PART, "1", text, children=points, repealed=repealed)
        only = Article(UnitKind.ARTICLE, "1", title=title, children=[part])
        return articles_of(Statute(ACT, ACT.adopted, [only]))

    return build


class Scripted:
    """A model that gives these replies in turn. None is a reply that is cut off."""

    def __init__(self, *replies):
        self.replies = replies
        self.prompts = []

    def complete(self, prompt, **_):
        reply = self.replies[len(self.prompts)]
        self.prompts.append(prompt)
        text = json.dumps(reply) if reply else '{"'
        return CompletionResponse(text=text, additional_kwargs={"cut_off": reply is None})


@pytest.fixture
def scripted():
    return Scripted
