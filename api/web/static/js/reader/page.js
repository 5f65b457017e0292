// The reader: the choice of an act, and one edition's text, terms, history and differences.

import { get } from "../core/api.js";
import { button, fill, h, tabs } from "../core/dom.js";
import { empty, failure, load } from "../core/feedback.js";
import { holdings } from "../core/holdings.js";
import { rename, to } from "../core/links.js";
import { actName, capitalized, editionName, shortName } from "../core/words.js";
import { warnings } from "../law/citing.js";
import { closePanel } from "../law/panel.js";
import { openProvision, provisionList } from "../law/provision.js";
import { emptyLibrary } from "../library/empty.js";
import { articleView } from "./article.js";
import { choiceList } from "./choices.js";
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
  function showContents(contents, state) {
    if (act?.contents === contents) return;
    act?.side.element.remove();
    act = contents && { contents, state, side: contentsView(contents) };
    if (act) frame.prepend(act.side.element);
    frame.classList.toggle("with-side", Boolean(act));
  }

  async function read({ path, query, state }, isCurrent) {
    const cite = query.get("cite");
    if (!path && !cite) {
      const { acts } = await holdings();
      if (isCurrent()) showContents(null);
      return chooser(acts);
    }
    const view = VIEWS[query.get("view")];
    const found = !view && (await get("/v1/reader/article", cite ? { cite } : { key: path }));
    const isKept = found && act?.state === state && act.contents.edition.key === found.edition.key;
    const contents = isKept
      ? act.contents
      : await get("/v1/reader/contents", { key: found ? found.edition.key : path });
    const body = view ? await view.draw(contents, query) : articleView(found);
    if (!isCurrent()) return null;
    // A list, a range or a chapter has no key, so its citation stays in the address.
    if (cite && found.targets.length + found.elsewhere.length === 1)
      rename(to("read", found.targets[0]));
    showContents(contents, state);
    if (found) articleKey = found.article.key;
    act.side.mark(found ? articleKey : "");
    const others = found &&
      found.elsewhere.length > 0 && [
        h("h2", "Ссылка называет также"),
        provisionList(found.elsewhere),
      ];
    return [heading(contents.edition, articleKey, query.get("view")), body, others];
  }

  /** No other edition's contents may stand beside a refusal. */
  async function refusal(error, { path, query }, isCurrent) {
    if (isCurrent()) showContents(null);
    if (!error.status || error.status >= 429) throw error;
    const title = h("h1", "Норма не открыта");
    if (error.status === 409 && query.has("cite")) {
      const { choices } = await get("/v1/reader/destination", { q: query.get("cite") });
      if (choices.length > 1) return [title, choiceList(choices)];
    }
    const [edition, inside] = path.split("/");
    const isHeld = inside && (await holdings()).acts.some(({ key }) => key === edition);
    const ways = [
      isHeld && h("a.button", { href: to("read", edition) }, "Открыть эту редакцию с начала"),
      h("a.button", { href: to("read") }, "Выбрать акт"),
      h("a.button", { href: to("library") }, "Библиотека"),
    ];
    return [title, failure(error), h("div.actions", ways)];
  }

  return async (route) => {
    const mine = ++turn;
    const isCurrent = () => mine === turn;
    if (route.isReturn && act) return;
    closePanel();
    const shownBefore = articleKey;
    const focused = document.activeElement;
    const hadFocus = page.contains(focused) || focused.name === "cite" || focused.id === "main";
    const shown = () => {
      const target = page.querySelector(".target");
      const block = target?.offsetHeight < innerHeight / 2 ? "center" : "start";
      if (!target) scrollTo(0, 0);
      else target.scrollIntoView({ block: shownBefore === articleKey ? "nearest" : block });
      if (hadFocus) Object.assign(target ?? page, { tabIndex: -1 }).focus({ preventScroll: true });
    };
    const produce = () => read(route, isCurrent).catch((e) => refusal(e, route, isCurrent));
    await load(page, produce, { shown });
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
    h("p.muted", "Выберите акт или введите ссылку либо название в строке наверху: к ней ведёт клавиша «/»."),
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
