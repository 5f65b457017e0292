// A stored provision's text with its links, in the reader or in the side panel.

import { get } from "../core/api.js";
import { button, h, withSpans } from "../core/dom.js";
import { to } from "../core/links.js";
import { editionName } from "../core/words.js";
import { saveProvision } from "../matters/filing.js";
import { copyCitation, warnings } from "./citing.js";
import { openPanel } from "./panel.js";
import { forceMark } from "./verdicts.js";

export const walk = (unit) => [unit, ...unit.children.flatMap(walk)];

export const openProvision = (key) => open("Норма", { key });

export const openCitation = (cite, asOf) => open(cite, { cite, as_of: asOf });

/** Several provisions, as a reference to a range names them. */
function openList(title, provisions) {
  if (provisions.length === 1) return openProvision(provisions[0].key);
  return openPanel(title, () => provisionList(provisions));
}

export function provisionList(provisions) {
  const item = ({ key, citation, opening, force, warnings: texts }) =>
    h(
      "li.stack.tight",
      h(
        "div.claim-head",
        button(citation, () => openProvision(key), ".citation"),
        forceMark({ force }),
      ),
      h("p.law.opening", opening),
      warnings(texts),
    );
  return h("ul.plain.stack", provisions.map(item));
}

function open(title, where) {
  return openPanel(title, async (retitle) => {
    const { article, targets, edition, elsewhere } = await get("/v1/reader/article", where);
    const cited = walk(article).find(({ key }) => key === targets[0]);
    retitle(cited.citation);
    return [
      h("p.muted", article.heading, ` · ${editionName(edition)}`),
      h(
        "div.actions",
        h("a.button.small.leaves", { href: to("read", cited.key) }, "Открыть в акте"),
        copyCitation(cited, ".small"),
        saveProvision(cited, ".small"),
      ),
      editionCaution(edition),
      unitView(article, { targets, isRoot: true }),
      elsewhere.length > 0 && [h("h3", "Ссылка называет также"), provisionList(elsewhere)],
    ];
  });
}

export function editionCaution({ standing }) {
  const text = {
    earlier: "Это прежняя редакция: загружена и более поздняя.",
    future: "Эта редакция ещё не вступила в силу.",
  }[standing];
  return text && warnings([text]);
}

/** `extras(unit)` adds the reader's own controls under a unit's words. */
export function unitView(unit, { targets, isRoot = false, extras }) {
  const isTarget = !isRoot && targets.includes(unit.key);
  // A warning stands where it belongs, and is repeated at a unit that is read apart from it.
  const inside = new Set(walk(unit).flatMap((each) => each.own_warnings));
  const inherited = isRoot || isTarget ? unit.warnings.filter((text) => !inside.has(text)) : [];
  const style = `${isTarget ? ".target" : ""}${isRoot ? ".root" : ""}${unit.marker ? ".numbered" : ""}`;
  return h(
    `div.unit${style}`,
    { "data-key": unit.key },
    warnings([...inherited, ...unit.own_warnings]),
    h("div.words", words(unit, isRoot), extras?.(unit)),
    unit.children.map((child) => unitView(child, { targets, extras })),
  );
}

function words(unit, isRoot) {
  const marker = !isRoot && unit.marker && h("span.marker", `${unit.marker} `);
  const repealed = unit.repealed && !isRoot && h("span.badge", "утратило силу");
  if (!unit.text && !marker && !repealed) return null;
  return h("p.law.lines", marker, withSpans(unit.text, unit.spans, linked), repealed);
}

function linked(text, { kind, provisions, note }) {
  if (!provisions.length) return h("span.unresolved", { title: note }, text);
  const peek = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openList(text, provisions);
  };
  const title = kind === "term" ? `Определение: ${provisions[0].citation}` : provisions[0].citation;
  return h(`a.${kind}`, { href: to("read", provisions[0].key), title, onclick: peek }, text);
}
