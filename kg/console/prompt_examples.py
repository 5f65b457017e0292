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
