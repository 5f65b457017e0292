// One finding on a document: its standing, its reason, and the provisions behind it.

import { button, h } from "../core/dom.js";
import { day } from "../core/words.js";
import { warnings } from "../law/citing.js";
import { openProvision } from "../law/provision.js";

export const STANDINGS = {
  conflicts: { tone: "refuted", title: "Противоречит закону" },
  missing: { tone: "refuted", title: "Нет обязательного условия" },
  undecided: { tone: "doubtful", title: "Решать юристу" },
  complies: { tone: "verified", title: "Соответствует норме" },
};
const UNWEIGHED = { tone: "nearest", title: "Не оценено" };

export const needsAttention = ({ verdict, basis }) => verdict !== "complies" && basis !== "none";

export const standingOf = ({ verdict, basis }) =>
  basis === "none" ? UNWEIGHED : STANDINGS[verdict];

export function findingCard(finding, ...controls) {
  const { tone, title } = standingOf(finding);
  const law = ({ key, citation, edition, text, warnings: texts }) => [
    h(
      "div.claim-head",
      button(citation, () => openProvision(key), ".citation"),
      h("small.muted", `ред. от ${day(edition)}`),
    ),
    h("details", h("summary", "Текст нормы"), h("p.law.lines", text)),
    warnings(texts),
  ];
  return h(
    `div.card.stack.tight.finding.${tone}`,
    h("p", h(`span.badge.${tone}`, title)),
    h("p", finding.reason),
    finding.provisions.map(law),
    controls,
  );
}

/** In an answer: the document's words, which are never shown as the law's. */
export function documentClauses(clauses) {
  const clause = ({ clause: label, text, findings }) =>
    h(
      "li.stack.tight",
      h("small.muted", `Ваш документ, ${/^\d/.test(label) ? "пункт " : ""}${label}`),
      h("blockquote.own.lines", text),
      findings.filter(({ basis }) => basis !== "none").map((finding) => findingCard(finding)),
    );
  return (
    clauses.length > 0 && [
      h("h3.caption", "Что говорит ваш документ"),
      h("ul.plain.stack", clauses.map(clause)),
    ]
  );
}
