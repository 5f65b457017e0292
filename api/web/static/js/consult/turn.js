// One run on the page, from its first event to its answer, pause or failure.

import { events, get, post } from "../core/api.js";
import { button, fill, form, h } from "../core/dom.js";
import { action, failure, waiting } from "../core/feedback.js";
import { claimCard } from "../law/claim.js";
import {
  answerActions,
  answerBadge,
  answerBody,
  finePrint,
  nearestCard,
  statusBadge,
} from "./answer.js";
import { draftButtons, factsForm } from "./facts.js";
import { Route } from "./route.js";

const POLL_MS = 2000;

export class Turn {
  #status = h("div.actions.turn-status", { role: "status", tabindex: -1 });
  #forks = h("div.stack");
  #body = h("div.stack");
  #route;
  #runId;
  answer;

  /** Each hook is optional: `onRerun(runId, change)`, `onProcedure(id)`, `onChange()`, `onSettled()`. */
  constructor(question, hooks = {}) {
    this.hooks = hooks;
    const rerun = hooks.onRerun && ((option) => hooks.onRerun(this.#runId, { option }));
    this.#route = new Route(question.as_of, rerun);
    this.element = h("div.turn.stack", this.#status, this.#forks, this.#route.element, this.#body);
  }

  get isWaiting() {
    return this.#forks.isConnected && !this.#forks.hidden && this.#forks.children.length > 0;
  }

  /** Answer the question that the run has paused at. */
  reply(text) {
    return this.#resume({ text });
  }

  /** Start or continue the run, and show it as it goes. Resolves to whether the server took it. */
  async run(path, body) {
    const before = [[...this.#status.childNodes], [...this.#body.childNodes]];
    if (this.element.contains(document.activeElement)) this.#status.focus();
    this.#forks.hidden = true;
    fill(this.#body);
    fill(this.#status, waiting("Поиск норм…"));
    const checked = h("ul.claims");
    let isTaken = false;
    try {
      for await (const { name, data } of events(path, { ...body, stream: true })) {
        if (name === "run_started") {
          isTaken = true;
          this.#runId = data.run_id;
          this.#working("Поиск и проверка норм…");
          this.hooks.onChange?.();
        } else if (name === "answer") {
          this.#answered(data, true);
          return true;
        } else if (name === "provisions_found") {
          const cards = data.claims.map((claim) => nearestCard(claim, data.sources));
          const caption = h("h3.caption", "Найденные нормы: модель их ещё читает");
          fill(this.#body, caption, h("ul.claims", cards));
        } else if (name === "claim_checked") {
          const card = data.nearest ? nearestCard : claimCard;
          checked.append(card(data.claim, data.sources));
          if (!checked.isConnected) this.#body.prepend(checked);
        } else if (name !== "error") {
          if (name === "procedure_started")
            this.#working("Идёт разбор. Ответ появится после проверки…");
          this.#route.follow(data);
        }
      }
    } catch (error) {
      if (error.status === undefined) throw error;
      if (!isTaken) {
        fill(this.#status, before[0].filter((node) => !node.matches(".failure")), failure(error));
        fill(this.#body, before[1]);
        this.#forks.hidden = false;
        return false;
      }
    }
    // The stream ended with no answer. The stored run says why, or that it is still going.
    await this.#refresh();
    return true;
  }

  /** Show a stored run. */
  show(run) {
    this.#runId = run.run_id;
    if (run.answer) return this.#answered(run.answer, false);
    if (run.status === "running") {
      this.#working("Ответ готовится…");
      return setTimeout(() => this.element.isConnected && this.#refresh(), POLL_MS);
    }
    this.#route.halt();
    fill(this.#forks);
    fill(this.#status, statusBadge(run.status));
    const resume = button("Продолжить с места сбоя", () => this.#resume({}));
    fill(this.#body, run.status === "failed" && [failure({ message: run.error }), h("p", resume)]);
  }

  async #refresh() {
    try {
      this.show(await get(`/v1/runs/${this.#runId}`));
    } catch (error) {
      fill(this.#status);
      fill(
        this.#body,
        failure(error, () => this.#refresh()),
      );
    }
  }

  #working(text) {
    const stop = async () => this.show(await post(`/v1/runs/${this.#runId}/cancel`));
    fill(this.#status, h("p.waiting", text), action("Остановить", stop, ".small"));
  }

  #resume(reply) {
    return this.run(`/v1/runs/${this.#runId}/resume`, reply);
  }

  #answered(answer, isFresh) {
    const questions = this.#questions(answer);
    const isPaused = answer.status === "needs_input";
    this.answer = answer;
    // Before the diagram, which would push the choices off the screen.
    fill(this.#forks, isPaused && questions).hidden = false;
    this.#route.settle(answer);
    fill(this.#status, answerBadge(answer));
    fill(
      this.#body,
      answer.facts.map((fact) => h("p.fact", h("span.muted", "Вы уточнили: "), fact)),
      answerBody(answer),
      factsForm(answer, this.hooks.onRerun && ((facts) => this.hooks.onRerun(this.#runId, { facts }))),
      draftButtons(answer),
      !isPaused && questions,
      this.#suggestion(answer),
      finePrint(answer),
      !isPaused && answerActions(answer),
    );
    this.hooks.onSettled?.();
    if (!isFresh) return;
    this.hooks.onChange?.();
    if (isPaused) questions[0]?.scrollIntoView({ block: "nearest" });
    else if (this.#status === document.activeElement)
      this.#status.scrollIntoView({ block: "nearest" });
  }

  #questions({ open_questions, status, method }) {
    const isPaused = status === "needs_input";
    const cards = open_questions.map(({ text, options }) => {
      const buttons = options.map(({ id, text: label }) =>
        button(label, () => this.#resume({ option: id }), ".option"),
      );
      const caution = !options.length && h("small.muted", "Модель уточняет; её слова не проверены");
      return h("fieldset.fork-question.stack.tight", h("legend", text), caution, buttons);
    });
    // Only a model can make use of a fact in free words.
    if (isPaused && method === "model") cards.at(-1)?.append(this.#replyForm());
    return cards;
  }

  #replyForm() {
    const label = "Ответ своими словами";
    const words = h("input.grow", { "aria-label": label, placeholder: label, required: true });
    const send = () => this.reply(words.value);
    return form(".actions", send, words, h("button", "Ответить"));
  }

  #suggestion({ suggested_procedure: suggested }) {
    if (!suggested || !this.hooks.onProcedure) return null;
    return h(
      "div.suggestion.actions",
      h("p.grow", `К вопросу подходит процедура «${suggested.title}».`),
      button("Разобрать по шагам", () => this.hooks.onProcedure(suggested.id)),
    );
  }
}
