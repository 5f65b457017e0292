"""Looks for text whose reading takes more than linear time.

    python -m evaluation.growth [READER...]

Each reader gets each fragment repeated to one size and to ten times that, and the processor time
is compared. It needs no database or model, and runs on POSIX only. Exits 1 if a case is slow.
"""

import argparse
import io
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from html import escape
from importlib.resources import files
from pathlib import Path
from types import FrameType

from ingest.convert import convert
from ingest.ontology.rules import extract
from kg.citations.act_names import find_acts
from kg.citations.parsed_shelf import ParsedShelf
from kg.citations.references import references_in
from kg.citations.resolving import look_up
from kg.errors import BadInputError
from kg.russian.thesaurus import legal_terms
from retrieval.ranking.branches import subject_acts
from retrieval.ranking.figures import figures_asked
from steering.claims.citing import check_cited
from steering.claims.entailment import Scores
from steering.claims.memo import citations_in, read_memo
from steering.claims.options import VerifierOptions
from steering.claims.verifier import Verifier
from steering.opinion import formats
from steering.opinion.blocks import Block, Style
from steering.procedures.linking import link
from steering.procedures.loading import parse
from steering.runs.records.ledger import Ledger

# Linear is 10, and quadratic 100.
SLOW_RATIO = 25
# Below this a ratio is noise.
SLOW_SECONDS = 0.25
# The smaller size may take this long.
CAP_SECONDS = 1.0

_ROOT = Path(__file__).parents[1]
_TITLE = "ФЕДЕРАЛЬНЫЙ ЗАКОН\nот 15 января 2020 года N 901-ФЗ\nО вымышленной аренде\n\n"
_OPENING = f"{_TITLE}Статья 1. Срок\n1. Арендатор возвращает лодку.\n"
_SAMPLE = files("data").joinpath("sample/fictional-act.md").read_text("utf-8")

# {n} counts the repetitions.
WORDS = (
    *'. ? ! … , ; : - ( ) [ « » " * _ ` \\ < & # № ¹ 1 а А a I'.split(),  # noqa: SIM905
    *(" ", "\t", "\n", "\u0301", ". ", ", ", "- ", "( ", "() ", "«а» ", "[а](", "<a ", "*а "),
    *(
        "1.",
        "1-",
        "а-1, ",
        "1, ",
        "1 ",
        "111 ",
        "{n}, ",
        "а ",
        "а-",
        "а. ",
        "А. ",
        "а; ",
        "а, ",
        "Да? ",
    ),
    *(
        "ст. ",
        "ст. {n} ",
        "ч. 1 ",
        "п. {n}, ",
        "ст. 1 ТК РФ, ",
        "(ст. 1 ТК РФ) ",
        "ТК РФ ",
        "ч. 1 ст. 4; ",
    ),
    *("{n}-ФЗ ", "закон ", "Федеральный закон «О ", "статьей {n} настоящего Закона, "),
    *("от 1 мая 2020 г. ", "не более ", "пять ", "10 дней, ", "если ", "не ", "и ", "согласно "),
    *("арендатор обязан ", "лодки ", "новой ", "лодку, ", "(далее - лодка) ", "Он обязан. "),
    *("(в ред. закона от 01.02.2020 N 1-ФЗ) ", "утратил силу ", "который вправе, "),
)
LINES = (
    *("Лодка возвращается.", "лодку;", "лодку и", "а именно:", "- лодка;", "{n}. Лодка.", "{n}."),
    *("1. Лодка.", "{n}) лодку;", "1) лодку:", "а) лодку;", "1.{n}. Лодка.", "Статья {n}. Срок"),
    *("Статья 1. Срок\nЛодка.", "Статья {n}. Срок\n1. Лодка.", "Глава {n}. Срок", "СРОК", "{n}"),
    *("Примечание. Лодка.", "Приложение N {n}", "Абзац утратил силу.", "«Лодка", "<{n}> Сноска."),
    *("(в ред. Федерального закона от 01.02.2020 N {n}-ФЗ)", "| лодка | {n} |", "\f", "---", ""),
    *("КонсультантПлюс: примечание.\nСт. 1 изменяется.", "ГАРАНТ:\nСм. комментарий", "> Лодка"),
    *("Лодка (ст. 1 ТК РФ).", "(ст. 1 ТК РФ)", "{n}. См. часть 1 настоящей статьи.", _TITLE),
)


