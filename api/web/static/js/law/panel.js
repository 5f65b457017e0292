// The panel in which a provision opens: beside the page if there is room, over it if not.

import { button, fill, h } from "../core/dom.js";
import { load } from "../core/feedback.js";

const heading = h("h2", { id: "panel-title", tabindex: -1 });
const body = h("div.panel-body", { tabindex: 0, role: "group", "aria-label": "Текст нормы" });
const close = button("✕", closePanel, ".quiet", { "aria-label": "Закрыть" });
const panel = h(
  "dialog.panel",
  { "aria-labelledby": "panel-title" },
  h("header", heading, close),
  body,
);
document.body.append(panel);
let opener;

/** `produce` gives the content, and may set a better title than the first one. */
export async function openPanel(title, produce) {
  if (!panel.contains(document.activeElement)) opener = document.activeElement;
  const before = opener.getBoundingClientRect().top;
  fill(heading, title);
  if (!panel.open) {
    fill(body);
    if (matchMedia("(min-width: 1100px)").matches) panel.show();
    else panel.showModal();
    // The page is now narrower; what was clicked stays where it was.
    scrollBy(0, opener.getBoundingClientRect().top - before);
  }
  heading.focus({ preventScroll: true });
  await load(body, () => produce((better) => fill(heading, better)), { shown: revealMarked });
}

function revealMarked() {
  const marked = body.querySelector("mark, .target");
  body.scrollTop = 0;
  const overflow = marked && marked.getBoundingClientRect().top - innerHeight / 2;
  if (overflow > innerHeight / 4) body.scrollTop = overflow;
}

export function closePanel() {
  if (!panel.open) return;
  const before = opener.getBoundingClientRect().top;
  panel.close();
  scrollBy(0, opener.getBoundingClientRect().top - before);
  opener.focus({ preventScroll: true });
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !document.querySelector("dialog.modal")) closePanel();
});
panel.addEventListener("click", (event) => {
  if (event.target === panel || event.target.closest("a.leaves")) closePanel();
});
