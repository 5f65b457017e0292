"""A question answered by reading: the model weighs the likeliest provisions one by one, and words
the answer from the one that remains. The program adds the conditions, and the verifier decides.
"""

import math
from dataclasses import dataclass, replace

import razdel

from kg.citations.finding import find_citations
from kg.law.provision import Provision
from kg.store.library import StoredShelf
from retrieval.context import Passage, pack
from retrieval.ranking.calibration import Calibration
from retrieval.ranking.choice import Choice
from retrieval.ranking.chooser import CONTENDER
from retrieval.ranking.figures import demands_figure, is_narrow, lacks_what_is_asked
from steering.claims import gist
from steering.claims.verifier import Verifier
from steering.consultation.findings import Findings, presented
from steering.consultation.inquiry import Inquiry
from steering.consultation.quoting import quote
from steering.executor.reader import Reader
from steering.runs.records.claims import Claim, ClaimType, DraftClaim
from steering.runs.records.ledger import Entry, Ledger

# What the model is shown of a provision. A longer one is quoted, not retold.
_PASSAGE_CHARS = 1200
_MOST_READ = 2
# Past this the model's opinion would not change the outcome, so it is not asked.
SETTLED = 0.92
_NEVER_CERTAIN = 1e-4


@dataclass(frozen=True)
class Answering:
    """Of one run."""

    reader: Reader
    verifier: Verifier
    ledger: Ledger
    shelf: StoredShelf
    inquiry: Inquiry
    calibration: Calibration

    def findings(self, quoted: Findings) -> Findings:
        """`quoted` is what the search came to without the model."""
        before, question = self.inquiry, self.ledger.add_fact(self.inquiry.found.query)
        choice = self._weighed(question)
        after = replace(before, choice=choice)
        if _what_to_quote(after) != _what_to_quote(before):
            quoted = quote(after, self.verifier, self.ledger, self.shelf)
        is_worded = quoted.direct and _has_short_answer(before.text)
        if is_worded and len(Passage(choice.ranked[0]).text) <= _PASSAGE_CHARS:
            return self._worded(question, choice, quoted)
        return quoted

    def _weighed(self, question: Entry) -> Choice:
        choice, read = self.inquiry.choice, set[Provision]()
        weights = self.calibration.reading
        while len(read) < _MOST_READ and choice.confidence < SETTLED:
            unread = (p for p in choice.leaders if p not in read)
            provision = next((p for p in unread if choice.of_article(p) >= CONTENDER), None)
            if provision is None:
                break
            read.add(provision)
            passage = self.ledger.add_passage(shown_part(provision, question.text))
            odds = log_odds(self.reader.fits(question, passage))
            choice = choice.updated(provision, weights["bias"] + weights["odds"] * odds)
        return choice

    def _worded(self, question: Entry, choice: Choice, quoted: Findings) -> Findings:
        passage = self.ledger.add_passage(Passage(choice.ranked[0]))
        opening = self._yes_or_no(question, passage)
        reply = self.reader.finding(question, passage, f"{opening.text}," if opening else "")
        passage = self._item_read_off(reply.text, choice) or passage
        sentences = [sentence.text for sentence in razdel.sentenize(reply.text) if sentence.text]
        # The limit may have ended the last one before its exception.
        whole = sentences[:-1] if reply.cut_off else sentences
        said = [self._checked(ClaimType.ASSERTION, gist.bare(text), passage) for text in whole]
        # Citing is the program's job: the model takes an article that the text names for its own.
        sound = [claim for claim in said if claim.verified and not find_citations(claim.text)]
        if not (sound and sound[0] is said[0] and self._answers(sound[0], passage)):
            # The provision's own words take the sentence's place, if there is a gist to open them.
            if not opening and demands_figure(self.inquiry.text):
                opening = gist.figure(reply.text, passage)
            whole_text = self._checked(ClaimType.QUOTE, passage.text, passage)
            sound = [whole_text] if opening and whole_text.verified else []
        rest = [c for c in quoted.claims if all(c.text != own.text for own in sound)]
        if opening and sound:
            sound[0] = gist.led_by(opening, sound[0])
        withheld = [claim for claim in said if not claim.verified]
        return presented([*sound, *rest], self.ledger, self.shelf, direct=True, withheld=withheld)

    def _yes_or_no(self, question: Entry, passage: Entry) -> gist.Gist | None:
        """Only where the chat model agrees with the verifier."""
        found = gist.yes_or_no(self.inquiry.text, passage, self.verifier.judge)
        if found is None:
            return None
        says_yes = self.reader.affirms(question, passage) > 0.5
        return found if says_yes == (found.text == gist.YES) else None

    def _item_read_off(self, said: str, choice: Choice) -> Entry | None:
        """Of a list of deadlines, the likeliest item, if the model gave its figure."""
        best = choice.ranked[0]
        item = next((p for p in choice.ranked if best in p.lead_ins), None)
        if item is None or not demands_figure(self.inquiry.text):
            return None
        entry = self.ledger.add_passage(Passage(item))
        return entry if gist.figure(said, entry) else None

    def _answers(self, claim: Claim, passage: Entry) -> bool:
        """A true sentence may still leave out the very thing that was asked."""
        asked = self.inquiry.text
        if demands_figure(asked):
            has_figures = gist.has_only_figures_of(claim.text, passage)
            return has_figures and not lacks_what_is_asked(asked, claim.text)
        return gist.keeps_to(asked, claim.text, passage)

    def _checked(self, kind: ClaimType, text: str, passage: Entry) -> Claim:
        draft = DraftClaim(type=kind, text=text, sources=(passage.label,))
        return self.verifier.verify([draft], self.ledger)[0]


def _what_to_quote(inquiry: Inquiry) -> tuple[object, ...]:
    return inquiry.closest, inquiry.choice.ranked[:1], inquiry.is_sure


def _has_short_answer(question: str) -> bool:
    """A definition or a procedure is best in the law's words."""
    return is_narrow(question) and question.count("?") < 2


def shown_part(provision: Provision, query: str) -> Passage:
    """Whole if it is short; else its best sentences, or its first items."""
    if len(Passage(provision).text) <= _PASSAGE_CHARS:
        return Passage(provision)
    packed = pack([provision, *provision.children], _PASSAGE_CHARS, query).passages
    return packed[0] if packed else Passage(provision, frozenset(provision.children))


def log_odds(share: float) -> float:
    share = min(max(share, _NEVER_CERTAIN), 1 - _NEVER_CERTAIN)
    return math.log(share / (1 - share))