@dataclass(frozen=True)
class Reader:
    read: Callable[[str], object]
    fragments: Iterable[str]
    # The larger of the two sizes.
    characters: int


def _converted(suffix: str, content: str | bytes) -> ParsedShelf:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"act{suffix}")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return ParsedShelf([found.statute for found in convert(path)])


@cache
def _shelf() -> ParsedShelf:
    return _converted(".md", _SAMPLE)


def _text(text: str) -> ParsedShelf:
    return _converted(".txt", f"{_OPENING}2. Лодка {text} возвращается.\n")


def _loaded(text: str) -> None:
    shelf = _text(text)
    articles = shelf.articles(shelf.editions[0])
    extract(articles)
    for provision in (inner for article in articles for inner in article.walk()):
        references_in(provision, shelf)


def _html(text: str) -> ParsedShelf:
    lines = (_OPENING + text).split("\n")
    return _converted(".html", "".join(f"<p>{escape(line)}</p>" for line in lines))


def _rtf(text: str) -> ParsedShelf:
    body = (_OPENING + text).replace("\n", "\\par ")
    return _converted(".rtf", rf"{{\rtf1\ansi\ansicpg1251 {body}}}".encode("cp1251", "replace"))


def _docx(text: str) -> ParsedShelf:
    from docx import Document

    document, file = Document(), io.BytesIO()
    last = document.add_paragraph()
    for line in (_OPENING + text).replace("\f", "").split("\n"):
        last.insert_paragraph_before(line)
    document.save(file)
    return _converted(".docx", file.getvalue())


def _pdf(text: str) -> ParsedShelf:
    import pymupdf

    lines, font = (_OPENING + text).split("\n"), pymupdf.Font("tiro")
    with pymupdf.open() as document:
        for start in range(0, len(lines), 50):
            page = document.new_page()
            writer = pymupdf.TextWriter(page.rect)
            for place, line in enumerate(lines[start : start + 50]):
                writer.append((60, 60 + 14 * place), line, font)
            writer.write_text(page)
        return _converted(".pdf", document.tobytes())


def _check(claim: str, citation: str, shelf: ParsedShelf) -> None:
    verifier = Verifier(VerifierOptions(), lambda premise, hypothesis: Scores(1.0, 0.0))
    check_cited(claim, [(citation, partial(look_up, citation, shelf))], verifier, Ledger())


def _claim(text: str) -> None:
    citations_in(f"Слово {text} и всё")
    _check(f"Слово {text} и всё", "ч. 1 ст. 4", _shelf())


def _source(text: str) -> None:
    shelf = _text(text)
    _check("Арендатор обязан возвращать лодку за 10 дней.", "ч. 2 ст. 1", shelf)


def _question(text: str) -> None:
    for read in (find_acts, legal_terms, subject_acts, figures_asked, citations_in):
        read(f"Слово {text} и всё")
    formats.markdown([Block(Style.QUOTE, text)])


def _procedure(text: str) -> None:
    start = "format: 1\nid: a\ntitle: А\nstages:\n- id: s0\n  conclusion: А"
    link(parse(start + text), lambda name: None)


