// One question in the four retrieval modes, side by side.

import { get, newId } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { empty, load } from "../core/feedback.js";
import { currentRoute, go, to } from "../core/links.js";
import { MODES, questionSettings } from "./composer.js";
import { eraseButton } from "./erasing.js";
import { Turn } from "./turn.js";

const COMPARED = ["blank", "chunks", "triplets", "full"];
// Each mode has a conversation of its own, so that none sees another's answer as its history.
const conversationOf = (id, mode) => `compare-${id}-${mode}`;
const unasked = new Map();

export const comparisonOf = (conversationId) => /^compare-(\w+)-\w+$/.exec(conversationId)?.[1];

export function compare(question) {
  const id = newId();
  unasked.set(id, question);
  go(to("compare", id));
}

export function mount(root) {
  const body = h("div.stack");
  const back = h("a", { href: to("ask") }, "← К консультации");
  const erase = eraseButton("Удалить это сравнение", async () =>
    (await runsOf(currentRoute().path)).map((run) => run.conversation_id),
  );
  const head = h("div.actions", h("p.grow", back), erase);
  fill(root, h("div.page.wide.stack", head, h("h1", "Сравнение режимов"), body));
  return ({ path, isReturn }) =>
    isReturn || load(body, () => (unasked.has(path) ? started(path) : stored(path)));
}

function started(id) {
  const question = unasked.get(id);
  const { text, ...settings } = question;
  unasked.delete(id);
  return columns(question, (turn, mode) => {
    const own = { mode, conversation_id: conversationOf(id, mode) };
    turn.run("/v1/ask", { question: text, ...settings, ...own });
  });
}

async function runsOf(id) {
  const read = (mode) =>
    get(`/v1/conversations/${encodeURIComponent(conversationOf(id, mode))}`).catch((error) => {
      if (error.status === 404) return [];
      throw error;
    });
  return (await Promise.all(COMPARED.map(read))).flat();
}

async function stored(id) {
  const runs = await runsOf(id);
  if (!runs.length) return empty("Такого сравнения нет", h("p", "Начните его из консультации."));
  return columns(runs[0].question, (turn, mode) => {
    const run = runs.find(({ question }) => question.mode === mode);
    if (run) turn.show(run);
    else turn.element.append(h("p.muted", "В этом режиме вопрос не был принят."));
  });
}

function columns(question, begin) {
  const column = (mode) => {
    const turn = new Turn(question);
    const { title, about } = MODES[mode];
    begin(turn, mode);
    return h(
      "section.stack",
      h("header", h("h2", title, h("small.muted", ` ${mode}`)), h("p.muted", about)),
      turn.element,
    );
  };
  const settings = questionSettings({ ...question, mode: null }).join(" · ");
  return [
    h("div.question", h("p.lines", question.text), h("small.muted", settings)),
    h("div.comparison", COMPARED.map(column)),
  ];
}
