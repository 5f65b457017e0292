// A computed date, sum or fine, with its working.

import { button, h, table } from "../core/dom.js";
import { to } from "../core/links.js";
import { worded } from "../core/remedies.js";
import { day } from "../core/words.js";
import { warnings } from "../law/citing.js";
import { openProvision } from "../law/provision.js";

const COLUMNS = ["С", "По", "Дней", "Сумма, ₽", "Ставка", "Формула", "Начислено, ₽"];

const roubles = (amount) => amount.toLocaleString("ru", { minimumFractionDigits: 2 });

const cited = ({ citation, key }) =>
  key ? button(citation, () => openProvision(key), ".citation") : h("span.muted", citation);

function working({ steps }) {
  return h("ol.working", steps.map((step) => h("li", step.text, " ", cited(step))));
}

export function deadlineView(deadline, isFolded = false) {
  const when = [day(deadline.date), deadline.time?.slice(0, 5)].filter(Boolean).join(" ");
  const mark = deadline.provisional && h("span.badge.doubtful", "предварительно");
  return outcome([when, " ", mark], deadline, working(deadline), isFolded);
}

export function sumView(sum, isFolded = false) {
  const cells = ({ first_day, last_day, days, base, rate, formula, amount }) => [
    ...[day(first_day), day(last_day), String(days)],
    ...[roubles(base), rate, formula, roubles(amount)],
  ];
  const details = [table("Расчёт по периодам", COLUMNS, sum.rows.map(cells)), working(sum)];
  return outcome(`${roubles(sum.total)} ₽`, sum, details, isFolded);
}

function outcome(figure, result, details, isFolded) {
  return [
    h("p.figure", figure),
    warnings(result.warnings),
    isFolded ? h("details", h("summary", "Как посчитано"), details) : details,
  ];
}

/** In an answer. It is the program's arithmetic, so it never gets a claim's mark of checking. */
export function workedList(calculations, caption) {
  const fine = (each) => [
    h("p", each.penalties.join("; "), " ", cited(each)),
    warnings(each.warnings),
  ];
  const card = ({ title, citation, deadline, sum, fines, needs, request }) => {
    const start = deadline ? { start: deadline.start } : {};
    const href = to("calc", "", { ...request, ...start, kind: request.rule && "sum" });
    return h(
      "li.card.stack.tight.worked",
      h("p", h("strong", title), " ", h("span.muted", citation)),
      deadline && deadlineView(deadline, true),
      sum && sumView(sum, true),
      fines.map(fine),
      needs && h("p.muted", worded(needs)),
      Object.keys(request).length > 0 && h("p", h("a.button.small", { href }, "Открыть в расчётах")),
    );
  };
  return calculations.length > 0 && [h("h3.caption", caption), h("ul.plain.stack", calculations.map(card))];
}
