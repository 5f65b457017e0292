// One matter: its items, the user's notes, and what has become of its saved provisions.

import { download, get, request } from "../core/api.js";
import { button, field, h } from "../core/dom.js";
import { action, confirmed, empty, toast } from "../core/feedback.js";
import { redirect, to } from "../core/links.js";
import { day } from "../core/words.js";
import { warnings } from "../law/citing.js";
import { openProvision } from "../law/provision.js";
import { markedWords } from "../reader/editions.js";
import { madeLine } from "./made.js";

const STANDINGS = {
  changed: "Изменилась в новой редакции",
  gone: "В действующей редакции её нет",
  not_loaded: "Акта больше нет в библиотеке",
};
const TYPING_MS = 800;

export async function matterView(id, refresh) {
  const path = `/v1/matters/${encodeURIComponent(id)}`;
  const matter = await get(path);
  const erase = async () => {
    const text = "Заметки и сохранённые нормы будут стёрты. Беседы и проверки останутся в списке.";
    if (!(await confirmed("Стереть дело?", text, "Стереть"))) return;
    await request("DELETE", path);
    redirect(to("matters"));
  };
  const title = h("input", { value: matter.title, required: true, maxlength: 200 });
  const advice = "Нажмите «В дело» у беседы, проверки или нормы.";
  return [
    h("p", h("a", { href: to("matters") }, "← Все дела")),
    h("h1", matter.title),
    h(
      "div.actions.bottom",
      h("div.grow", field("Название", saving(title, path, "title"))),
      action("Скачать DOCX", () => download("GET", `${path}/export`)),
      action("Стереть дело", erase, ".quiet.danger"),
    ),
    noteField("Заметка о деле", matter.note, path),
    matter.items.length
      ? h("ul.acts", matter.items.map((item) => card(item, `${path}/items/${item.id}`, refresh)))
      : empty("В деле пока пусто", h("p", advice)),
  ];
}

function card({ made, provision, today, note }, path, refresh) {
  const notes = noteField("Заметка", note, path);
  const takeOut = async () => {
    const hasNote = notes.querySelector("textarea").value.trim();
    if (hasNote && !(await confirmed("Убрать из дела?", "Заметка будет стёрта.", "Убрать"))) return;
    await request("DELETE", path);
    await refresh();
  };
  const remove = action("Убрать из дела", takeOut, ".small.quiet.end");
  const body = provision ? saved(provision, today, remove) : made && madeLine(made, remove);
  return h("li.card.stack.tight", body || remove, notes);
}

function saved({ key, citation, edition, text }, today, remove) {
  const isChanged = today.standing === "changed";
  const moved = today.citation && today.citation !== citation && `теперь ${today.citation}`;
  return [
    h(
      "div.actions",
      button(citation, () => openProvision(today.key ?? key), ".citation"),
      h("span.muted", `сохранена в ред. от ${day(edition)}`),
      today.standing !== "same" && h("span.badge.refuted", STANDINGS[today.standing]),
      isChanged && h("span.muted", `ред. от ${day(today.edition)}`),
      moved && h("span.badge.attention", moved),
      remove,
    ),
    isChanged ? markedWords(today.words) : h("p.law.lines", text),
    warnings(today.warnings),
  ];
}

const noteField = (label, text, path) =>
  field(label, saving(h("textarea.note-text", { rows: 1, maxlength: 20000 }, text), path, "note"));

/** What is typed is stored after a pause, and on leaving the field. */
function saving(control, path, name) {
  let stored = control.value;
  let pause;
  let queue = Promise.resolve();
  const send = async () => {
    const { value } = control;
    if (value === stored || !control.checkValidity()) return;
    await request("PATCH", path, { [name]: value });
    stored = value;
    toast("Сохранено.");
  };
  const save = () => {
    clearTimeout(pause);
    queue = queue.then(send).catch((error) => toast(`Не сохранено. ${error.message}`));
  };
  control.addEventListener("change", save);
  control.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(save, TYPING_MS);
  });
  return control;
}
