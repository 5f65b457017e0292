// Getting acts from the official portal, and checking the loaded ones for newer editions.

import { events } from "../core/api.js";
import { field, fill, form, h } from "../core/dom.js";
import { action, failure, toast, waiting } from "../core/feedback.js";
import { worded } from "../core/remedies.js";
import { day } from "../core/words.js";
import { affectedList } from "./affected.js";
import { report } from "./uploads.js";

const BUSY = "Дождитесь ответа портала на прежний запрос.";
// A label, its style, and whether the portal's text is worth loading.
const STATUSES = {
  current: ["Действующая редакция", ""],
  newer: ["Есть новая редакция", ".attention", true],
  unsure: ["Возможно, есть новая редакция", ".doubtful", true],
  repealed: ["Утратил силу", ".refuted", true],
  skipped: ["Не проверяется", ""],
  absent: ["Нет на портале", ""],
  failed: ["Не получилось", ".refuted"],
};

/** `onLoaded` is called after each act that is loaded. */
export function portal(onLoaded) {
  const names = h("input", { required: true, placeholder: "152-ФЗ; ТК РФ" });
  const status = h("div.stack.tight");
  const list = h("ul.acts", { "aria-label": "Ответы портала" });
  let isBusy = false;

  /** Each result goes to `place`. Resolves to them all. */
  async function visit(path, body, place) {
    const results = [];
    if (isBusy) return toast(BUSY);
    isBusy = true;
    fill(status, waiting("Обращение к порталу…"));
    try {
      for await (const { name, data } of events(path, { ...body, stream: true })) {
        if (name === "error") throw new Error(data.detail);
        if (name === "progress") fill(status, waiting(data.step));
        if (name === "done") {
          fill(status);
          return results;
        }
        if (name !== "act") continue;
        results.push(data);
        place(data);
        if (data.loaded) onLoaded();
      }
      throw new Error("Связь прервалась: проверьте, появился ли акт в списке.");
    } catch (error) {
      fill(status, failure(error));
      return results;
    } finally {
      isBusy = false;
    }
  }

  const cards = new Map();
  function show(result) {
    const id = result.held?.act_id ?? result.loaded?.act_id ?? result.act;
    const card = cards.get(id) ?? list.appendChild(h("li.card.stack.tight.report"));
    cards.set(id, fill(card, outcome(result, { load, get })));
  }
  const load = (acts) => visit("/v1/update", { acts, load: true }, show);
  const get = (acts, replace = false) => visit("/v1/fetch", { acts, replace }, show);
  const anew = (work) => () => {
    if (isBusy) return toast(BUSY);
    cards.clear();
    fill(list);
    return work();
  };

  async function check() {
    const results = await visit("/v1/update", {}, show);
    if (status.firstChild) return;
    const stale = results.filter(isLoadable).map(({ held }) => held.act_id);
    const checked = results.filter(({ in_force_from }) => in_force_from).length;
    const counts = `Проверено актов: ${checked} из ${results.length}. Стоит обновить: ${stale.length}.`;
    fill(
      status,
      h(
        "div.actions",
        h("p", { role: "status" }, counts),
        stale.length > 1 && action("Обновить все", () => load(stale), ".primary"),
      ),
    );
  }

  const typed = () => names.value.split(";").filter((name) => name.trim());
  return h(
    "section.stack",
    { "aria-label": "Официальный портал" },
    form(
      ".card.stack.tight",
      anew(() => get(typed())),
      field("Получить с pravo.gov.ru: акты через точку с запятой", names),
      h("div.actions", h("button.primary", "Получить"), action("Проверить обновления", anew(check))),
      h("small.muted", "Портал узнаёт только реквизиты актов, и только по этим кнопкам."),
    ),
    status,
    list,
  );
}

const isLoadable = ({ status, loaded }) => !loaded && STATUSES[status]?.[2];

function outcome(result, { load, get }) {
  const { act, held, status, summary, loaded, affected, upcoming, error, candidates } = result;
  const [label, style] = STATUSES[status] ?? [];
  const choices = candidates.map((name) => h("li", action(name, () => get([name]), ".quiet")));
  const cause = choices.length ? error.split(`: ${candidates[0]}`)[0] : error;
  return [
    h("div.actions", h("strong", act), !loaded && h(`span.badge${style}`, label)),
    (held || !error) && h("p", worded(summary.replace(`${act}: `, "").replace(act, "Акт"))),
    error && failure({ message: cause }),
    choices.length > 0 && h("ul.choices", choices),
    upcoming.length > 0 && h("p.muted", `Впереди редакции с ${upcoming.map(day).join(", ")}.`),
    isLoadable(result) &&
      h("p", action("Загрузить с портала", () => load([held.act_id]), ".small")),
    held &&
      error?.includes("--replace") &&
      h("p", action("Заменить текстом с портала", () => get([act], true), ".small.danger")),
    loaded && report(loaded),
    affected && affectedList(affected),
  ];
}
