// A finished answer: its claims by standing, its editions, and what it does not cover.

import { download } from "../core/api.js";
import { h } from "../core/dom.js";
import { action, copy } from "../core/feedback.js";
import { to } from "../core/links.js";
import { workspace } from "../core/session.js";
import { claimCard } from "../law/claim.js";
import { standing } from "../law/verdicts.js";
import { release } from "../review/tools.js";

// «Ответ дан» is not coloured as verified: an answer may hold conjectures.
const STATUSES = {
  answered: ["Ответ дан", ""],
  abstained: ["Ответа нет", ""],
  needs_input: ["Нужно уточнение", ".attention"],
  needs_review: ["Нужна проверка юристом", ".doubtful"],
  running: ["Выполняется", ""],
  failed: ["Сбой", ".refuted"],
  cancelled: ["Отменён", ""],
};
// These change what the answer can be relied on for, so they stand before it.
const CAUTIONS = ["step", "not_searched"];

export function statusBadge(status) {
  const [title, tone] = STATUSES[status];
  return h(`span.badge${tone}`, title);
}

export function answerBody(answer) {
  const noticesOf = (...kinds) => answer.notices.filter(({ kind }) => kinds.includes(kind));
  return [
    noticesOf("follow_up", "action").map(({ text }) => h("p.muted", text)),
    answer.abstention && abstention(answer.abstention),
    answer.failure && h("p.warning", `${answer.failure.reason} Он не показан.`),
    noticesOf(...CAUTIONS).map(({ text }) => h("p.warning", text)),
    noticesOf("procedure").map(({ text }) => h("p.muted", text)),
    claimGroups(answer),
  ];
}

function claimGroups(answer) {
  const law =
    answer.status === "needs_input" ? "Нормы, от которых зависит выбор" : "Что говорит закон";
  const groups = [
    ["Выводы для вашего случая", ["conjecture"]],
    [law, ["verified"]],
    ["Не подтверждено: не полагайтесь на это", ["refuted", "doubtful"]],
  ];
  return groups.map(([title, tones]) => {
    const claims = answer.claims.filter((claim) => tones.includes(standing(claim).tone));
    const cards = claims.map((claim) => claimCard(claim, answer.sources));
    return cards.length > 0 && [h("h3.caption", title), h("ul.claims", cards)];
  });
}

function abstention({ reason, cause }) {
  const needsActs = ["empty_library", "act_not_loaded", "too_early"].includes(cause);
  const library = h("a", { href: to("library") }, "Открыть библиотеку");
  return h("div.card.stack.tight.abstention", h("p", reason), needsActs && h("p", library));
}

/** The editions, and the notices that `answerBody` does not show. */
export function finePrint({ editions, notices }) {
  const shownElsewhere = [...CAUTIONS, "follow_up", "action", "procedure", "suggestion"];
  const lines = [...editions, ...notices.filter(({ kind }) => !shownElsewhere.includes(kind))];
  return h(
    "ul.fine-print",
    lines.map(({ text }) => h("li", text)),
  );
}

export function answerActions({ run_id, text, status }) {
  const file = (format) => () => download("GET", `/v1/runs/${run_id}/export?format=${format}`);
  const mayRelease = workspace.releases && ["answered", "needs_review"].includes(status);
  return h(
    "div.actions.answer-actions",
    action("Скачать DOCX", file("docx"), ".small"),
    action("Скачать Markdown", file("md"), ".small"),
    action("Копировать текст", () => copy(text, "Текст скопирован с итогами проверки."), ".small"),
    mayRelease && action("Отправить заключение", () => release(run_id), ".small"),
    h("a.button.small.quiet", { href: to("review", `runs/${run_id}`) }, "Журнал"),
  );
}
