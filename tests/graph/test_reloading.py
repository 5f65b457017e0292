"""What a file means when its edition is stored already."""

from datetime import date

import pytest

from api.loading import load_file
from ingest.deriving import Deriver, Extractor
from ingest.loader import Loader, Origin, Outcome
from ingest.markdown.writing import write_markdown
from ingest.ontology import rules
from kg.errors import ConflictError
from kg.law.tree import Caution, CautionKind
from kg.law.triplet import Triplet
from tests.support.statutes import law, lease

FILE, OTHER = Origin("one"), Origin("another")
GLUED = law(901, ["Лодку возвращают. 2. Залог возвращают."])
PARTED = law(901, ["Лодку возвращают.", "Залог возвращают."])


def texts(app):
    (edition,) = app.library.editions()
    return [part.text for part in app.library.articles(edition)[0].children]


def test_a_better_parse_of_the_same_file_replaces_and_another_file_conflicts(scratch):
    scratch.loader.load(GLUED, origin=FILE)
    with pytest.raises(ConflictError):
        scratch.loader.load(PARTED, origin=OTHER)
    assert scratch.loader.load(PARTED, origin=FILE).outcome is Outcome.REREAD
    assert len(texts(scratch)) == 2
    assert scratch.loader.load(PARTED, origin=FILE).outcome is Outcome.UNCHANGED


@pytest.mark.parametrize(
    "worse", [law(901, ["Иное."], amended=date(2021, 1, 1)), law(109, ["Иное."])]
)
def test_a_file_once_taken_for_another_edition_or_act_is_not_left_twice(scratch, worse):
    scratch.loader.load(worse, origin=FILE)
    scratch.loader.load(PARTED, origin=FILE)
    assert len(texts(scratch)) == 2
    assert len(scratch.kept.editions()) == 1


def test_the_original_never_overwrites_a_correction(scratch):
    scratch.loader.load(GLUED, origin=FILE)
    scratch.loader.load(PARTED, replace=True, origin=OTHER)
    with pytest.raises(ConflictError):
        scratch.loader.load(GLUED, origin=FILE)


def test_where_the_file_is_unknown_the_same_letters_are_no_conflict(scratch):
    scratch.loader.load(GLUED)
    assert scratch.loader.load(PARTED, origin=FILE).outcome is Outcome.SAME_TEXT
    with pytest.raises(ConflictError):
        scratch.loader.load(law(901, ["Лодку возвращают.", "Залог не возвращают."]), origin=FILE)
    assert len(texts(scratch)) == 1


def test_a_better_parse_keeps_the_marks_that_another_copy_brought(scratch):
    scratch.loader.load(lease(), origin=FILE)
    ruling = Caution(CautionKind.COURT_RULING, "О смысле закона см. постановление.")
    fresh = lease(repealed=True, cautions=[ruling])
    assert scratch.loader.load(fresh, origin=OTHER).outcome is Outcome.UPDATED
    assert scratch.loader.load(lease(), origin=FILE).outcome is Outcome.SAME_TEXT
    edition = scratch.loader.load(lease("пяти"), origin=FILE).edition
    assert edition.repealed and "пяти" in texts(scratch)[0]
    assert scratch.library.articles(edition)[0].cautions == (ruling,)


def test_the_same_file_with_other_options_is_another_edition(scratch, tmp_path):
    file = tmp_path / "act.md"
    file.write_text(write_markdown(lease()), "utf-8")
    for year in (2022, 2023):
        assert load_file(scratch, file, edition=date(year, 1, 1)).error is None
    assert len(scratch.library.editions()) == 2


def test_a_better_extractor_is_not_unchanged_and_the_rules_do_not_undo_it(scratch):
    def better(articles, progress):
        ontology = rules.extract(articles)
        ontology.triplets.append(Triplet("лодка", "ждёт", "причал", articles[0].key))
        return ontology

    stored = scratch.loader.load(lease()).edition
    deriver = Deriver(scratch.library, scratch.embedder, Extractor("llm", better))
    loader = Loader(scratch.library, deriver)
    outcomes = [each.load(lease()).outcome for each in (loader, loader, scratch.loader)]
    assert outcomes == [Outcome.REREAD, Outcome.UNCHANGED, Outcome.UNCHANGED]
    assert scratch.database.read("MATCH ()-[r:RELATES {predicate: 'ждёт'}]->() RETURN r")
    assert scratch.library.editions() == [stored]
