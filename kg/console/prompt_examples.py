"""Questions with the queries that answer them, as shown to a model that writes Cypher."""

EXAMPLES = {
    "Что обязан делать оператор?": (
        "MATCH (:Entity {name: 'оператор'})-[r:RELATES]->() WHERE r.edition_key IN $editions "
        "AND r.predicate CONTAINS 'обязан' RETURN r.provision_key LIMIT 20"
    ),
    "Что такое информация?": (
        "MATCH (p:Provision)-[:DEFINES]->(:Entity {name: 'информация'}) "
        "WHERE p.edition_key IN $editions RETURN p.key LIMIT 20"
    ),
    "Где есть ссылки на статью 19 152-ФЗ?": (
        "MATCH (p:Provision)-[:REFERS_TO]->(:Provision {act: '152-ФЗ', article: '19'}) "
        "WHERE p.edition_key IN $editions RETURN p.key LIMIT 20"
    ),
}
# For a second try. Beside the others a small model never follows them.
BY_TITLE = {
    "Кто имеет доступ к информации?": (
        "MATCH (p:Article) WHERE p.edition_key IN $editions AND toLower(p.title) CONTAINS 'доступ' "
        "AND toLower(p.title) CONTAINS 'информац' RETURN p.key ORDER BY size(p.title) LIMIT 20"
    ),
    "Какие обязанности у смотрителей?": (
        "MATCH (p:Article) WHERE p.edition_key IN $editions AND toLower(p.title) CONTAINS 'обязан' "
        "AND toLower(p.title) CONTAINS 'смотрител' RETURN p.key ORDER BY size(p.title) LIMIT 20"
    ),
}
