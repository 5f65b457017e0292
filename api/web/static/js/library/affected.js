// What an edition changed, with the user's answers and the procedures that relied on it.

import { h } from "../core/dom.js";
import { to } from "../core/links.js";
import { counted, editionName, moment } from "../core/words.js";
import { change, changeList } from "../reader/editions.js";

const isRelied = ({ answers, procedures }) => answers.length + procedures.length > 0;

export function affectedList({ old, changes, answers_of_others }) {
  const relied = changes.filter(isRelied);
  const others = changes.filter((each) => !isRelied(each));
  const total = counted(changes.length, "отличие", "отличия", "отличий");
  const verdict = relied.length
    ? `Из них затрагивают ваши ответы и процедуры: ${relied.length}.`
    : "Ваши ответы и процедуры не затронуты.";
  return h(
    "div.stack.tight",
    h("p", h("strong", `${total} от ${editionName(old)}. `), verdict),
    answers_of_others > 0 &&
      h("p.muted", `Затронуто ответов других пользователей: ${answers_of_others}; каждый видит свои.`),
    relied.length > 0 && h("ul.plain.stack", relied.map(withUsers)),
    others.length > 0 &&
      h("details", h("summary", `Отличия, ничего не затронувшие (${others.length})`), changeList(others)),
  );
}

function withUsers(found) {
  const answer = ({ kind, run_id, conversation_id, question, created_at }) =>
    h(
      "li",
      `${kind === "ask" ? "Ответ" : "Проверка"} от ${moment(created_at)}: `,
      h("a", { href: kind === "ask" ? to("ask", conversation_id) : to("check", run_id) }, question),
    );
  const procedure = ({ id, title }) =>
    h("li", "Процедура: ", h("a", { href: to("procedures", id) }, title));
  const card = change(found);
  card.append(h("ul", found.answers.map(answer), found.procedures.map(procedure)));
  return card;
}
