// Erasing conversations for good.

import { request } from "../core/api.js";
import { action, confirmed } from "../core/feedback.js";
import { go, to } from "../core/links.js";

const WARNING = "Вопросы, ответы и их тексты в журнале будут стёрты, и вернуть их будет нельзя.";

/** `ids()` gives the conversations when the button is pressed. */
export function eraseButton(label, ids) {
  const erase = async () => {
    if (!(await confirmed(`${label}?`, WARNING, "Удалить"))) return;
    for (const id of await ids()) {
      await request("DELETE", `/v1/conversations/${encodeURIComponent(id)}`);
    }
    go(to("ask"));
  };
  return action(label, erase, ".quiet.small.danger");
}
