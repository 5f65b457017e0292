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
  const erase = eraseButton("Удалить это сравнение", () => conversationsOf(currentRoute().path));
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

export const conversationsOf = async (id) => (await runsOf(id)).map((run) => run.conversation_id);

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
  const turns = new Map();
  const gist = h("section.card.stack.tight", { "aria-label": "Сходство и различия" });
  const sumUp = () => fill(gist, likeness(turns));
  const column = (mode) => {
    const turn = new Turn(question, { onSettled: sumUp });
    turns.set(mode, turn);
    const { title, about } = MODES[mode];
    begin(turn, mode);
    return h(
      "section.stack",
      h("header", h("h2", title), h("p.muted", about)),
      turn.element,
    );
  };
  const settings = questionSettings({ ...question, mode: null }).join(" · ");
  return [
    h("div.question", h("p.lines", question.text), h("small.muted", settings)),
    gist,
    h("div.comparison", COMPARED.map(column)),
  ];
}

/** Which modes lead with which provision, and what all of them cite. */
function likeness(turns) {
  const answered = [...turns].filter(([, turn]) => turn.answer);
  const cited = answered.map(([mode, { answer }]) => ({
    title: MODES[mode].title,
    citations: answer.claims.flatMap((claim) => claim.citations),
    isDirect: answer.direct,
  }));
  const citing = cited.filter(({ citations }) => citations.length);
  const shared = [...new Set(citing[0]?.citations)].filter((citation) =>
    citing.every(({ citations }) => citations.includes(citation)),
  );
  const difference = ({ title, citations, isDirect }) => {
    const own = [...new Set(citations)].filter((citation) => !shared.includes(citation));
    const outcome = isDirect ? `прямой ответ по ${citations[0]}` : "прямого ответа нет";
    const more = own.length > 0 && `; приводит ${shared.length ? "ещё " : ""}${own.join("; ")}`;
    return h("li", h("strong", `${title}: `), citations.length ? [outcome, more] : "норм не приведено");
  };
  return [
    h("h2", "Общее"),
    h("p", citing.length > 1 && shared.length ? shared.join("; ") : "Общих норм нет."),
    h("h2", "Различия"),
    h("ul", cited.map(difference)),
  ];
}
