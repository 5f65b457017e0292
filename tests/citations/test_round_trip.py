"""A printed citation parses to itself."""

from contextlib import suppress
from dataclasses import replace
from datetime import date

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kg.citations.act_names import parse_act
from kg.citations.finding import find_citations
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.resolving import look_up, resolve
from kg.errors import BadInputError
from kg.law.known_acts import catalog
from kg.law.tree import Article, Divisions, Statute, Unit, UnitKind

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

UNLISTED = (
    "901-ФЗ от 15.01.2020",
    "2-ФКЗ от 15.01.2020",
    "Закон РФ от 15.01.1992 № 4000-I",
    "Указ Президента РФ от 15.01.2020 № 7",
    "Постановление Правительства РФ от 15.01.2020 № 7",
    "Приказ Минтруда России от 15.01.2020 № 7н",
    "Постановление Пленума ВАС РФ от 15.01.2010 № 7",
    "Закон «О лодках»",
    "Морской устав лодочников",
)
acts = st.sampled_from([k.act for k in catalog().acts if not k.act.code_part]) | st.sampled_from(
    [parse_act(name) for name in UNLISTED]
)
digits = st.builds(
    "{}{}{}".format,
    st.integers(1, 400),
    st.sampled_from(["", "", ".1", ".12", ".2.1"]),
    st.sampled_from(["", "", "", "-1"]),
)
letters = st.sampled_from([*"абвгик", "а.1"])
INSIDE = {
    UnitKind.ARTICLE: [UnitKind.PART, UnitKind.POINT, UnitKind.PARAGRAPH],
    UnitKind.PART: [UnitKind.POINT, UnitKind.PARAGRAPH],
    UnitKind.NOTE: [UnitKind.POINT, UnitKind.PARAGRAPH],
    UnitKind.POINT: [UnitKind.SUBPOINT, UnitKind.PARAGRAPH],
    UnitKind.SUBPOINT: [UnitKind.PARAGRAPH],
    UnitKind.TABLE: [UnitKind.ROW],
}


@st.composite
def children(draw, parent):
    if parent not in INSIDE:
        return []
    kind = draw(st.sampled_from(INSIDE[parent]))
    counted = kind is UnitKind.PARAGRAPH or (kind is UnitKind.PART and draw(st.booleans()))
    if counted:
        first = 1 if parent is UnitKind.ARTICLE else 2
        numbers = [str(first + place) for place in range(draw(st.integers(0, 3)))]
    else:
        lettered = kind in (UnitKind.POINT, UnitKind.SUBPOINT) and draw(st.booleans())
        numbers = draw(st.lists(letters if lettered else digits, max_size=3, unique=True))
    units = [Unit(kind, n, "Текст.", counted, children=draw(children(kind))) for n in numbers]
    if parent is UnitKind.ARTICLE:
        extras = [(UnitKind.NOTE, ""), (UnitKind.NOTE, "1"), (UnitKind.TABLE, "1")]
        for extra, number in draw(st.lists(st.sampled_from(extras), max_size=1)):
            units.append(Unit(extra, number, "Текст.", children=draw(children(extra))))
    return units


@st.composite
def statutes(draw):
    kind = draw(st.sampled_from([UnitKind.ARTICLE, UnitKind.POINT]))
    annexes = ["", "1", "2"] if kind is UnitKind.POINT else [""]
    places = st.lists(
        st.tuples(st.sampled_from(annexes), digits), min_size=1, max_size=3, unique=True
    )
    tops = [
        Article(kind, number, children=draw(children(kind)), divisions=Divisions(annex=annex))
        for annex, number in sorted(draw(places))
    ]
    if kind is UnitKind.POINT:
        section = {"section": "Раздел второй"}
        tops = [replace(top, divisions=replace(top.divisions, **section)) for top in tops]
    preamble = Article(UnitKind.PREAMBLE, "", "Текст.")
    return Statute(draw(acts), date(2024, 1, 1), tops, preamble=preamble)


def provisions(shelf):
    return [p for edition in shelf.editions for top in shelf.articles(edition) for p in top.walk()]


@settings(seeded, max_examples=150)
@given(statutes())
def test_in_a_generated_act(statute):
    shelf = ParsedShelf([statute])
    for provision in provisions(shelf):
        assert look_up(provision.citation, shelf) == [provision]
        [found] = find_citations(f"Срок истёк ({provision.citation}), и иск подан поздно.")
        assert resolve(found, shelf) == [provision]


def test_among_acts_that_share_names_and_numbers(shelf):
    for provision in provisions(shelf):
        assert look_up(provision.citation, shelf) == [provision]


def test_in_the_real_acts(corpus_shelf):
    every = provisions(corpus_shelf)
    assert len(every) > 7000
    assert [p.id for p in every if look_up(p.citation, corpus_shelf) != [p]] == []


PIECES = (
    "ст. ч. п. пп. абз. статьями части примечание приложения глава преамбула к 1 3.1 21 - , и "
    '( ) " '
    "«б» второй III настоящей указанной статьи настоящего Кодекса закона о ТК ГК РФ 152-ФЗ № от ²"
)


@settings(seeded, max_examples=500)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=12), st.sampled_from([" ", ""]))
def test_any_jumble_is_read_or_refused(shelf, pieces, glue):
    text = glue.join(pieces)
    for citation in find_citations(text):
        assert text[citation.start : citation.end] == citation.text
        with suppress(BadInputError):
            assert resolve(citation, shelf, provisions(shelf)[15])
    with suppress(BadInputError):
        assert look_up(text, shelf)
