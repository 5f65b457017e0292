// The facts that an answer rests on, to be corrected, and the drafts that it ends in.

import { download } from "../core/api.js";
import { form, h } from "../core/dom.js";
import { action } from "../core/feedback.js";

const HINTS = {
  date: "ДД.ММ.ГГГГ",
  moment: "ДД.ММ.ГГГГ ЧЧ:ММ",
  periods: "01.03.2026-10.03.2026 или «нет»",
};

/** `correct(facts)` starts a new run with the values that were changed. */
export function factsForm({ read_facts: facts, calculations, parts }, correct) {
  if (!facts.length) return null;
  const inputs = facts.map(({ name, kind, value }) =>
    h("input", { name, value, placeholder: HINTS[kind], maxlength: 2000, readonly: !correct }),
  );
  const line = ({ title, words, is_given }, place) =>
    h("label.field", h("span", title), inputs[place], h("small.muted", is_given ? "указано вами" : words));
  const send = () => {
    const changed = inputs.filter((input) => input.value !== input.defaultValue);
    if (changed.length) correct(Object.fromEntries(changed.map(({ name, value }) => [name, value])));
  };
  const lacking = facts.filter(({ value }) => !value).length;
  const isUsed = [calculations, ...parts.map((part) => part.calculations)].flat().length > 0;
  return h(
    "details.facts",
    { open: isUsed },
    h("summary", `Факты, как их прочла программа${lacking ? `; не хватает: ${lacking}` : ""}`),
    form(".stack", send, h("div.filters", facts.map(line)), correct && h("p", h("button", "Пересчитать"))),
  );
}

export function draftButtons({ run_id, drafts }) {
  const save = ({ template, title }) =>
    action(title, () => download("GET", `/v1/runs/${run_id}/drafts/${encodeURIComponent(template)}`));
  return drafts.length > 0 && [h("h3.caption", "Черновики в DOCX"), h("div.actions", drafts.map(save))];
}
