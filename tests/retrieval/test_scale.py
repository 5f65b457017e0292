from pathlib import Path

import psutil
import pytest

from evaluation.questions import Gold, GoldQuestion, QuestionSet
from evaluation.scale import Growth
from kg.progress import silent
from tests.support.statutes import law, lease, pledge

FILES = {
    "lease": lease(),
    "pledge": pledge(),
    "old": law(903, ["Арендатор обязан вернуть лодку немедленно."], repealed=True),
}


def test_an_interrupted_growth_goes_on_and_reports_every_stage(scratch, tmp_path):
    tried = []

    def load(file):
        tried.append(file.name)
        if tried == ["lease", "pledge"]:
            raise KeyboardInterrupt
        if file.name not in FILES:
            return "не закон"
        scratch.loader.load(FILES[file.name])
        return None

    growth = Growth(scratch.library, scratch.searcher, load, [psutil.Process()], tmp_path, silent)
    gold = [Gold(act="901-ФЗ", article="1")]
    asked = GoldQuestion(id="1", question="Когда вернуть лодку?", gold=gold)
    arguments = (
        [QuestionSet("лодки", [asked])],
        [Path("lease")],
        [Path("pledge"), Path("letter"), Path("old")],
    )
    with pytest.raises(KeyboardInterrupt):
        growth.measure(*arguments)
    report = growth.measure(*arguments)

    assert tried == ["lease", "pledge", "pledge", "letter", "old"]
    loading, _, search = report.tables
    assert [row["provisions"] for row in loading.rows.values()] == [5, 3, 2, 10]
    assert [name for name in search.rows if name.startswith("full:")] == [
        "full: исходный корпус",
        "full: после добавления",
        "full: с утратившими силу",
    ]
    assert "Не загружен: не закон" in report.notes
    assert "в 1 запросах из 1" in report.facts["Клиентов сразу: 16"]
