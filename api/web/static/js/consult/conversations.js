// The list of the user's conversations.

import { get } from "../core/api.js";
import { h, isNarrow } from "../core/dom.js";
import { action, load } from "../core/feedback.js";
import { to } from "../core/links.js";
import { moment } from "../core/words.js";
import { comparisonOf } from "./compare.js";
import { eraseButton } from "./erasing.js";

const PAGE = 50;
const MOST = 500;

export function conversationList() {
  const list = h("div");
  const erase = eraseButton("Удалить эту беседу", () => [current]);
  const history = h("details.history", { open: !isNarrow() }, h("summary", "Беседы"), list, erase);
  let limit = PAGE;
  let current;
  erase.hidden = true;

  async function refresh(currentId) {
    await load(list, async () => {
      const found = await get("/v1/conversations", { limit });
      const more = () => {
        limit += PAGE;
        return refresh(currentId);
      };
      erase.hidden = !found.some(({ id }) => id === currentId);
      current = currentId;
      return [
        found.length ? h("ul.side-list", items(found, currentId)) : h("p.muted", "Бесед пока нет."),
        found.length === limit && limit < MOST && action("Более ранние", more, ".quiet"),
      ];
    });
  }

  list.addEventListener("click", ({ target }) => {
    if (isNarrow() && target.closest("a")) history.open = false;
  });
  const start = h("a.button", { href: to("ask") }, "Новая беседа");
  return { element: h("nav.side", { "aria-label": "Беседы" }, start, history), refresh };
}

/** A comparison is stored as a conversation for each mode, and listed once. */
function items(conversations, currentId) {
  const byAddress = new Map();
  for (const { id, title, updated_at } of conversations) {
    const comparison = comparisonOf(id);
    const href = comparison ? to("compare", comparison) : to("ask", id);
    const when = h("small", moment(updated_at), comparison && " · сравнение режимов");
    const link = h(
      "a",
      { href, "aria-current": id === currentId ? "true" : null },
      h("span.clamp", title),
      when,
    );
    if (!byAddress.has(href)) byAddress.set(href, h("li", link));
  }
  return [...byAddress.values()];
}
