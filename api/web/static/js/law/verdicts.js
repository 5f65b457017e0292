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
const STALE = { tone: "doubtful", sign: "!", title: "Разъяснение могло устареть" };
const CONJECTURE = { tone: "conjecture", sign: "~", title: "Предположение, не проверено" };

const FORCES = {
  law: "закон",
  subordinate: "подзаконный акт",
  unknown: "иной акт",
  explanation: "разъяснение суда",
  non_binding: "письмо, не имеет обязательной силы",
};

export const explains = ({ force }) => ["explanation", "non_binding"].includes(force);

/** Of a claim or a provision. Answers stored by earlier releases have no force. */
export const forceMark = ({ force }) => force && h("span.muted.force", FORCES[force]);

/** Of a claim, or of one of its propositions. */
export function standing({ type, verdict, nearest, force }) {
  if (type === "Conjecture" && ["unchecked", "supported"].includes(verdict)) return CONJECTURE;
  if (verdict === "outdated" && explains({ force })) return STALE;
  if (nearest && verdict === "supported") return NEAREST;
  if (type === "Quote" && verdict === "supported") return QUOTE;
  return VERDICTS[verdict] ?? VERDICTS.unchecked;
}

export function verdictBadge(claim) {
  const { tone, sign, title } = standing(claim);
  return h(`span.badge.${tone}`, h("span", { "aria-hidden": true }, sign), title);
}
