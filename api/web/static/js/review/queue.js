// The reviewer's queue: what waits for a grant, draft procedures, and what was decided.

import { get, post } from "../core/api.js";
import { field, fill, h } from "../core/dom.js";
import { action, confirmed, growing, toast, watch } from "../core/feedback.js";
import { worded } from "../core/remedies.js";
import { may } from "../core/session.js";
import { moment } from "../core/words.js";
import { claimCard, entryText, entryTitle } from "../law/claim.js";
import { draftAddress, draftList } from "../procedures/drafts.js";
import { GRANT_STATUSES, grantOutcome } from "./tools.js";

const PAGE = 20;
const NONE = "Запросов нет. Сюда попадают отправка заключения, удаление акта и публикация процедуры.";

export async function queueView() {
  const view = h("div.stack");
  // A card that has not changed is kept, and with it a comment that is being typed.
  const cards = new Map();
  const card = (grant) => {
    const state = JSON.stringify(grant);
    return cards.get(state) ?? cards.set(state, grantCard(grant, refresh)).get(state);
  };
  let shown;

  async function refresh() {
    const [grants, drafts] = await Promise.all([get("/v1/grants"), get("/v1/draft-files")]);
    const state = JSON.stringify([grants, drafts]);
    if (state === shown) return;
    const next = (offset) => get("/v1/grants/decided", { offset, limit: PAGE });
    const decided = await growing(h("ul.plain.records"), next, decision, PAGE);
    const focused = document.activeElement;
    shown = state;
    fill(
      view,
      h("h2", "Необратимые действия"),
      grants.length ? h("ul.plain.stack", grants.map(card)) : h("p.muted", NONE),
      h("h2", "Черновики процедур"),
      draftList(drafts, refresh),
      decided && [h("h2", "Решённое"), decided],
    );
    if (view.contains(focused)) focused.focus({ preventScroll: true });
  }

  await refresh();
  watch(view, refresh);
  return view;
}

function decision(grant) {
  const when = h("small.muted", `${grant.owner}, ${moment(grant.updated_at)}`);
  return h("li", h("p", grant.summary), h("p", grantOutcome(grant), " ", when));
}

function preview({ question, text }) {
  const sent = { tabindex: 0, role: "region", "aria-label": "Текст, который будет отправлен" };
  return [
    h("p.lines", h("strong", "Вопрос: "), question),
    h("h4", "Текст, который будет отправлен"),
    h("pre.preview", sent, text),
  ];
}

function grantCard(grant, refresh) {
  const comment = h("input", { maxlength: 2000 });
  const decide = async (verb) => {
    const decided = post(`/v1/grants/${grant.id}/${verb}`, { comment: comment.value });
    // Also if someone else has decided first.
    toast(grantOutcome(await decided.finally(refresh)));
  };
  const approve = async () => {
    const risk =
      grant.status === "unknown"
        ? "Возможно, действие уже выполнено: повтор может выполнить его второй раз."
        : "Действие выполнится сразу, и отменить его будет нельзя.";
    if (await confirmed("Разрешить?", [grant.summary, risk], "Разрешить")) await decide("approve");
  };
  const mayDecide = grant.tool !== "remove_act" || may("admin");
  return h(
    "li.card.stack",
    h("h3", grant.summary),
    h(
      "div.actions",
      h("span.badge.attention", GRANT_STATUSES[grant.status]),
      h("span.muted", `${grant.owner}, ${moment(grant.created_at)}`),
    ),
    grant.error && h("p.warning", worded(grant.error)),
    grant.preview && preview(grant.preview),
    grant.arguments.draft &&
      h("p", h("a", { href: draftAddress(grant.arguments.draft) }, "Прочитать черновик")),
    grant.doubts.map(doubt),
    mayDecide
      ? h(
          "div.actions.bottom",
          h("div.grow", field("Комментарий", comment)),
          action("Разрешить", approve, ".primary"),
          grant.status === "unknown" && action("Получатель подтвердил", () => decide("confirm")),
          action("Отклонить", () => decide("reject")),
        )
      : h("p.muted", "Это решает администратор."),
  );
}

function doubt({ claim, sources }) {
  const texts = sources.map((entry) => [h("h4", entryTitle(entry)), entryText(entry, claim)]);
  return h(
    "div.doubt",
    h("ul.claims", claimCard(claim, sources)),
    h(
      "div.stack.tight",
      texts.length ? texts : h("p.muted", "Утверждение не ссылается на загруженный текст."),
    ),
  );
}
