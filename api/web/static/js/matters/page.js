// The user's matters, and everything that they have made.

import { get, post } from "../core/api.js";
import { field, fill, form, h, tabs } from "../core/dom.js";
import { growing, load, toast } from "../core/feedback.js";
import { go, to } from "../core/links.js";
import { moment } from "../core/words.js";
import { comparisonOf, conversationsOf } from "../consult/compare.js";
import { eraseButton } from "../consult/erasing.js";
import { fileConversation } from "./filing.js";
import { MADE, addressOf, madeLine } from "./made.js";
import { matterView } from "./matter.js";

const PAGE = 50;

export function mount(root) {
  const page = h("div.page.stack");
  fill(root, page);
  return ({ path, query }) => {
    const refresh = () =>
      load(page, () => (path ? matterView(path, refresh) : overview(query.get("kind"), refresh)));
    return refresh();
  };
}

async function overview(kind, refresh) {
  const title = h("input", { required: true, maxlength: 200 });
  const create = () =>
    post("/v1/matters", { title: title.value }).then(
      ({ id }) => go(to("matters", id)),
      (error) => toast(error.message),
    );
  const card = ({ id, title: name, note, updated_at }) =>
    h(
      "li.card.stack.tight",
      h("h2", h("a", { href: to("matters", id) }, name)),
      note && h("p.clamp", note),
      h("small.muted", moment(updated_at)),
    );
  const kinds = Object.entries(MADE).map(([key, { many }]) => [
    to("matters", "", { kind: key }),
    many,
  ]);
  const [matters, made] = await Promise.all([get("/v1/matters"), everything(kind, refresh)]);
  return [
    h("h1", "Дела"),
    h("p.muted", "В деле лежат беседы, проверки и нормы с вашими заметками. Видите его только вы."),
    form(
      ".actions.bottom",
      create,
      h("div.grow", field("Название нового дела", title)),
      h("button.primary", "Завести дело"),
    ),
    matters.length > 0 && h("ul.cards", matters.map(card)),
    h("h2", "Всё, что вы делали"),
    tabs("Что показать", [[to("matters"), "Всё"], ...kinds], to("matters", "", { kind })),
    made || h("p.muted", "Пока ничего нет."),
  ];
}

function everything(kind, refresh) {
  const listed = new Set();
  const line = (made) => {
    // A comparison is stored as a conversation for each mode.
    if (listed.size === listed.add(addressOf(made)).size) return null;
    const comparison = comparisonOf(made.conversation_id);
    const ids = () => (comparison ? conversationsOf(comparison) : [made.conversation_id]);
    const filing = fileConversation(() => made.conversation_id);
    return h("li.card", madeLine(made, filing, eraseButton("Стереть", ids, refresh)));
  };
  const next = async (offset) => (await get("/v1/history", { kind, offset, limit: PAGE })).items;
  return growing(h("ul.acts", { "aria-label": "Всё, что вы делали" }), next, line, PAGE);
}
