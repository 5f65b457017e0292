// The shell: sections, routing, the search box and login.

import { fill, h } from "./core/dom.js";
import { empty, failure, waiting } from "./core/feedback.js";
import { libraryStamp } from "./core/holdings.js";
import { currentRoute, go, to } from "./core/links.js";
import { leaveForOtherUser, loginForm, openSession, user, userBadge } from "./core/session.js";
import { closePanel } from "./law/panel.js";

// A page's module exports `mount(root)`, which returns `show(route)`. A page stays mounted, so a
// draft, a running answer or an upload survives a visit to another section. `route.isReturn` says
// that what the page last showed is still right. One that shows `law` goes stale with the library.
const SECTIONS = {
  ask: { title: "Консультация", module: "./consult/page.js" },
  compare: { title: "Сравнение режимов", module: "./consult/compare.js", under: "ask" },
  find: { title: "Поиск", module: "./find/page.js", law: true },
  check: { title: "Проверка текста", module: "./consult/memo.js" },
  examine: { title: "Документ", module: "./examine/page.js" },
  calc: { title: "Расчёты", module: "./calc/page.js" },
  read: { title: "Чтение", module: "./reader/page.js", law: true },
  matters: { title: "Дела", module: "./matters/page.js" },
  library: { title: "Библиотека", module: "./library/page.js", law: true },
  procedures: { title: "Процедуры", module: "./procedures/page.js" },
  graph: { title: "Граф", module: "./graph/explorer.js", law: true },
  duties: { title: "Обязанности", module: "./graph/duties.js", under: "graph", law: true },
  cypher: { title: "Cypher", module: "./graph/console.js", under: "graph" },
  review: { title: "Контроль", module: "./review/page.js" },
};

const [main, sections, jump, menu, badge, skip] = [
  "main",
  "sections",
  "jump",
  "menu",
  "user",
  "skip",
].map((id) => document.getElementById(id));
const pages = new Map();
const links = new Map();
let shown;
let erasures = 0;
let turn = 0;

function pageOf(name) {
  if (!pages.has(name)) {
    const root = main.appendChild(h("div", h("div.page", waiting())));
    const mounted = Object.hasOwn(SECTIONS, name)
      ? import(SECTIONS[name].module).then(({ mount }) => mount(root))
      : Promise.resolve(() => fill(root, h("div.page", empty("Такой страницы нет"))));
    pages.set(name, { root, mounted, address: null, scroll: 0 });
  }
  return pages.get(name);
}

/** Differs once something is erased or, for a page of law, once the library changes. */
async function stateFor(name) {
  // If the server is down, the page's own request says so.
  const library = SECTIONS[name]?.law ? await libraryStamp().catch(() => "") : "";
  return `${erasures} ${library}`;
}

async function navigate() {
  const mine = ++turn;
  const route = currentRoute();
  const name = route.section || "ask";
  const page = pageOf(name);
  const wasLeftHere = shown && shown !== page && page.address === route.href;
  if (shown) shown.scroll = scrollY;
  const place = route.place ?? (wasLeftHere ? page.scroll : undefined);
  if (shown !== page) {
    closePanel();
    for (const other of pages.values()) other.root.hidden = other !== page;
    scrollTo(0, place ?? 0);
    if (shown) main.focus({ preventScroll: true });
  }
  shown = page;
  markSection();
  menu.ariaExpanded = "false";
  const reload = (error) => void fill(page.root, failure(error, () => location.reload()));
  const [show, state] = await Promise.all([page.mounted.catch(reload), stateFor(name)]);
  if (mine !== turn) return;
  const isReturn = wasLeftHere && page.state === state;
  page.state = state;
  await show?.({ ...route, isReturn, state });
  if (mine === turn && place !== undefined) scrollTo(0, place);
}

/** Another tab may have changed the library, or the user, while this one was out of sight. */
async function lookAgain() {
  const name = currentRoute().section;
  const library = await libraryStamp().catch(() => null);
  if (library !== null && SECTIONS[name]?.law && !shown.state?.endsWith(library)) navigate();
}

/** A section's link leads back to where the user last was in it. */
function markSection() {
  const name = currentRoute().section || "ask";
  shown.address = currentRoute().href;
  document.title = `${SECTIONS[name]?.title ?? "Нет страницы"} — Правограф`;
  for (const [section, link] of links) {
    link.ariaCurrent = section === (SECTIONS[name]?.under ?? name) ? "page" : null;
    link.href = (section !== name && pages.get(section)?.address) || to(section);
  }
}

function showLogin() {
  if (main.querySelector(".login")) return;
  removeEventListener("hashchange", navigate);
  removeEventListener("focus", lookAgain);
  closePanel();
  fill(sections);
  jump.hidden = menu.hidden = badge.hidden = true;
  fill(main, loginForm()).querySelector("input").focus();
}

function start() {
  for (const [name, { title, under }] of Object.entries(SECTIONS)) {
    if (!under) links.set(name, sections.appendChild(h("a", title)));
  }
  jump.hidden = menu.hidden = false;
  if (user.login_required) fill(badge, userBadge()).hidden = false;
  addEventListener("hashchange", navigate);
  addEventListener("renamed", markSection);
  addEventListener("focus", lookAgain);
  navigate();
}

skip.addEventListener("click", () => main.focus());
menu.addEventListener("click", () => (menu.ariaExpanded = menu.ariaExpanded !== "true"));
jump.addEventListener("submit", (event) => {
  event.preventDefault();
  go(to("find", "", { go: jump.cite.value }));
});
addEventListener("keydown", (event) => {
  // In the Russian layout the same key types a full stop.
  const isSlash = event.key === "/" || event.code === "Slash";
  const isTyping = event.target.closest("input, textarea, select");
  if (!isSlash || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  jump.cite.focus();
  jump.cite.select();
});
addEventListener("login-required", showLogin);
addEventListener("user-changed", leaveForOtherUser);
addEventListener("erased", () => (erasures += 1));

openSession().then(start, (error) => {
  if (error.status !== 401)
    fill(
      main,
      h(
        "div.page",
        failure(error, () => location.reload()),
      ),
    );
});
