// Who is working, and what the server offers.

import { get, post, request, speakAs } from "./api.js";
import { button, field, fill, form, h } from "./dom.js";
import { action, dialog, failure } from "./feedback.js";

const ROLES = { reader: "читатель", reviewer: "проверяющий", admin: "администратор" };

export const user = {};
export const workspace = {};

export async function openSession() {
  const [session, offered] = await Promise.all([get("/v1/session"), get("/v1/workspace")]);
  Object.assign(user, session);
  speakAs(user.name);
  Object.assign(workspace, offered);
}

export function may(role) {
  const order = Object.keys(ROLES);
  return order.indexOf(user.role) >= order.indexOf(role);
}

// Logging in or out reloads the page, so that nothing of one user's stays for the next.

export async function leaveForOtherUser() {
  if (document.querySelector("dialog.other-user")) return;
  const shown = dialog("В другой вкладке вошли под другим именем", (close) => [
    h("p", `Здесь открыты данные пользователя ${user.name}. Последнее действие не выполнено.`),
    h("div.actions", button("Обновить страницу", close, ".primary")),
  ]);
  document.body.lastElementChild.classList.add("other-user");
  await shown;
  location.replace("/");
}

export function userBadge() {
  const leave = async () => {
    await request("DELETE", "/v1/session");
    location.replace("/");
  };
  return [h("span", { title: ROLES[user.role] }, user.name), action("Выйти", leave, ".quiet")];
}

export function loginForm() {
  const key = h("input", { type: "password", required: true, autocomplete: "current-password" });
  const outcome = h("div");
  const enter = () =>
    post("/v1/session", { key: key.value }).then(
      () => location.reload(),
      (error) => fill(outcome, failure(error)),
    );
  return form(
    ".login.card.stack",
    enter,
    h("h1", "Вход"),
    h("p.muted", "Введите ключ доступа. Его выдаёт администратор Правографа."),
    field("Ключ доступа", key),
    outcome,
    h("button.primary", "Войти"),
  );
}
