"""What a small model does well: one short passage and one narrow question at a time.

Every prompt has the fixed words first, then the passage, then the question, and last what is asked
of the model. So a second call on one passage costs only its last line.
"""

import math
from collections.abc import Callable

from steering.engines.engine import Engine, Reply, Sampling
from steering.engines.thinking import narrow
from steering.executor.calls import Call, Dispatcher, reply_to
from steering.executor.faults import TooLongError
from steering.procedures.model import QUESTION, Knowledge, Procedure
from steering.procedures.options import ProcedureOptions
from steering.runs.records.events import OnEvent, StepFinished, StepStarted
from steering.runs.records.ledger import Entry, Ledger

_SYSTEM = "Ты юрист. Отвечай только по приведённой норме."
# In English a small model judges better, and its «Yes» is not taken for the user's own «да».
_FITS = "Does this text directly answer the question? Yes or No."
_STANCE = "According to this text, is the answer to the question Yes or No?"
_CONTRADICTS = "The question is a clause of a contract. Does it break this rule of law? Yes or No."
_WRITE = "Ответь одним коротким предложением, словами нормы."
_FINDING_WORDS = 40


def only_searches(procedure: Procedure) -> bool:
    """Such a procedure leaves the model nothing to think through, so the model reads instead."""
    step, *others = procedure.walk()
    is_bare = not (others or step.calls_model or step.conclusion or procedure.instruction)
    return is_bare and step.knowledge == Knowledge(query=QUESTION)


class Reader:
    """Of one run. Each reading is a step of its route, under the stage that found the law."""

    def __init__(
        self,
        engine: Engine,
        ledger: Ledger,
        options: ProcedureOptions,
        stage: str,
        emit: OnEvent,
        record: Callable[[StepFinished], None],
    ) -> None:
        self._engine = engine
        self._ledger = ledger
        self._options = options
        self._stage = stage
        self._emit = emit
        self._record = record
        self._steps = 0

    def fits(self, question: Entry, passage: Entry) -> float:
        """The model's probability that the passage answers the question."""
        return self._yes("Отвечает ли норма на вопрос", _FITS, question, passage)

    def affirms(self, question: Entry, passage: Entry) -> float:
        """The model's probability that the answer is yes."""
        return self._yes("Да или нет", _STANCE, question, passage)

    def contradicts(self, clause: Entry, passage: Entry) -> float:
        """The model's probability that a document's clause breaks the rule."""
        return self._yes("Противоречит ли условие норме", _CONTRADICTS, clause, passage)

    def finding(self, question: Entry, passage: Entry, directive: str) -> Reply:
        """The directive is the first words of the finding itself, and the model goes on."""
        step = self._begin("Ответ своими словами", directive)
        words = math.ceil(_FINDING_WORDS * self._options.word_scale)
        tokens = math.ceil(words * self._options.tokens_per_word)
        prompt = self._prompt(question, passage, _WRITE, directive, tokens)
        sampling = Sampling(tokens, ("\n",), greedy=True)
        reply = self._ask(Call("step", step.step, self._engine, prompt, sampling, words))
        self._end(step, passage, reply)
        return reply

    def _yes(self, title: str, task: str, question: Entry, passage: Entry) -> float:
        step = self._begin(f"{title}: {passage.heading}")
        prompt = self._prompt(question, passage, task, "", 1)
        call = Call("reading", step.step, self._engine, prompt, Sampling(1), labels=("Yes", "No"))
        share = self._ask(call).probabilities["Yes"]
        title = f"{title}: по оценке модели, да с вероятностью {share:.0%}"
        self._end(step.model_copy(update={"title": title}), passage, Reply(text=""))
        return share

    def _ask(self, call: Call) -> Reply:
        return Dispatcher(self._emit, batched=False).finish(reply_to(call))

    def _prompt(
        self, question: Entry, passage: Entry, task: str, opening: str, reserve: int
    ) -> str:
        for text in filter(None, (_SYSTEM, task, opening)):
            self._ledger.add_guidance(text)
        title = passage.source.article_title if passage.source else ""
        shown = f"{title}\n{passage.text}".strip()
        request = f"Норма:\n{shown}\n\nВопрос: {question.text}\n\n{task}"
        model = self._engine.model
        prompt = narrow(self._engine, _SYSTEM, request) + opening
        if self._engine.count(prompt) + reserve >= model.window:
            raise TooLongError(
                f"Вопрос с нормой не помещается в окно модели ({model.window} токенов): "
                "сократите его или запустите модель с большим окном."
            )
        return prompt

    def _begin(self, title: str, directive: str = "") -> StepStarted:
        self._steps += 1
        step = StepStarted(step=f"{self._stage}:{self._steps}", title=title, directive=directive)
        self._emit(step)
        return step

    def _end(self, step: StepStarted, passage: Entry, reply: Reply) -> None:
        self._record(
            StepFinished(
                step=step.step,
                title=step.title,
                directive=step.directive,
                reasoning=reply.text.rstrip(),
                cut_off=reply.cut_off,
                entries=(passage.label,),
                citations=(passage.heading,),
            )
        )
