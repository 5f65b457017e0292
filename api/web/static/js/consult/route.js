// A run's way through its procedure: the lit diagram, and the steps with the model's thoughts.

import { get } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { worded } from "../core/remedies.js";
import { openCitation } from "../law/provision.js";
import { diagram, statesAfter } from "../procedures/diagram.js";

const SKIPPED = {
  not_applicable: "Пропущен: к этому случаю не относится.",
  undecided: "Пропущен: вопрос, от которого он зависит, не решён.",
  no_model: "Пропущен: нужна языковая модель.",
};

export class Route {
  #summary = h("summary");
  #diagram = h("div");
  #list = h("ol.steps", { tabindex: 0, "aria-label": "Шаги" });
  #steps = h("details", h("summary", "Шаги"), this.#list);
  #procedure;
  #digest;
  #events = [];
  // A running step's id to the element that its thought streams into.
  #thoughts = new Map();
  element = h("details.route", { hidden: true }, this.#summary, this.#diagram, this.#steps);

  /** `onRerun(option)` takes another branch; without it none is offered. */
  constructor(asOf, onRerun) {
    this.asOf = asOf;
    this.onRerun = onRerun;
  }

  /** Take in one streamed event. */
  follow(event) {
    // The list follows the newest words, unless the user has scrolled back to read.
    const isAtEnd = this.#list.scrollHeight - this.#list.scrollTop - this.#list.clientHeight < 30;
    if (event.type === "procedure_started") {
      this.#begin({ ...event, id: event.procedure });
      this.element.open = true;
      this.#steps.open = Boolean(event.model);
      // A resumed run no longer waits. A fork that still needs the user comes back in the answer.
      this.#events = this.#events.filter((old) => old.type !== "fork_paused");
      this.#draw(false);
    } else if (event.type === "reasoning_delta") {
      this.#thoughts.get(event.step)?.append(event.text);
    } else if (event.step) {
      const isSettled = (old) =>
        old.step === event.step && ["step_started", "fork_paused", event.type].includes(old.type);
      this.#events = [...this.#events.filter((old) => !isSettled(old)), event];
      if (event.type === "step_started") this.#thoughts.set(event.step, h("span", " "));
      this.#draw(false);
    }
    if (isAtEnd) this.#list.scrollTop = this.#list.scrollHeight;
  }

  /** Show the stored route of an answer. */
  settle({ procedure, trace, status }) {
    if (!procedure) return;
    this.#events = trace;
    this.#begin(procedure);
    this.element.open = status === "needs_input";
    this.#steps.open = !this.element.open;
    this.#draw(true);
  }

  /** The run ended with no answer, so no step is running. */
  halt() {
    this.#events = this.#events.filter((event) => event.type !== "step_started");
    this.#draw(false);
  }

  async #begin({ id, title, digest }) {
    this.element.hidden = false;
    fill(this.#summary, `Маршрут: ${title}`);
    if (digest === this.#digest) return;
    this.#digest = digest;
    try {
      const found = await get(`/v1/procedures/${encodeURIComponent(id)}`);
      if (found.digest !== digest) throw new Error("Процедуру изменили после этого запуска.");
      this.#procedure = found.procedure;
      this.#drawDiagram();
    } catch (error) {
      fill(this.#diagram, h("p.muted", `Схема не показана. ${error.message}`));
    }
  }

  #drawDiagram() {
    // One step makes no diagram.
    if (!this.#procedure || isOneStep(this.#procedure)) return;
    fill(this.#diagram, diagram(this.#procedure, { states: statesAfter(this.#events) }));
  }

  #draw(isSettled) {
    this.#drawDiagram();
    fill(
      this.#list,
      this.#events.map((event) => h("li", this.#step(event, isSettled))),
    );
    this.#list.classList.toggle("live", !isSettled);
    this.#steps.hidden = !this.#events.length;
  }

  #step(event, isSettled) {
    const title = h("strong", event.title ?? event.question);
    switch (event.type) {
      case "step_started":
        return [title, event.directive && thought(event, this.#thoughts.get(event.step))];
      case "step_finished":
        return [
          title,
          event.reasoning && thought(event, ` ${event.reasoning}${event.cut_off ? "…" : ""}`),
          h(
            "div.actions",
            event.citations.map((citation) => this.#opener(citation)),
          ),
          event.missing.length > 0 && h("p.warning", `Не загружено: ${event.missing.join("; ")}.`),
        ];
      case "fork_taken":
        return [title, h("p", choice(event)), isSettled && this.onRerun && this.#rivals(event)];
      case "fork_paused":
        return [title, h("p.muted", "Ждёт вашего ответа.")];
      default:
        return [title, h("p.muted", SKIPPED[event.reason] ?? `Не выполнен. ${worded(event.reason)}`)];
    }
  }

  #opener(citation) {
    return button(citation, () => openCitation(citation, this.asOf), ".citation");
  }

  #rivals({ options, chosen, step }) {
    const rivals = options.filter(({ id }) => id !== chosen && id !== `${step}:missing`);
    const buttons = rivals.map(({ id, text }) => button(text, () => this.onRerun(id), ".option"));
    return h("details", h("summary", "Пройти с другим выбором"), h("div.stack.tight", buttons));
  }
}

function isOneStep({ stages: [first, ...others], summary, reflection }) {
  const children = [first.sequential, first.parallel, first.choices].flat().filter(Boolean);
  return !(others.length || children.length || summary || reflection);
}

function thought({ directive }, words) {
  const caution = h("small", "Черновые мысли модели. Не проверены и не являются ответом");
  return h("div.thought", caution, h("p", directive, words));
}

function choice({ options, chosen, by }) {
  const { text, probability } = options.find(({ id }) => id === chosen);
  const odds = probability === null ? "" : `, вероятность ${Math.round(probability * 100)}%`;
  return [`→ ${text} `, h("span.muted", by === "user" ? "(ваш выбор)" : `(выбор модели${odds})`)];
}
