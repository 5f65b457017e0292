"""Generate: everything that a run asks of the model."""

import math
from collections.abc import Sequence
from dataclasses import replace

from steering.claims import gate
from steering.engines.engine import Engine, Reply, Sampling
from steering.engines.thinking import END_THINK
from steering.executor import routing
from steering.executor.calls import Call, Work, reply_to
from steering.executor.containers import Container, citations
from steering.executor.prompts import END_STEP, STEP, Outline, Prompts
from steering.executor.task import Task, Variant
from steering.procedures.model import Step
from steering.procedures.options import ProcedureOptions
from steering.runs.records.events import ForkPaused, ForkTaken, Purpose, StepFinished
from steering.runs.records.ledger import Ledger

_OWN_DIRECTIVE = "Ни один из вариантов процедуры не подходит. Одной фразой назову, что проверю:"
_CLARIFICATION = "Для вывода не хватает факта. Задам пользователю один короткий вопрос:"
_ACTIONS = (
    "\nВ action_intents предложи действие, только если о нём просит сам вопрос; иначе оставь "
    "список пустым. Действия: {}."
)
_SENTENCE_WORDS = 30
# A step's closing tag and the next one's opening.
_TAG_TOKENS = 24

Route = Sequence[StepFinished]


class Thinker:
    def __init__(
        self, engine: Engine, task: Task, prompts: Prompts, options: ProcedureOptions
    ) -> None:
        self._engine = engine
        self._task = task
        self._prompts = prompts
        self._options = options

    def think(
        self, step: Step, container: Container, route: Route
    ) -> Work[tuple[Reply, tuple[str, ...]]]:
        """The step's thought, and the citations that its prompt had no room for."""
        words, tokens = self._budget(step.words)
        # A fork's options must fit on top of this very prompt, or the cache is of no use to it.
        extra = self._engine.count(step.conclusion + routing.menu(step)) if step.choices else 0
        outline = Outline(self._within_budget(container), route, directive=step.directive)
        prompt = self._prompts.fit(self._engine, outline, tokens + extra + _TAG_TOKENS)
        is_free = self._task.variant in (Variant.DIRECT, Variant.ONE_TEMPLATE)
        sampling = Sampling(tokens, (END_THINK,) if is_free else (END_STEP, END_THINK, STEP))
        reply = yield from reply_to(
            Call("step", step.id, self._engine, prompt.text, sampling, words)
        )
        return reply, citations([e for e in container.ranked if e not in prompt.entries])

    def route(self, fork: Step, container: Container, route: Route) -> Work[ForkTaken | ForkPaused]:
        """`route` ends with the fork's own thought."""
        router = self._engine.router or self._engine
        container = self._within_budget(container)
        shown = [e for e in container.ranked if not set(citations([e])) & set(route[-1].dropped)]
        outline = Outline(
            replace(container, ranked=tuple(shown)), route, opening=routing.menu(fork)
        )
        prompt = self._prompts.fit(router, outline, 1)
        labels = tuple(routing.lettered(fork))
        reply = yield from reply_to(
            Call("fork", fork.id, router, prompt.text, Sampling(1), labels=labels)
        )
        taken = routing.likeliest(fork, reply.probabilities)
        bar = self._options.min_confidence
        can_doubt = bar > 0 and fork.when_unsure == "ask" and not taken.open_branch
        if can_doubt and not routing.pause(fork, taken, bar):
            taken = yield from self._read_again(router, fork, taken)
        decision = None if self._task.unattended else routing.pause(fork, taken, bar)
        if decision and decision.reason == "missing_fact":
            outline = replace(outline, opening=f"{fork.question} {_CLARIFICATION}")
            asked = yield from self._sentence("clarification", fork.id, outline)
            # Only a whole question is put to the user: anything else could pass for advice.
            question, mark, _ = asked.partition("?")
            return decision.model_copy(update={"clarification": question + mark if mark else ""})
        return decision or taken

    def own_directive(self, fork: Step, container: Container, route: Route) -> Work[str]:
        opening = f"{fork.question} {_OWN_DIRECTIVE}"
        outline = Outline(self._within_budget(container), route, opening=opening)
        written = yield from self._sentence("directive", fork.id, outline)
        return f"Ни один из вариантов процедуры не подходит. {written}".strip()

    def answer(self, container: Container, route: Route) -> Work[Reply]:
        tokens = self._capped(self._options.answer_tokens)
        container = container.within(self._options.answer_chars)
        outline = Outline(container, route, instruction=gate.INSTRUCTION + self._actions())
        prompt = self._prompts.fit(self._engine, outline, tokens)
        # The model can cite only what this prompt shows it.
        schema = gate.answer_schema(Ledger(prompt.entries), tokens, self._task.tools)
        sampling = Sampling(tokens, json_schema=schema)
        call = Call("answer", "", self._engine, prompt.text, sampling, on_draft=self._task.on_draft)
        return (yield from reply_to(call))

    def _read_again(self, router: Engine, fork: Step, taken: ForkTaken) -> Work[ForkTaken]:
        """A thought that has gone astray is sure of itself, so choose once more without it."""
        prompt = self._prompts.apart(router, routing.second_menu(fork))
        if router.count(prompt) + 1 >= router.model.window:
            return taken.model_copy(update={"confidence": 0.0})
        labels = tuple(routing.backwards(fork))
        reply = yield from reply_to(
            Call("fork", fork.id, router, prompt, Sampling(1), labels=labels)
        )
        return routing.confirmed(fork, taken, reply.probabilities)

    def _actions(self) -> str:
        tools = self._task.tools or {}
        listed = "; ".join(f"{name} — {schema['description']}" for name, schema in tools.items())
        return _ACTIONS.format(listed) if tools else ""

    def _sentence(self, purpose: Purpose, step: str, outline: Outline) -> Work[str]:
        words, tokens = self._budget(_SENTENCE_WORDS)
        prompt = self._prompts.fit(self._engine, outline, tokens)
        sampling = Sampling(tokens, (END_STEP, END_THINK, STEP))
        reply = yield from reply_to(Call(purpose, step, self._engine, prompt.text, sampling, words))
        return reply.text.strip().partition("\n")[0]

    def _within_budget(self, container: Container) -> Container:
        # That variant's one step stands for all of them.
        is_whole = self._task.variant is Variant.ONE_TEMPLATE
        return container if is_whole else container.within(self._options.knowledge_chars)

    def _budget(self, words: int) -> tuple[int, int]:
        scaled = math.ceil(words * self._options.word_scale)
        return scaled, self._capped(math.ceil(scaled * self._options.tokens_per_word))

    def _capped(self, tokens: int) -> int:
        """No reply may crowd the prompt out of the window."""
        return min(tokens, self._engine.model.window // 3)
