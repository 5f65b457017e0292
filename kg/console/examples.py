"""What the Cypher console offers to start from. Each query works on any library."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Example:
    title: str
    query: str


EXAMPLES = (
    Example(
        "Загруженные акты и их объём",
        """\
MATCH (c:Codex)
RETURN c.name AS акт, c.title AS название, c.edition AS редакция,
       COUNT { (c)-[:CONTAINS]->(:Article) } AS статей, c.provisions AS положений
ORDER BY акт, редакция""",
    ),
    Example(
        "Сроки в днях и часах",
        """\
MATCH (p:Provision {latest: true})
WHERE p.text =~ '(?isu).*(в течение|не позднее|в срок).{0,60}(дн[ея]|час[ао]).*'
RETURN p AS норма, p.text AS текст
ORDER BY p.act, p.order""",
    ),
    Example(
        "Нормы, где есть оба слова",
        """\
MATCH (p:Provision {latest: true})
WHERE all(начало IN ['уведом', 'обязан'] WHERE toLower(p.text) CONTAINS начало)
RETURN p AS норма, p.text AS текст
ORDER BY p.act, p.order""",
    ),
    Example(
        "Словарь определений",
        """\
MATCH (p:Provision {latest: true})-[:DEFINES]->(e:Entity)
RETURN e.name AS термин, p AS норма, p.text AS определение
ORDER BY термин""",
    ),
    Example(
        "Кто и что обязан делать",
        """\
MATCH (p:Provision {latest: true})-[:STATES]->(d:Duty {modality: 'обязан'})
RETURN d.party AS кто, d.action AS что, d.deadline AS срок, d.condition AS условие, p AS норма
ORDER BY кто, p.act, p.order""",
    ),
    Example(
        "Статьи, на которые чаще всего ссылаются",
        """\
MATCH (a:Article {latest: true})-[:CONTAINS*0..]->()<-[:REFERS_TO]-(p:Provision {latest: true})
WHERE p.article <> a.article OR p.act <> a.act
RETURN a AS статья, a.title AS заголовок, count(DISTINCT p) AS ссылок
ORDER BY ссылок DESC LIMIT 25""",
    ),
    Example(
        "Ссылки между статьями и актами (граф)",
        """\
MATCH путь = (p:Provision {latest: true})-[:REFERS_TO]->(q:Provision {latest: true})
WHERE p.article <> q.article OR p.act <> q.act
RETURN путь
ORDER BY p.act = q.act, p.order LIMIT 40""",
    ),
    Example(
        "Связи самого частого понятия (граф)",
        """\
MATCH (e:Entity {latest: true})
WITH e ORDER BY COUNT { (e)-[:RELATES]->() } DESC LIMIT 1
MATCH путь = (e)-[r:RELATES]->(:Entity)
WHERE EXISTS { (:Codex {key: r.edition_key, latest: true}) }
RETURN путь LIMIT 25""",
    ),
    Example(
        "Нормы с предупреждениями и утратившие силу",
        """\
MATCH (p:Provision {latest: true})
WHERE p.repealed OR p.cautions IS NOT NULL
RETURN p AS норма, p.repealed AS `утратила силу`, p.notes AS примечания
ORDER BY p.repealed, p.act, p.order""",
    ),
    Example(
        "Статьи, которые меняли больше всего",
        """\
MATCH (a:Article {latest: true})-[:CONTAINS*0..]->(p:Provision)
WHERE p.notes IS NOT NULL
RETURN a AS статья, a.title AS заголовок, sum(size(p.notes)) AS примечаний
ORDER BY примечаний DESC LIMIT 25""",
    ),
)
