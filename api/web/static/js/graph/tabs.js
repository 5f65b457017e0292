// The ways into the graph.

import { tabs } from "../core/dom.js";
import { to } from "../core/links.js";

const WAYS = { graph: "Обзор", duties: "Обязанности", cypher: "Cypher" };

export function graphTabs(current) {
  const links = Object.entries(WAYS).map(([section, title]) => [to(section), title]);
  return tabs("Граф", links, to(current));
}
