"""Finding citations in a question, a memo or a law. Nothing here knows what is loaded."""

import re
from dataclasses import dataclass, replace

from kg.citations.chains import Chain, addresses_of
from kg.citations.citation import Citation, Level
from kg.citations.editions import with_editions
from kg.citations.finding_acts import ActReader
from kg.citations.groups import START, Group, Value, group_at, more_numbers
from kg.citations.mention import LAWS, ActMention
from kg.law.act import ActKind
from kg.law.kinds import ANNEX_NOUN, head_of
from kg.russian.number_words import ORDINAL
from kg.russian.spelling import plain_number, stem

_INSIDE = re.compile(r"(?:[.)](?=\s*(?:ст|ч|п)\.))?\s*(?:к\s+)?")
_CONJUNCTION = re.compile(
    r"\s*(?:(?P<comma>,)\s*(?P<word>(?:и|или|либо|а\s+также)\s+)?|(?:и\s*\(или\)|и/или|или|либо|и)\s+)"
    r"(?:(?:во?|со?|к)\s+)?"
)
# An aside inside a list, or an article's heading before the act's name.
_ASIDE = re.compile(r'\s*(?:\((?:[^()]|\([^()]{0,200}\)){1,1500}\)|"[^"]{3,250}")')
_DOCUMENT = r"(?:федеральн\w+\s+)?(?:конституционн\w+\s+)?(?P<noun>[а-я]+)"
_OWN = re.compile(rf"\s*(?:к\s+)?(?:настоящ|данн)(?:его|ему|ей|их|им|ого|ому|ой|ых)\s+{_DOCUMENT}")
_AFORESAID = re.compile(
    rf"\s*(?:к\s+)?(?:(?:выше)?(?:указанн|названн|упомянут)|эт|т(?=\w+\s+же))(?:ого|ому|ой|ых|их|ех)\s+(?:же\s+)?{_DOCUMENT}"
    r"|\s*(?:к\s+)?(?:федерального\s+)?(?:закона|кодекса)\b(?!\s+[а-я]+ой\s)"
)
_ACT_NOUNS = (
    "кодекс",
    "закон",
    "фз",
    "постановлен",
    "приказ",
    "указ",
    "конституц",
    "распоряжен",
    "акт",
)
_ANNEX_NOUNS = r"требований|правил|положения|порядка|перечня|инструкции|регламента|методики|состава"
_APPROVED = re.compile(
    rf"\s*(?:к\s+)?(?:[а-я]+(?:ых|ого|ым|ому)\s+)?({ANNEX_NOUN})[^.;:]{{0,400}}?"
    r"[\s(](?:утв\.|утвержденн\w+)\s*"
)
_NAMES_DOCUMENT = re.compile(
    r"\s*(?:к\s+)?(?=(?:договора|контракта|соглашения|устава|конвенции|протокола|закона|кодекса"
    rf"|федерального|приказа|постановления|{_ANNEX_NOUNS})\b)"
)
_GAP = re.compile(r" +(?:к +)?")
_CODE_PART = re.compile(rf"\s+част(?:и|ью?)\s+({ORDINAL}|[1-4])(?=\s)")
_BEFORE_ACT = re.compile(r'\s*(?P<comma>,\s*|\.\s*(?=\d|[а-я]{2,4}\s+рф\b))?(?:к\s+|из\s+)?["(]?')
_AFTER_ACT = re.compile(r"[\s,:.(-]{0,5}(?:в\s+)?")
# «Собрание законодательства, 2006, № 31, ст. 3451» gives a place in the gazette.
_GAZETTE = re.compile(r"собрани\w{1,3}\s+(?:законодательства|актов)|ведомост|сз\s+рф")
_ISSUE = re.compile(
    r"(?:[№n]\s*\d+(?:-\d+)?(?:\s*\([^()]{1,20}\))?|ст\.\s*\d+|ч\.\s*\w+)\s*[,.]\s*$"
)


@dataclass(frozen=True)
class Found:
    citations: list[Citation]
    # Acts that are named with no provision.
    acts: list[ActMention]


def find_citations(text: str) -> list[Citation]:
    return scan(text).citations


