"""Small fictional acts, and the whole graph as a value that can be compared."""

from collections import Counter
from datetime import date

from kg.citations.act_names import make_act
from kg.law.act import ActKind
from kg.law.tree import Article, Statute, Unit, UnitKind


def law(number, *articles, amended=date(2024, 1, 10), title="О вымышленной аренде", **more):
    """Each article is a list of its parts' texts."""
    return Statute(
        make_act(ActKind.FEDERAL_LAW, date(2020, 1, 15), f"{number}-ФЗ", title),
        amended,
        [
            Article(
                UnitKind.ARTICLE,
                str(place),
                title="Общие правила",
                children=[Unit(UnitKind.PART, str(n), text) for n, text in enumerate(parts, 1)],
            )
            for place, parts in enumerate(articles, 1)
        ],
        **more,
    )


def lease(days="десяти", **more):
    return law(
        901,
        [
            f"Арендатор обязан вернуть лодку в течение {days} дней.",
            "Арендодатель вправе осмотреть лодку в срок, указанный в части 1 настоящей статьи.",
        ],
        ["Залог вносится по статье 1 Федерального закона от 15 января 2020 года N 902-ФЗ."],
        **more,
    )


def pledge(**more):
    return law(
        902,
        [
            "Арендатор обязан внести залог.",
            "Залогодержатель возвращает залог в срок, установленный частью 1 статьи 1 "
            "Федерального закона от 15 января 2020 года N 901-ФЗ.",
        ],
        title="О вымышленном залоге",
        **more,
    )


def contents(database):
    """Every node and relationship, with all its properties."""

    def frozen(properties):
        return repr(sorted(properties.items()))

    nodes = {
        node_id: (tuple(sorted(labels)), frozen(properties))
        for node_id, labels, properties in database.read(
            "MATCH (n) RETURN elementId(n), labels(n), properties(n)"
        )
    }
    edges = database.read(
        "MATCH (a)-[r]->(b) RETURN elementId(a), type(r), properties(r), elementId(b)"
    )
    links = [(nodes[a], kind, frozen(properties), nodes[b]) for a, kind, properties, b in edges]
    return Counter(nodes.values()), Counter(links)
