// Examining the user's own document.

import { ApiError, events, get } from "../core/api.js";
import { field, fill, form, h, select, submitOnCtrlEnter } from "../core/dom.js";
import { failure, load } from "../core/feedback.js";
import { currentRoute, go, to } from "../core/links.js";
import { dateField } from "../consult/composer.js";
import { progressOf } from "../library/uploads.js";
import { examinationView } from "./result.js";

const ABOUT =
  "Договор, политика или согласие сверяются с загруженными актами. Документ видите только вы, " +
  "и в библиотеку он не попадает.";
const FORMATS = ".docx,.doc,.pdf,.rtf,.odt,.txt,.md,.html,.htm";

export function mount(root) {
  const file = h("input", { type: "file", name: "file", accept: FORMATS });
  const text = h("textarea.law", { name: "text", rows: 6, onkeydown: submitOnCtrlEnter });
  const kind = h("select", { name: "checklist" });
  const [dateLabel, date] = dateField();
  const submit = h("button.primary", "Проверить документ");
  const status = h("div.stack.tight", { role: "status" });
  const result = h("div.page.roomy.stack");

  async function examine() {
    const body = new FormData(editor);
    if (!file.files.length) body.delete("file");
    body.set("as_of", date.value);
    body.set("stream", "true");
    const show = progressOf("документа", status);
    for await (const { name, data } of events("/v1/examinations", body)) {
      if (name === "error") throw new ApiError(data.detail, 422);
      if (name === "result") return data.id;
      show(data);
    }
    throw new ApiError("Проверка прервалась: повторите её.");
  }
  async function send() {
    submit.disabled = true;
    try {
      const href = to("examine", await examine());
      editor.reset();
      text.disabled = false;
      fill(status, h("a", { href }, "Открыть результат проверки"));
      if (currentRoute().section === "examine") go(href);
    } catch (error) {
      fill(status, failure(error));
    } finally {
      submit.disabled = false;
    }
  }
  file.addEventListener("change", () => (text.disabled = file.files.length > 0));
  const editor = form(
    ".stack",
    send,
    field("Файл: DOCX, DOC, PDF или скан, RTF, ODT, текст", file),
    field("Или вставьте текст", text),
    h("div.actions.bottom", field("Вид документа", kind), dateLabel, submit),
  );
  const earlier = h("a", { href: to("matters", "", { kind: "examination" }) }, "Прежние проверки");
  const start = h("div.page.stack", h("h1", "Документ"), h("p.muted", ABOUT, " ", earlier));
  start.append(editor, status);
  fill(root, start, result);

  async function offerChecklists() {
    const known = (await get("/v1/checklists")).map(({ id, title }) => [id, title]);
    const options = [["", "Определить по тексту"], ...known, ["none", "Другой, без чек-листа"]];
    const chosen = kind.value;
    fill(kind, [...select(options).options]).value = chosen;
  }

  return ({ path, isReturn }) => {
    if (isReturn) return;
    result.hidden = !(start.hidden = Boolean(path));
    if (!path) return offerChecklists().catch((error) => fill(status, failure(error)));
    const stored = () => get(`/v1/examinations/${encodeURIComponent(path)}`);
    return load(result, async () => examinationView(await stored()));
  };
}
