// Two editions compared word by word, and the amendments that the publisher's notes record.

import { get } from "../core/api.js";
import { button, field, h, select } from "../core/dom.js";
import { action, empty } from "../core/feedback.js";
import { go, to } from "../core/links.js";
import { counted, day, editionName } from "../core/words.js";
import { warnings } from "../law/citing.js";
import { openProvision } from "../law/provision.js";

const KINDS = {
  added: "добавлено",
  removed: "исключено",
  repealed: "утратило силу",
  changed: "изменено",
  renumbered: "сменило номер",
};
const AT_ONCE = 200;

export function changeList(changes) {
  const list = h("ul.plain.stack", changes.slice(0, AT_ONCE).map(change));
  const more = action("Показать остальные", () => {
    list.append(...changes.slice(AT_ONCE).map(change));
    more.remove();
  });
  return [list, changes.length > AT_ONCE && more];
}

export function markedWords(words) {
  const run = ({ op, text }) => [
    op === "equal" ? text : h(op === "insert" ? "ins" : "del", text),
    " ",
  ];
  return h("p.law", words.map(run));
}

export function change({ kind, key, citation, old_citation, words, warnings: texts }) {
  return h(
    "li.card.stack.tight",
    h(
      "div.actions",
      button(citation, () => openProvision(key), ".citation"),
      h("span.badge", KINDS[kind]),
      old_citation && old_citation !== citation && h("small.muted", `прежде ${old_citation}`),
    ),
    markedWords(words),
    warnings(texts ?? []),
  );
}

export async function comparisonView({ edition, editions }, query) {
  if (editions.length < 2) {
    const library = h("a", { href: to("library") }, "библиотеку");
    return empty(
      "Загружена одна редакция",
      h("p", "Добавьте в ", library, " другую, и здесь появятся отличия."),
    );
  }
  const keys = editions.map(({ key }) => key);
  const other = query.get("with") ?? keys[keys.indexOf(edition.key) - 1] ?? keys[1];
  const [old, current] = [edition.key, other].sort((a, b) => keys.indexOf(a) - keys.indexOf(b));
  const changes = await get("/v1/reader/changes", { old, new: current });
  const rivals = editions
    .filter(({ key }) => key !== edition.key)
    .map((e) => [e.key, editionName(e)]);
  const choose = ({ target }) => go(to("read", edition.key, { view: "diff", with: target.value }));
  const [was, now] = [old, current].map((key) => editionName(editions[keys.indexOf(key)]));
  return [
    h("div.actions", field("Сравнить с редакцией", select(rivals, other, { onchange: choose }))),
    h(
      "h2",
      changes.length
        ? counted(changes.length, "отличие", "отличия", "отличий")
        : "Текст редакций совпадает",
    ),
    h(
      "p.muted",
      `Было: ${was}. Стало: ${now}. Отмечены слова `,
      h("del", "убранные"),
      " и ",
      h("ins", "новые"),
      ".",
    ),
    changeList(changes),
  ];
}

export async function historyView({ edition }) {
  const amendments = await get("/v1/reader/amendments", { key: edition.key });
  if (!amendments.length) return empty("В загруженном файле нет примечаний об изменениях");
  const item = ({ adopted, number, provisions }) => {
    const size = counted(provisions.length, "положение", "положения", "положений");
    const title = h("summary", `От ${day(adopted)} № ${number}`, h("span.muted", ` — ${size}`));
    const links = provisions.map(({ key, citation }) =>
      button(citation, () => openProvision(key), ".citation"),
    );
    return h("li", h("details", title, h("div.actions", links)));
  };
  const caveat =
    "Изменяющие акты по примечаниям в загруженном файле. Примечания могут называть не все " +
    "изменения, а дата акта не равна дню его вступления в силу.";
  return [h("p.muted", caveat), h("ol.plain.stack.tight", amendments.map(item))];
}
