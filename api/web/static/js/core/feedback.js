// Telling the user what is happening: waiting, failure, emptiness, confirmation.

import { button, fill, h } from "./dom.js";

const latestLoad = new WeakMap();
let toastTimer;

export function failure(error, retry) {
  const again = retry && button("Повторить", retry);
  return h("div.failure", { role: "alert" }, h("p", error.message), again);
}

export function waiting(text = "Загрузка…") {
  return h("p.waiting", { role: "status" }, text);
}

export function empty(title, ...advice) {
  return h("div.empty", h("h2", title), advice);
}

/** Fill a region with what `produce` gives, unless a later load of it has begun. True if filled. */
export async function load(region, produce, waitingText) {
  const mine = {};
  latestLoad.set(region, mine);
  const isLatest = () => latestLoad.get(region) === mine;
  // A quick reply replaces the old content with no flicker between.
  const slow = setTimeout(() => isLatest() && fill(region, waiting(waitingText)), 250);
  region.setAttribute("aria-busy", "true");
  try {
    const content = await produce();
    if (isLatest()) fill(region, content);
    return isLatest();
  } catch (error) {
    if (error.status === undefined) reportError(error);
    const mayPass = !error.status || error.status === 429 || error.status >= 500;
    const retry = mayPass && (() => load(region, produce, waitingText));
    if (isLatest()) fill(region, failure(error, retry));
    return false;
  } finally {
    clearTimeout(slow);
    if (isLatest()) region.removeAttribute("aria-busy");
  }
}

export function toast(text) {
  const region = fill(document.getElementById("toast"), h("p", { popover: "manual" }, text));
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

/** Ask before something that cannot be undone. Resolves to whether the user agreed. */
export function confirmed(title, text, verb) {
  const dialog = h(
    "dialog.modal",
    { "aria-label": title },
    h("h2", title),
    [text].flat().map((line) => h("p", line)),
    h(
      "div.actions",
      button("Отмена", () => dialog.close(), "", { autofocus: true }),
      button(verb, () => dialog.close("yes"), ".primary"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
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
