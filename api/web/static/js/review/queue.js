// The reviewer's queue: grants with their unverified claims, and draft procedures.

import { get, post } from "../core/api.js";
import { field, h } from "../core/dom.js";
import { action, confirmed, toast } from "../core/feedback.js";
import { may } from "../core/session.js";
import { moment } from "../core/words.js";
import { claimCard, entryText, entryTitle } from "../law/claim.js";
import { draftAddress, draftList } from "../procedures/drafts.js";
import { GRANT_STATUSES, grantOutcome } from "./tools.js";

export async function queueView({ refresh }) {
  const [grants, drafts] = await Promise.all([get("/v1/grants"), draftList()]);
  return [
    h("h2", "Необратимые действия"),
    grants.length
      ? h(
          "ul.plain.stack",
          grants.map((grant) => grantCard(grant, refresh)),
        )
      : h(
          "p.muted",
          "Запросов нет. Сюда попадают отправка заключения, удаление акта и публикация процедуры.",
        ),
    h("h2", "Черновики процедур"),
    drafts,
  ];
}

function grantCard(grant, refresh) {
  const comment = h("input", { maxlength: 2000 });
  const decide = async (verb) => {
    toast(grantOutcome(await post(`/v1/grants/${grant.id}/${verb}`, { comment: comment.value })));
    await refresh();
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
    grant.error && h("p.warning", grant.error),
    grant.arguments.draft &&
      h("p", h("a", { href: draftAddress(grant.arguments.draft) }, "Прочитать черновик")),
    grant.doubts.map(doubt),
    mayDecide
      ? h(
          "div.actions.bottom",
          h("div.grow", field("Комментарий", comment)),
          action("Разрешить", approve, ".primary"),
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
