// Checking a pasted text, sentence by sentence.

import { ApiError, events, get } from "../core/api.js";
import { field, fill, form, h, submitOnCtrlEnter } from "../core/dom.js";
import { empty, load, waiting } from "../core/feedback.js";
import { currentRoute, redirect, rename, to } from "../core/links.js";
import { claimCard } from "../law/claim.js";
import { standing } from "../law/verdicts.js";
import { answerActions, finePrint } from "./answer.js";
import { dateField } from "./composer.js";
import { eraseButton } from "./erasing.js";

const CHECKING = "Идёт сверка с нормами…";

export function mount(root) {
  const text = h("textarea.law", { rows: 8, required: true, onkeydown: submitOnCtrlEnter });
  const [dateLabel, date] = dateField();
  const result = h("section.stack", { "aria-label": "Результат проверки" });
  const changed = h(
    "p.warning",
    { hidden: true },
    "Текст или дата изменены после проверки: проверьте заново.",
  );

  // Verdicts stand here as they come, until the whole result takes their place.
  const coming = h("ol.claims");
  let latest;
  const verify = async () => {
    const mine = (latest = {});
    const request = { text: text.value, as_of: date.value || null, stream: true };
    fill(coming);
    fill(result, waiting(CHECKING));
    try {
      for await (const { name, data } of events("/v1/verify/text", request)) {
        if (latest !== mine) return null;
        if (name === "error") throw new ApiError(data.detail, 503);
        if (name === "answer") {
          if (currentRoute().section === "check") rename(to("check", data.run_id));
          return findings(data);
        }
        coming.append(claimCard(data.claim, data.sources));
        fill(result, waiting(`${CHECKING} ${coming.children.length} из ${data.total}`));
      }
      throw new ApiError("Проверка прервалась: повторите её.");
    } finally {
      if (latest === mine) fill(coming);
    }
  };
  const check = async () => {
    changed.hidden = true;
    const shown = () => result.scrollIntoView({ block: "start" });
    await load(result, verify, { waitingText: CHECKING, shown });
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
  const earlier = h("a", { href: to("matters", "", { kind: "check" }) }, "Прежние проверки");
  const title = h("h1", "Проверка текста");
  fill(root, h("div.page.stack", title, h("p.muted", about, " ", earlier), editor, changed, result, coming));

  return ({ path, isReturn }) => {
    if (isReturn) return;
    latest = null;
    fill(coming);
    // A text that was checked goes with its result; one that is being typed stays.
    if (result.querySelector(".claim")) text.value = "";
    changed.hidden = true;
    if (!path) return load(result, () => null);
    return load(result, async () => {
      const run = await get(`/v1/runs/${encodeURIComponent(path)}`);
      text.value = run.question.text;
      date.value = run.question.as_of ?? "";
      return run.answer ? findings(run.answer) : empty("Эта проверка не была закончена");
    });
  };
}

const afresh = () => redirect(to("check"));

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
    answerActions(answer, eraseButton("Стереть", () => [answer.conversation_id], afresh)),
  ];
}
