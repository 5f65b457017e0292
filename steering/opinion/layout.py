"""An answer as blocks. Every format prints the same blocks, so none can omit a warning."""

from collections.abc import Iterable, Iterator

from steering.opinion.blocks import Block, Style
from steering.opinion.figures import fact_blocks, worked_blocks
from steering.runs.records.answer import Answer, Bearing, Method, Notice, NoticeKind, Status
from steering.runs.records.claims import Claim, ClaimType, Verdict
from steering.runs.records.events import (
    ForkPaused,
    ForkTaken,
    StepFinished,
    StepSkipped,
    TraceEvent,
)

_SHOWN_EDITIONS = 8
_GROUPS = (
    _ANSWER := "Ответ по закону",
    _OUTDATED := "Не действует на дату вопроса: не полагайтесь на это",
    _CONDITIONS := "Условия и исключения из той же статьи",
    _CONCLUSIONS := "Выводы для вашего случая",
    _PREMISES := "Нормы, от которых зависит ответ",
    _LAW := "Что говорит закон",
    _EXPLANATIONS := "Разъяснения: не закон, а его толкование",
    _NEAREST := "Ближайшие нормы",
    _STALE := "Разъяснения, которые могли устареть: сверьте с законом",
    _UNVERIFIED := "Не подтверждено: не полагайтесь на это",
)


def answer_blocks(answer: Answer) -> Iterator[Block]:
    leading = (NoticeKind.METHOD, NoticeKind.FOLLOW_UP)
    yield from _paragraphs(n for n in answer.notices if n.kind in leading)
    yield from _section("Что сказано в вашем документе (это не закон)", _document(answer))
    if answer.failure:
        yield Block(Style.WARNING, answer.failure.reason)
    for number, part in enumerate(answer.parts, 1):
        yield Block(Style.HEADING, f"Вопрос {number}. {part.question}")
        yield from _substance(answer.narrowed_to(part))
    if not answer.parts:
        yield from _substance(answer)
    yield from _section("Факты, как их прочла программа", fact_blocks(answer.read_facts))
    papers = (Block(Style.ITEM, f"{paper.title} [{paper.template}]") for paper in answer.drafts)
    yield from _section("Черновики документов", papers)
    yield from _related(answer)
    yield from _section(
        "Редакции, в которых шёл поиск" if answer.abstention else "Редакции", _editions(answer)
    )
    rest = (Block(Style.ITEM, n.text) for n in answer.notices if n.kind not in leading)
    yield from _section("Что учесть", rest)
    yield from _questions(answer)


def opinion_blocks(answer: Answer) -> Iterator[Block]:
    """The answer with all that a reader needs who has not seen the conversation."""
    is_check = answer.method is Method.CHECK
    yield Block(Style.TITLE, "Проверка текста" if is_check else "Заключение")
    yield Block(
        Style.PARAGRAPH,
        f"Правограф, {answer.answered_on:%d.%m.%Y}. Запуск {answer.run_id}. "
        f"Итог: {answer.outcome_ru}.",
    )
    yield Block(Style.HEADING, "Текст" if is_check else "Вопрос")
    yield Block(Style.QUOTE, answer.question.text)
    yield from _section("Уточнения", (Block(Style.QUOTE, fact) for fact in answer.facts))
    yield Block(Style.HEADING, "Результат" if is_check else "Ответ")
    yield from answer_blocks(answer)
    yield from route_blocks(answer)
    quoted = {claim.text for claim in answer.claims}
    cited = [entry for entry in answer.sources if entry.source and entry.text not in quoted]
    pairs = ((Block(Style.LABEL, e.heading), Block(Style.QUOTE, e.text)) for e in cited)
    yield from _section("Тексты норм", (block for pair in pairs for block in pair))


def route_blocks(answer: Answer, *, reasoning: bool = False) -> Iterator[Block]:
    steps = (block for event in answer.trace for block in event_blocks(event, reasoning))
    if answer.procedure:
        name = f"{answer.procedure.id}, {answer.procedure.digest[:12]}"
        yield from _section(f"Маршрут: {answer.procedure.title} ({name})", steps)


def event_blocks(event: TraceEvent, reasoning: bool) -> Iterator[Block]:
    match event:
        case StepFinished():
            law = f" — {'; '.join(event.citations)}" if event.citations else ""
            yield Block(Style.ITEM, f"{event.title}{law}")
            if reasoning and event.reasoning:
                thought = f"{event.directive} {event.reasoning}"
                yield Block(Style.QUOTE, f"Мысль модели, не проверена: {' '.join(thought.split())}")
        case ForkTaken():
            chosen = next(option for option in event.options if option.id == event.chosen)
            who = "выбор пользователя" if event.by == "user" else "выбор модели"
            if event.by == "model" and chosen.probability is not None:
                who += f", вероятность {chosen.probability:.0%}"
            yield Block(Style.ITEM, f"{event.question} → {chosen.text} ({who})")
        case ForkPaused():
            yield Block(Style.ITEM, f"{event.question} → ждёт ответа")
        case StepSkipped():
            why = ": нужна языковая модель" if event.reason == "no_model" else ""
            yield Block(Style.ITEM, f"{event.title} — пропущен{why}")
        case _:
            yield Block(Style.ITEM, f"{event.title} — не выполнен")


