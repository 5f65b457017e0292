"""What an act is called, and which loaded acts a name means."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import partial

from kg.citations.errors import ActNotLoadedError
from kg.citations.finding_acts import ActReader, act_number
from kg.citations.mention import LAWS, ActMention
from kg.citations.printing import described
from kg.errors import AmbiguousError, BadInputError
from kg.law.act import Act, ActKind, Edition
from kg.law.kinds import REVIEWER, classify
from kg.law.known_acts import KnownAct, catalog, dated_name, law_kind, parts_of
from kg.russian.spelling import fold, is_amending, title_stems

_HEADS = {
    ActKind.FEDERAL_CONSTITUTIONAL_LAW: ("Федеральный конституционный закон", ""),
    ActKind.FEDERAL_LAW: ("Федеральный закон", ""),
    ActKind.LAW: ("Закон", "РФ"),
    ActKind.PRESIDENTIAL_DECREE: ("Указ", "Президента РФ"),
    ActKind.GOVERNMENT_DECREE: ("Постановление", "Правительства РФ"),
    ActKind.ORDER: ("Приказ", ""),
    ActKind.PLENUM_RULING: ("Постановление Пленума", "ВС РФ"),
}
_SUFFIXES = {ActKind.FEDERAL_LAW: "-ФЗ", ActKind.FEDERAL_CONSTITUTIONAL_LAW: "-ФКЗ"}
_LONGEST_NAME = 1000
_ABBREVIATED = re.compile(r"\b([а-яё]{3,})\.\s*", re.IGNORECASE)


def make_act(
    kind: ActKind,
    adopted: date | None,
    number: str,
    title: str,
    *,
    issuer: str = "",
    head: str = "",
    first_article: str = "",
) -> Act:
    """The act under its short name, the same whichever publisher's title block it came from.

    `kind` and `issuer` are as `classify` gives them for `head`, the word that names the act.
    `first_article` tells the parts of a code apart where nothing else does.
    """
    number = act_number(number)
    title = _sentence_case(" ".join(title.split()))
    if number.isdecimal():
        number += _SUFFIXES.get(kind, "")
    if law_kind(number) is not ActKind.LAW:
        kind = law_kind(number)
    if kind is ActKind.CONSTITUTION and not title:
        title = "Конституция"
    if issuer or kind not in (*LAWS, ActKind.CONSTITUTION, ActKind.OTHER):
        # A region's law may have the very title of a federal one.
        name = _short_name(kind, number, title, issuer, head)
        return Act(kind, adopted, number, title, name, issuer=issuer)
    named = ActReader(title).at(0)
    if named and named.known and named.known[0].code and not re.search(r"\w", title[named.end :]):
        return _code(named, kind, adopted, number, first_article)
    if known := _listed(kind, adopted, number, title):
        same_title = known.code or title_stems(title) in ((), title_stems(known.act.title))
        return known.act if same_title else replace(known.act, title=title)
    return Act(kind, adopted, number, title, _short_name(kind, number, title, issuer, head))


def parse_act(text: str, *, first_article: str = "") -> Act:
    """The act that a user describes for a file with no title block."""
    mention = read_name(text)
    if mention.known:
        first = mention.known[0].act
        if len(mention.known) == 1:
            return first
        return _code(mention, first.kind, None, "", first_article)
    if not mention.kinds:
        return make_act(ActKind.OTHER, None, "", text.strip().strip('«»"'))
    kind, issuer = _kind_of(mention)
    title = (
        text[text.index(mention.title) :].strip()
        if mention.run_on and not mention.number
        else mention.title
    )
    title = title[:1].upper() + title[1:]
    return make_act(kind, mention.adopted, mention.number, title, issuer=issuer, head=mention.head)


def read_name(text: str) -> ActMention:
    """A text that is an act's name and nothing else."""
    name = unicodedata.normalize("NFC", text).strip()
    if not re.search(r"\w", name) or len(name) > _LONGEST_NAME:
        raise BadInputError("Укажите акт, например «152-ФЗ», «ТК РФ» или «закон о рекламе».")
    reader = ActReader(name)
    mention = reader.at(int(reader.folded.startswith('"')))
    if mention and (mention.run_on or not re.search(r"\w", name[mention.end :])):
        return mention
    if (
        mention
        and mention.number
        and not re.search(r"\d", name[mention.end :])
        and not mention.title
    ):
        return replace(mention, title=name[mention.end :].strip(" ,."))
    if mention and mention.kinds and mention.text.endswith(mention.title or "\n"):
        # A listed title is only the beginning of this one.
        title = name[mention.end - len(mention.title) :]
        return replace(mention, text=name, end=len(name), title=title, known=())
    if re.fullmatch(r"\d[\w-]*", name):
        return ActMention(name, 0, len(name), number=act_number(name))
    return ActMention(name, 0, len(name), title=name)


