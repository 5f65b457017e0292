// Requests to the server. Every failure is an ApiError whose message `failure` or `toast` can show.

export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

const JSON_TYPE = "application/json";
const OFFLINE = "Нет связи с сервером: проверьте, что Правограф запущен, и повторите.";

let shownUser = "";

/** From now on the server refuses a request that it would take for anyone else's. */
export function speakAs(name) {
  shownUser = encodeURIComponent(name);
}

/** A list is a repeated parameter, and an empty value is none. */
export function address(path, parameters = {}) {
  const given = Object.entries(parameters)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value]))
    .filter(([, value]) => value || value === 0);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export async function request(method, path, body) {
  const isJson = body?.constructor === Object;
  const response = await fetch(path, {
    method,
    headers: { "X-Pravograph-User": shownUser, ...(isJson && { "Content-Type": JSON_TYPE }) },
    body: isJson ? JSON.stringify(body) : body,
  }).catch(() => {
    throw new ApiError(OFFLINE);
  });
  if (response.ok) {
    if (method === "DELETE") dispatchEvent(new Event("erased"));
    return response;
  }
  if (response.status === 412) dispatchEvent(new Event("user-changed"));
  if (response.status === 401 && method + path !== "POST/v1/session") {
    dispatchEvent(new Event("login-required"));
  }
  // A proxy's error page is not JSON.
  const reply = await response.json().catch(() => ({}));
  const detail = reply.detail ?? `Сервер ответил ошибкой ${response.status}: повторите позже.`;
  throw new ApiError(detail, response.status);
}

export async function get(path, parameters) {
  return (await request("GET", address(path, parameters))).json();
}

export async function post(path, body = {}) {
  return (await request("POST", path, body)).json();
}

/** The server-sent events of a POST, as {name, data}. */
export async function* events(path, body) {
  const response = await request("POST", path, body);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { done, value } = await reader.read().catch(() => {
      throw new ApiError(OFFLINE);
    });
    if (done) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const found = /^event: (.*)\ndata: (.*)$/s.exec(block);
      if (found) yield { name: found[1], data: JSON.parse(found[2]) };
    }
  }
}

/** Save a response as a file. Unlike a plain link, this can show a refusal. */
export async function download(method, path, body) {
  const response = await request(method, path, body);
  const link = document.createElement("a");
  const disposition = response.headers.get("Content-Disposition");
  link.download = decodeURIComponent(/filename="(.+)"/.exec(disposition)[1]);
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** An id for something that the browser starts. */
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(8));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
