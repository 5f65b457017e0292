"""Gives each claim its verdict, reading only the ledger."""

import re
from collections.abc import Iterator, Sequence

from kg.law.act import Force
from kg.russian.words import Word, clean, content, read_words
from retrieval.context import GAP
from steering.claims import lapsed
from steering.claims.checks.attribution import (
    check_attributions,
    without_attributions,
    without_rulings,
)
from steering.claims.checks.bare import is_bare, is_topic
from steering.claims.checks.ending import check_ending
from steering.claims.checks.quote import check_cut, find_quote, words_of
from steering.claims.checks.sanction import offence_of
from steering.claims.entailment import EntailmentModel, Judge
from steering.claims.judging import judge_penalty, judge_sentence, refused
from steering.claims.options import VerifierOptions
from steering.claims.propositions import Fault, Part, split
from steering.claims.sentences import Sentence, read_sentences, rules_of
from steering.claims.spans import spans
from steering.runs.records.claims import (
    Check,
    Claim,
    ClaimType,
    DraftClaim,
    Proposition,
    Span,
    Verdict,
)
from steering.runs.records.ledger import Entry, EntryKind, Ledger

# Words and marks. A longer sentence would push its premise out of the entailment model's window.
MAX_SENTENCE_WORDS = 140
# Of a source. Grammar takes more than linear time; ч. 1 ст. 3.5 КоАП РФ has about 3,400.
MAX_RULE_WORDS = 5000
_QUOTED = re.compile(r'«([^«»]+)»|"([^"]+)"|“([^“”]+)”')
# Fewer words in quotation marks are a name, not a quotation.
_SHORTEST_QUOTATION = 5
_SAYS_NOTHING = "Здесь нет утверждения, которое можно сверить с нормой."
_TOO_LONG = "Предложение слишком длинное для проверки: разделите его."
_SOURCE_TOO_LONG = "В норме есть предложение, слишком длинное для проверки: сверьте его сами."
_WORST_FIRST = (Verdict.CONTRADICTED, Verdict.UNRESOLVED, Verdict.NOT_STATED, Verdict.UNCHECKED)


