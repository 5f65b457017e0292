from dataclasses import replace
from datetime import date
from importlib.resources import files

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from ingest.markdown.parsing import parse_markdown
from ingest.markdown.syntax import UNIT_WORDS
from ingest.markdown.writing import write_markdown
from kg.errors import BadInputError
from kg.law.act import Act, ActKind
from kg.law.tree import Article, Caution, CautionKind, Divisions, Statute, Unit, UnitKind
from tests.reading.trees import problems, texts

SAMPLE = (files("data") / "sample/fictional-act.md").read_text(encoding="utf-8")
# Everything that Markdown, YAML or our own marks could take for syntax.
PIECES = (
    "срок|Статья 1|Глава 2.|1.|2)|-|+|*|**|_|`|```|~~~|#|>|<|<b>|&|&amp;|\\|[а]: б|---|===|:|'"
    '|"|010'
    "|<!-- с. 3 -->|<!-- chapter -->|**Изменение:**|pravograph: 1|м²|null"
)
words = st.lists(st.sampled_from([*PIECES.split("|"), "|"]), min_size=1, max_size=4).flatmap(
    lambda pieces: st.sampled_from([" ".join(pieces), "".join(pieces)])
)
maybe = st.just("") | words
days = st.dates(date(1920, 1, 1), date(2100, 1, 1))
numbers = st.sampled_from(["1", "2", "3.1", "10.2-1", "б", "а.1"])
notes = st.lists(words, max_size=2)
cautions = st.lists(
    st.builds(Caution, st.sampled_from(CautionKind), words, st.none() | days), max_size=2
)
own = {
    "number": numbers,
    "text": maybe,
    "positional": st.booleans(),
    "repealed": st.booleans(),
    "page": st.none() | st.integers(1, 3),
    "notes": notes,
    "cautions": cautions,
}


def units(depth):
    children = units(depth - 1) if depth else st.builds(list)
    unit = st.builds(Unit, kind=st.sampled_from(list(UNIT_WORDS)), children=children, **own)
    return st.lists(unit, max_size=2)


articles = st.builds(
    Article,
    kind=st.sampled_from([UnitKind.ARTICLE, UnitKind.POINT, UnitKind.PARAGRAPH, UnitKind.TABLE]),
    title=maybe,
    divisions=st.builds(Divisions, maybe, maybe, maybe, maybe, maybe),
    children=units(2),
    **own,
)


@st.composite
def statutes(draw):
    body = draw(st.lists(articles, min_size=1, max_size=3))
    for number, article in enumerate(body[draw(st.integers(0, 3)) :], 1):
        article.divisions = replace(article.divisions, annex=str(number), annex_title=draw(maybe))
    act = st.builds(
        Act, st.sampled_from(ActKind), st.none() | days, maybe, maybe, words, st.none() | st.just(2)
    )
    preamble = st.builds(Article, st.just(UnitKind.PREAMBLE), st.just(""), words, children=units(0))
    flag = st.booleans()
    parts = st.none() | days, flag, flag, st.none() | preamble, notes, cautions
    return draw(st.builds(Statute, act, days, st.just(body), *parts))


@settings(
    derandomize=True,
    deadline=None,
    max_examples=100,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(statutes(), min_size=1, max_size=2))
def test_a_tree_survives_markdown(trees):
    assert parse_markdown("\n".join(map(write_markdown, trees))) == trees


def test_the_sample_is_in_the_form_that_we_write(read):
    [conversion] = read(SAMPLE, "sample.md")
    assert conversion.markdown == SAMPLE
    assert problems(conversion) == ""


def test_a_file_saved_on_windows_is_the_same(read):
    windows = SAMPLE.replace("\n", " \r\n")
    for encoding in ("cp1251", "utf-8-sig"):
        assert read(windows.encode(encoding), "a.md")[0].markdown == SAMPLE


def test_corrections_by_hand(read):
    corrected = SAMPLE.replace("трех рабочих дней", "семи\n  дней") + (
        "\n- **ч. 4** Новая часть.\n\n<!-- сверено -->\n\n"
        "### Статья 6. Вставлена как есть\n\n1. Виды:\n\n1) раз.\n\nЕще абзац.\n"
    )
    [conversion] = read(corrected, "a.md", edition=date(2025, 2, 1))
    found = texts(conversion.statute)
    assert "в течение семи дней" in found["st4/1"]
    assert list(found)[-4:] == ["st5/4", "st6/1", "st6/1/1", "st6/1/_3"]
    assert conversion.statute.amended == date(2025, 2, 1)
    assert "часть 4: пропуск после номера 2" in problems(conversion)


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("pravograph: 1", "pravograph: 2", "обновите программу"),
        ("edition: 2025-01-15", "edition: 01/02/2025", "поле «edition»"),
        ("kind: akt", "kind: [", "реквизиты"),
        ("- **ч. 2** Настоящий", "- Настоящий", "строка 19: положение пишется"),
        ("- **ч. 2** Настоящий", "Настоящий", "строка 19: текст без обозначения"),
        ("### Статья 1.", "### Стотья 1.", "строка 15: заголовок"),
        ("\n\n- **ч. 2** Настоящий", "\n\n        - **ч. 2** Настоящий", "строка 19"),
    ],
)
def test_a_slip_of_the_hand_is_refused_with_its_place(read, before, after, cause):
    with pytest.raises(BadInputError, match=cause):
        read(SAMPLE.replace(before, after), "a.md")
