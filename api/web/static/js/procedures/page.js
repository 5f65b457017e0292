// The procedures that can be run, and one of them or a draft in full.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { load } from "../core/feedback.js";
import { to } from "../core/links.js";
import { draftView } from "./drafts.js";
import { procedureView, statusBadge } from "./view.js";

const start = (id, style = "") =>
  h(`a.button${style}`, { href: to("ask", "", { procedure: id }) }, "Начать разбор");

export function mount(root) {
  const page = h("div.page.roomy.stack");
  fill(root, page);
  return ({ path, query, isReturn }) => {
    if (!isReturn) scrollTo(0, 0);
    if (query.has("draft")) return load(page, () => draftView(query.get("draft")));
    return load(page, () => (path ? one(path) : all()));
  };
}

async function one(id) {
  const found = await get(`/v1/procedures/${encodeURIComponent(id)}`);
  const back = h("p", h("a", { href: to("procedures") }, "← Все процедуры"));
  return [back, procedureView(found, h("p", start(id, ".primary")))];
}

async function all() {
  const card = ({ id, title, description, acts, status }) =>
    h(
      "li.card.stack.tight",
      h("h2", h("a", { href: to("procedures", id) }, title)),
      h("p", description),
      acts.length > 0 && h("p.muted", `Нужны акты: ${acts.join(", ")}`),
      h("div.actions", start(id, ".small"), statusBadge(status)),
    );
  return [
    h("h1", "Процедуры"),
    h(
      "p.muted",
      "Процедура задаёт, что и в каком порядке проверить, и приводит нормы к каждому шагу.",
    ),
    h("ul.cards", (await get("/v1/procedures")).map(card)),
  ];
}
