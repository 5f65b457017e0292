// The actions that cannot be undone. Each goes through a grant, so each is in the audit log.

import { ApiError, post } from "../core/api.js";
import { confirmed, toast } from "../core/feedback.js";

export const GRANT_STATUSES = {
  pending: "Ждёт проверяющего",
  rejected: "Отклонено",
  void: "Потеряло силу",
  running: "Выполняется",
  done: "Выполнено",
  failed: "Не выполнено",
  unknown: "Исход неизвестен",
};

export const grantOutcome = ({ status, error, comment }) =>
  [`${GRANT_STATUSES[status]}.`, error, comment].filter(Boolean).join(" ");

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

export async function release(runId) {
  const text =
    "Вопрос и заключение уйдут в систему, которую указал администратор, и отозвать их будет " +
    "нельзя. Перед отправкой может понадобиться одобрение проверяющего.";
  if (!(await confirmed("Отправить заключение?", text, "Отправить"))) return;
  toast(grantOutcome(await ask("release_opinion", { run_id: runId })));
}