_PARAGRAPHS = [f"\n{line}" for line in LINES]
_UNITS = ("\n- **ч. {n}** Лодка.", "\n  - *абз. {n}* Лодка.", "\n### Статья 5.{n}. Срок\n\nЛодка.")
_TAGS = ("<div>", "<b>а", "а<br>", "<sup>1</sup>", "<table><tr><td>а", "<tr><td>а", "<li>а", "<!--")
_STEPS = ("\n- {id: s{n}, conclusion: А}", "\n- {id: s{n}, when: s0, conclusion: А}", "\n# а")
READERS = {
    "claim": Reader(_claim, (*WORDS, *_PARAGRAPHS), 20_000),
    "source": Reader(_source, WORDS, 10_000),
    "memo": Reader(lambda text: read_memo(f"Слово {text} и всё"), (*WORDS, *_PARAGRAPHS), 20_000),
    "question": Reader(_question, WORDS, 20_000),
    "citation": Reader(lambda text: look_up(f"ст. 1{text} ТК РФ", _shelf()), WORDS, 20_000),
    "txt": Reader(_text, (*WORDS, *_PARAGRAPHS), 60_000),
    "line": Reader(lambda text: _converted(".txt", f"{_OPENING}{text} лодка"), WORDS, 30_000),
    "note": Reader(
        lambda text: _text(f"\nГАРАНТ:\nСтатья {text}\nКонсультантПлюс: примечание.\nС {text}"),
        WORDS,
        20_000,
    ),
    "title": Reader(
        lambda text: _converted(".txt", f"Об {text}\n{_OPENING}"), (*WORDS, *_PARAGRAPHS), 30_000
    ),
    "triplets": Reader(_loaded, (*WORDS, *_PARAGRAPHS), 20_000),
    "markdown": Reader(
        lambda text: _converted(".md", _SAMPLE.rstrip() + text),
        (*WORDS, *_UNITS, "\n\n  > Лодка"),
        40_000,
    ),
    "any-markdown": Reader(lambda text: _converted(".md", _OPENING + text), _PARAGRAPHS, 40_000),
    "html": Reader(_html, _PARAGRAPHS[:8], 60_000),
    "tags": Reader(
        lambda text: _converted(".html", f"<pre>{_OPENING}</pre><table>{text}"), _TAGS, 60_000
    ),
    "rtf": Reader(
        _rtf, (*_PARAGRAPHS[:8], "{", "{а}", "\\b а", "\\'e0", "а\\cell ", "а\\cell\\row "), 60_000
    ),
    "docx": Reader(_docx, (*_PARAGRAPHS[:8], "а\t"), 60_000),
    "pdf": Reader(_pdf, _PARAGRAPHS[:8], 30_000),
    "procedure": Reader(_procedure, (*WORDS, *_STEPS), 40_000),
}


class _CappedError(BaseException):
    pass


def measure(read: Callable[[str], object], text: str, cap: float) -> tuple[float, str]:
    """Processor seconds, up to the cap, and the project's line that took most of them."""
    seen: Counter[str] = Counter()
    started = time.process_time()

    def sample(_: int, frame: FrameType | None) -> None:
        places = ((Path(f.f_code.co_filename), line) for f, line in traceback.walk_stack(frame))
        own = (f"{p.relative_to(_ROOT)}:{n}" for p, n in places if _is_own(p))
        seen[next(own, "")] += 1
        if time.process_time() - started > cap:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise _CappedError

    signal.signal(signal.SIGVTALRM, sample)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.03, 0.03)
    try:
        with suppress(BadInputError, _CappedError):
            read(text)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - started, max(seen, key=seen.__getitem__, default="")


def _is_own(path: Path) -> bool:
    return any(
        path.is_relative_to(_ROOT / name) for name in ("ingest", "kg", "retrieval", "steering")
    )


def repeated(fragment: str, characters: int) -> str:
    numbers = range(2, 2 + characters // len(fragment))
    return "".join(fragment.replace("{n}", str(number)) for number in numbers)


def slow_cases(reader: Reader) -> Iterator[str]:
    characters = reader.characters
    # Dictionaries are read on first use.
    with suppress(BadInputError):
        reader.read(" лодка")
    for fragment in reader.fragments:
        small, place = measure(reader.read, repeated(fragment, characters // 10), CAP_SECONDS)
        if small > CAP_SECONDS:
            yield f"{fragment!r}: over {CAP_SECONDS} s at a tenth of the size, {place}"
            continue
        allowed = max(SLOW_SECONDS, SLOW_RATIO * small)
        large, place = measure(reader.read, repeated(fragment, characters), allowed)
        if large > allowed:
            yield f"{fragment!r}: {small:.3f} s, then over {allowed:.2f} s, {place}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("readers", nargs="*", metavar="READER", help=", ".join(READERS))
    names = parser.parse_args().readers or list(READERS)
    if unknown := set(names) - READERS.keys():
        parser.error(f"no such reader: {', '.join(unknown)}")
    slow = 0
    for name in names:
        for line in slow_cases(READERS[name]):
            slow += 1
            print(name, line, flush=True)
    print(f"{slow} slow of {sum(len(list(READERS[name].fragments)) for name in names)} cases")
    sys.exit(bool(slow))


if __name__ == "__main__":
    main()
