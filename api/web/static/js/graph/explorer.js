// Exploring the graph by expanding nodes. The list beside the picture does all that it does.

import { get } from "../core/api.js";
import { button, fill, form, h } from "../core/dom.js";
import { action, load } from "../core/feedback.js";
import { holdings } from "../core/holdings.js";
import { go, to } from "../core/links.js";
import { actName } from "../core/words.js";
import { warnings } from "../law/citing.js";
import { openProvision } from "../law/provision.js";
import { emptyLibrary } from "../library/empty.js";
import { Canvas } from "./canvas.js";
import { correcting, restoring } from "./corrections.js";
import { graphTabs } from "./tabs.js";

const RELATIONS = {
  parent: "Входит в",
  children: "Содержит",
  refers_to: "Ссылается на",
  cited_by: "На это ссылаются",
  defines: "Определяет",
  states: "Связи, извлечённые программой",
  mentions: "Упоминает",
  delegates: "Поручает установить правила",
  fulfilled_by: "Принятые во исполнение акты",
  fulfils: "Принят во исполнение",
  delegated_by: "Что поручено установить",
  defined_by: "Определение",
  subject_of: "Связи от понятия",
  object_of: "Связи к понятию",
  mentioned_by: "Где упоминается",
};
// These would bury the rest, so they are drawn only when their list is opened.
const CROWDED = ["mentions", "mentioned_by", "object_of"];

export function mount(root) {
  const details = h("div.stack.tight", { tabindex: -1 });
  const canvas = new Canvas({
    onPick: ({ id }) => describe(id, false),
    onExpand: ({ id }) => describe(id, true),
  });
  const words = h("input.grow", {
    type: "search",
    "aria-label": "Понятие или ссылка на норму",
    placeholder: "Понятие или норма",
    maxlength: 200,
  });
  const search = form(
    ".actions",
    () => load(details, () => found(words.value)),
    words,
    h("button", "Найти"),
  );
  const side = h("div.side", h("h1", "Граф"), graphTabs("graph"), search, details);
  fill(root, h("div.with-side.explorer", side, canvas.element));

  const starts = (title, nodes) =>
    nodes.length > 0 && [
      h("h2.caption", title),
      h(
        "ul.side-list",
        nodes.map(({ id, name }) =>
          h(
            "li",
            button(name, () => go(to("graph", id))),
          ),
        ),
      ),
    ];

  async function found(text) {
    if (/\d/.test(text)) {
      const { targets } = await get("/v1/reader/article", { cite: text });
      go(to("graph", targets[0]));
      return null;
    }
    const entities = await get("/v1/graph/entities", { like: text });
    return starts("Понятия", entities) || h("p.muted", "Такого понятия в загруженных актах нет.");
  }

  async function overview() {
    const [{ acts }, entities] = await Promise.all([holdings(), get("/v1/graph/entities")]);
    const latest = acts.filter((act) => act.latest);
    const nodes = latest.map((act) => ({ id: act.key, label: "Codex", name: actName(act) }));
    canvas.add(nodes, []);
    if (!nodes.length) return emptyLibrary();
    const hint =
      "Щелчок по узлу показывает его связи списком, двойной щелчок раскрывает их на рисунке.";
    return [h("p.muted", hint), starts("Акты", nodes), starts("Частые понятия", entities)];
  }

  async function describe(id, expand) {
    const hadFocus = details.contains(document.activeElement);
    await load(details, async () => {
      const { node, groups, warnings: cautions, corrections } = await get("/v1/graph/node", { id });
      const isDrawn = ({ relation }) => expand && !CROWDED.includes(relation);
      canvas.add([node], []);
      canvas.highlight(node.id);
      canvas.add(
        [],
        groups.filter(isDrawn).flatMap(({ links }) => links),
      );
      return [
        h("h2", node.name),
        node.title && h("p", node.title),
        warnings(cautions),
        h(
          "div.actions",
          node.label === "Codex" && h("a.button.small", { href: to("read", id) }, "Читать"),
          id.includes("/") &&
            node.label !== "Entity" &&
            button("Текст нормы", () => openProvision(id), ".small"),
          button("Начать отсюда", () => go(to("graph", id)), ".small"),
          corrections > 0 && restoring(id, () => redraw(id)),
        ),
        groups.map((group) => listed(node, group, isDrawn(group))),
      ];
    });
    if (hadFocus) details.focus();
  }

  function listed(node, { relation, total, links, notice }, isOpen) {
    const list = h(
      "ul.side-list",
      links.map((link) => item(node, link)),
    );
    const more = action(
      "Показать ещё",
      async () => {
        const next = await get("/v1/graph/node", {
          id: node.id,
          relation,
          offset: list.children.length,
        });
        const added = next.groups[0]?.links ?? [];
        list.append(...added.map((link) => item(node, link)));
        canvas.add([], added);
        more.hidden = !added.length || list.children.length >= total;
      },
      ".quiet.small",
      { hidden: links.length >= total },
    );
    const draw = ({ target }) => target.open && canvas.add([], links);
    return h(
      "details",
      { open: isOpen, ontoggle: draw },
      h("summary", `${RELATIONS[relation]}: ${total}`),
      notice ? h("p.muted", notice) : null,
      list,
      more,
    );
  }

  function item(node, { source, target, predicate, citation, provision_key }) {
    const other = target.id === node.id ? source : target;
    const visit = () => describe(other.id, true);
    if (!predicate)
      return h("li", button([other.name, other.title && h("small", ` ${other.title}`)], visit));
    return h(
      "li.triplet",
      button([source.name, h("small", ` — ${predicate} → `), target.name], visit),
      button(citation, () => openProvision(provision_key), ".citation"),
      correcting(
        provision_key,
        { subject: source.name, predicate, object: target.name },
        () => redraw(provision_key),
      ),
    );
  }

  function redraw(id) {
    canvas.clear();
    return describe(id, true);
  }

  return ({ path, isReturn }) => {
    if (isReturn && path) return;
    canvas.clear();
    return path ? describe(path, true) : load(details, overview);
  };
}
