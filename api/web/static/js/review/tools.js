// The actions that cannot be undone. Each goes through a grant, so each is in the audit log.

import { ApiError, get, post } from "../core/api.js";
import { fill, h } from "../core/dom.js";
import { action, confirmed, toast, watch } from "../core/feedback.js";
import { worded } from "../core/remedies.js";
import { moment } from "../core/words.js";

export const GRANT_STATUSES = {
  pending: "Ждёт проверяющего",
  rejected: "Отклонено",
  void: "Потеряло силу",
  running: "Выполняется",
  done: "Выполнено",
  failed: "Не выполнено",
  unknown: "Исход неизвестен",
};

export function grantOutcome({ status, error, comment, decided_by, by_policy }) {
  const name = decided_by === "local" ? "владелец сервера" : decided_by;
  const who = by_policy ? "Разрешено автоматически: всё подтверждено." : name && `Решил: ${name}.`;
  const said = [`${GRANT_STATUSES[status]}.`, error && worded(error), who, comment];
  return said.filter(Boolean).join(" ");
}

const ask = async (tool, given) => (await post(`/v1/tools/${tool}`, { arguments: given })).grant;

/** Give a grant that one has just asked for. */
async function perform(asked) {
  const grant = asked.status === "done" ? asked : await post(`/v1/grants/${asked.id}/approve`);
  if (grant.status !== "done") throw new ApiError(grantOutcome(grant));
}

export async function removeAct({ key }) {
  await perform(await ask("remove_act", { act: key }));
  toast("Редакция удалена.");
}

export async function publish({ id, digest }) {
  const asked = await ask("publish_procedure", { draft: id });
  if (asked.target !== digest) {
    throw new ApiError("Черновик изменился, пока вы его читали: обновите страницу.");
  }
  await perform(asked);
  toast("Процедура опубликована.");
}

/** The button that sends an opinion out, and what has come of each request. */
export function releasing(runId) {
  const outcomes = h("div.releases", { role: "status" });
  const line = (grant) =>
    h("p.muted", `Отправка заключения, ${moment(grant.updated_at)}. ${grantOutcome(grant)}`);
  let isSettled = false;
  const refresh = async () => {
    const grants = await get(`/v1/runs/${runId}/grants`);
    isSettled = grants.every(({ status }) => ["done", "rejected", "void"].includes(status));
    fill(outcomes, grants.map(line));
  };
  const release = async () => {
    const text =
      "Вопрос и заключение уйдут в систему, которую указал администратор, и отозвать их будет " +
      "нельзя. Перед отправкой их может прочитать и одобрить проверяющий.";
    if (!(await confirmed("Отправить заключение?", text, "Отправить"))) return;
    toast(grantOutcome(await ask("release_opinion", { run_id: runId })));
    await refresh();
  };
  refresh().catch((error) => toast(error.message));
  watch(outcomes, () => isSettled || refresh());
  return { button: action("Отправить заключение", release, ".small"), outcomes };
}
