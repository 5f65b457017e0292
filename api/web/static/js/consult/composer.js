// The question box, with the choice of mode, acts, date and procedure.

import { get } from "../core/api.js";
import { field, fill, form, h, select } from "../core/dom.js";
import { actNames } from "../core/holdings.js";
import { workspace } from "../core/session.js";
import { day } from "../core/words.js";

export const MODES = {
  full: { title: "Полный", about: "По словам и смыслу, с отсылками и определениями." },
  chunks: { title: "Нормы", about: "Ближайшие по смыслу нормы с соседними." },
  triplets: { title: "Связи понятий", about: "Понятия из вопроса и их прямые связи." },
  blank: { title: "Без поиска", about: "Модель не видит закона, и подтвердить ничего нельзя." },
  "paper-full": { title: "Нормы и связи" },
  walk: { title: "Обход графа" },
  pagerank: { title: "PageRank" },
  cypher: { title: "Запрос Cypher", needsModel: true },
  agent: { title: "Агент", needsModel: true },
};

export function dateField() {
  const input = h("input", {
    type: "date",
    min: "1900-01-01",
    max: "2999-12-31",
    title: "Если не указана, то на сегодня",
  });
  return [field("На дату", input), input];
}

/** What a question was asked with, beyond the defaults. */
export function questionSettings({ mode, acts, as_of }) {
  return [
    mode && mode !== workspace.mode && `режим «${MODES[mode]?.title ?? mode}»`,
    acts?.length > 0 && `только ${acts.join(", ")}`,
    as_of && `на ${day(as_of)}`,
  ].filter(Boolean);
}

/** `onAsk(question)` and `onCompare(question)` get the shape that a run stores. */
export function composer({ onAsk, onCompare }) {
  const text = h("textarea", {
    "aria-label": "Ваш вопрос",
    rows: 2,
    required: true,
    onkeydown: sendOnEnter,
  });
  const usable = Object.entries(MODES).filter(([, mode]) => workspace.model || !mode.needsModel);
  const mode = select(
    usable.map(([id, { title }]) => [id, title]),
    workspace.mode,
  );
  const procedure = select([["", "Не выбрана"]], "");
  const [dateLabel, date] = dateField();
  const acts = actChooser();
  const compare = h("button.quiet", "Сравнить режимы");

  const submit = ({ submitter }) => {
    if (!text.value.trim()) return;
    (submitter === compare ? onCompare : onAsk)({
      text: text.value.trim(),
      mode: mode.value,
      procedure: procedure.value || null,
      as_of: date.value || null,
      acts: acts.chosen(),
    });
  };
  const element = form(
    ".composer",
    submit,
    text,
    h("div.settings", field("Режим", mode), acts.element, dateLabel, field("Процедура", procedure)),
    h("div.actions.send", h("button.primary", "Спросить"), compare),
  );

  return {
    element,
    text,
    procedure,
    /** Offer what the server holds now, keeping the choices made. Returns the procedures. */
    async refresh() {
      const [names, procedures] = await Promise.all([
        actNames(),
        get("/v1/procedures"),
      ]);
      acts.offer(names);
      const chosen = procedure.value;
      fill(
        procedure,
        procedure.options[0],
        procedures.map(({ id, title }) => new Option(title, id)),
      );
      procedure.value = procedures.some(({ id }) => id === chosen) ? chosen : "";
      return { names, procedures };
    },
    /** A follow-up keeps the date and the acts of the question before it. */
    continueFrom(question) {
      mode.value = question?.mode ?? workspace.mode;
      date.value = question?.as_of ?? "";
      procedure.value = "";
      acts.choose(question?.acts ?? []);
    },
  };
}

function sendOnEnter(event) {
  const hasKeyboard = matchMedia("(pointer: fine)").matches;
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || !hasKeyboard) return;
  event.preventDefault();
  event.target.form.requestSubmit();
}

function actChooser() {
  let offered = [];
  let chosen = new Set();
  const summary = h("summary");
  const list = h("div.menu");
  const details = h("details.chooser", summary, list);
  const sum = () => {
    const names = [...chosen].join(", ") || "Все";
    fill(summary, names).ariaLabel = `Акты: ${names}`;
  };
  const box = (name) => {
    const toggle = ({ target }) => {
      chosen[target.checked ? "add" : "delete"](name);
      sum();
    };
    return h(
      "label",
      h("input", { type: "checkbox", checked: chosen.has(name), onchange: toggle }),
      name,
    );
  };
  const draw = () => {
    const boxes = [...new Set([...offered, ...chosen])].map(box);
    fill(list, boxes.length ? boxes : h("p.muted", "Актов нет."));
    sum();
  };
  addEventListener("click", ({ target }) => details.contains(target) || (details.open = false));
  details.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    details.open = false;
    summary.focus();
  });
  draw();
  return {
    element: h("div.field", h("span", { "aria-hidden": true }, "Акты"), details),
    chosen: () => [...chosen],
    offer(names) {
      offered = names;
      draw();
    },
    choose(names) {
      chosen = new Set(names);
      draw();
    },
  };
}
