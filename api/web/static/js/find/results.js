// What a search found.

import { address, download, get, post } from "../core/api.js";
import { button, h, withSpans } from "../core/dom.js";
import { action, empty } from "../core/feedback.js";
import { to } from "../core/links.js";
import { counted, day } from "../core/words.js";
import { copyCitation, warnings } from "../law/citing.js";
import { openProvision } from "../law/provision.js";
import { forceMark } from "../law/verdicts.js";
import { saveProvision } from "../matters/filing.js";

const PAGE = 20;
const NEAREST = "Ближайшие по смыслу нормы, лучшие выше. Это не ответ: ответа в них может не быть.";

export async function byWords(sought, offset, help) {
  const found = await get("/v1/find", { ...sought, offset, limit: PAGE });
  const meaning = h("a", { href: to("find", "", { ...sought, by: "meaning" }) }, "Искать по смыслу");
  if (!found.total && !found.headings_total) {
    return empty("Таких слов в выбранных актах нет", h("p", help), meaning);
  }
  const file = (format) => () => download("GET", address("/v1/find/export", { ...sought, format }));
  const only = ({ key, act, total }) => {
    const href = to("find", "", { ...sought, act: key.split("@")[0] });
    return h("a.button.small", { href, title: act }, `${total} · ${act}`);
  };
  const groups = Map.groupBy(found.hits, ({ key }) => key.split("/")[0]);
  const group = ({ key, act, edition, total }) =>
    groups.has(key) && [
      h("h2", act, h("small.muted", ` ред. от ${day(edition)}; найдено ${total}`)),
      h("ul.plain.stack.found", groups.get(key).map(hit)),
    ];
  return [
    h(
      "div.actions",
      h("p.grow", { role: "status" }, counted(found.total, "положение", "положения", "положений")),
      action("Скачать DOCX", file("docx"), ".small"),
      action("Скачать CSV", file("csv"), ".small"),
    ),
    found.acts.length > 1 && h("div.actions.by-act", found.acts.map(only)),
    headings(found),
    found.acts.map(group),
    pager(sought, offset, found.total),
  ];
}

export async function byMeaning({ q, act, kind, as_of }) {
  const filters = { acts: act ? [act] : [], kinds: kind ? [kind] : [], as_of: as_of || null };
  const { hits } = await post("/v1/search", { query: q, k: PAGE, ...filters });
  if (!hits.length) return empty("В выбранных актах ничего не нашлось");
  return [h("p.muted", NEAREST), h("ol.plain.stack.found", hits.map(hit))];
}

function hit(provision) {
  const { key, citation, title, lead_in, text, highlights = [] } = provision;
  return h(
    "li.stack.tight",
    h(
      "div.claim-head",
      button(citation, () => openProvision(key), ".citation"),
      h("span.muted", title),
      forceMark(provision),
      saveProvision(provision, ".small.quiet.end"),
      copyCitation(provision, ".quiet.icon"),
    ),
    lead_in && h("p.law.opening.muted.clamp", lead_in),
    h("p.law.lines", withSpans(text, highlights, (words) => h("mark", words))),
    warnings(provision.warnings),
  );
}

function headings({ headings: articles, headings_total: total }) {
  const item = ({ key, citation, title }) =>
    h("li", h("a", { href: to("read", key) }, `${citation}. ${title}`));
  const cut = total > articles.length ? `, показаны первые ${articles.length}` : "";
  const summary = h("summary", `В заголовках статей: ${total}${cut}`);
  return total > 0 && h("details", summary, h("ul.plain.stack.tight", articles.map(item)));
}

function pager(sought, offset, total) {
  const turn = (start, label) =>
    h("a.button", { href: to("find", "", { ...sought, offset: start || null }) }, label);
  return (
    (total > PAGE || offset > 0) &&
    h(
      "nav.actions",
      { "aria-label": "Страницы" },
      offset > 0 && turn(Math.max(Math.min(offset, total) - PAGE, 0), "← Назад"),
      offset < total && h("span.muted", `${offset + 1}–${Math.min(offset + PAGE, total)} из ${total}`),
      offset + PAGE < total && turn(offset + PAGE, "Далее →"),
    )
  );
}
