// One article in the reader: its text, notes, who cites it, and how it changed.

import { button, h } from "../core/dom.js";
import { action, copy } from "../core/feedback.js";
import { inFull, to } from "../core/links.js";
import { editionName } from "../core/words.js";
import { copyCitation } from "../law/citing.js";
import { openPanel } from "../law/panel.js";
import { editionCaution, provisionList, unitView } from "../law/provision.js";
import { saveProvision } from "../matters/filing.js";
import { changeList } from "./editions.js";

export function articleView({
  article,
  targets,
  edition,
  divisions,
  previous,
  next,
  earlier,
  changes,
}) {
  const turn = (entry, text, rel) =>
    entry
      ? h(
          "a",
          { href: to("read", entry.key), rel },
          h("small.muted", text),
          h("span.clamp", entry.heading),
        )
      : h("span");
  const changed = `В этой статье есть отличия от прежней редакции (${earlier && editionName(earlier)})`;
  return h(
    "article.stack.statute",
    h("header", h("p.muted", divisions.join(" · ")), h("h2", article.heading)),
    editionCaution(edition),
    unitView(article, { targets, isRoot: true, extras: (unit) => extras(unit, unit === article) }),
    changes.length > 0 && h("details", h("summary", changed), changeList(changes)),
    h(
      "nav.pager",
      { "aria-label": "Соседние статьи" },
      turn(previous, "← Назад", "prev"),
      turn(next, "Далее →", "next"),
    ),
  );
}

function extras(unit, isArticle) {
  const opener = (name, title, provisions) => {
    const show = () => openPanel(`${title} ${unit.citation}`, () => provisionList(provisions));
    return provisions.length > 0 && button(`${name}: ${provisions.length}`, show, ".small.cited-by");
  };
  const citing = [
    opener("Ссылаются", "Ссылаются на", unit.cited_by),
    opener("Разъяснения", "Разъяснения к", unit.explained_by),
  ];
  const notes = unit.notes.map((note) => h("p.note", note));
  const address = () => copy(inFull(to("read", unit.key)), "Адрес скопирован.");
  const tools = [
    copyCitation(unit, ".small.quiet"),
    saveProvision(unit, ".small.quiet"),
    action("Копировать адрес", address, ".small.quiet"),
    h("a.button.small.quiet", { href: to("graph", unit.key) }, "На графе"),
  ];
  if (isArticle) return [h("div.actions.tools", citing, tools), notes];
  const anchor = h(
    "a.anchor",
    { href: to("read", unit.key), "aria-label": unit.citation, title: unit.citation },
    "§",
  );
  const own = h(
    "div.actions.tools.when-target",
    h("strong", unit.citation),
    tools,
    unit.page && h("small.muted", `с. ${unit.page} файла`),
  );
  return [citing, anchor, notes, own];
}
