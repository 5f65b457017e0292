from datetime import date
from functools import partial

import pytest

from ingest.markdown.parsing import parse_markdown
from kg.citations.numbering import articles_of
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.resolving import look_up
from kg.law.tree import Caution, CautionKind
from retrieval.context import GAP, Passage
from steering.claims.citing import check_cited
from steering.opinion.lapsed import apart
from steering.runs.records.claims import ClaimType, DraftClaim
from steering.runs.records.ledger import Ledger
from tests.claims.support import credulous
from tests.support.statutes import law, lease

ACT = """---
pravograph: 1
act: 901-ФЗ
kind: fz
adopted: 2020-01-15
number: 901-ФЗ
edition: 2024-01-10
---

# О прокате

### Статья 1. Обязанности

- **ч. 1** Арендатор обязан:

  {lead_in}

  - **п. 1** внести залог;

  - **п. 2** вернуть лодку в течение десяти дней;

    {item}

  - **п. 3** убрать мусор.

  - *абз. 5* Споры разрешает смотритель причала.

- **ч. 2** Арендодатель вправе осмотреть весла.
"""
BEFORE, AFTER = date(2025, 6, 30), date(2025, 7, 1)
NOTE = "> **Изменение с 01.07.2025:** С 01.07.2025 "
CHANGED_ITEM = {"item": NOTE + "п. 2 ч. 1 ст. 1 излагается в новой редакции."}
NEW_ITEM = {"lead_in": NOTE + "ч. 1 ст. 1 дополняется п. 4."}
CHANGED_LEAD_IN = {"lead_in": NOTE + "в абз. 1 ч. 1 ст. 1 вносятся изменения."}
CHANGED_PART = {"lead_in": NOTE + "ч. 1 ст. 1 излагается в новой редакции."}
RETURN, PLEDGE = "Арендатор обязан вернуть лодку в течение 10 дней.", "Арендатор вносит залог."
DISPUTES = "Споры разрешает смотритель причала."


def shelf_with(lead_in="", item=""):
    return ParsedShelf(parse_markdown(ACT.format(lead_in=lead_in, item=item)))


def verdict(shelf, citation, text, day):
    """With no text, the provision is quoted whole."""
    find = partial(look_up, f"{citation} 901-ФЗ", shelf)
    text = text or Passage(find()[0]).text
    return check_cited(text, [(citation, find)], credulous, Ledger(as_of=day)).verdict


@pytest.mark.parametrize(
    ("notes", "citation", "text", "is_outdated"),
    [
        (CHANGED_ITEM, "п. 2 ч. 1 ст. 1", RETURN, True),
        (CHANGED_ITEM, "ст. 1", RETURN, True),
        (CHANGED_ITEM, "ч. 1 ст. 1", "", True),
        (CHANGED_ITEM, "п. 1 ч. 1 ст. 1", "", False),
        (CHANGED_ITEM, "ст. 1", "Арендатор обязан внести залог.", False),
        (CHANGED_ITEM, "ч. 2 ст. 1", "", False),
        (NEW_ITEM, "ч. 1 ст. 1", "", True),
        (NEW_ITEM, "ч. 1 ст. 1", RETURN, False),
        (NEW_ITEM, "п. 3 ч. 1 ст. 1", "", False),
        (CHANGED_LEAD_IN, "п. 2 ч. 1 ст. 1", RETURN, True),
        (CHANGED_LEAD_IN, "ч. 1 ст. 1", DISPUTES, False),
        (CHANGED_PART, "ст. 1", DISPUTES, True),
        (CHANGED_PART, "ст. 1", "Арендодатель вправе осмотреть весла.", False),
    ],
)
def test_a_change_fails_only_what_rests_on_its_words(notes, citation, text, is_outdated):
    shelf = shelf_with(**notes)
    assert verdict(shelf, citation, text, BEFORE) == "supported"
    assert verdict(shelf, citation, text, AFTER) == ("outdated" if is_outdated else "supported")


@pytest.mark.parametrize("citation", ["п. 2 ч. 1 ст. 1", "ст. 1"])
def test_old_words_do_not_contradict_what_may_be_the_new_ones(citation):
    shelf, text = shelf_with(**CHANGED_ITEM), RETURN.replace("10", "14")
    assert verdict(shelf, citation, text, BEFORE) == "contradicted"
    assert verdict(shelf, citation, text, AFTER) == "outdated"


def test_a_conjecture_needs_all_its_sources_to_stand():
    ledger, shelf = Ledger(as_of=AFTER), shelf_with(**CHANGED_ITEM)
    for citation in ("ч. 1 ст. 1 901-ФЗ", "ч. 2 ст. 1 901-ФЗ"):
        ledger.add_passage(Passage(look_up(citation, shelf)[0]))
    conclusion = partial(DraftClaim, type=ClaimType.CONJECTURE, text="Вывод.")
    drafts = [
        conclusion(sources=("L1",)),
        conclusion(sources=("L2",)),
        conclusion(sources=("L2",), changed=("ч. 2 ст. 1 901-ФЗ",)),
    ]
    lapsed, sound, rewritten = credulous.verify(drafts, ledger)
    assert (lapsed.verdict, sound.verdict, rewritten.verdict) == (
        "outdated",
        "unchecked",
        "outdated",
    )
    assert "п. 2 ч. 1 ст. 1" in lapsed.reason
    assert "ч. 2 ст. 1" in rewritten.reason


