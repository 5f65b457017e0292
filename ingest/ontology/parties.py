"""Who acts in a sentence: its subjects, a passive's agents, and those whom a ban addresses."""

from collections.abc import Callable
from functools import cached_property
from itertools import dropwhile, pairwise, takewhile

from ingest.ontology import lexicon
from ingest.ontology.terms import aliases_in
from kg.law.bodies import Body, bodies_in
from kg.russian.clauses import ITEM_BREAK, ClauseKind, find_segments
from kg.russian.morphology import parses
from kg.russian.words import Phrase, Word, read_words

LONGEST_FIELD = 700

_ACTORS = frozenset(
    """орган лицо организация правительство банк суд оператор провайдер учреждение комиссия служба
    инспекция сторона общество товарищество кооператив фонд объединение союз собрание
    совет правление каждый""".split()  # noqa: SIM905
)
# Alone these name nobody, so the words that describe them are part of the name.
_DESCRIBED = frozenset({"орган", "лицо", "организация"})
_COPULAS = ("запис", "призна", "назнач", "избр", "избир", "счита")
_GENDERS = {"masc", "femn", "neut"}
_MODALS = (
    "обязан",
    "обязана",
    "обязано",
    "обязаны",
    "вправе",
    "должен",
    "должна",
    "должно",
    "должны",
)
_JOINTS = ("и", "либо", "или", "также", "а")


