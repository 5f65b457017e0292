// The shell: sections, routing, the citation box and login.

import { fill, h } from "./core/dom.js";
import { empty, failure, waiting } from "./core/feedback.js";
import { currentRoute, go, to } from "./core/links.js";
import { loginForm, openSession, user, userBadge } from "./core/session.js";
import { closePanel } from "./law/panel.js";

// A page's module exports `mount(root)`, which returns `show(route)`. A page stays mounted, so a
// draft, a running answer or an upload survives a visit to another section.
const SECTIONS = {
  ask: { title: "Консультация", module: "./consult/page.js" },
  compare: { title: "Сравнение режимов", module: "./consult/compare.js", under: "ask" },
  check: { title: "Проверка текста", module: "./consult/memo.js" },
  read: { title: "Чтение", module: "./reader/page.js" },
  library: { title: "Библиотека", module: "./library/page.js" },
  procedures: { title: "Процедуры", module: "./procedures/page.js" },
  graph: { title: "Граф", module: "./graph/explorer.js" },
  cypher: { title: "Cypher", module: "./graph/console.js" },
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

async function navigate() {
  const route = currentRoute();
  const name = route.section || "ask";
  const page = pageOf(name);
  const isReturn = shown && shown !== page && page.address === location.hash;
  if (shown) shown.scroll = scrollY;
  if (shown !== page) {
    closePanel();
    for (const other of pages.values()) other.root.hidden = other !== page;
    scrollTo(0, isReturn ? page.scroll : 0);
    if (shown) main.focus({ preventScroll: true });
  }
  shown = page;
  markSection();
  menu.ariaExpanded = "false";
  const show = await page.mounted.catch((error) => {
    fill(
      page.root,
      failure(error, () => location.reload()),
    );
  });
  await show?.({ ...route, isReturn });
}

/** A section's link leads back to where the user last was in it. */
function markSection() {
  const name = currentRoute().section || "ask";
  shown.address = location.hash;
  document.title = `${SECTIONS[name]?.title ?? "Нет страницы"} — Правограф`;
  for (const [section, link] of links) {
    link.ariaCurrent = section === (SECTIONS[name]?.under ?? name) ? "page" : null;
    link.href = (section !== name && pages.get(section)?.address) || to(section);
  }
}

function showLogin() {
  if (main.querySelector(".login")) return;
  removeEventListener("hashchange", navigate);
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
  navigate();
}

skip.addEventListener("click", () => main.focus());
menu.addEventListener("click", () => (menu.ariaExpanded = menu.ariaExpanded !== "true"));
jump.addEventListener("submit", (event) => {
  event.preventDefault();
  go(to("read", "", { cite: jump.cite.value }));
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
history.scrollRestoration = "manual";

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