def claim_blocks(claim: Claim, is_nearest: bool = False) -> Iterator[Block]:
    if is_nearest:
        verdict = "близкая норма, не ответ"
    elif claim.verified:
        verdict = "цитата" if claim.type is ClaimType.QUOTE else "утверждение"
        verdict += f", {claim.verdict.title_ru}"
    elif _is_conjecture(claim):
        verdict = "предположение, не проверено"
        if claim.premises:
            verdict += f"; опирается на {', '.join(map(_number, claim.premises))}"
    elif claim.explains and claim.verdict is Verdict.OUTDATED:
        verdict = "МОГЛО УСТАРЕТЬ"
    else:
        verdict = claim.verdict.title_ru.upper()
    force = f" — {claim.force.label}" if claim.force else ""
    yield Block(Style.LABEL, f"{_number(claim.id)} {'; '.join(claim.citations)} ({verdict}){force}")
    is_law = claim.type is ClaimType.QUOTE and (claim.verified or claim.verdict is Verdict.OUTDATED)
    yield Block(Style.QUOTE, claim.text if is_law else " ".join(claim.text.split()))
    if not claim.verified and not (_is_conjecture(claim) and claim.premises):
        yield Block(Style.PARAGRAPH, claim.reason)
    # An old explanation's warning is the reason itself.
    fresh = (w for w in claim.warnings if not (claim.explains and w.rstrip(".") in claim.reason))
    yield from (Block(Style.WARNING, warning) for warning in fresh)
    if claim.governing:
        yield Block(Style.PARAGRAPH, claim.governing.reason)
        yield from (Block(Style.WARNING, warning) for warning in claim.governing.warnings)


def _substance(answer: Answer) -> Iterator[Block]:
    if answer.abstention:
        yield Block(Style.PARAGRAPH, f"Ответа нет. {answer.abstention.reason}")
    if answer.caveat:
        yield Block(Style.WARNING, answer.caveat)
    yield from _claims(answer)
    heading = "Расчёт, если к вам относится первая из норм" if answer.caveat else "Расчёт программы"
    yield from _section(heading, worked_blocks(answer.calculations))


def _document(answer: Answer) -> Iterator[Block]:
    for said in answer.document:
        yield Block(Style.LABEL, f"Пункт {said.clause}")
        yield Block(Style.QUOTE, said.text)
        for finding in said.findings:
            yield Block(Style.ITEM, f"Итог проверки: {finding.verdict.title_ru}. {finding.reason}")


def _claims(answer: Answer) -> Iterator[Block]:
    groups: dict[str, list[Claim]] = {heading: [] for heading in _GROUPS}
    for claim in answer.claims:
        groups.setdefault(_group_of(claim, answer), []).append(claim)
    for heading, claims in groups.items():
        blocks = (block for c in claims for block in claim_blocks(c, c.id in answer.nearest))
        yield from _section(heading, blocks)


def _group_of(claim: Claim, answer: Answer) -> str:
    if answer.method is Method.CHECK:
        return "Утверждения"
    if claim.verdict is Verdict.OUTDATED:
        return _STALE if claim.explains else _OUTDATED
    if not claim.verified:
        return _CONCLUSIONS if _is_conjecture(claim) else _UNVERIFIED
    if claim.id in answer.nearest:
        return _NEAREST
    if claim.explains:
        return _EXPLANATIONS
    if answer.direct and answer.answered_by in (None, answer.claims[0].id):
        return _ANSWER if claim is answer.claims[0] else _CONDITIONS
    return _PREMISES if answer.status is Status.NEEDS_INPUT else _LAW


def _related(answer: Answer) -> Iterator[Block]:
    if answer.related:
        yield Block(Style.HEADING, "Что ещё относится к этой норме")
    for bearing in Bearing:
        links = [link for link in answer.related if link.bearing is bearing]
        if links:
            yield Block(Style.LABEL, bearing.title_ru)
        for link in links:
            yield Block(Style.ITEM, f"{link.citation} ({link.force.label}): {link.opening}")
            yield from (Block(Style.WARNING, warning) for warning in link.warnings)
    if more := answer.related_omitted:
        yield Block(Style.PARAGRAPH, f"Не показано ещё {more}: откройте норму в акте.")


def _is_conjecture(claim: Claim) -> bool:
    return claim.type is ClaimType.CONJECTURE and claim.verdict is Verdict.UNCHECKED


def _editions(answer: Answer) -> Iterator[Block]:
    shown = answer.editions[:_SHOWN_EDITIONS] if answer.abstention else answer.editions
    yield from (Block(Style.ITEM, edition.text) for edition in shown)
    if more := len(answer.editions) + answer.editions_omitted - len(shown):
        yield Block(Style.ITEM, f"И другие редакции: {more}.")


def _questions(answer: Answer) -> Iterator[Block]:
    forks = [question for question in answer.open_questions if question.options]
    for question in forks:
        yield Block(Style.HEADING, question.text)
        for number, option in enumerate(question.options, 1):
            # A bare number in a reply chooses at the first fork.
            shown = f"{number}) " if question is forks[0] else ""
            yield Block(Style.ITEM, f"{shown}{option.text} [{option.id}]")
    asked = (
        Block(Style.QUOTE, " ".join(q.text.split())) for q in answer.open_questions if not q.options
    )
    yield from _section("Модель уточняет (её слова не проверены)", asked)


def _number(claim_id: str) -> str:
    return f"[{claim_id.removeprefix('c')}]"


def _paragraphs(notices: Iterable[Notice]) -> Iterator[Block]:
    return (Block(Style.PARAGRAPH, notice.text) for notice in notices)


def _section(heading: str, blocks: Iterable[Block]) -> Iterator[Block]:
    if body := list(blocks):
        yield Block(Style.HEADING, heading)
        yield from body