class Parties(Phrase):
    """An item's sentence begins in its lead-ins. A party is given as the place of its noun."""

    def __init__(self, text: str) -> None:
        super().__init__(read_words(text))
        self.text = text
        breaks = [at for at, word in enumerate(self.words) if word.text == ITEM_BREAK]
        # Where the item's own words begin.
        self.own = breaks[-1] + 1 if breaks else 0

    @cached_property
    def main(self) -> set[int]:
        """An item does not continue a clause that its lead-in ends in."""
        breaks = [at for at, word in enumerate(self.words) if word.text == ITEM_BREAK]
        found: set[int] = set()
        for before, stop in pairwise([-1, *breaks, len(self.words)]):
            # A body's description has commas and participles, and is no clause.
            read = [at for at in range(before + 1, stop) if not self._describes_body(at)]
            for segment in find_segments(Phrase(self.at(read))):
                places = range(read[segment.places[0]], read[segment.places[-1]] + 1)
                # A long subject's clauses end where a comma stands before its modal word.
                is_resumed = self.text_at(places[0]) in _MODALS
                # «если цена выше, потребитель должен»: a condition with no verb ends there too.
                is_resumed |= (
                    segment.clause.kind is ClauseKind.CONDITION
                    and segment.places[0] != segment.clause.places[0]
                    and self.text_at(places[0]) not in _JOINTS
                    and any(self.text_at(at) in _MODALS for at in places)
                )
                if segment.clause.kind is ClauseKind.MAIN or is_resumed:
                    found.update(places)
        return found

    def subjects(self, before: range, earlier: list[int]) -> list[int]:
        actors = self._actors(before, "nomn")
        own = [at for at in actors if at in self.main]
        # A long aside can part a subject from the clause that its verb is found in.
        if own := own or [
            at for at in actors if (aside := self._aside_after(at)) and aside.stop + 1 in self.main
        ]:
            return self._series(own, "nomn")
        if any(word.text in ("он", "она", "оно", "они") for word in self.at(before)):
            return actors[:1] or earlier
        # A lead-in with no verb ends in its subject.
        if before.start < self.own <= before.stop and actors and actors[-1] in self._bodies:
            return actors[-1:]
        # «При разводе брака супруги вправе»: they only look like a genitive.
        last = self.at(before[-1:])
        if last and _is_actor(last[0]) and last[0].may_be("nomn", "plur") and not earlier:
            is_plural = self.text_at(before.stop) in ("вправе", "обязаны", "могут", "имеют")
            return [before[-1]] * is_plural
        return earlier if self.text_at(before.stop - 1) in _JOINTS else []

    def subjects_after(self, after: range) -> list[int]:
        """«Решение принимает суд». A noun that may be the verb's object is not taken."""
        actors = (at for at in self._actors(after, "nomn") if at in self.main)
        found = [at for at in actors if self._follows_verb(at, after.start)]
        return self._series(found, "nomn")

    def agents(self, after: range) -> list[int]:
        # «записываются родителями» says what they become.
        is_copula = self.words[after.start - 1].lemma.startswith(_COPULAS)

        def is_governed(place: int) -> bool:
            """«с момента получения оператором», «между опекуном и ребенком»."""
            start = self._start_of_name(place, "ablt")
            before = self.words[start - 1]
            is_deed = "NOUN" in before.tags and before.lemma.endswith(lexicon.DEED_ENDINGS)
            is_taken = is_deed or "PRTF" in before.tags or before.text in (*_JOINTS, "является")
            return (start > after.start and is_taken) or (
                is_copula and "anim" in self.words[place].tags
            )

        actors = (at for at in self._actors(after, "ablt") if at in self.main)
        return self._series(list(dropwhile(is_governed, actors)), "ablt")

    def addressees(self, places: range) -> list[int]:
        """Those that open these words."""
        found = self._series(self._actors(places, "datv"), "datv")
        return found if found and self._start_of_name(found[0], "datv") == places.start else []

    def bearers(self, after: range) -> list[int]:
        """«возлагается на оператора», «лежит на каждом лице»."""
        near = (at for at in after[:4] if self.text_at(after.start) == "на")
        actors = [at for at in near if _is_actor(self.words[at]) and "NOUN" in self.words[at].tags]
        return actors[:1]

    def owners(self, places: range) -> list[int]:
        """The one whom these words open with, in the genitive."""
        found = self._actors(places, "gent")[:1]
        return [at for at in found if self._start_of_name(at, "gent") <= places.start]

    def party(self, head: int, predicate: int, known_case: str = "") -> tuple[str, str]:
        """Its name, and the sentence's own words for it."""
        noun = self.words[head]
        if body := self._bodies.get(head):
            return body.name, self.text[body.start : body.end]
        cases = (c for c in ("nomn", "ablt", "datv") if self._stands_in(head, c))
        case = known_case or next(cases, "accs" if noun.may_be("accs") else "loct")
        start, stop = self._start_of_name(head, case), self._end_of_name(head)
        clause = self.at(range(stop, predicate if head < predicate else len(self.words)))
        owned = stop
        # «орган по защите…», «орган, осуществляющий…»
        if self.text_at(stop) == "," and stop + 1 not in self.main:
            stop += len(list(takewhile(lambda w: self.place_of(w) not in self.main, clause)))
        elif self.text_at(stop) == "по" and noun.lemma == "орган":
            stop += 1 + len(list(takewhile(lambda w: "PREP" not in w.tags, clause[1:])))
        who = self.said(range(start, stop))
        # «Владелец сайта, который… (далее - владелец агрегатора)» is that owner alone.
        aliases = aliases_in(self.text[noun.start : (clause or [noun])[-1].end])
        if short := next((a.short for a in aliases if a.short.startswith(f"{noun.lemma} ")), None):
            return short, who
        own = (_singular(word, noun, case) for word in self.at(range(start, head + 1)))
        name, tail = " ".join(filter(None, own)), self.said(range(head + 1, owned))
        if name in _DESCRIBED and not tail and stop > head + 2:
            opening, rest = self.words[head + 2], self.said(range(head + 3, stop))
            if self.text_at(head + 1) != ",":
                tail = self.said(range(head + 1, stop))
            elif opening.tags & {"PRTF", "ADJF"} and opening.lemma != "который":
                name, tail = f"{name},", f"{_singular(opening, noun, case)} {rest}"
        return " ".join(f"{name} {tail}".lower().split()), who

    def said(self, places: range) -> str:
        if not places:
            return ""
        text = self.text[self.words[places.start].start : self.words[places.stop - 1].end]
        text = " ".join(text.replace(ITEM_BREAK, "").split()).strip(" ,;.:")
        return text if len(text) <= LONGEST_FIELD else f"{text[:LONGEST_FIELD]}…"

    @cached_property
    def _bodies(self) -> dict[int, Body]:
        """By the place of each word of their descriptions."""
        return {
            at: body
            for body in bodies_in(self.text)
            for at, word in enumerate(self.words)
            if body.start <= word.start < body.end
        }

    def _actors(self, places: range, case: str) -> list[int]:
        return [at for at in places if _is_actor(self.words[at]) and self._stands_in(at, case)]

    def _series(self, actors: list[int], case: str) -> list[int]:
        """The first, and those that are listed with it."""
        found = actors[:1]
        for place in actors[1:]:
            start = self._start_of_name(place, case)
            between = range(self._end_of_name(found[-1]), start)
            others = [at for at in between if at in self.main and not self._is_joint(at)]
            may_be_owner = self.words[place].may_be("gent") and between.start > found[-1] + 1
            if between and self._is_joint(start - 1) and not others and not may_be_owner:
                found.append(place)
        # «продавец (изготовитель, импортер)»
        asides = (self._actors(self._aside_after(head), case) for head in found)
        return list(dict.fromkeys([*found, *(at for aside in asides for at in aside)]))

    def _aside_after(self, head: int) -> range:
        """The words in brackets after a name, unless they only give it a short one."""
        start = self._end_of_name(head) + 1
        if self.text_at(start - 1) != "(" or self.text_at(start) in ("далее", "или", "для"):
            return range(0)
        inside = _count(lambda at: self.text_at(at) != ")", range(start, len(self.words)))
        return range(start, start + inside)

    def _is_joint(self, place: int) -> bool:
        return self.text_at(place) in (*_JOINTS, ",", "(", ")")

    def _follows_verb(self, place: int, verb_end: int) -> bool:
        start = self._start_of_name(place, "nomn")
        is_next = start == verb_end or self._is_joint(start - 1)
        # «В собрании вправе участвовать лица»: this verb takes no object.
        if "intr" in self.words[start - 1].tags and "INFN" in self.words[start - 1].tags:
            return True
        return not self.words[place].may_be("accs") or (is_next and self._object_first(verb_end))

    def _object_first(self, verb_end: int) -> bool:
        return verb_end > 1 and self.words[min(self.main)].may_be("accs")

    def _stands_in(self, place: int, case: str) -> bool:
        word, before = self.words[place], self._start_of_name(place, case) - 1
        is_noun = word.may_be("NOUN") or word.party or word.lemma == "каждый"
        if not (is_noun and word.may_be(case)) or before in self._inside_body(place):
            return False
        following = self.words[place + 1 : place + 2]
        if (word.may_be("ADJF") or word.may_be("PRTF")) and any(
            other.tags & {"NOUN", "ADJF"} for other in following
        ):
            # «уполномоченный орган», but «уполномоченный вправе».
            return False
        if place in self._bodies and word.lemma == "правительство" and before + 1 < place:
            return False
        governor = self.words[before].tags if before >= 0 else frozenset()
        if case != "nomn":
            return "PREP" not in governor
        is_genitive = "NOUN" in governor and word.may_be("gent")
        is_object = "INFN" in governor and "intr" not in governor and word.may_be("accs")
        return not (is_genitive or is_object or governor & {"PREP", "ADJF", "PRTF", "GRND"})

    def _describes_body(self, place: int) -> bool:
        inside = self._inside_body(place)
        return bool(inside) and place > self._first_noun(inside)

    def _inside_body(self, place: int) -> list[int]:
        body = self._bodies.get(place)
        return [at for at, other in self._bodies.items() if other is body]

    def _start_of_name(self, place: int, case: str) -> int:
        def goes_on(at: int) -> bool:
            word = self.words[at]
            return bool(word.tags & {"ADJF", "PRTF"}) and word.may_be(case)

        inside = self._inside_body(place)
        if inside and self.words[place].lemma in _ACTORS and self._first_noun(inside) == place:
            place = inside[0]
        return place - _count(goes_on, range(place - 1, -1, -1))

    def _first_noun(self, inside: list[int]) -> int:
        organs = (at for at in inside if self.words[at].lemma == "орган")
        return next(organs, next((at for at in inside if "NOUN" in self.words[at].tags), inside[0]))

    def _end_of_name(self, head: int) -> int:
        if inside := self._inside_body(head):
            return inside[-1] + 1

        def is_owned(at: int) -> bool:
            word = self.words[at]
            is_pair = word.text == "и" and self.text_at(at + 1) == "попечительства"
            return (word.may_be("gent") and not word.tags & {"PREP", "CONJ", "NPRO"}) or is_pair

        end = head + 1 + _count(is_owned, range(head + 1, len(self.words)))
        return end - _count(lambda at: not self.words[at].may_be("NOUN"), range(end - 1, head, -1))


def _count(holds: Callable[[int], bool], places: range) -> int:
    return len(list(takewhile(holds, places)))


def _is_actor(word: Word) -> bool:
    return bool(word.party) or word.lemma in _ACTORS or "anim" in word.tags


def _singular(word: Word, noun: Word, case: str) -> str:
    """Empty for «такой», «указанный», which name nobody."""
    if word is not noun and word.lemma in lexicon.DETERMINERS:
        return ""
    if case == "nomn" and not noun.may_be("nomn", "plur"):
        return word.text
    reading = next((each for each in parses(word.text) if case in each.tag), None)
    gender = parses(noun.lemma)[0].tag.grammemes & _GENDERS if word is not noun else set()
    inflected = reading and reading.inflect({"sing", "nomn", *gender})
    return str(inflected.word).replace("ё", "е") if inflected else word.text
