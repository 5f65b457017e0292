// One procedure: its diagram, and what the chosen step says.

import { button, fill, h, isNarrow } from "../core/dom.js";
import { openCitation } from "../law/provision.js";
import { diagram, stepLabel, stepsOf } from "./diagram.js";

export function statusBadge(status) {
  return status === "approved"
    ? h("span.badge.attention", "Утверждена")
    : h("span.badge.doubtful", "Черновик");
}

export function procedureView({ procedure, status, notice }, ...controls) {
  const details = h(
    "div.card.stack.tight",
    { "aria-live": "polite", tabindex: 0 },
    h("p.muted", "Выберите шаг на схеме."),
  );
  const onPick = (step, box) => {
    picture.querySelector("[aria-current]")?.removeAttribute("aria-current");
    box.ariaCurrent = "true";
    fill(details, stepView(step, stepsOf(procedure)));
    if (isNarrow()) details.scrollIntoView({ block: "nearest" });
  };
  const picture = diagram(procedure, { onPick });
  const open = procedure.expert_questions.map(({ question, source }) =>
    h("li", question, source && h("p.muted", source)),
  );
  return [
    h("h1", procedure.title),
    h("p", procedure.description),
    h(status === "approved" ? "p.muted" : "p.warning", notice),
    open.length > 0 && [h("h2", "Оставлено на усмотрение юриста"), h("ul", open)],
    controls,
    h("div.procedure", picture, details),
  ];
}

function stepView(step, steps) {
  const { text, cite, query } = step.knowledge;
  const parts = {
    "Только если пройден один из шагов": steps
      .filter(({ id }) => step.when.includes(id))
      .map(stepLabel)
      .join("; "),
    "Когда выбирается": step.condition,
    "Что решается": step.question,
    "Вывод автора, с законом не сверен": step.conclusion,
    "Пояснение, не закон": text,
    "С чего модель начнёт мысль": step.directive,
    "Поиск норм": query.replace("{question}", "вопрос пользователя"),
    "Из регламента": step.source,
    Нормы:
      cite.length > 0 &&
      h(
        "div.actions",
        cite.map((c) => button(c, () => openCitation(c), ".citation")),
      ),
  };
  const given = Object.entries(parts).filter(([, value]) => value);
  return [
    h("h2", stepLabel(step)),
    h(
      "dl.stack.tight",
      given.map(([name, value]) => h("div", h("dt.caption", name), h("dd", value))),
    ),
  ];
}
