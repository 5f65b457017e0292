// The reader: the choice of an act, and one edition's text, terms, history and differences.

import { get } from "../core/api.js";
import { button, fill, h, tabs } from "../core/dom.js";
import { empty, failure, load } from "../core/feedback.js";
import { rename, to } from "../core/links.js";
import { actName, capitalized, editionName, shortName } from "../core/words.js";
import { warnings } from "../law/citing.js";
import { closePanel } from "../law/panel.js";
import { openProvision, provisionList } from "../law/provision.js";
import { emptyLibrary } from "../library/empty.js";
import { articleView } from "./article.js";
import { contentsView } from "./contents.js";
import { comparisonView, historyView } from "./editions.js";

const VIEWS = {
  terms: { title: "Термины", draw: termsView },
  history: { title: "История изменений", draw: historyView },
  diff: { title: "Сравнение редакций", draw: comparisonView },
};

export function mount(root) {
  const page = h("div.page.stack");
  const frame = h("div.reader", page);
  let act;
  let articleKey;
  let turn = 0;
  fill(root, frame);

  /** The contents are kept while the edition stays the same, and with them their scroll. */
  function showContents(contents) {
    if (act?.contents === contents) return;
    act?.side.element.remove();
    act = contents && { contents, side: contentsView(contents) };
    if (act) frame.prepend(act.side.element);
    frame.classList.toggle("with-side", Boolean(act));
  }

  async function read({ path, query }, isCurrent) {
    const cite = query.get("cite");
    if (!path && !cite) {
      const { acts } = await get("/v1/acts");
      if (isCurrent()) showContents(null);
      return chooser(acts);
    }
    const view = VIEWS[query.get("view")];
    const found = !view && (await get("/v1/reader/article", cite ? { cite } : { key: path }));
    const isKept = found && act?.contents.edition.digest === found.edition.digest;
    const contents = isKept
      ? act.contents
      : await get("/v1/reader/contents", { key: found ? found.edition.key : path });
    const body = view ? await view.draw(contents, query) : articleView(found);
    if (!isCurrent()) return null;
    if (cite) rename(to("read", found.targets[0]));
    showContents(contents);
    if (found) articleKey = found.article.key;
    act.side.mark(found ? articleKey : "");
    const others = found &&
      found.elsewhere.length > 0 && [
        h("h2", "Ссылка называет также"),
        provisionList(found.elsewhere),
      ];
    return [heading(contents.edition, articleKey, query.get("view")), body, others];
  }

  return async (route) => {
    const mine = ++turn;
    if (route.isReturn && act) return;
    closePanel();
    const refused = (error) => {
      if (!error.status || error.status >= 429) throw error;
      const ways = [
        h("a.button", { href: to("read") }, "Выбрать акт"),
        h("a.button", { href: to("library") }, "Библиотека"),
      ];
      return [h("h1", "Норма не открыта"), failure(error), h("div.actions", ways)];
    };
    const shownBefore = articleKey;
    const hadFocus =
      page.contains(document.activeElement) || document.activeElement.name === "cite";
    if (!(await load(page, () => read(route, () => mine === turn).catch(refused)))) return;
    const target = page.querySelector(".target");
    if (!target) scrollTo(0, 0);
    else if (shownBefore === articleKey) target.scrollIntoView({ block: "nearest" });
    else
      target.scrollIntoView({ block: target.offsetHeight < innerHeight / 2 ? "center" : "start" });
    if (hadFocus) Object.assign(target ?? page, { tabIndex: -1 }).focus({ preventScroll: true });
  };
}

function heading(edition, articleKey, view) {
  const text = to("read", articleKey?.startsWith(`${edition.key}/`) ? articleKey : edition.key);
  const views = Object.entries(VIEWS).map(([name, { title }]) => [
    to("read", edition.key, { view: name }),
    title,
  ]);
  return [
    h(
      "h1.act-title",
      edition.title || edition.act,
      h("small.muted", " ", [shortName(edition), editionName(edition)].filter(Boolean).join(", ")),
    ),
    tabs("Вид", [[text, "Текст"], ...views], view ? to("read", edition.key, { view }) : text),
  ];
}

function chooser(acts) {
  if (!acts.length) return [h("h1", "Чтение"), emptyLibrary()];
  const card = (edition) =>
    h(
      "li.card",
      h("h2", h("a", { href: to("read", edition.act_id) }, actName(edition))),
      shortName(edition) && h("p", edition.title),
      edition.repealed && h("span.badge.refuted", "утратил силу"),
    );
  return [
    h("h1", "Чтение"),
    h("p.muted", "Выберите акт или введите ссылку в строке наверху: к ней ведёт клавиша «/»."),
    h("ul.cards", acts.filter(({ latest }) => latest).map(card)),
  ];
}

async function termsView({ edition }) {
  const terms = await get("/v1/reader/terms", { key: edition.key });
  if (!terms.length) return empty("В этом акте не нашлось определений");
  const entry = ({ term, key, citation, text, scope, warnings: texts }) =>
    h(
      "div",
      h(
        "dt.actions",
        h("strong", capitalized(term)),
        scope && h("span.badge.attention", capitalized(scope)),
        button(citation, () => openProvision(key), ".citation"),
      ),
      h("dd.stack.tight", h("p.law.lines", text), warnings(texts)),
    );
  return h("dl.stack", terms.map(entry));
}
