// Conversations, checked texts, examined documents and calculations, as lines of a list.

import { h } from "../core/dom.js";
import { to } from "../core/links.js";
import { moment } from "../core/words.js";
import { comparisonOf } from "../consult/compare.js";

export const MADE = {
  conversation: { one: "Беседа", many: "Беседы", section: "ask" },
  check: { one: "Проверка текста", many: "Проверки текста", section: "check" },
  examination: { one: "Документ", many: "Документы", section: "examine" },
  calculation: { one: "Расчёт", many: "Расчёты", section: "calc" },
};

export function addressOf({ kind, id, conversation_id }) {
  const comparison = comparisonOf(conversation_id);
  if (comparison) return to("compare", comparison);
  return to(MADE[kind].section, kind === "conversation" ? conversation_id : id);
}

export function madeLine(made, ...controls) {
  const kind = comparisonOf(made.conversation_id) ? "Сравнение режимов" : MADE[made.kind].one;
  return h(
    "div.actions",
    h(
      "div.grow",
      h("a.clamp", { href: addressOf(made) }, made.title),
      h("small.muted", `${kind} · ${moment(made.updated_at)}`),
    ),
    controls,
  );
}
