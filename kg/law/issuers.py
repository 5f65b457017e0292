"""The body that issued an act, under one name however a title block or a lawyer writes it."""

import re
from functools import cache, lru_cache
from importlib.resources import files

import yaml

from kg.russian.morphology import analyzer
from kg.russian.spelling import JURISDICTION, fold, title_stems

_CITIES = r"(?:москвы|санкт-петербурга|севастополя)"
# In folded text, in the genitive.
REGION = (
    rf"(?:(?:(?:города\s|г\.)\s*)?{_CITIES}"
    r"|республики\s+[а-я-]+(?:\s+\([а-я]+\)|\s+осетия(?:\s*-\s*алания)?|\s+эл\b)?"
    r"|[а-я-]+(?:ой|ого)\s+(?:(?:автономн|народн)\w+\s+)?(?:области|края|республики|округа)\b"
    r"(?:\s*-\s*югры)?)"
)
# How a body's name begins, in any case.
BODY = re.compile(
    r"(?:[а-я-]+(?:ый|ий|ая|ое|ого|ой)\s+){0,3}"
    r"(?:пленум|президиум|президент|правительств|министерств|министр|комитет|служб|агентств|банк"
    r"|департамент|управлени|администраци|губернатор|мэри?|глав|совет|дум|собрани|комисси|инспекци"
    r"|фонд|прокуратур|прокурор|казначейств|суд|коллеги|кабинет|врач|корпораци|палат)"
    r"(?:а|о|е|я|и|ы|ом|)\b|(?:мин[а-я]+|[а-я]{3,5})\s+россии\b"
)
_COURTS = (
    (r"высшего арбитражного суда|\bвас\b", "ВАС"),
    (r"верховного суда|\bвс\b", "ВС"),
    (r"конституционного суда|\bкс\b", "КС"),
)
_REGION_WORDS = {
    "область": "области",
    "край": "края",
    "округ": "округа",
    "республика": "республики",
}
_REGION_ALONE = re.compile(
    rf"((?:[а-я-]+(?:ая|ий|ый|ой) ?){{1,2}}) ({'|'.join(_REGION_WORDS)})( - югра)?"
)
_JOINT = re.compile(r"(?<=РФ) и |(?<=России) и ")
_PLACE = r"(?:области|края|республики|округа|района|поселения)"
_PROPER = re.compile(
    rf"(?<!\w)(?!(?:городск|муниципальн|сельск|автономн)\w+ )[\w-]+(?:ой|ого)"
    rf"(?= (?:(?:автономн|народн|городск|муниципальн|сельск)\w+ )?{_PLACE}\b)"
    rf"|(?<=города )[\w-]+|республики(?: [\w-]+)?|\b{_CITIES}|\bюгры\b"
)


@lru_cache(maxsize=4096)
def issuer_name(words: str) -> str:
    """«ФЕДЕРАЛЬНАЯ НАЛОГОВАЯ СЛУЖБА» is «ФНС России». Every name is in the genitive."""
    words = " ".join(words.split()).strip(" ,")
    if not title_stems(words):
        return ""
    if listed := _listed().get(title_stems(words)):
        return listed
    if fold(words).startswith("департамент"):
        # A ministry's department writes on the ministry's paper, under the ministry's number.
        stems = title_stems(words)
        if owner := next(filter(None, (_listed().get(stems[n:]) for n in range(len(stems)))), None):
            return owner
    words = re.sub(r"(?i)\bг\. ?", "города ", words)
    if region := _REGION_ALONE.fullmatch(words.lower()):
        words = re.sub(r"(?:ая|ий|ый|ой)\b", lambda m: "ой" if m[0] == "ая" else "ого", region[1])
        words = f"{words} {_REGION_WORDS[region[2]]}{' - югры' * bool(region[3])}".upper()
    words = _in_genitive(
        _PROPER.sub(lambda m: m[0].title(), words.lower()) if _shouts(words) else words
    )
    words = re.sub(r"(?i)\bроссийской федерации|\bрф\b", "РФ", words)
    for full, short in _COURTS:
        words = re.sub(rf"(?i)(?:{full})(?: РФ| России|$|(?= и ))", f"{short} РФ", words)
    # «Правительство г. Москвы» and «Правительство Москвы» are one; a law is «города Москвы».
    words = re.sub(rf"(?i)(?:(?<= )города |^города (?=санкт))(?={_CITIES})", "", words)
    if words.lower() in ("москвы", "севастополя"):
        words = f"города {words}"
    return words if words.startswith("города ") else words[0].upper() + words[1:]


def joint_issuer(names: list[str]) -> str:
    return " и ".join(names)


def is_listed(issuer: str) -> bool:
    return title_stems(issuer) in _listed()


def may_be(given: str, issuer: str) -> bool:
    """Whether the words can mean that body: «ВС РФ» its panel, but not a region's ministry."""
    if len(members := _JOINT.split(given)) > 1:
        return all(may_be(member, issuer) for member in members)
    wanted = set(title_stems(issuer_name(given)))
    for member in map(issuer_name, _JOINT.split(issuer)):
        if is_listed(given) or is_listed(member):
            if issuer_name(given) == member:
                return True
        elif wanted <= set(title_stems(member)) and (_is_federal(member) or not _is_federal(given)):
            return True
    return False


def _is_federal(issuer: str) -> bool:
    return bool(re.search(rf"\b{JURISDICTION}", fold(issuer)))


def _shouts(words: str) -> bool:
    return words.isupper() and len(words) > 6


def _in_genitive(name: str) -> str:
    """Declines the opening adjectives and the noun after them; abbreviations stay."""
    words = name.split(" ")
    for place, word in enumerate(words):
        forms = [f for f in analyzer().parse(word) if "sing" in f.tag and f.tag.case]
        if word.isupper() or not forms or any(f.tag.case == "gent" for f in forms[:1]):
            if forms and "ADJF" in forms[0].tag:
                continue
            break
        if declined := forms[0].inflect({"gent"}):
            stays = declined.word.replace("ё", "е")
            words[place] = stays.title() if word.istitle() else stays
        if "NOUN" in forms[0].tag:
            break
    return " ".join(words)


@cache
def _listed() -> dict[tuple[str, ...], str]:
    rows = yaml.safe_load(files("data").joinpath("issuers.yaml").read_text(encoding="utf-8"))
    return {title_stems(name): short for short, names in rows.items() for name in (short, *names)}
