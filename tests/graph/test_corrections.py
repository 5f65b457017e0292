"""A user's word on a triplet outlasts whatever derives the graph again."""

from datetime import date

import pytest

from kg.errors import UnavailableError
from kg.store import corrections, writer
from kg.store.corrections import Said
from tests.support.applications import client_of
from tests.support.statutes import lease

PART = "ч. 1 ст. 1 901-ФЗ"
EXTRACTED = Said("арендатор", "обязан вернуть", "лодка")
CORRECTED = Said("арендатор", "обязан вернуть", "вымытая лодка")


@pytest.fixture
def app(scratch):
    scratch.loader.load(lease())
    yield scratch
    corrections.save(scratch.kept, [])


def part(app):
    return app.library.look_up(PART)[0]


def stated(app):
    return corrections.stated_in(app.database, part(app))


def test_a_correction_outlives_a_reload_and_a_rebuild(app):
    app.corrector.correct(part(app), EXTRACTED, CORRECTED._replace(object=" Вымытая  лодка"))
    assert stated(app) == [CORRECTED]

    writer.remove(app.library, app.library.editions())
    app.loader.load(lease())
    assert stated(app) == [CORRECTED]
    app.rebuilder.rebuild()
    assert stated(app) == [CORRECTED]

    app.corrector.restore(part(app))
    assert stated(app) == [EXTRACTED]
    assert app.database.read("MATCH (e:Entity {name: 'вымытая лодка'}) RETURN e") == []


def test_a_struck_triplet_stays_out_of_a_new_edition_until_the_words_change(app):
    app.corrector.correct(part(app), EXTRACTED, None)

    app.loader.load(lease(amended=date(2024, 2, 1), title="О вымышленном прокате"))
    assert stated(app) == []
    app.loader.load(lease("пяти", amended=date(2024, 3, 1)))
    assert stated(app) == [EXTRACTED]


def test_the_routes_correct_twice_refuse_a_stale_or_blank_triplet_and_restore(app):
    client, key = client_of(app), part(app).key

    def correct(shown, corrected):
        body = {"provision_key": key, "triplet": shown._asdict(), "corrected": corrected._asdict()}
        return client.post("/v1/graph/corrections", json=body).status_code

    again = CORRECTED._replace(subject="гребец")
    assert [correct(EXTRACTED, CORRECTED), correct(CORRECTED, again)] == [204, 204]
    assert [correct(EXTRACTED, CORRECTED), correct(again, again._replace(object=" "))] == [404, 400]
    assert client.get("/v1/graph/node", params={"id": key}).json()["corrections"] == 1
    assert stated(app) == [again]

    client.delete("/v1/graph/corrections", params={"provision_key": key})
    assert stated(app) == [EXTRACTED]


def test_a_later_format_is_refused_and_kept(app):
    file = app.kept.folder / "corrections.json"
    file.write_text('{"format": 2}')

    with pytest.raises(UnavailableError, match="более новой"):
        app.corrector.correct(part(app), EXTRACTED, None)
    assert (file.read_text(), stated(app)) == ('{"format": 2}', [EXTRACTED])
