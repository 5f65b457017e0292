// The calculators: a deadline, and a sum.

import { ApiError, download, get, post } from "../core/api.js";
import { button, field, fill, form, h, select, tabs } from "../core/dom.js";
import { action, load } from "../core/feedback.js";
import { redirect, rename, to } from "../core/links.js";
import { day } from "../core/words.js";
import { eraseButton } from "../consult/erasing.js";
import { fileConversation } from "../matters/filing.js";
import { deadlineView, sumView } from "./results.js";

const COUNTINGS = [
  ["civil", "ГК РФ: со следующего дня"],
  ["labour", "ТК РФ: со следующего дня"],
  ["labour_arising", "ТК РФ: с того же дня (возникновение прав)"],
];
const TABS = [
  [to("calc"), "Срок"],
  [to("calc", "", { kind: "sum" }), "Сумма"],
];

const dateInput = (value) => h("input", { type: "date", required: true, value, max: "2100-12-31" });
const numberInput = (value, required = true) => h("input", { inputmode: "decimal", required, value });

/** «89 990,50» as the server reads it. «1,500» could be two different sums, so it is refused. */
function number(input) {
  const typed = input.value.replace(/\s|₽|%|руб\.?/g, "");
  if (/^-?\d+([.,]\d\d?)?$/.test(typed)) return typed.replace(",", ".");
  throw new ApiError(`Не понято число «${input.value}»: напишите, например, 89 990,50.`, 400);
}

/** Lines that the user adds, each of two inputs. `values()` gives the pairs. */
function lines(addLabel, labels, makeSecond) {
  const list = h("div.stack.tight");
  const add = () => {
    const inputs = [dateInput(), makeSecond()];
    const fields = inputs.map((input, place) => field(labels[place], input));
    const line = h("div.actions.bottom", fields, button("Убрать", () => line.remove(), ".quiet"));
    list.appendChild(line).querySelector("input").focus();
  };
  const values = () => [...list.children].map((line) => [...line.querySelectorAll("input")]);
  return { element: h("div.stack.tight", list, h("p", button(addLabel, add, ".small"))), values };
}

function deadlineForm(given) {
  const start = dateInput(given.get("start"));
  const time = h("input", { type: "time" });
  const period = h("input", { required: true, placeholder: "10 рабочих дней", value: given.get("period") });
  const counting = select(COUNTINGS, given.get("counting") ?? "civil");
  const before = h("input", { type: "checkbox", checked: given.has("before") });
  const excluded = lines("Исключить период: болезнь, отпуск, досудебная процедура", ["Не считать с", "по"], dateInput);
  const suspended = lines("Приостановить давность: непреодолимая сила, мораторий", ["Приостановлена с", "по"], dateInput);
  const spans = ({ values }) => values().map(([a, b]) => ({ first_day: a.value, last_day: b.value }));
  const fields = [
    h("div.filters", field("День события", start), field("Срок", period), field("Время, для срока в часах", time)),
    field("Как считать", counting),
    h("label.tick", before, "Считать назад: «не позднее чем за…»"),
    excluded.element,
    suspended.element,
  ];
  const request = () => ({
    ...{ start: start.value, period: period.value, time: time.value || null },
    ...{ counting: counting.value, before: before.checked },
    ...{ excluded: spans(excluded), suspended: spans(suspended) },
  });
  return { path: "/v1/calculations/deadline", fields, request };
}

async function sumForm(given) {
  const { formulas, key_rate_known_until: known } = await get("/v1/calculations/rules");
  const rule = select(formulas.map((each) => [each.rule, `${each.rule}: ${each.title}`]), given.get("rule"));
  const [amount, first, last] = [numberInput(given.get("amount")), dateInput(), dateInput()];
  const [rate, cap] = [h("input", { placeholder: "0,1% в день" }), numberInput(null, false)];
  const contract = h("div.filters", field("Ставка по договору", rate), field("Предел, % суммы", cap));
  const payments = lines("Добавить частичный платёж", ["День платежа", "Платёж, ₽"], numberInput);
  const rates = lines("Указать ключевую ставку", ["Действует с", "Ставка, %"], numberInput);
  const keyRates = h("div.stack.tight", h("p.muted", `Ключевая ставка известна по ${day(known)}.`), rates.element);
  const showWhatApplies = () => {
    const formula = formulas[rule.selectedIndex];
    contract.hidden = Boolean(formula.rate);
    keyRates.hidden = !(formula.rate || rate.value).includes("ключев");
  };
  rule.addEventListener("change", showWhatApplies);
  rate.addEventListener("input", showWhatApplies);
  showWhatApplies();
  const fields = [
    field("Правило", rule),
    h("div.filters", field("Сумма, ₽", amount), field("Первый день просрочки", first), field("Последний день", last)),
    contract,
    payments.element,
    keyRates,
  ];
  const request = () => ({
    ...{ rule: rule.value, amount: number(amount), first_day: first.value, last_day: last.value },
    ...(!contract.hidden && { rate: rate.value, cap: cap.value ? number(cap) : null }),
    payments: payments.values().map(([a, b]) => ({ day: a.value, amount: number(b) })),
    key_rates: Object.fromEntries(rates.values().map(([a, b]) => [a.value, number(b)])),
  });
  return { path: "/v1/calculations/sum", fields, request };
}

async function stored(id) {
  const { title, conversation_id, deadline, sum } = await get(`/v1/calculations/${encodeURIComponent(id)}`);
  const file = (format) => () => download("GET", `/v1/calculations/${id}/export?format=${format}`);
  return [
    h("h2", title),
    deadline ? deadlineView(deadline) : sumView(sum),
    h(
      "div.actions",
      sum && [action("Скачать DOCX", file("docx"), ".small"), action("Скачать XLSX", file("xlsx"), ".small")],
      fileConversation(() => conversation_id),
      eraseButton("Стереть", () => [conversation_id], () => redirect(to("calc"))),
    ),
  ];
}

export function mount(root) {
  const [ways, editor] = [h("div"), h("div")];
  const result = h("section.stack", { "aria-label": "Результат расчёта", "aria-live": "polite" });
  const earlier = h("a", { href: to("matters", "", { kind: "calculation" }) }, "Прежние расчёты");
  fill(root, h("div.page.stack", h("h1", "Расчёты"), ways, editor, result, h("p", earlier)));

  async function editorOf(make, given) {
    const { path, fields, request } = await make(given);
    const compute = async () => {
      const { id } = await post(path, request());
      rename(to("calc", id));
      return stored(id);
    };
    const element = form(".stack", () => load(result, compute), fields, h("p", h("button.primary", "Рассчитать")));
    // A result must never stand under other figures than its own.
    element.addEventListener("input", () => fill(result));
    return element;
  }

  return async ({ path, query, isReturn }) => {
    if (isReturn) return;
    const isSum = query.get("kind") === "sum";
    fill(ways, tabs("Что считать", TABS, !path && TABS[Number(isSum)][0]));
    await load(editor, () => !path && editorOf(isSum ? sumForm : deadlineForm, query));
    await load(result, () => path && stored(path));
  };
}