def select_editions(text: str, editions: Sequence[Edition]) -> list[Edition]:
    """Every edition of the act that a name or an id means. «ГК РФ» means all its loaded parts."""
    by_id = [edition for edition in editions if text.strip() in (edition.act.id, edition.key)]
    return by_id or editions_named(read_name(unabbreviated(text, editions)), editions)


def unabbreviated(text: str, editions: Sequence[Edition]) -> str:
    """«закон о перс. данных» in the words of a loaded act's title, if it then names that act."""
    if len(text) > _LONGEST_NAME or not _ABBREVIATED.search(text):
        return text
    for edition in editions:
        spelt = _ABBREVIATED.sub(partial(_word_of, edition.act.title), text)
        if spelt != text and read_name(spelt).fit(edition.act):
            return spelt
    return text


def _word_of(title: str, short: re.Match[str]) -> str:
    word = re.search(rf"\b{short[1]}\w+", title, re.IGNORECASE)
    return f"{word[0]} " if word else short[0]


def editions_named(mention: ActMention, editions: Sequence[Edition]) -> list[Edition]:
    found = mention.among(editions)
    if mention.number and mention.title and not mention.run_on:
        _check_agreement(mention, found, editions)
    if not found:
        raise ActNotLoadedError(mention.name)
    acts = {edition.act.id: edition.act for edition in found}
    is_one_code = bool(mention.known) and len({act.name for act in acts.values()}) == 1
    candidates = [described(act) for act in acts.values()]
    if not (mention.known or mention.adopted or mention.title):
        # Nobody calls a code by its bare number while a law of that number is well known.
        listed = catalog().by_number.get(mention.number, ())
        if all(any(k.code and k.is_act(act) for k in listed) for act in acts.values()):
            candidates += [f"{described(k.act)} (не загружен)" for k in listed if not k.code]
    if len(candidates) > 1 and not is_one_code:
        raise AmbiguousError(
            f"Под «{mention.name}» подходит несколько актов, укажите один", sorted(candidates)
        )
    return found


def find_acts(text: str, editions: Sequence[Edition] = ()) -> list[ActMention]:
    """The acts that a question names, loaded or not: `mention.among(editions)` tells which.

    «Закон о сроках» may be no name at all, so such words count only if they fit one of `editions`.
    """
    return [
        mention
        for mention in ActReader(text).mentions()
        if not _is_homonym(mention, text) and (mention.definite or mention.among(editions))
    ]


def missing_parts(editions: Sequence[Edition]) -> dict[str, list[int]]:
    """For each code that is loaded in part, the parts that are not: {"ГК РФ": [2, 3, 4]}."""
    loaded = {(e.act.name, e.act.code_part) for e in editions if e.act.code_part}
    missing = {
        code: [n for n in range(1, len(parts_of(code)) + 1) if (code, n) not in loaded]
        for code in sorted({code for code, _ in loaded})
    }
    return {code: parts for code, parts in missing.items() if parts}


def _is_homonym(mention: ActMention, text: str) -> bool:
    is_bare = mention.text.isalpha() and any(known.homonym for known in mention.known)
    before = fold(text[max(mention.start - 12, 0) : mention.start])
    return is_bare and not re.search(r"(?:\d|стать\w+)\s*$", before)