class Verifier:
    """Safe to share between threads. A claim that fails is never reworded and tried again."""

    def __init__(self, options: VerifierOptions, judge: Judge | None = None) -> None:
        self.options = options
        self.judge = judge or EntailmentModel(options)

    def verify(self, drafts: Sequence[DraftClaim], ledger: Ledger) -> list[Claim]:
        claims = [self._claim(f"c{n}", draft, ledger) for n, draft in enumerate(drafts, 1)]
        return [_on_premises(claim, claims) for claim in claims]

    def _claim(self, id: str, draft: DraftClaim, ledger: Ledger) -> Claim:
        cited = [ledger.get(label) for label in dict.fromkeys(draft.sources)]
        entries = [entry for entry in cited if entry]
        law = [entry for entry in entries if entry.source]
        on_facts = any(entry.kind is EntryKind.FACT for entry in entries)
        applies_law = draft.type is ClaimType.ASSERTION and on_facts and bool(law)
        claim = Claim(
            id=id,
            type=ClaimType.CONJECTURE if applies_law else draft.type,
            text=draft.text,
            citations=tuple(dict.fromkeys(entry.heading for entry in law)),
            verdict=Verdict.UNCHECKED,
            reason="",
            sources=tuple(entry.label for entry in entries),
            warnings=tuple(dict.fromkeys(w for entry in law for w in _warnings(entry))),
            force=_weakest(law),
        )
        if len(entries) < len(cited):
            return _decided(
                claim, Verdict.UNRESOLVED, "Источника с такой меткой модели не показывали."
            )
        if not all(entry.intact for entry in entries):
            return _decided(claim, Verdict.UNRESOLVED, "Текст источника изменён после записи.")
        if claim.type is ClaimType.CONJECTURE:
            return _conjecture(claim, law, draft.changed)
        if not law:
            why = "Слова пользователя и пояснения процедуры не подтверждают утверждение о праве."
            return _decided(claim, Verdict.UNCITED, why if entries else "Норма не указана.")
        return self._on_the_day(claim, law)

    def _on_the_day(self, claim: Claim, law: Sequence[Entry]) -> Claim:
        """Lapsed words neither support nor contradict. The words beside them do both."""
        if lapses := lapsed.whole_entries(law):
            return _decided(claim, Verdict.OUTDATED, lapsed.reason(lapses))
        checked = _summed_up(claim, list(self._propositions(claim, law)))
        lapses = lapsed.under(checked.spans, law)
        standing = [lapsed.without_lapsed_words(entry) for entry in law]
        if checked.verified and not lapses and standing != list(law):
            # The entailment model reads more than the words that are marked.
            again = _summed_up(claim, list(self._propositions(claim, standing)))
            lapses = [] if again.verified else lapsed.anywhere(law)
        if lapses:
            claim = claim.model_copy(update={"spans": checked.spans})
            return _decided(claim, Verdict.OUTDATED, lapsed.reason(lapses))
        return checked

    def _propositions(self, claim: Claim, law: Sequence[Entry]) -> Iterator[Proposition]:
        if whole := next((entry for entry in law if entry.text == claim.text != ""), None):
            span = Span(entry=whole.label, start=0, end=len(whole.text))
            yield _verbatim(claim.text, (span,))
            return
        text = clean(claim.text)
        rules = [rule for entry in law for rule in rules_of(entry)]
        if any(len(rule.words) > MAX_RULE_WORDS for rule in rules):
            yield refused(text, Fault(Check.WORDING, Verdict.UNCHECKED, _SOURCE_TOO_LONG))
            return
        if is_bare(text):
            return
        if claim.type is ClaimType.QUOTE:
            yield _quotation(text, law)
            return
        text, rulings = without_rulings(text)
        yield from (refused(claim.text, fault) for fault in rulings)
        if fault := next(check_attributions(text, law), None):
            yield refused(text, fault)
            return
        text = without_attributions(text, law)
        if _QUOTED.fullmatch(text.rstrip(". ")):
            yield _quotation(text, law)
            return
        for found in _QUOTED.finditer(text):
            quoted = found[0][1:-1]
            if len(quoted.split()) >= _SHORTEST_QUOTATION and not _places(quoted, law):
                yield _quotation(quoted, law)
        titles = read_words(" ".join(entry.source.article_title for entry in law if entry.source))
        sentences = list(map(Sentence, read_sentences(text)))
        if all(is_topic(sentence.words) for sentence in sentences):
            return
        if piece := _broken_off(text, sentences, law):
            yield _quotation(piece, law)
            return
        for sentence in sentences:
            # The search goes first: it takes linear time, and the grammar does not.
            if _places(sentence.text, law) and sentence.main:
                yield _verbatim_or_cut(sentence.text, law)
            else:
                yield from self._judged(sentence, rules, titles, law)

    def compare(self, text: str, premise: str) -> list[Proposition]:
        """The checks on any two texts, for benchmarks. It gives no claim a verdict."""
        rules = [Sentence(words) for words in read_sentences(clean(premise))]
        sentences = map(Sentence, read_sentences(clean(text)))
        return [p for sentence in sentences for p in self._judged(sentence, rules, ())]

    def _judged(
        self,
        sentence: Sentence,
        rules: Sequence[Sentence],
        titles: Sequence[Word],
        law: Sequence[Entry] = (),
    ) -> list[Proposition]:
        if len(sentence.words) > MAX_SENTENCE_WORDS:
            return [refused(sentence.text, Fault(Check.WORDING, Verdict.UNCHECKED, _TOO_LONG))]
        if not (rules and content(sentence.words)):
            return [refused(sentence.text, Fault(Check.WORDING, Verdict.NOT_STATED, _SAYS_NOTHING))]
        if offence := offence_of(sentence, law):
            part = Part(
                sentence, range(len(sentence.words)), [offence.rule], [*titles, *offence.names]
            )
            return judge_penalty(part, offence, self.judge, self.options.threshold)
        return judge_sentence(split(sentence, rules, titles), self.judge, self.options.threshold)


def _places(quote: str, law: Sequence[Entry]) -> list[tuple[Entry, list[Word]]]:
    return [(entry, words) for entry in law for words in find_quote(quote, words_of(entry))]


