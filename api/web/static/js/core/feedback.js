// Telling the user what is happening: waiting, failure, emptiness, confirmation.

import { button, fill, h } from "./dom.js";
import { worded } from "./remedies.js";

const WATCH_MS = 5000;
const latestLoad = new WeakMap();
let toastTimer;

export function failure(error, retry) {
  const again = retry && button("Повторить", retry);
  return h("div.failure", { role: "alert" }, h("p", worded(error.message)), again);
}

export function waiting(text = "Загрузка…") {
  return h("p.waiting", { role: "status" }, text);
}

export function empty(title, ...advice) {
  return h("div.empty", h("h2", title), advice);
}

/**
 * Fill a region with what `produce` gives, unless a later load of it has begun.
 * `shown` is called once it is filled, also if that took a retry.
 */
export async function load(region, produce, { waitingText, shown } = {}) {
  const mine = {};
  latestLoad.set(region, mine);
  const isLatest = () => latestLoad.get(region) === mine;
  // A quick reply replaces the old content with no flicker between.
  const slow = setTimeout(() => isLatest() && fill(region, waiting(waitingText)), 250);
  region.setAttribute("aria-busy", "true");
  try {
    const content = await produce();
    if (!isLatest()) return;
    fill(region, content);
    shown?.();
  } catch (error) {
    if (error.status === undefined) reportError(error);
    const mayPass = !error.status || error.status === 429 || error.status >= 500;
    const retry = mayPass && (() => load(region, produce, { waitingText, shown }));
    if (isLatest()) fill(region, failure(error, retry));
  } finally {
    clearTimeout(slow);
    if (isLatest()) region.removeAttribute("aria-busy");
  }
}

export function toast(text) {
  const region = fill(document.getElementById("toast"), h("p", { popover: "manual" }, worded(text)));
  // Only a popover shows above a modal dialog.
  region.firstChild.showPopover();
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(region), 2500 + text.length * 40);
}

/** A button that cannot be pressed twice while its work goes on, and that reports a failure. */
export function action(label, work, style = "", attributes = {}) {
  const run = async ({ currentTarget: pressed }) => {
    if (pressed.ariaDisabled === "true") return;
    pressed.ariaDisabled = "true";
    try {
      await work();
    } catch (error) {
      if (error.status === undefined) reportError(error);
      toast(error.message);
    } finally {
      pressed.ariaDisabled = null;
    }
  };
  return button(label, run, style, attributes);
}

/** A modal window. `draw(close)` gives its content; it resolves to what `close` was given. */
export function dialog(title, draw) {
  const window = h("dialog.modal", { "aria-label": title }, h("h2", title));
  let result;
  const close = (value) => {
    result = value;
    window.close();
  };
  window.append(h("div.stack", draw(close)));
  document.body.appendChild(window).showModal();
  return new Promise((resolve) => {
    window.addEventListener("close", () => {
      window.remove();
      resolve(result);
    });
  });
}

/** Ask before something that cannot be undone. Resolves to whether the user agreed. */
export function confirmed(title, text, verb) {
  return dialog(title, (close) => [
    [text].flat().map((line) => line && h("p", line)),
    h(
      "div.actions",
      button("Отмена", () => close(false), "", { autofocus: true }),
      button(verb, () => close(true), ".primary"),
    ),
  ]);
}

/** A list that grows by a button. `fetchFrom(offset)` gives the next items, `size` at a time. */
export async function growing(list, fetchFrom, draw, size) {
  let offset = 0;
  const next = async () => {
    const items = await fetchFrom(offset);
    offset += items.length;
    list.append(...items.map(draw).filter(Boolean));
    more.hidden = items.length < size;
  };
  const more = action("Показать ещё", next, ".quiet");
  await next();
  return offset > 0 && [list, h("p", more)];
}

/** Call `look` every few seconds while the element is in sight, until it leaves the page. */
export function watch(element, look) {
  const timer = setInterval(async () => {
    if (!element.isConnected) return clearInterval(timer);
    // A failed look leaves what is shown, and the next one tries again.
    if (!document.hidden && !element.closest("[hidden]")) await look()?.catch?.(() => null);
  }, WATCH_MS);
}

export async function copy(text, done) {
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text);
  } else {
    // A page served over plain HTTP to another machine has no clipboard interface.
    const put = (event) => {
      event.preventDefault();
      event.clipboardData.setData("text/plain", text);
    };
    document.addEventListener("copy", put, { once: true });
    document.execCommand("copy");
  }
  toast(done);
}
