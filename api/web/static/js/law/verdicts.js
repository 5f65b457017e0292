// How a claim's standing is worded. Only `supported` law ever gets the tone `verified`.

import { h } from "../core/dom.js";

const VERDICTS = {
  supported: { tone: "verified", sign: "✓", title: "Подтверждено" },
  contradicted: { tone: "refuted", sign: "✕", title: "Противоречит норме" },
  not_stated: { tone: "doubtful", sign: "?", title: "В норме не сказано" },
  unresolved: { tone: "doubtful", sign: "?", title: "Норма не загружена" },
  outdated: { tone: "refuted", sign: "!", title: "Не действует на эту дату" },
  uncited: { tone: "doubtful", sign: "?", title: "Нет ссылки на норму" },
  unchecked: { tone: "doubtful", sign: "?", title: "Не проверено" },
};
const QUOTE = { tone: "verified", sign: "✓", title: "Цитата, сверена с текстом" };
const NEAREST = { tone: "nearest", sign: "≈", title: "Близкая норма, не ответ" };
const CONJECTURE = { tone: "conjecture", sign: "~", title: "Предположение, не проверено" };

/** Of a claim, or of one of its propositions. */
export function standing({ type, verdict, nearest }) {
  if (type === "Conjecture" && ["unchecked", "supported"].includes(verdict)) return CONJECTURE;
  if (nearest && verdict === "supported") return NEAREST;
  if (type === "Quote" && verdict === "supported") return QUOTE;
  return VERDICTS[verdict] ?? VERDICTS.unchecked;
}

export function verdictBadge(claim) {
  const { tone, sign, title } = standing(claim);
  return h(`span.badge.${tone}`, h("span", { "aria-hidden": true }, sign), title);
}