def _check_agreement(
    mention: ActMention, found: Sequence[Edition], editions: Sequence[Edition]
) -> None:
    """«№ 149-ФЗ «О персональных данных»» is two acts, and either may be the slip."""
    if any(mention.title_fit(edition.act) for edition in found):
        return
    by_number = found or replace(mention, title="").among(editions)
    by_title = [e for e in editions if by_number and mention.title_fit(e.act) > 1]
    by_title = [e for e in by_title if e.act.kind in mention.kinds and not is_amending(e.act.title)]
    if by_title:
        acts = dict.fromkeys(described(edition.act) for edition in (*by_number, *by_title))
        raise AmbiguousError(
            f"В «{mention.text}» номер и название относятся к разным актам, укажите один",
            list(acts),
        )


def _kind_of(mention: ActMention) -> tuple[ActKind, str]:
    if mention.kinds == LAWS:
        return ActKind.FEDERAL_LAW if fold(mention.text).startswith("ф") else ActKind.LAW, ""
    if len(mention.kinds) > 1 or mention.head == "Указ":
        return classify(mention.head, mention.issuer)
    [kind] = mention.kinds
    if kind is ActKind.PLENUM_RULING:
        return classify("Постановление", f"Пленума {mention.issuer}")
    return kind, REVIEWER if kind is ActKind.PRACTICE_REVIEW else mention.issuer


def _code(named: ActMention, kind: ActKind, adopted: date | None, number: str, article: str) -> Act:
    code = named.known[0].code
    namesakes = [known for known in catalog().acts if known.code == code]
    title = named.known[0].act.title.partition(" (")[0]
    if fits := [known for known in namesakes if number and known.act.number == number]:
        return fits[0].act
    if adopted is None or kind is ActKind.CONSTITUTION:
        fits = list(named.holding(article).known)
    else:
        # The Duma's vote, which some title blocks give, can fall in the year before.
        fits = [k for k in namesakes if 0 <= ((k.act.adopted or adopted) - adopted).days < 180]
        if not fits and adopted > max(k.act.adopted or adopted for k in namesakes) and not number:
            fits = list(named.holding(article).known)
    if len(fits) == 1 and not (number and fits[0].act.number):
        return fits[0].act
    kind = kind if kind in LAWS else named.known[0].act.kind
    return Act(kind, adopted, number, title, dated_name(code, adopted) if adopted else code)


def _listed(kind: ActKind, adopted: date | None, number: str, title: str) -> KnownAct | None:
    """The listed act that these requisites can only be."""
    if kind not in LAWS or not (number or title):
        return None
    by_title = catalog().by_subject.get(title_stems(title), [])
    if number and adopted:
        candidates = catalog().by_number.get(number, [])
    elif title:
        candidates = [k for k in by_title if title_stems(k.act.title) == title_stems(title)]
    else:
        candidates = catalog().by_number.get(number, [])
    fits = [
        k for k in candidates if adopted in (None, k.act.adopted) and number in ("", k.act.number)
    ]
    return fits[0] if len(fits) == 1 else None


def _short_name(kind: ActKind, number: str, title: str, issuer: str, word: str) -> str:
    if number and kind in _SUFFIXES:
        return number
    head, usual_issuer = _HEADS.get(kind, (word or "Акт", ""))
    is_subject = title_stems(title)[:1] == ("о",)
    if title and not is_subject and (not number or head == "Акт"):
        return title
    if head == "Обзор":
        head, issuer = "Обзор судебной практики", issuer.removeprefix("Президиума ")
    elif kind is ActKind.PLENUM_RULING and " и " in issuer:
        head = "Постановление Пленумов"
    tail = f"№ {number}" if number else f"«{title}»" if title else ""
    return " ".join(word for word in (head, issuer or usual_issuer, tail) if word)


def _sentence_case(title: str) -> str:
    if not title.isupper() or len(title) < 12:
        return title
    lowered = title.capitalize().replace("российской федерации", "Российской Федерации")
    return re.sub(r"\b(?:рф|рсфср|ссср)\b|(?<=[\s(][\"«])\w", lambda word: word[0].upper(), lowered)
