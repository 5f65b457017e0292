"""The conditions, exceptions and restrictions under which a rule holds."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from kg.russian.bounds import Bound
from kg.russian.clauses import Clause, ClauseKind
from kg.russian.words import SAME_ROOT, Word, content, marker
from steering.claims.predications import Force
from steering.claims.propositions import Part
from steering.claims.sentences import Sentence
from steering.claims.stated import Stated, stated_in

OTHER_TERM = marker(r"(?:ин|друг)(?:ой|ые|ие) сроки? не")
_ALTERNATIVE = {"или", "либо", "и", "также", "равно"}
_REAL_CONDITION = ("налич", "отсутств", "услов", "соблюд", "не")


@dataclass(frozen=True)
class Limit:
    rule: Sentence
    clause: Clause

    @property
    def kind(self) -> ClauseKind:
        return self.clause.kind

    @property
    def start(self) -> int:
        return self.clause.places[0]

    @property
    def words(self) -> list[Word]:
        return self.rule.at(self.clause.places)

    @property
    def is_leading(self) -> bool:
        return all(self.start < said.place for said in self.rule.main)

    @property
    def thresholds(self) -> list[Stated]:
        """«в случае задержки на срок более 15 дней»"""
        inside = [s for s in stated_in(self.rule) if s.quantity.place.start in self.clause.places]
        return [s for s in inside if s.quantity.unit and s.quantity.bound is not Bound.NONE]

    @cached_property
    def terms(self) -> list[Word]:
        """What it says that the rule's main words do not."""
        rule, words = self.rule, self.words
        if self.start == 0 and rule.main:
            # An opening condition takes with it all that stands before the subject.
            subject = min(rule.place_of(p.actors[0]) if p.actors else p.place for p in rule.main)
            words = list(rule.words[: max(subject, self.clause.places[-1] + 1)])
        main = [word for word in rule.words_of(ClauseKind.MAIN) if word not in words]
        terms = content(words)
        return [w for w in terms if w.likeness(main) < SAME_ROOT and not w.party] or terms

    def named_in(self, claim: Sentence) -> list[Word]:
        return [word for word in self.terms if word.among(claim.words)]

    def is_told_in(self, claim: Sentence) -> bool:
        """«Если самокат утрачен» is not told by «самокат» alone."""
        verbs = [word for word in self.terms if word.is_finite and word in self.words]
        named = self.named_in(claim)
        return not self.terms or len(named) > 1 or any(word in (verbs or named) for word in named)

    @property
    def alternatives(self) -> list["Limit"]:
        """«если…, или если…»: one of them is enough."""
        rule = self.rule
        return [
            Limit(rule, other)
            for other in rule.clauses
            if other.kind is self.kind and other is not self.clause
            if (later := max(other.places[0], self.start))
            and {rule.text_at(later), rule.text_at(later - 1)} & _ALTERNATIVE - {"и"}
        ]


def limits_of(part: Part, rule: Sentence, *, strictly: bool = False) -> Iterator[Limit]:
    """Those that bear on what the part says. The limits of another branch are that branch's."""
    branch = max(rule.branches, key=lambda branch: _overlap(part, rule, branch))
    for limit in (Limit(rule, clause) for clause in rule.clauses if clause.places):
        is_near = limit.start in branch or limit.start < rule.own_start
        if limit.kind is ClauseKind.EXCEPTION:
            if _excepts(part, limit, is_near):
                yield limit
        elif limit.kind in (ClauseKind.CONDITION, ClauseKind.CONSENT):
            if is_near and not is_setting(limit):
                yield limit
        elif limit.kind is ClauseKind.RELATIVE and is_near and _restricts(limit, strictly):
            # «женщинам, а также лицам, совершившим…» does not limit the women.
            is_added = rule.text_at(limit.start - 3) == "также"
            if not is_added or rule.words[limit.start - 2].among(part.words):
                yield limit


def gives(claim: Sentence, source: Stated) -> bool:
    """The claim has this number, or one within its range."""
    return any(
        s.equals(source) or (s.is_alike(source) and s.is_within(source.sentence))
        for s in stated_in(claim)
    )


def _excepts(part: Part, limit: Limit, is_near: bool) -> bool:
    rule = limit.rule
    if rule.text_at(limit.start - 1) == "(":
        # In parentheses it limits only the thing that it follows.
        thing = content(rule.words[max(limit.start - 3, 0) : limit.start])
        return all(word.among(part.words) for word in thing)
    # «если иной срок не установлен» limits the term, not the duty.
    is_of_term = any(at.start in limit.clause.places for at in rule.places(OTHER_TERM))
    if is_of_term and not (part.sentence.quantities or part.words[0].lemma == "срок"):
        return False
    return is_near or limit.clause.places[-1] >= len(rule.words) - 2


def is_setting(limit: Limit) -> bool:
    """«испытание при приеме» names the thing; «…или в случае утраты» adds a case to it."""
    rule, start = limit.rule, limit.start
    if rule.text_at(start) == "при" and start not in (0, rule.own_start):
        return not rule.text_at(start + 1).startswith(_REAL_CONDITION)
    return rule.text_at(start) in ("в", "по") and rule.text_at(start - 1) in _ALTERNATIVE


def _restricts(limit: Limit, strictly: bool) -> bool:
    """Most relative clauses only describe. These say who is bound, or what is banned."""
    rule, antecedent = limit.rule, max(limit.start - 2, 0)
    if rule.kind_at(antecedent) is not ClauseKind.MAIN:
        # «при согласии супругов, не имеющих детей»
        return (
            rule.kind_at(antecedent) is not ClauseKind.EXCEPTION
            and limit.is_leading
            and rule.text_at(limit.start) == "не"
        )
    # An opening condition with no comma after it seems to end sooner than it does.
    is_in_condition = rule.kind_at(0) is ClauseKind.CONDITION and rule.text_at(limit.start) == "не"
    singles_out = rule.words[antecedent].party or is_in_condition
    if limit.thresholds or (singles_out and limit.is_leading):
        return True
    is_first = limit.clause is next(c for c in rule.clauses if c.kind is ClauseKind.RELATIVE)
    is_ban = any(said.force is Force.BAN for said in rule.main)
    is_of_actor = (limit.is_leading and any(said.actors for said in rule.main)) or rule.words[
        antecedent
    ].lemma == "лицо"
    return is_first and not (rule.own_start or is_of_actor) and (strictly or is_ban)


def _overlap(part: Part, rule: Sentence, branch: range) -> tuple[bool, int]:
    numbers = (s for s in stated_in(rule) if s.quantity.place.start in branch)
    shared = sum(word.among(rule.at(branch)) for word in content(part.words))
    return any(gives(part.sentence, number) for number in numbers), shared
