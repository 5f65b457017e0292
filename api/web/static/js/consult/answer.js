// A finished answer: its claims by standing, its editions, and what it does not cover.

import { download } from "../core/api.js";
import { h } from "../core/dom.js";
import { action, copy } from "../core/feedback.js";
import { to } from "../core/links.js";
import { worded } from "../core/remedies.js";
import { workspace } from "../core/session.js";
import { workedList } from "../calc/results.js";
import { documentClauses } from "../examine/finding.js";
import { claimCard } from "../law/claim.js";
import { explains, standing } from "../law/verdicts.js";
import { fileConversation } from "../matters/filing.js";
import { releasing } from "../review/tools.js";
import { relatedLinks } from "./related.js";

// `answered` says only that all is verified. See `answerBadge` for whether the question got an answer.
const STATUSES = {
  answered: ["Завершён", ""],
  abstained: ["Ответа нет", ""],
  needs_input: ["Нужно уточнение", ".attention"],
  needs_review: ["Нужна проверка юристом", ".doubtful"],
  running: ["Выполняется", ""],
  failed: ["Сбой", ".refuted"],
  cancelled: ["Отменён", ""],
};
// These change what the answer can be relied on for, so they stand before it.
const CAUTIONS = ["step", "not_searched"];
const NOT_AN_ANSWER =
  "Прямого ответа не нашлось. Ниже ближайшие нормы: ответа в них может и не быть.";
const GROUPS = {
  answer: "Ответ по закону",
  outdated: "Не действует на дату вопроса: не полагайтесь на это",
  conditions: "Условия и исключения из той же статьи",
  conjecture: "Выводы для вашего случая",
  premises: "Нормы, от которых зависит выбор",
  law: "Что говорит закон",
  explanations: "Разъяснения: не закон, а его толкование",
  nearest: "Ближайшие нормы",
  stale: "Разъяснения, которые могли устареть: сверьте с законом",
  unverified: "Не подтверждено: не полагайтесь на это",
};

export function statusBadge(status) {
  const [title, tone] = STATUSES[status];
  return h(`span.badge${tone}`, title);
}

export function answerBadge({ status, direct, nearest, parts }) {
  if (status !== "answered") return statusBadge(status);
  const answered = parts.filter((part) => part.direct).length;
  if (parts.length) return h("span.badge", `Прямых ответов: ${answered} из ${parts.length}`);
  if (direct) return h("span.badge", "Ответ дан");
  return h("span.badge", nearest.length ? "Прямого ответа нет" : "Разбор завершён");
}

export function answerBody(answer) {
  const noticesOf = (...kinds) => answer.notices.filter(({ kind }) => kinds.includes(kind));
  return [
    noticesOf("follow_up", "action").map(({ text }) => h("p.muted", text)),
    documentClauses(answer.document),
    answer.failure && h("p.warning", worded(answer.failure.reason)),
    noticesOf(...CAUTIONS).map(({ text }) => h("p.warning", worded(text))),
    noticesOf("procedure").map(({ text }) => h("p.muted", text)),
    answer.parts.length ? answer.parts.map((part, place) => partView(answer, part, place)) : substance(answer),
    withheld(answer),
    relatedLinks(answer),
  ];
}

function substance(answer) {
  const isNear = !answer.direct && answer.nearest.length > 0;
  const caption = isNear ? "Расчёт, если к вам относится первая из норм" : "Расчёт программы";
  return [
    answer.abstention && abstention(answer.abstention),
    isNear && h("p.warning", NOT_AN_ANSWER),
    claimGroups(answer),
    workedList(answer.calculations, caption),
  ];
}

function partView(answer, part, place) {
  const claims = answer.claims.filter(({ id }) => part.claims.includes(id));
  const nearest = answer.nearest.filter((id) => part.claims.includes(id));
  const heading = h("h2", `${place + 1}. ${part.question}`);
  return h("section.part.stack", heading, substance({ ...answer, ...part, claims, nearest }));
}

/** A true text that is not the answer is never shown as verified. */
export const nearestCard = (claim, entries) => claimCard({ ...claim, nearest: true }, entries);

function claimGroups(answer) {
  return Object.entries(GROUPS).map(([group, title]) => {
    const card = group === "nearest" ? nearestCard : claimCard;
    const claims = answer.claims.filter((claim) => groupOf(claim, answer) === group);
    const cards = claims.map((claim) => card(claim, answer.sources));
    return cards.length > 0 && [h("h3.caption", title), h(`ul.claims.of-${group}`, cards)];
  });
}

function groupOf(claim, { direct, answered_by: answering, nearest, claims, status }) {
  const { tone } = standing(claim);
  if (claim.verdict === "outdated") return explains(claim) ? "stale" : "outdated";
  if (tone !== "verified") return tone === "conjecture" ? tone : "unverified";
  if (nearest.includes(claim.id)) return "nearest";
  if (explains(claim)) return "explanations";
  const leads = direct && (answering ?? claims[0].id) === claims[0].id;
  if (leads) return claim === claims[0] ? "answer" : "conditions";
  return status === "needs_input" ? "premises" : "law";
}

function withheld({ withheld: claims, sources }) {
  const cards = claims.map((claim) => claimCard(claim, sources));
  const title = h("summary", "Формулировка модели, не прошедшая проверку");
  return cards.length > 0 && h("details.withheld", title, h("ul.claims", cards));
}

function abstention({ reason, cause }) {
  const needsActs = ["empty_library", "act_not_loaded", "too_early"].includes(cause);
  const library = h("a", { href: to("library") }, "Открыть библиотеку");
  return h("div.card.stack.tight.abstention", h("p", worded(reason)), needsActs && h("p", library));
}

/** The editions, and the notices that `answerBody` does not show. */
export function finePrint({ editions, editions_omitted: omitted, notices }) {
  const shownElsewhere = [...CAUTIONS, "follow_up", "action", "procedure", "suggestion"];
  const more = omitted ? [{ text: `И другие редакции: ${omitted}.` }] : [];
  const lines = [...editions, ...more, ...notices.filter(({ kind }) => !shownElsewhere.includes(kind))];
  return h(
    "ul.fine-print",
    lines.map(({ text }) => h("li", text)),
  );
}

export function answerActions({ run_id, conversation_id, text, status }, ...more) {
  const file = (format) => () => download("GET", `/v1/runs/${run_id}/export?format=${format}`);
  const mayRelease = workspace.releases && ["answered", "needs_review"].includes(status);
  const release = mayRelease && releasing(run_id);
  return [
    h(
      "div.actions.answer-actions",
      action("Скачать DOCX", file("docx"), ".small"),
      action("Скачать Markdown", file("md"), ".small"),
      action("Копировать текст", () => copy(text, "Текст скопирован с итогами проверки."), ".small"),
      fileConversation(() => conversation_id),
      release?.button,
      h("a.button.small.quiet", { href: to("review", `runs/${run_id}`) }, "Журнал"),
      more,
    ),
    release?.outcomes,
  ];
}
