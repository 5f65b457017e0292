// The user's runs, and one run's audit records.

import { get } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { empty, growing } from "../core/feedback.js";
import { to } from "../core/links.js";
import { moment } from "../core/words.js";
import { statusBadge } from "../consult/answer.js";
import { claimCard, entryText, entryTitle } from "../law/claim.js";
import { addressOf } from "../matters/made.js";
import { grantOutcome } from "./tools.js";

const PAGE = 50;
const MADE_BY = { ask: "conversation", verify: "check", examine: "examination" };
const KINDS = {
  question: "Вопрос",
  resumption: "Продолжение",
  setup: "Настройки и редакции",
  search: "Поиск",
  exchange: "Запрос к модели при поиске",
  evidence: "Текст занесён в реестр",
  answer: "Ответ и итоги проверки",
  failure: "Сбой",
  cancellation: "Отмена",
  grant: "Разрешение",
  tool: "Действие",
  work: "Документ или расчёт",
  erasure: "Стирание",
  procedure_started: "Начата процедура",
  step_finished: "Шаг",
  step_skipped: "Шаг пропущен",
  track_failed: "Шаг не выполнен",
  fork_taken: "Развилка",
  fork_paused: "Вопрос пользователю",
  model_called: "Запрос к модели",
  model_replied: "Ответ модели, до проверки",
};

export async function runsView() {
  const line = ({ run_id, question, status, created_at }) =>
    h(
      "li.actions",
      h("a.clamp.grow", { href: to("review", `runs/${run_id}`) }, question.text),
      statusBadge(status),
      h("span.muted", moment(created_at)),
    );
  const next = (offset) => get("/v1/runs", { offset, limit: PAGE });
  const list = h("ul.plain.records", { "aria-label": "Ваши запуски" });
  return (
    (await growing(list, next, line, PAGE)) ||
    empty("Запусков пока нет", h("p", "Здесь будут ваши вопросы и проверки."))
  );
}

export async function auditView(id) {
  const path = `/v1/runs/${encodeURIComponent(id)}`;
  const [run, records] = await Promise.all([get(path), get(`${path}/audit`)]);
  const about = "Каждая запись хранит хеш предыдущей, поэтому незаметно изменить журнал нельзя.";
  return [
    h("h2.clamp", run.question.text),
    h(
      "div.actions",
      statusBadge(run.status),
      h("span.muted", `${moment(run.created_at)} · запуск ${run.run_id}`),
      h("a", { href: origin(run) }, "Открыть ответ"),
    ),
    h("p.muted", about),
    h(
      "ol.plain.records",
      records.map((record) => h("li", recordView(record, run))),
    ),
  ];
}

const origin = ({ kind, run_id, conversation_id }) =>
  addressOf({ kind: MADE_BY[kind], id: run_id, conversation_id });

function recordView(record, run) {
  const { number, at, kind, content } = record;
  const name = kind === "event" ? content?.type : kind;
  const about = content ? gist(name, content) : "текст стёрт";
  const body = h("div.stack.tight");
  const summary = h(
    "summary",
    h("small.muted", `№ ${number} · ${new Date(at).toLocaleTimeString("ru")} `),
    KINDS[name] ?? kind,
    about && h("span.muted", ` — ${about}`),
  );
  // Prompts are long, so a record is built when it is opened.
  const open = () =>
    fill(
      body,
      content && readable(name, content, run),
      h(
        "details",
        h("summary", "Запись целиком и хеши"),
        h("pre", JSON.stringify(record, null, 2)),
      ),
    );
  return h("details", { ontoggle: open }, summary, body);
}

function gist(name, content) {
  if (name === "evidence") return entryTitle(content);
  if (name === "grant") return grantOutcome(content);
  if (name === "fork_taken") return content.options.find(({ id }) => id === content.chosen)?.text;
  return content.title ?? content.steps?.join(", ");
}

function readable(name, content, run) {
  switch (name) {
    case "question":
      return h("p.lines", content.question.text);
    case "grant":
      return [h("p", content.summary), h("p", grantOutcome(content))];
    case "evidence":
      return entryText(content);
    case "model_called":
      return content.prompts.map((prompt) => h("pre", prompt));
    case "model_replied":
      return content.replies.map((reply) => h("pre", reply.text));
    case "answer":
      return h(
        "ul.claims",
        content.claims.map((claim) => claimCard(claim, run.ledger)),
      );
    default:
      return h("pre", JSON.stringify(content, null, 2));
  }
}
