// The Cypher console: examples, the schema, and a result as a table or a graph.

import { ApiError, download, get, post } from "../core/api.js";
import { button, field, fill, form, h, isNarrow, submitOnCtrlEnter, table } from "../core/dom.js";
import { action, load } from "../core/feedback.js";
import { go, to } from "../core/links.js";
import { counted } from "../core/words.js";
import { openProvision } from "../law/provision.js";
import { Canvas } from "./canvas.js";
import { graphTabs } from "./tabs.js";

// More could not be read.
const MOST_DRAWN = 150;

export function mount(root) {
  const code = { spellcheck: "false", autocapitalize: "off", onkeydown: submitOnCtrlEnter };
  const query = h("textarea", { ...code, rows: 5, required: true });
  const parameters = h("textarea", { ...code, rows: 2, placeholder: '{"акт": "152-ФЗ"}' });
  const result = h("section.stack", { "aria-label": "Результат" });
  const examples = h("div");
  const schema = h("pre");
  const canvas = new Canvas({
    onPick: ({ id, label }) =>
      !["Entity", "Codex"].includes(label) && id.includes("/") && openProvision(id),
    onExpand: ({ id }) => go(to("graph", id)),
  });

  async function run() {
    let shown;
    const produce = async () => {
      const request = { query: query.value, parameters: parsed(parameters.value) };
      shown = outcome(await post("/v1/cypher", request), request, canvas);
      return shown.content;
    };
    await load(result, produce, { waitingText: "Запрос выполняется…", shown: () => shown.open() });
  }

  const editor = form(
    ".stack.tight",
    run,
    field("Запрос: только чтение", query),
    h(
      "div.actions.helps",
      h("button.primary", { title: "Ctrl + Enter" }, "Выполнить"),
      h(
        "details",
        h("summary", "Параметры"),
        field("Объект JSON; в запросе пишите $акт", parameters),
      ),
      h("details", h("summary", "Схема графа"), schema),
    ),
  );
  const chooser = h("details", { open: !isNarrow() }, h("summary", "Примеры запросов"), examples);
  const page = h("div.page.wide.stack", h("h1", "Консоль Cypher"), graphTabs("cypher"), editor, result);
  fill(root, h("div.with-side.console", h("div.side", chooser), page));

  const choose = (example) => {
    query.value = example.query;
    chooser.open = !isNarrow();
    run();
  };
  load(examples, async () => {
    const guide = await get("/v1/cypher/guide");
    fill(schema, guide.graph_schema);
    query.value ||= guide.examples[0].query;
    return h(
      "ul.side-list",
      guide.examples.map((e) =>
        h(
          "li",
          button(e.title, () => choose(e)),
        ),
      ),
    );
  });
}

function parsed(text) {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch {
    throw new ApiError('Параметры должны быть объектом JSON, например {"акт": "152-ФЗ"}.', 400);
  }
}

function outcome({ columns, rows, truncated, notice }, request, canvas) {
  const { nodes, links } = graphIn(rows);
  const view = h("div.stack");
  const show = (asGraph) => {
    asTable.ariaPressed = !asGraph;
    asPicture.ariaPressed = asGraph;
    if (!asGraph)
      return fill(
        view,
        table(
          "Строки",
          columns,
          rows.map((row) => row.map(cell)),
        ),
      );
    const drawn = new Set(nodes.slice(0, MOST_DRAWN));
    const cut =
      nodes.length > MOST_DRAWN && `Нарисованы первые ${MOST_DRAWN} узлов из ${nodes.length}.`;
    fill(view, cut && h("p.warning", cut), canvas.element);
    canvas.clear();
    canvas.add(
      [...drawn],
      links.filter(({ source, target }) => drawn.has(source) && drawn.has(target)),
    );
  };
  const asTable = button("Таблица", () => show(false), ".small");
  const asPicture = button("Граф", () => show(true), ".small", { disabled: !nodes.length });
  const bar = h(
    "div.actions",
    h("p.grow", { role: "status" }, counted(rows.length, "строка", "строки", "строк")),
    asTable,
    asPicture,
    action("Скачать CSV", () => download("POST", "/v1/cypher/csv", request), ".small"),
  );
  const cut =
    truncated && h("p.warning", "Результат обрезан: здесь и в CSV не все строки. Сузьте запрос.");
  const origin = notice ? h("p.muted", notice) : null;
  return { content: [bar, cut, origin, view], open: () => show(links.length > 0) };
}

const isNode = (value) => Array.isArray(value?._labels);
const nameOf = (node) => String(node.citation ?? node.name ?? node._labels.join(":"));

function cell(value) {
  if (value === null) return h("span.muted", "—");
  if (typeof value === "boolean") return value ? "да" : "нет";
  if (typeof value !== "object") return h(`${value}`.length > 80 ? "div.long" : "span", `${value}`);
  if (Array.isArray(value))
    return h(
      "ul.plain",
      value.map((item) => h("li", cell(item))),
    );
  if (Array.isArray(value._nodes)) {
    return value._nodes.map((node, i) => [
      i > 0 && [" — ", cell(value._relationships?.[i - 1] ?? null), " — "],
      cell(node),
    ]);
  }
  if (value._type) return h("span.muted", `${value.predicate ?? value._type}`);
  if (!isNode(value)) return h("code", JSON.stringify(value));
  if (!value._labels.includes("Provision")) return nameOf(value);
  return [
    button(nameOf(value), () => openProvision(value.key), ".citation"),
    value.repealed && [" ", h("span.badge.refuted", "утратила силу")],
    value.cautions && [" ", h("span.badge.doubtful", "есть предупреждение")],
  ];
}

/** The nodes anywhere in the rows, and the relationships whose both ends are among them. */
function graphIn(rows) {
  const nodes = new Map();
  const relationships = [];
  const visit = (value) => {
    if (isNode(value)) {
      const label = value._labels.find((name) => name !== "Provision");
      const id = label === "Entity" ? `entity:${value.name}` : `${value.key ?? value._id}`;
      nodes.set(value._id, { id, label, name: nameOf(value) });
    } else if (value?._type) relationships.push(value);
    else if (value && typeof value === "object") Object.values(value).forEach(visit);
  };
  visit(rows);
  const links = relationships
    .map((r) => ({
      source: nodes.get(r._start),
      target: nodes.get(r._end),
      type: r._type,
      predicate: r.predicate,
    }))
    .filter(({ source, target }) => source && target);
  return { nodes: [...nodes.values()], links };
}
