// A procedure as a diagram: stages from top to bottom, branches and tracks side by side.

import { button, h } from "../core/dom.js";

const GROUPS = { sequential: "", parallel: "Одновременно", choices: "Один из вариантов" };
const STATES = {
  running: "выполняется",
  done: "пройден",
  paused: "ждёт ответа",
  skipped: "пропущен",
  failed: "не выполнен",
  passed: "не выбран",
};

export const stepLabel = ({ title, condition, question, conclusion, directive, knowledge }) =>
  title || condition || question || conclusion || directive || knowledge.cite.join("; ") || "Шаг";

export const stepsOf = (procedure) => chainOf(procedure).flatMap(descent);

const descent = (step) => [
  step,
  ...Object.keys(GROUPS).flatMap((kind) => step[kind].flatMap(descent)),
];

const chainOf = (procedure) =>
  [...procedure.stages, procedure.summary, procedure.reflection].filter(Boolean);

/** `states` maps a step's id to a key of STATES. With `onPick` the steps are buttons. */
export function diagram(procedure, { states, onPick }) {
  const isReached = (step) =>
    ![undefined, "skipped", "passed"].includes(states.get(step.id)) ||
    Object.keys(GROUPS).some((kind) => step[kind]?.some(isReached));
  const node = (step) => {
    const state = states?.get(step.id);
    const remark = STATES[state] ?? (step.when?.length > 0 && "при условии");
    const words = [h("span", stepLabel(step)), remark && h("small", remark)];
    const style = `.step${step.choices?.length ? ".fork" : ""}`;
    const box = onPick ? button(words, () => onPick(step, box), style) : h(`div${style}`, words);
    if (state) box.dataset.state = state;
    // A run's diagram opens only the branches that the route has come to.
    const isFolded = states && !isReached(step);
    return h("li", box, !isFolded && Object.keys(GROUPS).map((kind) => group(step, kind)));
  };
  const group = (step, kind) => {
    const children = [...(step[kind] ?? [])];
    if (!children.length) return null;
    if (kind === "sequential") return h("ol.flow", children.map(node));
    const openBranch = { id: `${step.id}:other`, title: "Ни один вариант не подошёл" };
    if (kind === "choices" && states?.has(openBranch.id)) children.push(openBranch);
    const caption = (kind === "choices" && step.question) || GROUPS[kind];
    return h("div.branches", h("p", caption), h("ul", children.map(node)));
  };
  const label = { "aria-label": `Схема процедуры «${procedure.title}»` };
  return h("ol.diagram.flow", label, chainOf(procedure).map(node));
}

/** Where a run's events leave each step. */
export function statesAfter(events) {
  const states = new Map();
  const reached = {
    step_started: "running",
    step_finished: "done",
    step_skipped: "skipped",
    track_failed: "failed",
    fork_paused: "paused",
    fork_taken: "done",
  };
  for (const event of events) {
    states.set(event.step, reached[event.type]);
    if (event.type !== "fork_taken") continue;
    for (const { id } of event.options) {
      if (id === event.chosen) states.set(id, states.get(id) ?? "done");
      else if (!id.startsWith(`${event.step}:`)) states.set(id, "passed");
    }
  }
  return states;
}
