// What an ambiguous citation or name may mean.

import { h } from "../core/dom.js";
import { to } from "../core/links.js";

export const choiceAddress = ({ key, cite }) => to("read", key, { cite });

export function choiceList(choices) {
  const item = (choice) => h("li", h("a", { href: choiceAddress(choice) }, choice.label));
  return [h("h2", "Уточните, что открыть"), h("ul.plain.stack.tight", choices.map(item))];
}
