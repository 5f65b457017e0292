// What every page says while no act is loaded.

import { h } from "../core/dom.js";
import { empty } from "../core/feedback.js";
import { to } from "../core/links.js";
import { may } from "../core/session.js";

export function emptyLibrary({ withLink = true } = {}) {
  const advice = may("admin")
    ? "Получите закон или кодекс с pravo.gov.ru или сохраните его из КонсультантПлюс либо " +
      "Гаранта и перетащите файл в библиотеку."
    : "Попросите администратора загрузить нужные вам акты.";
  return empty(
    "Акты ещё не загружены",
    h("p", "Правограф отвечает только по загруженным актам. ", advice),
    withLink && may("admin") && h("a.button.primary", { href: to("library") }, "Загрузить акты"),
  );
}
