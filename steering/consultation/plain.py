"""A question that follows no procedure, alone or as one of a message's several."""

from dataclasses import dataclass, replace

from kg.russian.messages import read_message
from retrieval.ranking.subject import Subject
from steering.claims.verifier import Verifier
from steering.consultation import abstaining
from steering.consultation.answering import Answering
from steering.consultation.findings import Findings, presented
from steering.consultation.inquiry import Inquirer, Inquiry
from steering.consultation.parts import context_of, together
from steering.consultation.quoting import quote, quote_whole
from steering.consultation.reckoning import parts_by_scale
from steering.consultation.steered import BuiltinModelDownError, SteeredRun


@dataclass(frozen=True)
class PlainQuestions(Inquirer):
    verifier: Verifier

    def by_scale(self, inquiry: Inquiry) -> Findings | None:
        """The part of an offence's article that a figure in the question chooses."""
        ledger = self.attempt.ledger
        parts = parts_by_scale(inquiry, self.attempt.run.question)
        claims = quote_whole(parts, self.verifier, ledger).claims
        is_one = len(claims) == 1 and claims[0].verified and inquiry.is_sure_of_article
        return presented(claims, ledger, self.shelf, direct=is_one) if claims else None

    def read(self, run: SteeredRun, inquiry: Inquiry, quoted: Findings) -> Findings:
        ledger, calibration = self.attempt.ledger, self.chooser.calibration
        with run.reader() as reader:
            answering = Answering(reader, self.verifier, ledger, self.shelf, inquiry, calibration)
            return answering.findings(quoted)

    def in_parts(self, run: SteeredRun | None) -> Findings:
        """A model that has failed once is not waited for again."""
        message = read_message(self.attempt.run.question.text)
        each: list[Findings] = []
        for place, text in enumerate(message.questions):
            reading = None if any(findings.failure for findings in each) else run
            each.append(self._part(text, context_of(message, place), reading))
        return together(message.questions, each, self.attempt.ledger, self.shelf)

    def _part(self, text: str, context: Subject | None, run: SteeredRun | None) -> Findings:
        inquiry, shelf = self.in_context(text, context), self.shelf
        abstention = abstaining.for_named_acts(text, shelf)
        if abstention := abstention or abstaining.for_search(inquiry.found, shelf, self.searcher):
            return Findings(abstention=abstention)
        if own := self.by_scale(inquiry):
            return own
        quoted = quote(inquiry, self.verifier, self.attempt.ledger, shelf)
        try:
            return self.read(run, inquiry, quoted) if run else quoted
        except BuiltinModelDownError as error:
            return replace(quoted, failure=error.failure)
