"""Whether a text is an act at all, and whether it is all of its act."""

import re
from collections.abc import Sequence

from ingest.blocks import Block
from ingest.structure.acts import ActText
from ingest.structure.headings import REPEALED_DIVISION
from ingest.structure.numbers import is_first, sort_key
from ingest.structure.title import TitleBlock
from kg.errors import BadInputError
from kg.law.act import Act, Force
from kg.law.known_acts import catalog
from kg.law.tree import Article, Statute, UnitKind
from kg.russian.spelling import fold

_PRIVATE_TITLE = re.compile(
    r"(?:[а-я-]+(?:ый|ой|ое|ая) ){0,2}(договор|контракт|соглашение|доверенность|заявление|претензия"
    r"|жалоба|протокол|устав|политика|согласие|оферта|расписка|акт)\b(?![^.]*[.;:]$)"
)
_OF_CONTRACT = re.compile(
    r"настоящ\w+ (?:договор|контракт|соглашени|политик|доверенност)|именуем\w+ в дальнейшем"
    r"|\bстороны (?:договорились|пришли к соглашению)"
)
_OF_ACT = re.compile(
    r"настоящ\w+ (?:федеральн|закон|кодекс|постановлен|указ|приказ|распоряжен|правил|стать)"
)
_PART_MARK = re.compile(r"(?i)(?:^|\()(?:извлечени[ея]|выдержк[аи]|фрагмент)(?:$|\)| из )")
_COMMENCES = re.compile(r"(?i)вступ\w+ в силу|в действие")
_SHORTEST_CODE = 50
_SHORTEST_LISTED_LAW = 10


def check_is_act(text: ActText, title: TitleBlock, act: Act, articles: Sequence[Article]) -> None:
    """A contract has numbered points, and even articles, and `--act` must not make it a law."""
    if act.force is Force.UNKNOWN or (title.kind and text.signature):
        return
    cause = _private_title(text.front if title.kind is None else title.blocks[:1])
    body = fold(" ".join(block.text for block in (*text.front, *text.body) if block.is_text))
    private, public = len(_OF_CONTRACT.findall(body)), len(_OF_ACT.findall(body))
    if not cause and act.force is Force.LAW and private > public + bool(title.kind):
        cause = "это договор или иной частный документ"
    has_articles = any(article.kind is UnitKind.ARTICLE for article in articles)
    is_bare = title.kind is None and act.force is Force.LAW and not has_articles
    if not cause and is_bare:
        cause = "в нём нет статей (выдержка из закона начинается строкой «Статья N»)"
    if cause:
        raise BadInputError(f"текст не похож на {act.name}: {cause}. Проверьте, тот ли это файл")


def why_excerpt(statute: Statute, text: ActText, title: TitleBlock) -> str:
    """Empty for a whole act."""
    if any(_PART_MARK.search(block.text) for block in title.blocks if block.is_text):
        return "так сказано в заголовке"
    tops = [top for top in statute.articles if not top.divisions.annex and not top.positional]
    if not tops:
        return "" if title.kind else "у текста нет заголовка"
    listed = next((known for known in catalog().acts if known.is_act(statute.act)), None)
    first, *last = dict(listed.extents).get("статья", (1,)) if listed else (1,)
    numbers = {sort_key(top.number)[0] for top in tops}
    starts = is_first(tops[0].number) or sort_key(tops[0].number) == (first,)
    if not starts and not any(note.startswith(REPEALED_DIVISION) for note in tops[0].notes):
        return f"текст начинается с номера {tops[0].number}"
    if text.signature:
        return ""
    if len(numbers) <= (max(numbers) - min(numbers)) / 2 + 0.5 and len(numbers) > 1:
        return "пропущено больше половины номеров"
    ending = " ".join(unit.text for top in tops[-3:] for unit in top.walk())
    if listed and listed.code:
        is_short = len(tops) < _SHORTEST_CODE or any(max(numbers) < end for end in last)
    else:
        is_few = len(tops) < (_SHORTEST_LISTED_LAW if listed else 2 * (title.kind is None))
        is_short = (is_few or bool(listed and title.kind is None)) and not _COMMENCES.search(ending)
    return f"текст без подписи кончается на номере {tops[-1].number}" if is_short else ""


def _private_title(front: Sequence[Block]) -> str:
    for block in front[:6]:
        if block.is_text and len(block.text) < 200 and _PRIVATE_TITLE.match(fold(block.text)):
            return f"он озаглавлен «{block.text}»"
    return ""
