// Checking a pasted text, sentence by sentence.

import { get, post } from "../core/api.js";
import { field, fill, form, h, submitOnCtrlEnter } from "../core/dom.js";
import { empty, load } from "../core/feedback.js";
import { currentRoute, rename, to } from "../core/links.js";
import { claimCard } from "../law/claim.js";
import { standing } from "../law/verdicts.js";
import { answerActions, finePrint } from "./answer.js";
import { dateField } from "./composer.js";

export function mount(root) {
  const text = h("textarea.law", { rows: 8, required: true, onkeydown: submitOnCtrlEnter });
  const [dateLabel, date] = dateField();
  const result = h("section.stack", { "aria-label": "Результат проверки" });
  const changed = h(
    "p.warning",
    { hidden: true },
    "Текст или дата изменены после проверки: проверьте заново.",
  );

  const verify = async () => {
    const answer = await post("/v1/verify/text", { text: text.value, as_of: date.value || null });
    if (currentRoute().section === "check") rename(to("check", answer.run_id));
    return findings(answer);
  };
  const check = async () => {
    changed.hidden = true;
    if (await load(result, verify, "Идёт сверка с нормами…"))
      result.scrollIntoView({ block: "start" });
  };
  const editor = form(
    ".stack",
    check,
    field("Текст со ссылками на нормы", text),
    h("div.actions.bottom", dateLabel, h("button.primary", "Проверить")),
  );
  editor.addEventListener("input", () => (changed.hidden = !result.querySelector(".claim")));
  const about =
    "Вставьте записку, проект письма или ответ другого помощника. Каждое предложение сверяется " +
    "с нормой, на которую оно ссылается.";
  fill(
    root,
    h("div.page.stack", h("h1", "Проверка текста"), h("p.muted", about), editor, changed, result),
  );

  return ({ path, isReturn }) => {
    if (!path || isReturn) return;
    return load(result, async () => {
      const run = await get(`/v1/runs/${encodeURIComponent(path)}`);
      text.value = run.question.text;
      date.value = run.question.as_of ?? "";
      changed.hidden = true;
      return run.answer ? findings(run.answer) : empty("Эта проверка не была закончена");
    });
  };
}

function findings(answer) {
  if (!answer.claims.length) return empty("В тексте не нашлось предложений для проверки");
  const byTitle = Map.groupBy(answer.claims, (claim) => standing(claim).title);
  const tally = [...byTitle].map(([title, claims]) =>
    h(`span.badge.${standing(claims[0]).tone}`, `${title}: ${claims.length}`),
  );
  const claims = h(
    "ol.claims",
    answer.claims.map((claim) => claimCard(claim, answer.sources)),
  );
  const onlyFaults = h("input", {
    type: "checkbox",
    onchange: ({ target }) => claims.classList.toggle("only-faults", target.checked),
  });
  return [
    h("h2", "Результат"),
    h(
      "div.actions",
      h("div.actions.grow", { role: "status" }, tally),
      h("label.tick", onlyFaults, "Скрыть подтверждённое"),
    ),
    claims,
    finePrint(answer),
    answerActions(answer),
  ];
}
