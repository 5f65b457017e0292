// Erasing conversations for good.

import { request } from "../core/api.js";
import { action, confirmed } from "../core/feedback.js";
import { redirect, to } from "../core/links.js";

const WARNING = "Все тексты, и в журнале тоже, будут стёрты, и вернуть их будет нельзя.";

/** `ids()` gives the conversations when the button is pressed. */
export function eraseButton(label, ids, done = () => redirect(to("ask"))) {
  const erase = async () => {
    if (!(await confirmed(`${label}?`, WARNING, "Удалить"))) return;
    for (const id of await ids()) {
      await request("DELETE", `/v1/conversations/${encodeURIComponent(id)}`);
    }
    await done();
  };
  return action(label, erase, ".quiet.small.danger");
}
