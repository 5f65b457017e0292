// The list of the user's conversations.

import { get } from "../core/api.js";
import { h, isNarrow } from "../core/dom.js";
import { growing, load } from "../core/feedback.js";
import { to } from "../core/links.js";
import { moment } from "../core/words.js";
import { fileConversation } from "../matters/filing.js";
import { comparisonOf } from "./compare.js";
import { eraseButton } from "./erasing.js";

const PAGE = 50;

export function conversationList() {
  const list = h("div");
  let current;
  const erase = eraseButton("Удалить эту беседу", () => [current]);
  const controls = h("div.actions", { hidden: true }, fileConversation(() => current), erase);
  const summary = h("summary", "Беседы");
  const history = h("details.history", { open: !isNarrow() }, summary, controls, list);

  async function refresh(currentId) {
    current = currentId;
    controls.hidden = !currentId;
    const listed = new Set();
    const next = (offset) => get("/v1/conversations", { offset, limit: PAGE });
    const draw = (conversation) => item(conversation, currentId, listed);
    const items = () => growing(h("ul.side-list"), next, draw, PAGE);
    await load(list, async () => (await items()) || h("p.muted", "Бесед пока нет."));
  }

  list.addEventListener("click", ({ target }) => {
    if (isNarrow() && target.closest("a")) history.open = false;
  });
  const start = h("a.button", { href: to("ask") }, "Новая беседа");
  return { element: h("nav.side", { "aria-label": "Беседы" }, start, history), refresh };
}

/** A comparison is stored as a conversation for each mode, and listed once. */
function item({ id, title, updated_at }, currentId, listed) {
  const comparison = comparisonOf(id);
  const href = comparison ? to("compare", comparison) : to("ask", id);
  if (listed.size === listed.add(href).size) return null;
  const when = h("small", moment(updated_at), comparison && " · сравнение режимов");
  const marked = { href, "aria-current": id === currentId ? "true" : null };
  return h("li", h("a", marked, h("span.clamp", title), when));
}
