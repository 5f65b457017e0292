"""Short ways to look at a statute's tree."""

from kg.citations.numbering import articles_of

TITLE = "Федеральный закон от 15.01.2020 N 901-ФЗ\n(ред. от 01.02.2024)\nО вымышленной аренде"


def provisions(statute):
    """By id without the act's: st21/3.1/1."""
    return {p.id.partition("/")[2]: p for article in articles_of(statute) for p in article.walk()}


def texts(statute):
    return {id_: p.text for id_, p in provisions(statute).items() if p.text}


def outline(unit):
    """Numbers in brackets: _ marks a counted unit and † a repealed one."""
    return " ".join(
        f"{'_' * child.positional}{child.number or child.kind}{'†' * child.repealed}"
        + (f"({outline(child)})" if child.children else "")
        for child in unit.children
    )


def problems(conversion):
    return "\n".join(problem.message for problem in conversion.report.problems)
