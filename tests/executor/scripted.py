"""A stand-in engine, for tests of control flow only. A character counts as a token."""

import json
import re

from steering.engines.engine import Batch, Engine, Model, Reply, Usage

EMPTY_ANSWER = json.dumps({"claims": [], "open_questions": []})
_SECOND_READING = "Which option describes"


def options(prompt):
    return dict(re.findall(r"^([A-Z])\. (.+)$", prompt, re.MULTILINE))


class ScriptedEngine(Engine):
    """`thought`, `answer` and `fork` are values, or functions of the prompt that may also raise.

    `answer` is the reply to any call with a JSON schema. `fork` is a letter or the letters'
    probabilities: the branches from A on, then «none fits», then «a fact is missing».
    `second` is the same for a fork's second reading, which by default agrees with the first.
    `yes` is its probability of «Yes» when it reads one passage.
    """

    def __init__(
        self, thought=" мысль.", answer=EMPTY_ANSWER, fork="A", window=100_000, yes=0.9, second=None
    ):
        self.yes, self.second = yes, second
        self.thought, self.answer, self.fork, self.window = thought, answer, fork, window
        # Each request's prompts, but for the second readings.
        self.batches = []
        self.all_prompts = []
        self._chosen = []

    @property
    def model(self):
        return Model("scripted", self.window, reasons=True)

    @property
    def prompts(self):
        return [prompt for batch in self.batches for prompt in batch]

    @property
    def second_readings(self):
        return [prompt for prompt in self.all_prompts if _SECOND_READING in prompt]

    def render(self, messages):
        turns = "".join(f"<|im_start|>{m.role}\n{m.content}<|im_end|>\n" for m in messages)
        return f"{turns}<|im_start|>assistant\n"

    def count(self, prompt):
        return len(prompt)

    def complete(self, prompts, sampling, on_text=None):
        script = self.answer if sampling.json_schema else self.thought
        replies = [
            r if isinstance(r, Reply) else Reply(text=r) for r in self._play(script, prompts)
        ]
        if on_text:
            for place, reply in enumerate(replies):
                on_text(place, reply.text)
        return self._batch(prompts, replies)

    def choose(self, prompts, labels):
        if _SECOND_READING in prompts[0]:
            script = [self.second or self._agreeing(prompt) for prompt in prompts]
        else:
            script = self._play(self.yes if "Yes" in labels else self.fork, prompts)
        replies = []
        for prompt, played in zip(prompts, script, strict=True):
            if isinstance(played, float):
                played = {"Yes": played, "No": 1 - played}
            given = {played: 1.0} if isinstance(played, str) else played
            shares = {label: given.get(label, 0.0) for label in labels}
            replies.append(Reply(text=max(shares, key=shares.get), probabilities=shares))
            self._chosen.append(options(prompt).get(replies[-1].text))
        return self._batch(prompts, replies)

    def _agreeing(self, prompt):
        letters = {text: letter for letter, text in options(prompt).items()}
        return next(letters[text] for text in reversed(self._chosen) if text in letters)

    def _play(self, script, prompts):
        self.batches.append(list(prompts))
        return [script(prompt) if callable(script) else script for prompt in prompts]

    def _batch(self, prompts, replies):
        self.all_prompts += prompts
        written = sum(len(reply.text) for reply in replies)
        return Batch(
            replies, Usage(prompt_tokens=sum(map(len, prompts)), completion_tokens=written)
        )
