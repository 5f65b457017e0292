// The application's addresses, and the place on the page that goes with each. Only this file reads
// or writes them. They are fragments, so a citation never reaches a server's log.

import { address } from "./api.js";

const SETTLE_MS = 150;

export function to(section, path = "", parameters = {}) {
  const readable = encodeURIComponent(path).replaceAll("%2F", "/").replaceAll("%40", "@");
  return address(`#/${section}${path && "/"}${readable}`, parameters);
}

/** `place` is how far the page was scrolled, if this address is met again by Back or a reload. */
export function currentRoute() {
  const href = location.hash;
  const [, section, path, query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s.exec(href);
  // Unlike decodeURIComponent, this does not throw on an address that was cut short.
  const decoded = new URLSearchParams(`p=${path.replaceAll("&", "%26")}`).get("p");
  const place = history.state?.place;
  return { href, section, path: decoded, query: new URLSearchParams(query), place };
}

/** Go to an address, showing it anew if it is the current one. */
export function go(href) {
  if (href === location.hash) return redirect(href);
  keepPlace();
  location.hash = href;
}

/** Show another address in place of this one, which Back then skips. */
export function redirect(href) {
  history.replaceState(null, "", href);
  dispatchEvent(new HashChangeEvent("hashchange", { oldURL: "" }));
}

/** Give what is already shown its own address, with no step in the history. */
export function rename(href) {
  history.replaceState(history.state, "", href);
  dispatchEvent(new Event("renamed"));
}

export const inFull = (href) => new URL(href, location).href;

function keepPlace() {
  history.replaceState({ place: scrollY }, "");
}

let settling;
history.scrollRestoration = "manual";
addEventListener("scroll", () => {
  clearTimeout(settling);
  settling = setTimeout(keepPlace, SETTLE_MS);
});
addEventListener("hashchange", () => clearTimeout(settling));
addEventListener("click", ({ target }) => target.closest?.("a[href^='#']") && keepPlace(), true);
addEventListener("beforeunload", keepPlace);
