// The application's addresses. They are fragments, so a citation never reaches a server's log.

import { address } from "./api.js";

export function to(section, path = "", parameters = {}) {
  const readable = encodeURIComponent(path).replaceAll("%2F", "/").replaceAll("%40", "@");
  return address(`#/${section}${path && "/"}${readable}`, parameters);
}

export function currentRoute() {
  const [, section, path, query] = /^#?\/?([^/?]*)\/?([^?]*)\??(.*)$/s.exec(location.hash);
  // Unlike decodeURIComponent, this does not throw on an address that was cut short.
  const decoded = new URLSearchParams(`p=${path.replaceAll("&", "%26")}`).get("p");
  return { section, path: decoded, query: new URLSearchParams(query) };
}

/** Go to an address, showing it anew if it is the current one. */
export function go(href) {
  if (href === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = href;
}

/** Give what is already shown its own address, with no step in the history. */
export function rename(href) {
  history.replaceState(null, "", href);
  dispatchEvent(new Event("renamed"));
}
