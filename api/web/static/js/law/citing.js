// What goes with a provision wherever it is shown: its warnings, and its citation to copy.

import { h } from "../core/dom.js";
import { action, copy } from "../core/feedback.js";
import { day } from "../core/words.js";

export function warnings(texts) {
  return texts.map((text) => h("p.warning", h("strong", "Внимание. "), text));
}

/** The warnings are copied too: they follow the provision into the lawyer's own document. */
export function citationText({ citation, edition, warnings: texts }) {
  const cautions = texts.map((text) => `Внимание: ${text}`);
  return [`${citation} (в ред. от ${day(edition)})`, ...cautions].join("\n");
}

export function copyCitation(provision, style = "") {
  const done = provision.warnings.length
    ? "Ссылка скопирована вместе с предупреждением."
    : "Ссылка скопирована.";
  const name = {
    "aria-label": `Копировать ссылку: ${provision.citation}`,
    title: "Копировать ссылку",
  };
  return action("Копировать ссылку", () => copy(citationText(provision), done), style, name);
}