def scan(text: str) -> Found:
    return _Scanner(text).scan()


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.reader = ActReader(text)
        self.folded = self.reader.folded
        self.citations: list[Citation] = []
        self.mentions = list(self.reader.mentions())
        self.passed = 0
        self.asides: list[tuple[int, int]] = []

    def scan(self) -> Found:
        self._scan(0, len(self.text))
        while self.asides:
            self.passed = 0
            self._scan(*self.asides.pop())
        citations = with_editions(sorted(self.citations, key=lambda c: c.start), self.text)
        cited = {citation.act.end for citation in citations if citation.act}
        return Found(citations, [m for m in self.mentions if m.end not in cited])

    def _scan(self, place: int, limit: int) -> None:
        gazette = _GAZETTE.search(self.folded, place, limit)
        while word := START.search(self.folded, place, limit):
            start = word.start()
            place = word.end()
            while self.passed < len(self.mentions) and self.mentions[self.passed].end <= start:
                self.passed += 1
            ahead = self.mentions[self.passed : self.passed + 1]
            if ahead and ahead[0].start <= start:
                continue
            if (
                gazette
                and gazette.end() < start
                and _ISSUE.search(self.folded, max(start - 40, 0), start)
            ):
                continue
            if citation := self._citation(start):
                self.citations.append(citation)
                place = citation.end

    def _citation(self, start: int) -> Citation | None:
        first = group_at(self.folded, start)
        if first is None or first.here or first.aforesaid:
            return None
        chains = [Chain([first])]
        end = self._extend(chains)
        citation = self._with_act(chains, Citation("", start, end, ()))
        groups = [group for chain in chains for group in chain.groups]
        is_glued = self.folded[start : first.end].isalnum()
        if len(groups) == 1 and (first.number_first or not first.numbered or is_glued):
            # «Третья часть», «примечание» and a formula's «П1» cite nothing unless an act follows.
            named = citation.act and (citation.act.definite or first.level is Level.PREAMBLE)
            if not (named or citation.own) or (first.level is Level.PART and first.number_first):
                return None
        previous = self.citations[-1] if self.citations else None
        if any(group.aforesaid for group in groups) and previous and not citation.act:
            citation = replace(citation, act=previous.act, own=previous.own)
        addresses = addresses_of(chains, previous.addresses[-1] if previous else None)
        if len(addresses) == 1 and not any(a >= start for a, _ in self.asides[-1:]):
            addresses = [replace(addresses[0], start=citation.start, end=citation.end)]
        text = self.text[citation.start : citation.end]
        return replace(citation, text=text, addresses=tuple(addresses)) if addresses else None

    def _extend(self, chains: list[Chain]) -> int:
        """Reads groups for as long as they go on, and returns where they end."""
        while True:
            last = chains[-1].groups[-1]
            if last.level.depth <= Level.ARTICLE.depth and self._code_part(last.end):
                return last.end
            if self._add_next(chains, last.end):
                continue
            aside = _ASIDE.match(self.folded, last.end)
            if not aside or not self._add_next(chains, aside.end()):
                return last.end
            self.asides.append(aside.span())

    def _add_next(self, chains: list[Chain], place: int) -> bool:
        chain = chains[-1]
        if len(chain.groups) >= len(Level):
            return False
        inside = _INSIDE.match(self.folded, place)
        group = group_at(self.folded, inside.end()) if inside and not chain.anchored else None
        starts_sentence = group and self.folded[place] == "." and self.text[group.start].isupper()
        if group and not starts_sentence and not self.reader.at(group.start):
            if group.level is Level.ARTICLE and chain.has(Level.ARTICLE):
                chains.append(Chain([group]))
            else:
                chain.groups.append(group)
            return True
        conjunction = _CONJUNCTION.match(self.folded, place)
        if conjunction is None or (
            chain.anchored and chain.groups[-1].level.depth <= Level.ARTICLE.depth
        ):
            return False
        group = group_at(self.folded, conjunction.end())
        if group is None:
            # After an aside, or after an article's parts in words, the list of numbers goes on.
            last = chain.groups[-1]
            descends = next((c.descends for c in reversed(chains) if c.has(Level.ARTICLE)), False)
            goes_on = place > last.end or (descends and not last.in_digits)
            level = Level.ARTICLE if descends else last.level
            group = more_numbers(self.folded, conjunction.end(), level) if goes_on else None
        if (
            group is None
            or group.here
            or group.aforesaid
            or (not group.numbered and group.level is not Level.NOTE)
        ):
            return False
        chains.append(Chain([group], bool(conjunction["comma"] and not conjunction["word"])))
        return True

    def _code_part(self, place: int) -> ActMention | None:
        """In «статья 10 части первой ГК РФ» the part is the code's."""
        part = _CODE_PART.match(self.folded, place)
        if part is None or (part[1].isdigit() and "части" not in part[0]):
            return None
        act = self.reader.at(part.end() + 1)
        known = (
            tuple(k for k in act.known if str(k.act.code_part) == plain_number(part[1]))
            if act
            else ()
        )
        return replace(act, known=known) if act and known else None

    def _with_act(self, chains: list[Chain], citation: Citation) -> Citation:
        end = citation.end
        if chains[-1].anchored:
            citation = replace(citation, own=chains[-1].groups[-1].here)
            if not _OWN.match(self.folded, end):
                return citation
        if act := self._code_part(end):
            return replace(citation, act=act, end=act.end)
        before = self._act_before(citation.start)
        aside = _ASIDE.match(self.folded, end)
        for place in (end, aside.end()) if aside else (end,):
            own = _OWN.match(self.folded, place)
            if own and "данн" in own[0] and (act := self._aforesaid(own["noun"])):
                # A court's «данного кодекса» is the one that it has just named.
                found = replace(citation, act=act, end=own.end())
            elif own:
                if not own["noun"].startswith(_ACT_NOUNS):
                    self._in_annex(
                        chains, Group(Level.ANNEX, place, own.end(), here=True), own["noun"]
                    )
                found = replace(citation, own=True, end=own.end())
            elif act := self._act_after(
                place, commas=before is None and chains[-1].groups[0].terse
            ):
                found = replace(citation, act=act, end=max(act.end, place))
                found = self._with_tail(chains, found)
            else:
                continue
            if place > end:
                self.asides.append((end, place))
            return found
        if other := self._other_document(end) if before is None else None:
            return replace(citation, act=other[0], end=other[1])
        return replace(citation, act=before, start=before.start) if before else citation

    def _act_after(self, place: int, commas: bool) -> ActMention | None:
        if (approved := _APPROVED.match(self.folded, place)) and (
            act := self.reader.at(approved.end())
        ):
            return replace(act, annex=stem(approved[1]))
        gap = _BEFORE_ACT.match(self.folded, place)
        if gap is None or (gap["comma"] and not commas):
            return None
        pointer = re.match(
            r"(?:указанного|названного|действующего)\s+", self.folded[gap.end() : gap.end() + 20]
        )
        return self.reader.at(gap.end() + (pointer.end() if pointer else 0))

    def _with_tail(self, chains: list[Chain], citation: Citation) -> Citation:
        """«ст. 81 ТК РФ п. 2»"""
        gap = _AFTER_ACT.match(self.folded, citation.end)
        first = group_at(self.folded, gap.end()) if gap and "." not in gap[0] else None
        if not (
            first
            and first.terse
            and len(chains) == 1
            and chains[0].groups[0].level is Level.ARTICLE
        ):
            return citation
        tail = [Chain([first])]
        end = self._extend(tail)
        is_inner = all(
            g.numbered and g.level.depth > Level.ARTICLE.depth for c in tail for g in c.groups
        )
        if not is_inner or self._act_after(end, commas=False) or self._other_document(end):
            return citation
        chains[0].groups += tail[0].groups
        chains += tail[1:]
        return replace(citation, end=end)

    def _act_before(self, start: int) -> ActMention | None:
        """«ТК РФ, ст. 81»"""
        act = self.mentions[self.passed - 1] if self.passed else None
        if act is None or not _AFTER_ACT.fullmatch(self.folded, act.end, start):
            return None
        return None if self.citations and self.citations[-1].end >= act.end else act

    def _aforesaid(self, noun: str) -> ActMention | None:
        earlier = reversed(self.mentions[max(self.passed - 20, 0) : self.passed])
        return next((act for act in earlier if _is_called(act, noun)), None)

    def _other_document(self, place: int) -> tuple[ActMention, int] | None:
        """«указанного Кодекса», «Венской конвенции», «договора»: not the act it stands in."""
        if pointer := _AFORESAID.match(self.folded, place):
            start = pointer.end() - len(pointer[0].lstrip())
            if act := self._aforesaid(pointer["noun"] or pointer[0].split()[-1]):
                return act, pointer.end()
            if pointer["noun"]:
                words = self.text[start : pointer.end()]
                return ActMention(words, start, pointer.end(), run_on=("",)), pointer.end()
        gap = _NAMES_DOCUMENT.match(self.folded, place) or _GAP.match(self.folded, place)
        if gap is None:
            return None
        word = self.text[gap.end() : gap.end() + 2].lstrip('«"')
        if gap.re is not _NAMES_DOCUMENT and not word[:1].isupper():
            return None
        act = self.reader.untitled_at(gap.end())
        return (act, act.end) if act.end > act.start else None

    def _in_annex(self, chains: list[Chain], annex: Group, noun: str) -> None:
        annex.values = [Value(stem(noun), "", annex.start, annex.end)]
        for chain in chains:
            if not chain.anchored and not chain.has(Level.ANNEX) and not chain.has(Level.ARTICLE):
                chain.groups.append(annex)


def _is_called(act: ActMention, noun: str) -> bool:
    """Whether «того же закона», «указанных Правил» or the like can point back to this act."""
    is_code = any(known.code for known in act.known)
    if noun.startswith("кодекс"):
        return is_code
    if noun.startswith(("закон", "фз")):
        kinds = {known.act.kind for known in act.known} or act.kinds
        return not is_code and bool(kinds) and kinds <= LAWS
    if act.kinds == {ActKind.PLENUM_RULING}:
        return noun.startswith(("пленум", "постановлен"))
    return stem(noun) == act.annex or (act.head.lower().endswith(head_of(noun).lower() or "\n"))
