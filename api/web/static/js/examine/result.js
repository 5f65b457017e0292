// An examined document, with its findings in the margin.

import { download, request } from "../core/api.js";
import { button, fill, h } from "../core/dom.js";
import { action } from "../core/feedback.js";
import { redirect, to } from "../core/links.js";
import { eraseButton } from "../consult/erasing.js";
import { fileConversation } from "../matters/filing.js";
import { findingCard, needsAttention, standingOf } from "./finding.js";

const DECISIONS = { accepted: ["Принять", "Принято"], dismissed: ["Отклонить", "Отклонено"] };

export function examinationView(examined) {
  const { id, conversation_id, title, findings, clauses, notices, missing_acts } = examined;
  const cards = new Map(findings.map((finding) => [finding, decidable(id, finding)]));
  const byPlace = Map.groupBy(findings, ({ place }) => place);
  const margin = (place) => (byPlace.get(place) ?? []).map((finding) => cards.get(finding));
  const row = (words, place) => h("li.clause", words, h("div.stack.tight.margin", margin(place)));
  const clause = ({ text, is_heading }, place) =>
    row(h(`p.law.lines${is_heading ? ".heading" : ""}`, text), place);
  const body = h(
    "ol.plain.document.only-faults",
    byPlace.has(null) && row(h("p.muted", "Документ в целом"), null),
    clauses.map(clause),
  );
  const showAll = h("input", {
    type: "checkbox",
    onchange: ({ target }) => body.classList.toggle("only-faults", !target.checked),
  });
  const file = (query) => () => download("GET", `/v1/examinations/${id}/export${query}`);
  return [
    h("h1", title),
    h("div.actions", { role: "status" }, tally(findings)),
    missing_acts.map((act) => h("p.warning", `Не загружен ${act}: условия по нему не проверены.`)),
    h("ul.fine-print", notices.map((notice) => h("li", notice))),
    h(
      "div.actions",
      title.toLowerCase().endsWith(".docx") && action("Скачать с замечаниями", file(""), ".small"),
      action("Скачать отчёт", file("?report=true"), ".small"),
      h("a.button.small", { href: to("ask", conversation_id) }, "Спросить о документе"),
      fileConversation(() => conversation_id),
      h("a.button.small.quiet", { href: to("examine") }, "Другой документ"),
      eraseButton("Стереть", () => [conversation_id], () => redirect(to("examine"))),
    ),
    fixedSince(examined),
    worstFirst(findings.filter(needsAttention), cards),
    presentTerms(examined.present),
    h(
      "div.actions",
      h("h2.grow", "Документ"),
      h("label.tick", showAll, "Показать и условия без замечаний"),
    ),
    body,
  ];
}

function tally(findings) {
  return [...Map.groupBy(findings, standingOf)].map(([{ tone, title }, own]) =>
    h(`span.badge.${tone}`, `${title}: ${own.length}`),
  );
}

function worstFirst(findings, cards) {
  const reveal = (card) => () => {
    card.scrollIntoView({ block: "center" });
    card.focus({ preventScroll: true });
  };
  const line = (finding) =>
    h(
      "li",
      button(finding.clause || "Весь документ", reveal(cards.get(finding)), ".citation"),
      " ",
      h(`span.badge.${standingOf(finding).tone}`, standingOf(finding).title),
      ` ${finding.reason}`,
    );
  const none = "Замечаний не нашлось. Это не значит, что документ законен: см. неоценённые условия.";
  return [
    h("h2", "Замечания"),
    findings.length ? h("ol.plain.stack.tight.worst", findings.map(line)) : h("p", none),
  ];
}

function fixedSince({ previous, fixed }) {
  const line = ({ clause, reason }) => h("li", clause && h("strong", `${clause}. `), reason);
  return (
    fixed.length > 0 &&
    h(
      "div.card.stack.tight",
      h("h2", "Исправлено после ", h("a", { href: to("examine", previous) }, "прошлой проверки")),
      h("ul", fixed.map(line)),
    )
  );
}

function presentTerms(terms) {
  const line = ({ title, clause, citation }) => h("li", `${title}: ${clause} (${citation})`);
  const summary = h("summary", `Найденные обязательные условия: ${terms.length}`);
  return terms.length > 0 && h("details", summary, h("ul", terms.map(line)));
}

/** Pressing a decision again takes it back. */
function decidable(id, finding) {
  const controls = h("div.actions");
  const card = findingCard(finding, controls);
  const decide = async (decision) => {
    const body = { decision: finding.decision === decision ? null : decision };
    await request("PATCH", `/v1/examinations/${id}/findings/${finding.id}`, body);
    finding.decision = body.decision;
    draw();
    controls.children[Object.keys(DECISIONS).indexOf(decision)].focus();
  };
  function draw() {
    card.classList.toggle("dismissed", finding.decision === "dismissed");
    const control = ([decision, [verb, done]]) => {
      const isMade = finding.decision === decision;
      return action(isMade ? done : verb, () => decide(decision), ".small", { "aria-pressed": isMade });
    };
    fill(controls, Object.entries(DECISIONS).map(control));
  }
  draw();
  card.tabIndex = -1;
  card.classList.toggle("calm", !needsAttention(finding));
  return card;
}
