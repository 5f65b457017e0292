// Putting something into a matter.

import { get, post } from "../core/api.js";
import { button, field, fill, form, h, select } from "../core/dom.js";
import { action, dialog, failure, toast } from "../core/feedback.js";

const NEW = "";

export const saveProvision = ({ key, citation }, style = "") =>
  action("В дело", () => file({ provision: key }), style, { "aria-label": `В дело: ${citation}` });

/** `id()` gives the conversation when the button is pressed. */
export const fileConversation = (id, style = ".small") =>
  action("В дело", () => file({ conversation_id: id() }), style);

async function file(item) {
  const matters = await get("/v1/matters");
  const options = [...matters.map(({ id, title }) => [id, title]), [NEW, "Новое дело…"]];
  const chosen = select(options, options[0][0]);
  const title = h("input", { maxlength: 200 });
  const naming = field("Название нового дела", title);
  const note = h("textarea", { rows: 3 });
  const outcome = h("div");
  const showNaming = () => (naming.hidden = !(title.required = chosen.value === NEW));
  chosen.addEventListener("change", showNaming);
  showNaming();

  const save = async () => {
    const id = chosen.value || (await post("/v1/matters", { title: title.value })).id;
    await post(`/v1/matters/${id}/items`, { ...item, note: note.value });
    toast(`Сохранено в деле «${chosen.value ? chosen.selectedOptions[0].text : title.value}».`);
  };
  await dialog("Сохранить в дело", (close) =>
    form(
      ".stack",
      () => save().then(close, (error) => fill(outcome, failure(error))),
      matters.length > 0 && field("Дело", chosen),
      naming,
      field("Заметка", note),
      outcome,
      h("div.actions", button("Отмена", close), h("button.primary", "Сохранить")),
    ),
  );
}
