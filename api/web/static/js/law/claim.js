// One claim with its verdict, and the stored text that it was checked against.

import { button, h, withSpans } from "../core/dom.js";
import { to } from "../core/links.js";
import { worded } from "../core/remedies.js";
import { day } from "../core/words.js";
import { saveProvision } from "../matters/filing.js";
import { copyCitation, warnings } from "./citing.js";
import { openPanel } from "./panel.js";
import { explains, forceMark, standing, verdictBadge } from "./verdicts.js";

const NOT_LAW = { fact: "Со слов пользователя", guidance: "Пояснение, не закон" };
const MARKED = {
  verified: "Отмечены слова, которые подтверждают утверждение.",
  refuted: "Отмечены слова, которым утверждение противоречит.",
};

export const entryTitle = (entry) => entry.source?.citation ?? NOT_LAW[entry.kind];

export const claimNumber = (id) => id.replace("c", "");

/** `entries` are the run's ledger entries. */
export function claimCard(claim, entries) {
  const { tone } = standing(claim);
  const cited = entries.filter((entry) => claim.sources.includes(entry.label));
  const absent = claim.citations.filter((text) => !cited.some((e) => entryTitle(e) === text));
  const openers = cited.map((entry) =>
    button(entryTitle(entry), () => openEntries(claim, cited, entry), ".citation"),
  );
  const openFirst = (event) => {
    if (event.target.closest("button, a, summary") || !getSelection().isCollapsed) return;
    openers[0]?.focus({ preventScroll: true });
    openers[0]?.click();
  };
  // An old explanation's warning is the reason itself.
  const isReason = (text) => explains(claim) && claim.reason.includes(text.replace(/\.$/, ""));
  const first = cited.find((entry) => entry.source);
  return h(
    `li.claim.${tone}${cited.length ? ".opens" : ""}`,
    { onclick: openFirst },
    h(
      "div.claim-head",
      h("span.number", claimNumber(claim.id)),
      verdictBadge(claim),
      openers,
      absent.map((citation) => h("span.muted", citation)),
      forceMark(claim),
      cited.length === 1 && first && copyCitation(first.source, ".quiet.icon.end"),
    ),
    h("p.law.lines", claim.text),
    explanation(claim, tone),
    warnings(claim.warnings.filter((text) => !isReason(text))),
    claim.governing && governing(claim.governing, entries),
  );
}

/** A provision that the claim does not cite. It opens with its own verdict and marks. */
function governing(found, entries) {
  const entry = entries.find(({ label }) => label === found.entry);
  const open = () =>
    openPanel(found.citation, () => [h("p", found.reason), entryText(entry, found)]);
  const opener = button(found.citation, open, ".citation");
  return [h("p.governing", found.reason, " ", opener), warnings(found.warnings)];
}

function explanation(claim, tone) {
  if (["verified", "nearest"].includes(tone)) return null;
  if (tone === "conjecture" && claim.premises.length) {
    const premises = claim.premises.map(claimNumber).join(", ");
    return h("p.reason", `Опирается на подтверждённое: № ${premises}. Сам вывод оцените вы.`);
  }
  const parts = claim.propositions.map((part) => h("li", verdictBadge(part), " ", part.text));
  const inParts = h("details", h("summary", "По частям"), h("ul.plain.stack.tight", parts));
  return [h("p.reason", worded(claim.reason)), tone !== "conjecture" && parts.length > 1 && inParts];
}

function openEntries(claim, cited, chosen) {
  const { tone } = standing(claim);
  const isMarked = claim.spans.some((span) => span.entry === chosen.label);
  const meaning = claim.verdict === "outdated" ? null : MARKED[tone];
  const others = cited.filter((entry) => entry !== chosen);
  openPanel(entryTitle(chosen), () => [
    h("p", verdictBadge(claim)),
    isMarked && h("p.muted", meaning ?? "Отмечены слова, с которыми шла сверка."),
    entryText(chosen, claim),
    others.length > 0 && h("h3", "Утверждение ссылается также на"),
    h(
      "div.actions",
      others.map((e) => button(entryTitle(e), () => openEntries(claim, cited, e), ".citation")),
    ),
  ]);
}

/** The text as the run stored it, which may no longer be the library's. */
export function entryText(entry, claim) {
  const { source } = entry;
  const spans = claim?.spans.filter((span) => span.entry === entry.label) ?? [];
  const mark = (words) => h(`mark.${standing(claim).tone}`, words);
  const text = h("p.law.lines", withSpans(entry.text, spans, mark));
  if (!source) return text;
  const title = source.article_title && `Статья ${source.article}. ${source.article_title}. `;
  return h(
    "div.stack",
    h("p.muted", title, `${source.act}, ред. от ${day(source.edition)}`),
    warnings(source.warnings),
    text,
    h(
      "div.actions",
      h("a.button.leaves", { href: to("read", source.key) }, "Открыть в акте"),
      copyCitation(source),
      saveProvision(source),
    ),
  );
}
