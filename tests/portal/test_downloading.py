"""From a name to a whole act, with no database."""

import json
import time
from datetime import UTC, date, datetime
from itertools import pairwise

import pytest

from ingest.options import IngestOptions
from ingest.portal.client import BadReplyError, Portal, PortalDownError
from ingest.portal.downloading import download
from ingest.portal.editions import InForce, Standing
from ingest.portal.finding import acts_named, search_act, search_name
from ingest.portal.options import PortalOptions
from kg.citations.act_names import parse_act
from kg.citations.numbering import edition_of
from kg.errors import AmbiguousError, BadInputError, NotFoundError
from kg.progress import silent
from tests.portal.replay import (
    PLACEHOLDER,
    Document,
    Version,
    future,
    march,
    page,
    replaying,
)
from tests.support.statutes import lease

CUT_AT = 747_740
WHOLE = page()
BEFORE_LAST = WHOLE[: WHOLE.index('<p class="H">Статья 2')]


def portal_of(replay, **options):
    return Portal(PortalOptions(**{"url": replay.url, "pause_seconds": 0} | options))


def in_force(portal, name="901-ФЗ"):
    known = acts_named(name, [])
    listed = search_act(portal, known[0]) if known else search_name(portal, name)
    return listed, InForce.of(listed.card, portal.redactions(listed.card))


def fetched(replay, name="901-ФЗ", **options):
    portal = portal_of(replay, **options)
    return download(portal, *in_force(portal, name), IngestOptions(), silent).statute


def test_the_edition_in_force_comes_with_its_dates_and_its_origin(replay):
    statute = fetched(replay)
    assert [article.number for article in statute.articles] == ["1", "1.1", "2"]
    assert "десяти" in statute.articles[0].children[0].text
    assert (statute.amended, statute.effective) == (date(2024, 1, 10), date(2024, 1, 21))
    assert statute.fetched_from == f"{replay.url}redtext?bpa=ebpi&t=0&ttl=0"
    assert statute.fetched_at.date() == datetime.now(UTC).date()


@pytest.mark.parametrize(
    ("sent", "listed", "cause"),
    [
        ("", {}, "не подготовил"),
        (PLACEHOLDER, {}, "не подготовил"),
        (None, {"redcompleted": False}, "не подготовил"),
        (None, {"actual": False}, "не называет"),
        (BEFORE_LAST, {}, "нет 1 из 3 статей.*Статья 2"),
        (WHOLE.replace('<p class="H">Статья 2. Залог</p>', ""), {}, "нет 1 из 3"),
        (BEFORE_LAST + "</body></html>", {"hascontent": False}, "нет подписи"),
        (WHOLE[: WHOLE.index("до выдачи")], {}, "нет подписи"),
        ("<html><body><h1>Ведутся работы</h1></body></html>", {"hascontent": False}, "не акт"),
        (page(number="905-ФЗ"), {}, "другого акта: 905-ФЗ"),
    ],
    ids=range(10),
)
def test_what_is_not_the_whole_act_is_refused(replay, sent, listed, cause):
    version = replay.documents[0].versions[0]
    version.sent, version.listed = sent, listed
    with pytest.raises(BadReplyError, match=cause):
        fetched(replay)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (lambda _: (200, {}, '{"error": "Документ не найден"}'.encode()), "Документ не найден"),
        (lambda _: (200, {}, b"<html>login</html>"), "не похож"),
        (lambda _: (200, {}, b"[" * 100_000), "не похож"),
        (lambda _: (200, {}, b'{"docs": 1, "redactions": 1, "redtext": 1}'), "не похож"),
        (lambda body: (200, {}, body[:-20]), "оборван"),
        (lambda body: (200, {"Content-Length": len(body)}, body[:-20]), "оборван"),
        (lambda body: (500, {}, body), "кодом 500"),
    ],
    ids=range(7),
)
def test_a_bad_reply_names_its_cause(replay, fault, cause):
    for endpoint in ("attrsearch/", "redactions/", "redtext"):
        replay.faults = {endpoint: fault}
        with pytest.raises(BadReplyError, match=cause):
            fetched(replay)


def test_a_reply_is_bounded_in_size_and_time(replay, monkeypatch):
    monkeypatch.setattr("ingest.portal.client._TEXT_BYTES", 100)
    with pytest.raises(BadReplyError, match="больше"):
        fetched(replay)
    replay.faults["attrsearch/"] = lambda body: time.sleep(0.3) or (200, {}, body)
    with pytest.raises(PortalDownError, match="не ответил вовремя"):
        fetched(replay, timeout_seconds=0.05)


def test_a_redirect_is_not_followed(replay):
    with replaying() as other:
        replay.faults["redtext"] = lambda _: (302, {"Location": f"{other.url}redtext?t=0"}, b"")
        with pytest.raises(PortalDownError, match="перенаправ"):
            fetched(replay)
    assert other.requests == []


