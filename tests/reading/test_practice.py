"""A lawyer's working folder: rulings, rules, decrees and a letter, as they were saved."""

from functools import cache

import pytest

from ingest.convert import convert
from tests.reading.trees import provisions, texts


@pytest.fixture(scope="module")
def read_one(shared):
    return cache(lambda pattern: convert(next((shared / "laws").glob(f"{pattern}*")))[0])


@pytest.mark.parametrize(
    ("file", "name", "points"),
    [
        ("plenum-2-", "Постановление Пленума ВС РФ № 2", 64),
        ("plenum-6-8", "Постановление Пленумов ВС РФ и ВАС РФ № 6/8", 60),
        ("plenum-9", "Постановление Пленума ВС РФ № 9", 96),
        ("plenum-17", "Постановление Пленума ВС РФ № 17", 54),
        ("plenum-20", "Постановление Пленума ВС РФ № 20", 34),
        ("plenum-53", "Постановление Пленума ВС РФ № 53", 70),
        ("pdd", "Постановление Правительства РФ № 1090", 6),
        ("gosstroy", "Постановление Госстроя России № 170", 3),
        ("rasp", "Распоряжение Правительства РФ № 1189-р", 2),
        ("pp-178", "Постановление Правительства РФ № 178", 3),
        ("ukaz", "Указ Президента РФ № 631", 3),
        ("letter", "Письмо Минстроя России № 9667-ОД/04", 12),
    ],
)
def test_each_loads_whole_under_its_name(read_one, file, name, points):
    conversion = read_one(f"practice/{file}")
    statute = conversion.statute
    assert (statute.act.name, statute.excerpt, conversion.report.shares.lost) == (name, False, 0)
    own = [top.number for top in statute.articles if not top.divisions.annex]
    assert own == [str(number) for number in range(1, points + 1)]


@pytest.mark.parametrize("act", ["pdd", "plenum-17"])
def test_the_text_and_the_docx_give_the_same_provisions(read_one, act):
    text, docx = (provisions(read_one(f"{each}/{act}").statute) for each in ("forms", "practice"))
    assert list(text) == list(docx)


def test_titles_preambles_and_annexes(read_one):
    def statute(file):
        return read_one(f"practice/{file}").statute

    assert statute("ukaz").act.title.startswith("Вопросы Генерального штаба")
    assert statute("pp-178").act.title.startswith("О внесении изменений в постановление")
    assert statute("plenum-2-").preamble.text.startswith("В связи с вопросами")
    assert provisions(statute("pp-211"))["annex1-p1/а"].text.startswith("назначают ответственного")
    assert provisions(statute("5-fz"))["st1/_1"].text.startswith("На территории")
    assert provisions(statute("pdd"))["annex1-p13.9"].citation == "п. 13.9 ПДД РФ"
    assert not any(text.startswith("(в ред.") for text in texts(statute("pdd")).values())
