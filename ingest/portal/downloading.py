"""An edition's text from the portal, refused unless it is the whole of the act asked for."""

import codecs
import html
import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from ingest.convert import Conversion, convert_apart
from ingest.options import IngestOptions
from ingest.portal.client import BadReplyError, Portal
from ingest.portal.editions import InForce
from ingest.portal.finding import Listed, is_same
from kg.citations.printing import described
from kg.errors import BadInputError
from kg.law.act import ActKind
from kg.progress import Progress

# The readers tell a format by a file's name.
_NAME = Path("портал.html")
_PLACEHOLDER = "подготовка текста редакции"
_NOT_READY = "портал ещё не подготовил текст действующей редакции: повторите через несколько дней"
_PARAGRAPH = re.compile(r"(?i)<(?:p|h[1-6]|div|td)\b[^<>]*>|\n\r?\n")
_TAG = re.compile(r"<[^<>]*>")
_ARTICLE = re.compile(r"(?i)\W{0,3}стать[яи]\s*(\d(?:[\d-]|\.(?=\d)){0,15})")
_SIGNED = re.compile(
    r"(?:(?:Временно )?[Ии]сполняющий обязанности|Президент|Председатель|Министр|Руководитель"
    r"|Директор|Губернатор|Глава [А-Я])"
    r".{0,200}?[А-ЯЁ]\. ?[А-ЯЁ][А-ЯЁа-яё-]+|Москва, (?:Кремль|Дом Советов)"
)


def download(
    portal: Portal, listed: Listed, current: InForce, limits: IngestOptions, progress: Progress
) -> Conversion:
    redaction = current.redaction
    if redaction.is_completed is False:
        raise BadReplyError(_NOT_READY)
    progress(f"{listed.act.name}: получение текста")
    page, address = portal.text(redaction.id)
    fetched_at = datetime.now(UTC).replace(microsecond=0)
    lines = _lines(page)
    if not lines or any(line.lower().startswith(_PLACEHOLDER) for line in lines):
        raise BadReplyError(_NOT_READY)
    _require_whole(lines, _articles_listed(portal, current), listed)
    found = _converted(page, current, limits, progress)
    statute = found.statute
    if not is_same(statute.act, listed.act):
        raise BadReplyError(f"портал прислал текст другого акта: {described(statute.act)}")
    if statute.excerpt:
        raise BadReplyError("портал прислал только часть акта: повторите позже")
    statute.act, statute.repealed = listed.act, statute.repealed or current.is_repealed
    statute.fetched_from, statute.fetched_at = address, fetched_at
    return found


def _converted(
    page: str, current: InForce, limits: IngestOptions, progress: Progress
) -> Conversion:
    # JSON has decoded the page already, whatever encoding the page itself declares.
    data = codecs.BOM_UTF8 + page.lstrip("\ufeff").encode(errors="replace")
    try:
        found = convert_apart(
            _NAME, limits, effective=current.redaction.day, data=data, progress=progress
        )
    except BadInputError as error:
        cause = str(error).removeprefix(f"{_NAME}: ")
        raise BadReplyError(f"текст с портала не читается как целый акт ({cause})") from error
    if len(found) != 1:
        raise BadReplyError(f"в тексте с портала не один акт, а {len(found)}")
    return found[0]


def _articles_listed(portal: Portal, current: InForce) -> list[str]:
    """Not every edition has a table of contents."""
    if current.redaction.has_contents is not False:
        with suppress(BadReplyError):
            headings = portal.contents(current.redaction.id).headings
            return [_plain(heading.caption) for heading in headings if heading.unit == "статья"]
    return []


def _require_whole(lines: list[str], articles: list[str], listed: Listed) -> None:
    """The portal cuts long pages with no sign."""
    present = set(map(_article_digits, lines))
    if absent := [a for a in articles if (digits := _article_digits(a)) and digits not in present]:
        raise BadReplyError(
            f"текст с портала неполон: в нём нет {len(absent)} из {len(articles)} статей его "
            f"оглавления, начиная с «{absent[0][:80]}»"
        )
    # A signature may take two paragraphs, and an annex may follow it.
    ends = (" ".join(lines[place : place + 3])[:300] for place in range(len(lines)))
    if listed.act.kind is not ActKind.CONSTITUTION and not any(map(_SIGNED.match, ends)):
        raise BadReplyError("текст с портала оборван или это не акт: в нём нет подписи")


def _lines(page: str) -> list[str]:
    """Old acts are typed text inside one paragraph, where a blank line divides them."""
    return [line for piece in _PARAGRAPH.split(page) if (line := _plain(piece))]


def _article_digits(line: str) -> str:
    """60¹ is marked up in one way in the text, and in another in the contents."""
    heading = _ARTICLE.match(line)
    return re.sub(r"\D", "", heading[1]) if heading else ""


def _plain(markup: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", markup.replace("<br", " <br"))).split())
