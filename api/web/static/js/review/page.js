// Review: what waits for a decision, the audit log of a run, and benchmark reports.

import { get } from "../core/api.js";
import { fill, h, table, tabs } from "../core/dom.js";
import { empty, load } from "../core/feedback.js";
import { to } from "../core/links.js";
import { may } from "../core/session.js";
import { moment } from "../core/words.js";
import { auditView, runsView } from "./audit.js";
import { queueView } from "./queue.js";

const VIEWS = {
  queue: { title: "Ждут решения", role: "reviewer", draw: queueView },
  runs: {
    title: "Журнал запусков",
    role: "reader",
    draw: (id) => (id ? auditView(id) : runsView()),
  },
  reports: { title: "Замеры качества", role: "reviewer", draw: reportsView },
};

export function mount(root) {
  const allowed = Object.keys(VIEWS).filter((name) => may(VIEWS[name].role));
  const head = h("div");
  const body = h("div.stack");
  fill(root, h("div.page.stack", h("h1", "Контроль"), head, body));

  return ({ path }) => {
    const [asked, id] = path.split("/");
    const name = allowed.includes(asked) ? asked : allowed[0];
    const links = allowed.map((each) => [to("review", each), VIEWS[each].title]);
    fill(head, tabs("Вид", links, to("review", name)));
    return load(body, () => VIEWS[name].draw(id));
  };
}

async function reportsView() {
  const reports = await get("/v1/reports");
  if (!reports.length) {
    return empty("Отчётов пока нет", h("p", "Они появятся, когда администратор проведёт замер."));
  }
  const link = (file) => {
    const href = `/v1/reports/${file.split("/").map(encodeURIComponent).join("/")}`;
    return h("a", { href, target: "_blank" }, file.endsWith(".html") ? "Открыть отчёт" : "JSON");
  };
  const rows = reports.map(({ name, written_at, files }) => [
    name,
    moment(written_at),
    h("div.actions", files.map(link)),
  ]);
  return table("Отчёты", ["Замер", "Когда", "Файлы"], rows);
}
