// Correcting or striking a triplet. Only a reviewer is offered these.

import { address, request } from "../core/api.js";
import { button, field, fill, form, h } from "../core/dom.js";
import { action, dialog, failure } from "../core/feedback.js";
import { may } from "../core/session.js";

const PATH = "/v1/graph/corrections";
const PARTS = { subject: "Кто или что", predicate: "Связь", object: "С кем или чем" };

function editor(key, triplet, close) {
  const outcome = h("div");
  const inputs = Object.keys(PARTS).map((name) =>
    h("input", { name, value: triplet[name], required: true, maxlength: 600 }),
  );
  const send = (corrected) =>
    request("POST", PATH, { provision_key: key, triplet, corrected }).then(
      () => close(true),
      (error) => fill(outcome, failure(error)),
    );
  return form(
    ".stack",
    ({ target }) => send(Object.fromEntries(new FormData(target))),
    inputs.map((input) => field(PARTS[input.name], input)),
    h("p.muted", "Исправление увидят все. Оно сохранится и в новых редакциях, пока норма не изменится."),
    outcome,
    h(
      "div.actions",
      button("Отмена", () => close(false)),
      button("Вычеркнуть", () => send(null)),
      h("button.primary", "Сохранить"),
    ),
  );
}

export function correcting(key, triplet, changed) {
  const open = async () =>
    (await dialog("Исправить связь", (close) => editor(key, triplet, close))) && changed();
  return may("reviewer") && button("Исправить", open, ".citation");
}

export function restoring(key, changed) {
  const restore = () => request("DELETE", address(PATH, { provision_key: key })).then(changed);
  return may("reviewer") && action("Отменить исправления связей", restore, ".small");
}