def test_requests_are_spaced_and_a_busy_portal_is_left_alone(replay):
    replay.faults["redtext"] = lambda _: (429, {}, b"")
    with pytest.raises(PortalDownError, match="429"):
        fetched(replay, pause_seconds=0.02)
    gaps = [later[0] - earlier[0] for earlier, later in pairwise(replay.requests)]
    assert all(gap >= least for gap, least in zip(gaps, (0.02, 0.02, 0.08, 0.32), strict=True))
    replay.faults["redtext"] = lambda _: (503, {"Retry-After": 3600}, b"")
    replay.requests.clear()
    with pytest.raises(PortalDownError):
        fetched(replay)
    assert len(replay.requests) == 3


def test_a_number_of_several_acts_is_not_guessed_on_any_page(replay):
    replay.documents[:0] = [Document([], adopted=f"201{n}0301", title="О другом") for n in range(7)]
    with pytest.raises(AmbiguousError) as raised:
        fetched(replay)
    assert len(raised.value.candidates) == 8
    for name in (
        raised.value.candidates[-1],
        "901-ФЗ от 15.01.2020",
        "закон «О вымышленной аренде»",
    ):
        assert search_name(portal_of(replay), name).act.id == "fz-2020-01-15-901"


def test_a_list_that_stops_short_is_not_taken_for_the_only_act(replay):
    def one_of_two(body):
        return 200, {}, json.dumps(json.loads(body) | {"docscount": 2}).encode()

    replay.faults["attrsearch/"] = one_of_two
    with pytest.raises(BadReplyError, match="не целиком"):
        fetched(replay)


def test_bodies_that_share_a_date_and_a_number_are_told_apart(replay):
    kinds = "Указ Президента", "Постановление Правительства", "Постановление Совета Федерации"
    replay.documents += [Document([], "5", kind=f"{kind} Российской Федерации") for kind in kinds]
    for kind in kinds[:2]:
        name = f"{kind} РФ от 15.01.2020 № 5"
        assert search_name(portal_of(replay), name).card.requisites.startswith(kind)
        assert search_act(portal_of(replay), parse_act(name)).card.requisites.startswith(kind)


def test_well_known_names_need_no_search():
    assert [act.id for act in acts_named("152-ФЗ", [])] == ["fz-2006-07-27-152"]
    assert [act.code_part for act in acts_named("ГК РФ", [])] == [1, 2, 3, 4]
    assert acts_named("152-ФЗ от 01.07.2011", []) == []
    with pytest.raises(AmbiguousError, match="УК РФ"):
        acts_named("63-ФЗ", [])


def test_words_that_name_no_act_are_never_sent(replay):
    with pytest.raises(BadInputError, match="непонятно"):
        fetched(replay, "Можно ли уволить Иванова за прогул?")
    assert replay.requests == []


def test_an_act_that_is_absent_or_not_yet_in_force_says_so(replay):
    with pytest.raises(NotFoundError, match="такого акта нет"):
        fetched(replay, "902-ФЗ")
    replay.documents[0].versions = [future()]
    with pytest.raises(NotFoundError, match=r"вступит в силу 01\.03\.2027"):
        fetched(replay)


@pytest.mark.parametrize(
    ("loaded", "standing"),
    [
        ({"amended": date(2024, 1, 10)}, Standing.NEWER),
        ({"amended": date(2025, 2, 3)}, Standing.UNSURE),
        ({"amended": date(2025, 2, 3), "effective": date(2025, 2, 14)}, Standing.NEWER),
        ({"amended": date(2025, 2, 3), "effective": date(2025, 3, 1)}, Standing.CURRENT),
        ({"amended": date(2025, 5, 5)}, Standing.CURRENT),
    ],
)
def test_a_loaded_edition_is_judged_by_the_edition_in_force(replay, loaded, standing):
    undated = Version("20990101", "", listed={"redtype": 1})
    replay.documents[0].versions[1:] = [march(), future(), undated]
    _, current = in_force(portal_of(replay))
    assert current.standing_of(edition_of(lease(**loaded))) is standing
    assert current.upcoming == [date(2027, 3, 1)]


def test_a_real_page_is_whole_and_its_stump_is_not(replay, shared):
    html = (shared / "laws/scale/pravo-102110364.html").read_text("utf-8")
    version = Version("20240101", html)
    title = "Лесной кодекс Российской Федерации"
    replay.documents = [
        Document([version], "200-ФЗ", "20061204", title, "Кодекс Российской Федерации")
    ]
    assert fetched(replay, "Лесной кодекс").act.name == "ЛК РФ"
    version.sent = html.encode()[:CUT_AT].decode(errors="ignore")
    with pytest.raises(BadReplyError, match="неполон"):
        fetched(replay, "ЛК РФ")