@pytest.mark.parametrize("notes", [CHANGED_ITEM, NEW_ITEM])
def test_a_list_quoted_for_one_item_leaves_out_what_has_changed(notes):
    [part] = look_up("ч. 1 ст. 1 901-ФЗ", shelf_with(**notes))
    whole, first = Passage(part), part.children[0]
    assert apart(whole, [first], BEFORE) == apart(whole, [part], AFTER) == [whole]
    [quoted] = apart(whole, [first], AFTER)
    assert [words in quoted.text for words in ("залог", GAP, DISPUTES)] == [True] * 3
    assert "десяти" not in quoted.text
    assert Ledger(as_of=AFTER).add_passage(quoted).source.lapses == ()


def days_out(provision):
    days = ["2024-12-31", "2025-01-01", "2025-12-31", "2026-01-01"]
    return "".join("x" if provision.lapse(date.fromisoformat(day)) else "." for day in days)


@pytest.mark.parametrize(
    ("kind", "note", "out"),
    [
        ("suspension", "Действие приостановлено с 01.01.2025 до 01.01.2026.", ".xx."),
        ("suspension", "Действие приостановлено с 1 января по 31 декабря 2025 г.", ".xx."),
        ("suspension", "Приостановлено до 01.01.2025 (ФЗ от 01.02.2026 N 1-ФЗ).", "x..."),
        ("suspension", "До 01.01.2025 включительно не применяется.", "xx.."),
        ("suspension", "Действие приостановлено на 2025 год.", ".xx."),
        ("suspension", "Приостановлено с 01.01.2025, возобновлено с 31.12.2025.", ".x.."),
        ("suspension", "Действие приостановлено.", "xxxx"),
        ("suspension", "Не применяется до 01.01.2026 на территории Крайнего Севера.", "...."),
        ("change", "Часть 1 вступает в силу с 1 января 2025 г.", "x..."),
        ("court_ruling", "О смысле ч. 1 см. Постановление КС РФ от 01.02.2020 N 1-П.", "...."),
    ],
)
def test_a_note_puts_its_provision_out_of_force_for_its_days(kind, note, out):
    statute = lease()
    statute.articles[0].children[0].cautions.append(Caution(CautionKind(kind), note))
    noted, neighbour = articles_of(statute)[0].children
    assert (days_out(noted), days_out(neighbour)) == (out, "....")
    assert noted.warnings()[0].endswith(note)


LAW = "Настоящий Федеральный закон вступает в силу "
FIRST = "Статья 1 настоящего Федерального закона вступает в силу "


@pytest.mark.parametrize(
    ("clauses", "first", "second"),
    [
        ([LAW + "с 1 января 2026 года."], "xxx.", "xxx."),
        ([LAW + "с 1 января 2025 года и действует до 1 января 2026 года."], "x..x", "x..x"),
        ([LAW + "со дня его официального опубликования."], "....", "...."),
        ([LAW + "с 1 января 2025 года.", FIRST + "с 1 января 2026 года."], "xxx.", "x..."),
        ([LAW + "с 1 января 2026 года.", FIRST + "со дня его опубликования."], "....", "xxx."),
        (
            [
                LAW + "с 1 января 2025 года, за исключением статьи 1 настоящего Федерального "
                "закона, которая вступает в силу с 1 января 2026 года."
            ],
            "xxx.",
            "x...",
        ),
        (["Договор по статье 1 настоящего закона вступает в силу с 01.01.2026."], "....", "...."),
    ],
)
def test_an_act_is_in_force_when_its_own_words_say(clauses, first, second):
    articles = articles_of(law(901, ["Лодки сдаются."], ["Плоты сдаются."], clauses))
    assert [days_out(article.children[0]) for article in articles[:2]] == [first, second]


def test_a_wording_printed_ahead_of_its_day_waits_for_it():
    statute = lease()
    note = "Часть 1 изменена с 1 января 2025 г. - Закон N 5-ФЗ См. предыдущую редакцию"
    statute.articles[0].children[0].notes.append(note)
    assert list(map(days_out, articles_of(statute)[0].children)) == ["x...", "...."]


@pytest.mark.parametrize(
    ("citation", "expected"),
    [
        ("ч. 5 ст. 18", "outdated"),
        ("ст. 18", "outdated"),
        ("ч. 4 ст. 18", "supported"),
        # The article gains a part, and its other parts stand.
        ("ч. 1 ст. 19", "supported"),
    ],
)
def test_the_personal_data_law_on_the_day_of_its_amendment(corpus_shelf, citation, expected):
    [provision] = look_up(f"{citation} 152-ФЗ", corpus_shelf)
    cited, text = [(citation, lambda: [provision])], Passage(provision).text
    verdicts = [
        check_cited(text, cited, credulous, Ledger(as_of=d)).verdict for d in (BEFORE, AFTER)
    ]
    assert verdicts == ["supported", expected]
