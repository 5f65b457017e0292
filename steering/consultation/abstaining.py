"""When the right answer is none, and why."""

from dataclasses import replace

from kg.citations.act_names import find_acts
from kg.citations.errors import EditionNotLoadedError
from kg.law.act import Edition
from kg.store.asked import as_asked
from kg.store.library import StoredShelf, TooEarlyError
from retrieval.options import Mode
from retrieval.result import SearchResult
from retrieval.searcher import Searcher
from steering.runs.records.answer import Abstention, AbstentionCause

EMPTY_LIBRARY = Abstention(
    cause=AbstentionCause.EMPTY_LIBRARY,
    reason="Не загружено ни одного действующего акта: добавьте акты в библиотеку.",
)
NO_CONTEXT = Abstention(
    cause=AbstentionCause.NO_CONTEXT,
    reason="В этом режиме нормы не ищутся, а модель не подключена: выберите полный режим.",
)
NOT_COVERED = Abstention(
    cause=AbstentionCause.NOT_COVERED,
    reason="В загруженных актах не нашлось норм, отвечающих на вопрос: уточните его или "
    "загрузите нужный акт.",
)
MODEL_DECLINED = Abstention(
    cause=AbstentionCause.MODEL_DECLINED, reason="Модель не нашла ответа в показанных ей нормах."
)


def for_named_acts(text: str, shelf: StoredShelf) -> Abstention | None:
    """The text names an act that is loaded and may not answer."""
    try:
        as_asked(shelf, text)
    except EditionNotLoadedError as error:
        cause = AbstentionCause.ACT_NOT_LOADED
        return Abstention(cause=cause, reason=str(error), missing_acts=(error.act,))
    mentions = find_acts(text, [*shelf.editions, *shelf.too_late, *shelf.withheld])
    absent = [mention for mention in mentions if not mention.among(shelf.editions)]
    if late := [edition for mention in absent for edition in mention.among(shelf.too_late)]:
        return _too_early(shelf, late[0])
    repealed = [edition for mention in absent for edition in mention.among(shelf.withheld)]
    if repealed and absent == mentions:
        return _repealed(repealed[0])
    return None


def for_search(found: SearchResult, shelf: StoredShelf, searcher: Searcher) -> Abstention | None:
    if not shelf.editions:
        return _repealed(shelf.withheld[0]) if len(shelf.withheld) == 1 else EMPTY_LIBRARY
    if shelf.too_late and not find_acts(found.query, shelf.editions):
        # Otherwise a neighbouring act would answer for the one that has no text for that day.
        wider = replace(shelf, editions=[*shelf.editions, *shelf.too_late], too_late=())
        probe = searcher.search(found.query, wider, Mode.FULL)
        best = probe.closest[0].edition if probe.closest else None
        if best and best in shelf.too_late and searcher.relevance(probe, wider).answered:
            return _too_early(shelf, best)
    relevance = searcher.relevance(found, shelf)
    if relevance.answered:
        return None
    if not relevance.missing_acts:
        return NOT_COVERED
    names = "; ".join(relevance.missing_acts)
    return Abstention(
        cause=AbstentionCause.ACT_NOT_LOADED,
        reason=f"Нужные акты не загружены или не выбраны для поиска: {names}.",
        missing_acts=relevance.missing_acts,
    )


def _repealed(edition: Edition) -> Abstention:
    is_dated = edition.repeal_day or edition.repealed_by
    advice = "спросите о более раннем дне или выберите" if is_dated else "выберите"
    return Abstention(
        cause=AbstentionCause.ACT_REPEALED,
        reason=f"{edition.act.name} {edition.repeal_words}. Чтобы всё же искать в нём, {advice} "
        "его среди актов.",
    )


def _too_early(shelf: StoredShelf, earliest: Edition) -> Abstention:
    assert shelf.as_of is not None
    return Abstention(
        cause=AbstentionCause.TOO_EARLY,
        reason=str(TooEarlyError(shelf.as_of, [earliest])),
        missing_acts=(earliest.act.name,),
    )