def _broken_off(text: str, sentences: Sequence[Sentence], law: Sequence[Entry]) -> str:
    """The whole text, or the first of its sentences, that is a copy which stops too soon."""
    pieces = (text[s.words[0].start : s.words[-1].end] for s in sentences)
    return next((p for p in dict.fromkeys((text, *pieces)) if check_ending(p, law)), "")


def _quotation(quote: str, law: Sequence[Entry]) -> Proposition:
    found = _verbatim_or_cut(quote, law)
    # A lost negation or exception is the better reason.
    is_explained = found.verdict is not Verdict.SUPPORTED and found.spans
    fault = None if is_explained else check_ending(quote, law)
    return refused(quote, fault) if fault else found


def _verbatim_or_cut(quote: str, law: Sequence[Entry]) -> Proposition:
    faults = []
    for entry, words in _places(quote, law):
        fault = next(check_cut(words, rules_of(entry)), None)
        if fault is None:
            return _verbatim(quote, spans(words))
        faults.append(fault)
    absent = Fault(Check.QUOTE, Verdict.NOT_STATED, "Таких слов в норме нет: цитата не дословная.")
    return refused(quote, faults[0] if faults else absent)


def _verbatim(text: str, places: tuple[Span, ...]) -> Proposition:
    return Proposition(
        text=text, verdict=Verdict.SUPPORTED, check=Check.QUOTE, reason="Дословно.", spans=places
    )


def _warnings(entry: Entry) -> list[str]:
    partial = [f"{entry.heading}: приведена не вся норма, опущенное отмечено {GAP}."]
    return [
        *(entry.source.warnings if entry.source else ()),
        *(partial if GAP in entry.text else ()),
    ]


def _weakest(law: Sequence[Entry]) -> Force | None:
    """A claim binds no more than the weakest of its sources."""
    forces = (entry.source.force for entry in law if entry.source and entry.source.force)
    return max(forces, key=list(Force).index, default=None)


def _decided(claim: Claim, verdict: Verdict, reason: str) -> Claim:
    return claim.model_copy(update={"verdict": verdict, "reason": reason})


def _summed_up(claim: Claim, propositions: list[Proposition]) -> Claim:
    """A claim is as good as its worst proposition, which the reason names."""
    if not propositions:
        return _decided(claim, Verdict.NOT_STATED, _SAYS_NOTHING)
    failed = [p for verdict in _WORST_FIRST for p in propositions if p.verdict is verdict]
    shown = failed[:1] or propositions
    reason = " ".join(dict.fromkeys(p.reason for p in shown))
    if failed and len(propositions) > 1 and failed[0].check is not Check.SOURCE:
        reason = f"«{failed[0].text}». {reason}"
    places = tuple(dict.fromkeys(span for p in shown for span in p.spans))
    claim = claim.model_copy(update={"propositions": tuple(propositions), "spans": places})
    return _decided(claim, shown[0].verdict, reason)


def _conjecture(claim: Claim, law: Sequence[Entry], changed: Sequence[str]) -> Claim:
    """Nothing tells which of its sources' words it rests on, so all of them must stand."""
    causes = [lapsed.reason(lapses)] if (lapses := lapsed.anywhere(law)) else []
    if changed:
        causes.append(f"Он написан по другому тексту, чем загруженный: {'; '.join(changed)}.")
    reason = " ".join(["На этот вывод полагаться нельзя.", *causes])
    return _decided(claim, Verdict.OUTDATED, reason) if causes else claim


def _on_premises(claim: Claim, claims: Sequence[Claim]) -> Claim:
    if claim.type is not ClaimType.CONJECTURE or claim.verdict is not Verdict.UNCHECKED:
        return claim
    premises = tuple(c.id for c in claims if c.verified and set(c.citations) & set(claim.citations))
    basis = (
        "Подтверждены только нормы, на которые он опирается."
        if premises
        else "Подтверждённых утверждений под ним нет."
    )
    reason = f"Это вывод, а не текст закона; он не проверяется. {basis}"
    return claim.model_copy(update={"premises": premises, "reason": reason})
