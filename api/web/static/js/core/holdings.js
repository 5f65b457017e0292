// What the library holds. Pages ask here, so that none goes on showing an edition that is gone.

import { get } from "./api.js";

let stamp;
const known = new Map();

/** The library's stamp as it is now. What was remembered under another one is dropped. */
export async function libraryStamp() {
  const { library } = await get("/v1/workspace");
  if (library !== stamp) known.clear();
  return (stamp = library);
}

async function remembered(path) {
  await libraryStamp();
  if (!known.has(path)) known.set(path, await get(path));
  return known.get(path);
}

export const holdings = () => remembered("/v1/acts");

/** The names that a question or a search can be limited to. */
export const actNames = () => remembered("/v1/reader/acts");
